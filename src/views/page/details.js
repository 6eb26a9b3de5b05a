// All that is known of the selected event.

/** @import {Run, View} from "./types.js" */
import { go, link, periodText } from "./address.js";
import { callOf, callsAround } from "./calls.js";
import { button, factList, fill, make, onChange } from "./dom.js";
import { NO_FILTERS } from "./matches.js";
import { argumentsOf, kindOf, messageOf, writerOf } from "./messages.js";
import { describeLength } from "./thread_track.js";
import { spellDuration, spellWall, wallOf } from "./units.js";
import { padded, selectedEvent, selectingRange, surroundingsOf } from "./viewport.js";

/** @type {(title: string, lines: string[]) => HTMLElement[]} */
export function titledLines(title, lines) {
  if (lines.length === 0) return [];
  return [make("h3", {}, title), fill(make("ol", { class: "lines" }), lines.map((line) => make("li", {}, line)))];
}

/** @type {(run: Run, event: number) => HTMLElement[]} */
function callDetails(run, event) {
  const call = callOf(run, event);
  if (!call) return [];
  const { row, index } = call;
  /** @type {[number, number]} */
  const period = [row.starts[index], row.ends[index]];
  /** @type {[string, Node | string][]} */
  const facts = [["Name", row.names[index]], ["Length", describeLength(row, index)]];
  const other = row.entries[index] === event ? row.exits[index] : row.entries[index];
  if (other >= 0 && other !== event)
    facts.push([other > event ? "Exit" : "Entry", link({ event: other }, messageOf(run, other) || "(no message)")]);
  return [make("h3", {}, "Call"), factList(facts, "fields"), make("p", { class: "actions" },
    link({ view: periodText(padded(period)) }, "Zoom to the call"), link(selectingRange(period), "Select its range"))];
}

/** @type {(run: Run, event: number) => HTMLElement[]} */
function eventDetails(run, event) {
  const { events } = run;
  const { label, name, type, level } = kindOf(run, event);
  const thread = run.threads[events.thread[event]];
  /** @type {[string, string][]} */
  const facts = [
    ["Time", spellWall(run, wallOf(run, event))],
    ["Thread", writerOf(run, event)],
    ["Tracepoint", type ? `${label}, ${type}, level ${level}` : label],
  ];
  if (event > thread.first + thread.strays) facts.push(["Since its last", spellDuration(events.time[event] - events.time[event - 1])]);
  const values = argumentsOf(run, event);
  const frames = events.stacks[events.stack[event]].map((frame) => events.frames[frame]);
  const context = { ...NO_FILTERS, range: null, view: periodText(surroundingsOf(run, event)) };
  return [
    make("h2", {}, make("span", {}, name ?? label), button("×", "Close (Esc)", () => go({ event: null }))),
    make("p", { class: "message" }, messageOf(run, event)),
    factList(facts, "fields"),
    make("p", { class: "actions" }, link({ ...context, thread: thread.index }, "Around it on its thread"), link(context, "On all threads")),
    ...titledLines("As evidence", run.citations.get(event) ?? []),
    ...(values.length > 0 ? [make("h3", {}, "Arguments"), factList(values, "fields")] : []),
    ...titledLines("Stack, innermost first", frames.map((frame) => frame.line ? `${frame.name} (${frame.line})` : frame.name)),
    ...callDetails(run, event),
    ...titledLines("Inside these calls", callsAround(run, event)),
  ];
}

/** @type {(run: Run) => View} */
export function detailsView(run) {
  const element = make("aside", { id: "details", "aria-label": "The selected event", tabindex: 0 });
  const show = onChange(() => {
    element.hidden = selectedEvent(run) < 0;
    element.replaceChildren(...(element.hidden ? [] : eventDetails(run, selectedEvent(run))));
  });
  return { element, update: () => show(selectedEvent(run)) };
}
