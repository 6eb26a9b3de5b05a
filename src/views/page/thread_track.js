// A thread's track: its events in a strip, and its calls below.

/** @import {Gap, Run, Slices, Thread} from "./types.js" */
/** @import {Brush} from "./canvas.js" */
/** @import {Matches} from "./matches.js" */
/** @import {Hit, Track} from "./tracks.js" */
import { listSetting } from "./address.js";
import { UNFINISHED, callOf } from "./calls.js";
import { gapsOfThread } from "./gaps.js";
import { currentMatches } from "./matches.js";
import { kindOf, messageOf } from "./messages.js";
import { SLICE_HEIGHT, paintGaps, paintMarks, paintSlices, sliceAt } from "./painting.js";
import { firstAtLeast } from "./sorted.js";
import { counted, spellDuration, spellWall, wallOf } from "./units.js";
import { selectedEvent, selecting, selectingRange } from "./viewport.js";

const STRIP_HEIGHT = 22;
const FOLDED_ROWS = 5;

/** @type {(row: Slices, index: number) => string} */
export function describeLength(row, index) {
  const length = spellDuration(row.ends[index] - row.starts[index]);
  return row.exits[index] === UNFINISHED ? `unfinished: no exit in the next ${length}` : length;
}

/** @type {(gaps: Gap[], time: number) => ?Hit} */
export function hitGap(gaps, time) {
  const gap = gaps.findLast(({ from, to }) => from <= time && time <= to);
  return gap ? { lines: ["No coverage", gap.why] } : null;
}

/** @type {(run: Run, thread: Thread, time: number, reach: number) => ?Hit} */
function hitEvent(run, { first, end }, time, reach) {
  const times = run.events.time;
  const [low, high] = [time - reach, time + reach].map((limit) => firstAtLeast(times, limit, first, end));
  if (low === high) return null;
  const after = firstAtLeast(times, time, low, high - 1);
  const event = after > low && time - times[after - 1] < times[after] - time ? after - 1 : after;
  const { name, label } = kindOf(run, event);
  const lines = [name ?? label, messageOf(run, event), spellWall(run, wallOf(run, event))];
  if (high - low > 1) lines.push(`One of ${counted(high - low, "event")} here`);
  return { lines, changes: selecting(run, event) };
}

/** @type {(run: Run, row: Slices, time: number, reach: number) => ?Hit} */
function hitCall(run, row, time, reach) {
  const index = sliceAt(row, time, reach);
  if (index < 0) return null;
  const event = row.entries[index] >= 0 ? row.entries[index] : row.exits[index];
  const lines = [row.names[index], describeLength(row, index)];
  if (event < 0) return { lines, changes: selectingRange([row.starts[index], row.ends[index]]) };
  return { lines: [...lines, messageOf(run, event)], changes: { event, at: null, track: null } };
}

/** @type {(brush: Brush, run: Run, top: number, rows: number) => void} */
function paintSelection({ context, scale, palette }, run, top, rows) {
  const event = selectedEvent(run);
  const x = scale.x(run.events.time[event]);
  context.fillStyle = context.strokeStyle = palette.ink;
  context.fill(new Path2D(`M${x - 5} ${top}h11l-5.5 8z`));
  const call = callOf(run, event);
  const depth = run.events.depth[event];
  if (!call || depth >= rows) return;
  const [left, right] = [call.row.starts, call.row.ends].map((times) => scale.x(times[call.index]));
  context.strokeRect(left, top + STRIP_HEIGHT + depth * SLICE_HEIGHT, right - left, SLICE_HEIGHT - 1);
}

/** @type {(run: Run, thread: Thread, exceptional: Matches) => Track} */
export function threadTrack(run, thread, exceptional) {
  const key = String(thread.index);
  const gaps = gapsOfThread(run, thread);
  const foldable = Math.max(0, thread.calls.length - FOLDED_ROWS);
  const rows = () => thread.calls.length - (foldable && !listSetting("open").includes(key) ? foldable : 0);
  const height = () => STRIP_HEIGHT + rows() * SLICE_HEIGHT + 2;

  /** @type {Track["paint"]} */
  function paint(brush, top) {
    const { context, palette } = brush;
    /** @type {(colour: string, marks: Matches) => void} */
    const paintSome = (colour, { times, bounds }) => {
      context.fillStyle = colour;
      paintMarks(brush, times, bounds[thread.index], bounds[thread.index + 1], top + 3, STRIP_HEIGHT - 5);
    };
    paintGaps(brush, gaps, top, height());
    const matches = currentMatches(run);
    context.fillStyle = matches ? palette.line : palette.accent;
    paintMarks(brush, run.events.time, thread.first, thread.end, top + 3, STRIP_HEIGHT - 5);
    paintSome(matches ? palette.match : palette.grave, matches ?? exceptional);
    for (let depth = 0, count = rows(); depth < count; depth++) {
      const y = top + STRIP_HEIGHT + depth * SLICE_HEIGHT;
      if (y > -SLICE_HEIGHT && y < brush.height) paintSlices(brush, thread.calls[depth], y);
    }
    if (run.events.thread[selectedEvent(run)] === thread.index) paintSelection(brush, run, top, rows());
  }

  /** @type {Track["hit"]} */
  function hit(time, reach, y) {
    const row = y >= STRIP_HEIGHT && thread.calls[Math.floor((y - STRIP_HEIGHT) / SLICE_HEIGHT)];
    return (row ? hitCall(run, row, time, reach) : hitEvent(run, thread, time, reach)) ?? hitGap(gaps, time);
  }

  return { key, title: thread.name, detail: thread.id, thread, foldable, height, paint, hit };
}
