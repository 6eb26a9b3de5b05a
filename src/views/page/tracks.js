// The timeline's tracks: for each process its incidents, collector and threads.

/** @import {Changes, Chart, Jvm, Pause, Run, Thread, Verdict} from "./types.js" */
/** @import {Brush} from "./canvas.js" */
import { addSlice, noSlices } from "./calls.js";
import { describeChart, highestOf, paintChart } from "./charts.js";
import { gapsOfCollector } from "./gaps.js";
import { eventsThat } from "./matches.js";
import { kindOf } from "./messages.js";
import { paintGaps, paintSlices, sliceAt } from "./painting.js";
import { extentOf, timeOfVerdict } from "./run.js";
import { hitGap, threadTrack } from "./thread_track.js";
import { UNIT, spell, spellDuration } from "./units.js";
import { selectingRange } from "./viewport.js";

/**
 * @typedef {{lines: string[], changes?: Changes}} Hit what a tooltip says, and what a click does
 * @typedef {object} Track
 * @property {string} key
 * @property {string} title
 * @property {string} [detail]
 * @property {Thread} [thread]
 * @property {boolean} [isHeading]
 * @property {number} [foldable] rows that show only when it is opened
 * @property {() => number} height
 * @property {(brush: Brush, top: number) => void} paint
 * @property {(time: number, reach: number, y: number) => ?Hit} hit
 */

const PLAIN_HEIGHT = 24;
const CHART_HEIGHT = 64;
/** As the bits of enum gc_kind. */
const COLLECTION_KINDS = ["scavenge", "global", "partial", "mark step"];

/** @type {(key: string, title: string, detail: string) => Track} */
function headingTrack(key, title, detail) {
  /** @type {Track["paint"]} */
  const paint = ({ context, palette, scale }, top) => {
    context.fillStyle = palette.panel;
    context.fillRect(0, top, scale.width, PLAIN_HEIGHT);
  };
  return { key, title, detail, isHeading: true, height: () => PLAIN_HEIGHT, paint, hit: () => null };
}

/** @type {(key: string, chart: Chart, until: number) => Track} */
function chartTrack(key, chart, until) {
  const highest = highestOf(chart);
  return {
    key, title: chart.title, height: () => CHART_HEIGHT,
    paint: (brush, top) => paintChart(brush, chart, highest, top, CHART_HEIGHT, until),
    hit: (time) => ({ lines: describeChart(chart, time) }),
  };
}

/** @type {(pauses: Pause[]) => Chart} */
function heapChart(pauses) {
  /** @type {(name: string, field: 4 | 5 | 6) => Chart["series"][0]} */
  const series = (name, field) => {
    const known = pauses.filter((pause) => pause[field] !== null);
    const times = known.map(([start, length]) => field === 4 ? start : start + length);
    return { name, times, values: known.map((pause) => pause[field] ?? 0) };
  };
  const all = [series("size", 6), series("used before a collection", 4), series("used after", 5)];
  return { title: "Heap", unit: UNIT.bytes, hasBars: 0, series: all.filter(({ times }) => times.length > 0) };
}

/** @type {(pause: Pause) => string[]} */
function describePause([, length, count, , before, after]) {
  const lines = [spellDuration(length) + (count > 1 ? ` in ${count} quanta` : "")];
  if (before !== null) lines.push(`Used before: ${spell(before, UNIT.bytes)}`);
  if (after !== null) lines.push(`Used after: ${spell(after, UNIT.bytes)}`);
  return lines;
}

/** @type {(run: Run, jvm: Jvm) => Track} */
function pauseTrack(run, jvm) {
  const row = noSlices();
  for (const [start, length, , kinds] of jvm.pauses) {
    const name = COLLECTION_KINDS.filter((_, bit) => kinds >> bit & 1).join(" + ");
    addSlice(row, start, start + length, name || "pause", 0, 0);
  }
  const gaps = gapsOfCollector(run, jvm);
  return {
    key: `gc${jvm.life}`, title: "GC pauses", height: () => PLAIN_HEIGHT,
    paint(brush, top) {
      paintGaps(brush, gaps, top, PLAIN_HEIGHT);
      paintSlices(brush, row, top + 3, brush.palette.wait);
    },
    hit(time, reach) {
      const i = sliceAt(row, time, reach);
      if (i < 0) return hitGap(gaps, time);
      return { lines: [row.names[i], ...describePause(jvm.pauses[i])], changes: selectingRange([row.starts[i], row.ends[i]]) };
    },
  };
}

/** @type {(jvm: Jvm) => Track} */
function dumpTrack(jvm) {
  const row = noSlices();
  for (const [from, to] of jvm.dumps) addSlice(row, from, to, "writing dumps", 0, 0);
  return {
    key: `dumps${jvm.life}`, title: "Dumps", height: () => PLAIN_HEIGHT,
    paint: (brush, top) => paintSlices(brush, row, top + 3),
    hit(time, reach) {
      const i = sliceAt(row, time, reach);
      if (i < 0) return null;
      return { lines: ["Writing dumps", spellDuration(row.ends[i] - row.starts[i])], changes: selectingRange([row.starts[i], row.ends[i]]) };
    },
  };
}

/** @type {(run: Run, life: number, verdicts: Verdict[]) => Track} */
function incidentTrack(run, life, verdicts) {
  const times = verdicts.map((verdict) => timeOfVerdict(run, verdict) ?? 0);
  return {
    key: `verdict${life}`, title: "Verdict", height: () => PLAIN_HEIGHT,
    paint({ context, scale, palette }, top) {
      verdicts.forEach(({ cause, isFault }, i) => {
        if (times[i] < scale.from || times[i] > scale.to) return;
        const x = scale.x(times[i]);
        const width = context.measureText(cause).width;
        context.fillStyle = isFault ? palette.grave : palette.faint;
        context.fill(new Path2D(`M${x} ${top + 5}l7 7l-7 7l-7 -7z`));
        context.fillText(cause, x > scale.width / 2 ? x - width - 10 : x + 10, top + 12);
      });
    },
    hit(time, reach) {
      const verdict = verdicts.find((_, i) => Math.abs(times[i] - time) < 2 * reach);
      return verdict ? { lines: [verdict.title, verdict.text], changes: { tab: "verdict", incident: verdict.number } } : null;
    },
  };
}

/** @type {(run: Run, life: number) => Track[]} */
function tracksAboveThreads(run, life) {
  const verdicts = run.reports.verdicts.filter((verdict) => verdict.life === life && verdict.wall && verdict.cause !== "none");
  const tracks = verdicts.length > 0 ? [incidentTrack(run, life, verdicts)] : [];
  const jvm = run.scenery.jvms.find((other) => other.life === life);
  if (jvm?.dumps.length) tracks.push(dumpTrack(jvm));
  if (jvm?.pauses.length) {
    const heap = heapChart(jvm.pauses);
    const [, until] = extentOf(run, life) ?? run.extent;
    tracks.push(pauseTrack(run, jvm), ...(heap.series.length > 0 ? [chartTrack(`heap${life}`, heap, until)] : []));
  }
  return tracks;
}

/** Threads that a verdict names come first.
 * @type {(run: Run) => Track[]} */
export function findTracks(run) {
  const exceptional = eventsThat(run, (event) => kindOf(run, event).isExceptional === 1);
  /** @type {Map<number, Thread[]>} */
  const lives = new Map(run.scenery.jvms.filter(({ pauses }) => pauses.length > 0).map(({ life }) => [life, []]));
  for (const thread of run.threads) {
    if (!lives.get(thread.owner.life)?.push(thread)) lives.set(thread.owner.life, [thread]);
  }
  // The collector's charts are drawn for each JVM, from every pause.
  const charts = run.reports.sections.filter(({ name }) => name !== "gc").flatMap((section) => section.charts);
  const tracks = charts.map((chart, i) => chartTrack(`chart${i}`, chart, run.extent[1]));
  for (const [life, threads] of [...lives].sort(([a], [b]) => a - b)) {
    const pid = threads[0]?.owner.pid ?? run.scenery.jvms.find((jvm) => jvm.life === life)?.pid;
    if (lives.size > 1) tracks.push(headingTrack(`life${life}`, threads[0]?.owner.title ?? "JVM", pid ? `pid ${pid}` : ""));
    tracks.push(...tracksAboveThreads(run, life));
    const verdicts = run.reports.verdicts.filter((verdict) => verdict.life === life);
    const rank = (/** @type {Thread} */ { id, name }) =>
      verdicts.some(({ thread }) => thread === id) ? 0 : verdicts.some((verdict) => verdict.threads.includes(name)) ? 1 : 2;
    for (const thread of threads.sort((a, b) => rank(a) - rank(b) || Number(a.id) - Number(b.id)))
      tracks.push(threadTrack(run, thread, exceptional));
  }
  return tracks;
}
