// The part of the axis that is in view, and the ways to move it.

/** @import {Changes, Period, Run} from "./types.js" */
import { go, indexSetting, periodSetting, periodText } from "./address.js";
import { callOf } from "./calls.js";
import { endedNormally } from "./run.js";

const SHORTEST_VIEW_NS = 20;
/** Events that take less of the axis than this are hard to make out. */
const SMALL_SHARE = 0.25;

/** With a margin, so that what lies at either end can be seen.
 * @type {(period: Period) => Period} */
export function padded([from, to]) {
  const margin = Math.max((to - from) / 50, SHORTEST_VIEW_NS);
  return [from - margin, to + margin];
}

/** Null unless the events are a small part of the run, and the rest is of no interest.
 * Before a hang or a kill, the silence is the news.
 * @type {(run: Run) => ?Period} */
function briefActivity(run) {
  const { events, order, extent, scenery } = run;
  if (events.count < 2 || scenery.omittedEvents > 0 || scenery.jvms.length > 0 || !endedNormally(run)) return null;
  const [from, to] = [events.time[order[0]], events.time[order[events.count - 1]]];
  return from < to && to - from < (extent[1] - extent[0]) * SMALL_SHARE ? [from, to] : null;
}

/** Null for the whole run.
 * @type {(run: Run) => ?Period} */
export function narrowedView(run) {
  const view = periodSetting("view");
  if (view && view[0] < view[1]) return view;
  const activity = briefActivity(run);
  return activity && padded(activity);
}

/** @type {(run: Run) => Period} */
export function currentView(run) {
  return narrowedView(run) ?? padded(run.extent);
}

/** The setting that shows the whole run, which needs none where the page opens so.
 * @type {(run: Run) => ?string} */
function wholeView(run) {
  return briefActivity(run) && periodText(padded(run.extent));
}

/** Keeps it within the run.
 * @type {(run: Run, from: number, length: number, gesture?: string) => void} */
export function moveView(run, from, length, gesture = "move") {
  const [first, last] = padded(run.extent);
  const start = Math.max(first, Math.min(from, last - length));
  go({ view: length >= last - first ? wholeView(run) : periodText([start, start + length]) }, gesture);
}

/** The moment at `share` of the width stays where it is.
 * @type {(run: Run, factor: number, share: number) => void} */
export function zoomView(run, factor, share) {
  const [from, to] = currentView(run);
  // Far from the origin, a number cannot tell nanoseconds apart.
  const shortest = Math.max(SHORTEST_VIEW_NS, Math.abs(from) * 1e-14);
  const length = Math.max(shortest, (factor > 1 ? Math.ceil : Math.floor)((to - from) * factor));
  moveView(run, from + (to - from - length) * share, length);
}

/** @type {(run: Run, share: number) => void} */
export function panView(run, share) {
  const [from, to] = currentView(run);
  moveView(run, from + (to - from) * share, to - from);
}

/** @type {(run: Run) => number} */
export function selectedEvent(run) {
  return indexSetting("event", run.events.count);
}

/** @type {(run: Run) => ?Period} */
export function selectedCall(run) {
  const call = selectedEvent(run) < 0 ? null : callOf(run, selectedEvent(run));
  return call && [call.row.starts[call.index], call.row.ends[call.index]];
}

/** An event with its neighbours on its thread.
 * @type {(run: Run, event: number) => Period} */
export function surroundingsOf({ events, threads }, event) {
  const { first, end } = threads[events.thread[event]];
  const [from, to] = [Math.max(first, event - 12), Math.min(end - 1, event + 12)].map((i) => events.time[i]);
  const margin = Math.max((to - from) / 5, 500);
  return [from - margin, to + margin];
}

/** Fits the selection, or the whole run if there is none or it fits already.
 * @type {(run: Run) => void} */
export function fitView(run) {
  const period = periodSetting("range") ?? selectedCall(run);
  const event = selectedEvent(run);
  const fitted = period ? padded(period) : event >= 0 && surroundingsOf(run, event);
  go({ view: fitted && periodText(fitted) !== periodText(currentView(run)) ? periodText(fitted) : wholeView(run) });
}

/** Selects an event, and pans to it if need be.
 * @type {(run: Run, event: number) => Changes} */
export function selecting(run, event) {
  const [from, to] = currentView(run);
  const time = run.events.time[event];
  const changes = { event, at: null, track: null };
  const half = (to - from) / 2;
  return time >= from && time <= to ? changes : { ...changes, view: periodText([time - half, time + half]) };
}

/** @type {(period: Period) => Changes} */
export function selectingRange(period) {
  return { range: periodText(period), focus: null };
}
