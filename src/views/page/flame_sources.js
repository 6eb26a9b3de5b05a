// What there are flame graphs of. Reports give the whole run, and events give any part of it.

/** @import {Kind, Period, Run, Thread} from "./types.js" */
/** @import {Frame} from "./call_trees.js" */
import { addTotal, calleeOf, finishTree, newFrame, storedTree } from "./call_trees.js";
import { UNFINISHED, WAIT_PREFIX } from "./calls.js";
import { argumentOf, kindOf } from "./messages.js";
import { firstAtLeast } from "./sorted.js";
import { UNIT } from "./units.js";

/**
 * @typedef {(threads: Thread[], period: Period) => Frame} Gatherer
 * @typedef {{key: string, title: string, unit: number, whole: ?(() => Frame), part: ?Gatherer,
 *            caveat?: string}} FlameSource
 */

const SAMPLE_STARTS = ["probe_cpu.0", "omrti.8", "j9jit.15", "j9jit.39"];
const ALLOCATIONS = ["probe_mem.0", "probe_mem.3"];

/** @type {(run: Run, weights: Map<number, number>, nameOf?: (name: string) => string) => Frame} */
function treeOfStacks({ events }, weights, nameOf = String) {
  const root = newFrame();
  for (const [stack, weight] of weights) {
    const names = events.stacks[stack].map((frame) => nameOf(events.frames[frame].name));
    (names.length > 0 ? names : ["(no stack)"]).reduceRight(calleeOf, root).self += weight;
  }
  return finishTree(root);
}

/** Null if the page has no such events.
 * @type {(run: Run, isWantedKind: (kind: Kind) => boolean, weigh: (event: number) => number, nameOf?: (name: string) => string) => ?Gatherer} */
function fromEvents(run, isWantedKind, weigh, nameOf) {
  const { time, kind, stack } = run.events;
  const isWanted = run.scenery.kinds.map(isWantedKind);
  if (!isWanted.includes(true)) return null;
  return (threads, [from, to]) => {
    const weights = new Map();
    for (const { first, end } of threads) {
      for (let event = firstAtLeast(time, from, first, end); event < end && time[event] <= to; event++) {
        if (isWanted[kind[event]]) weights.set(stack[event], (weights.get(stack[event]) ?? 0) + weigh(event));
      }
    }
    return treeOfStacks(run, weights, nameOf);
  };
}

/** @type {(run: Run) => ?Gatherer} */
function fromWaits(run) {
  if (!run.scenery.kinds.some(({ component }) => component === "probe_wait")) return null;
  const stackOf = (/** @type {number} */ event) => event >= 0 && kindOf(run, event).component === "probe_wait" ? run.events.stack[event] : 0;
  return (threads, [from, to]) => {
    const weights = new Map();
    for (const { starts, ends, names, entries, exits } of threads.flatMap(({ calls }) => calls)) {
      for (let i = firstAtLeast(ends, from); starts[i] <= to; i++) {
        if (!names[i].startsWith(WAIT_PREFIX)) continue;
        const stack = stackOf(entries[i]) || stackOf(exits[i]);
        weights.set(stack, (weights.get(stack) ?? 0) + Math.min(to, ends[i]) - Math.max(from, starts[i]));
      }
    }
    return treeOfStacks(run, weights);
  };
}

/** @type {Gatherer} */
function fromCalls(threads, [from, to]) {
  const root = newFrame();
  for (const { calls } of threads) {
    /** @type {{entries: number[], frames: Frame[]}} */
    let callers = { entries: [-Infinity], frames: [root] };
    for (const { starts, ends, names, entries, exits } of calls) {
      /** @type {typeof callers} */
      const own = { entries: [], frames: [] };
      for (let i = firstAtLeast(ends, from); starts[i] <= to; i++) {
        const caller = callers.frames[firstAtLeast(callers.entries, entries[i] + 1) - 1] ?? root;
        const frame = calleeOf(caller, exits[i] === UNFINISHED ? `${names[i]} (unfinished)` : names[i]);
        addTotal(frame, Math.min(to, ends[i]) - Math.max(from, starts[i]));
        own.entries.push(entries[i]);
        own.frames.push(frame);
      }
      callers = own;
    }
  }
  return finishTree(root);
}

/** @type {(run: Run) => FlameSource[]} */
export function findFlameSources(run) {
  const stored = run.reports.sections.flatMap(({ flames }) => flames);
  /** @type {(key: string, title: string, unit: number, part?: ?Gatherer) => FlameSource} */
  const source = (key, title, unit, part = null) => {
    const flame = stored.find((other) => other.key === key);
    return { key, title, unit, part, whole: flame ? () => storedTree(flame) : null };
  };
  // As in the profile report, code with no name counts under its object.
  const byObject = (/** @type {string} */ name) => name.replace(/^(.+)\+0x[0-9a-f]+$/, "[$1]");
  const labelled = (/** @type {string[]} */ ids) => (/** @type {Kind} */ { component, label }) =>
    ids.includes(`${component}.${label.split(".").pop()}`);
  const size = (/** @type {number} */ event) => Number(argumentOf(run, event, "size")) || 0;
  const calls = source("spans", "Time in calls", UNIT.duration, run.threads.some((thread) => thread.calls.length > 0) ? fromCalls : null);
  // The report gives no time to unfinished calls, so a range could outweigh its whole run.
  if (calls.part && run.scenery.omittedEvents === 0) calls.whole = null;
  return [
    source("profile", "CPU samples", UNIT.count, fromEvents(run, labelled(SAMPLE_STARTS), () => 1, byObject)),
    source("waits", "Time in waits", UNIT.duration, fromWaits(run)),
    source("live", "Live memory", UNIT.bytes),
    source("peak", "Memory at the peak", UNIT.bytes),
    source("allocated", "Bytes allocated", UNIT.bytes, fromEvents(run, labelled(ALLOCATIONS), size)),
    { ...calls, caveat: "Unfinished calls are left out here, but count in a range or on a thread." },
    source("wait-counts", "Number of waits", UNIT.count),
  ].filter(({ whole, part }) => whole || part);
}
