// Everything in the page, ready to show.

/** @import {Period, Reports, Run, Thread, Verdict} from "./types.js" */
import { findCalls } from "./calls.js";
import { readColumns } from "./columns.js";
import { mergeRuns } from "./sorted.js";
import { wallOf } from "./units.js";

/** The place of a wall time on the axis, by the offset that the process's clock had last.
 * @type {(run: Run, life: number, wall: string) => number} */
export function timeOfWall(run, life, wall) {
  const lasts = run.threads.filter(({ owner }) => owner.life === life).map(({ end }) => end - 1);
  if (lasts.length === 0) return Number(BigInt(wall) - BigInt(run.reports.origin));
  const last = lasts.reduce((a, b) => run.events.time[b] > run.events.time[a] ? b : a);
  return run.events.time[last] + Number(BigInt(wall) - wallOf(run, last));
}

/** @type {(run: Run, verdict: Verdict) => ?number} */
export function timeOfVerdict(run, verdict) {
  return verdict.wall ? timeOfWall(run, verdict.life, verdict.wall) : null;
}

/** Of all that is known of one life, or of all lives. Null if it has neither events nor pauses.
 * @type {(run: Run, life?: number) => ?Period} */
export function extentOf(run, life) {
  const isWanted = (/** @type {{life: number}} */ item) => life === undefined || item.life === life;
  const times = [];
  for (const { start, end, owner, calls } of run.threads) {
    if (isWanted(owner)) times.push(start, calls[0]?.starts[0] ?? start, run.events.time[end - 1], owner.end);
  }
  for (const { pauses } of run.scenery.jvms.filter(isWanted)) {
    for (const [start, length] of pauses) times.push(start, start + length);
  }
  if (times.length === 0) return null;
  if (life === undefined) times.push(run.scenery.first ?? times[0]);
  for (const verdict of run.reports.verdicts.filter(isWanted)) times.push(timeOfVerdict(run, verdict) ?? times[0]);
  return [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))];
}

/** @type {(run: Run) => boolean} */
export function hasTimeline(run) {
  return run.events.count > 0 || run.scenery.jvms.some(({ pauses }) => pauses.length > 0);
}

/** Among several processes, only those in trouble have a verdict here. A single report has none.
 * @type {(run: Run) => boolean} */
export function endedNormally(run) {
  return Boolean(run.reports.incidents) && run.reports.verdicts.every(({ cause }) => cause === "none");
}

/** @type {() => Promise<Run>} */
export async function loadRun() {
  const textOf = (/** @type {string} */ id) => document.getElementById(id)?.textContent ?? "";
  /** @type {Reports} */
  const reports = JSON.parse(textOf("reports"));
  const { scenery, events } = await readColumns(textOf("columns"));
  const processes = new Map(scenery.processes.map((process) => [process.index, process]));
  let end = 0;
  /** @type {Thread[]} */
  const threads = scenery.threads.map((stored, index) => ({
    ...stored, index, first: end, end: end += stored.count, calls: [],
    title: `${stored.name} ${stored.id}`.trimStart(),
    owner: processes.get(stored.process) ?? scenery.processes[0],
  }));
  const order = mergeRuns(events.time, threads.map(({ first }) => first));
  /** @type {Run} */
  const run = { reports, scenery, events, threads, order, extent: [0, 0], citations: new Map() };
  for (const thread of threads) thread.calls = findCalls(run, thread);
  run.extent = extentOf(run) ?? [0, 0];
  return run;
}
