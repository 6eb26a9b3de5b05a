// Figures and times as text.

/** @import {Run} from "./types.js" */

/** As enum unit has them. */
export const UNIT = { text: 0, count: 1, bytes: 2, duration: 3, percent: 4, time: 5, frames: 6 };

const grouping = new Intl.NumberFormat("en");

/** @type {(value: number, unit: number) => string} */
export function spell(value, unit) {
  if (unit !== UNIT.bytes && unit !== UNIT.duration) return grouping.format(Math.round(value));
  const [step, names] = unit === UNIT.bytes
    ? [1024, ["B", "KiB", "MiB", "GiB", "TiB"]] : [1000, ["ns", "µs", "ms", "s"]];
  let index = 0;
  for (; Math.abs(value) >= step && index + 1 < names.length; index++) value /= step;
  return `${grouping.format(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)))} ${names[index]}`;
}

/** @type {(ns: number) => string} */
export function spellDuration(ns) {
  return spell(ns, UNIT.duration);
}

/** @type {(count: number, noun: string) => string} */
export function counted(count, noun) {
  return `${grouping.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** As the tool writes it, with the offset that the chosen zone had at the origin.
 * @type {(run: Run, ns: bigint) => string} */
export function spellWall(run, ns) {
  const [zone = "Z", sign = "+", hours = "0", minutes = "0"] =
    run.reports.start.match(/([-+])(\d\d):(\d\d)$/) ?? [];
  const offset = Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60;
  const since1970 = ns > 0n ? ns : 0n;
  const date = new Date((Number(since1970 / 1000000000n) + offset) * 1000);
  return `${date.toISOString().slice(0, -5)}.${String(since1970 % 1000000000n).padStart(9, "0")}${zone}`;
}

/** @type {(run: Run, event: number) => bigint} */
export function wallOf({ events, threads }, event) {
  return BigInt(threads[events.thread[event]].wall) + BigInt(events.wall[event]);
}
