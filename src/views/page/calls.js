// Each thread's calls and waits, as a row of slices for each depth.

/** @import {Run, Slices, Thread} from "./types.js" */
import { argumentOf, kindOf } from "./messages.js";
import { firstAtLeast } from "./sorted.js";

export const DEPTH_LIMIT = 256;
export const WAIT_PREFIX = "wait: ";
/** As struct placement has them. */
const PLACED = { opening: 1, closing: 2 };
/** For a slice's exit: it has none, and the slice goes on to where the trace shows no more of it. */
export const UNFINISHED = -1;

/** @type {() => Slices} */
export function noSlices() {
  return { starts: [], ends: [], names: [], entries: [], exits: [] };
}

/** @type {(row: Slices, start: number, end: number, name: string, entry: number, exit: number) => void} */
export function addSlice(row, start, end, name, entry, exit) {
  row.starts.push(Math.max(start, row.ends.at(-1) ?? start));
  row.ends.push(Math.max(end, row.starts[row.starts.length - 1]));
  row.names.push(name);
  row.entries.push(entry);
  row.exits.push(exit);
}

/** @type {(run: Run, thread: Thread) => Slices[]} */
export function findCalls(run, thread) {
  const { time, depth: depths } = run.events;
  /** @type {Slices[]} */
  const rows = [];
  const rowAt = (/** @type {number} */ depth) => rows[depth] ??= noSlices();
  let open = 0;
  /** @type {(depth: number, end: number, exit: number) => void} */
  const closeTo = (depth, end, exit) => {
    for (; open > depth; open--) {
      const row = rows[open - 1];
      row.ends[row.ends.length - 1] = end;
      row.exits[row.exits.length - 1] = open - 1 === depth ? exit : UNFINISHED;
    }
  };

  for (const [start, name] of thread.openAtCut) addSlice(rowAt(open++), start, start, name, -1, UNFINISHED);
  for (let event = thread.first + thread.strays; event < thread.end; event++) {
    const { placement, call, component, name } = kindOf(run, event);
    const depth = depths[event];
    closeTo(depth, time[event], placement === PLACED.closing ? event : UNFINISHED);
    if (depth >= DEPTH_LIMIT || depth !== open) continue;
    const isWait = component === "probe_wait";
    const title = isWait ? WAIT_PREFIX + argumentOf(run, event, "kind") : call ?? "";
    if (placement === PLACED.opening) {
      addSlice(rowAt(open++), time[event], time[event], title, event, UNFINISHED);
    } else if (isWait && name === "Trc_Wait_call") {
      // Only its end shows that such a call has blocked.
      const start = time[event] - (Number(argumentOf(run, event, "waited_ns")) || 0);
      addSlice(rowAt(depth), start, time[event], title, event, event);
    }
  }
  closeTo(0, Math.max(thread.owner.end, time[thread.end - 1]), UNFINISHED);
  return rows;
}

/** The call that the event opens or closes.
 * @type {(run: Run, event: number) => ?{row: Slices, index: number}} */
export function callOf({ events, threads }, event) {
  const row = threads[events.thread[event]].calls[events.depth[event]];
  if (!row) return null;
  const time = events.time[event];
  for (let index = firstAtLeast(row.ends, time); row.starts[index] <= time; index++) {
    if (row.entries[index] === event || row.exits[index] === event) return { row, index };
  }
  return null;
}

/** The names of the calls around an event, innermost first.
 * @type {(run: Run, event: number) => string[]} */
export function callsAround({ events, threads }, event) {
  const thread = threads[events.thread[event]];
  if (event < thread.first + thread.strays) return [];
  return thread.calls.slice(0, events.depth[event])
    .map((row) => row.names[firstAtLeast(row.entries, event) - 1]).reverse();
}
