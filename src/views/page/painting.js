// Events, slices and gaps on a canvas. The cost follows the width, and not the number of events.

/** @import {Gap, Period, Slices} from "./types.js" */
/** @import {Brush} from "./canvas.js" */
import { UNFINISHED, WAIT_PREFIX } from "./calls.js";
import { fillPeriod, hashOf } from "./canvas.js";
import { firstAtLeast } from "./sorted.js";

export const SLICE_HEIGHT = 17;
const MARK_WIDTH = 2;
const LETTER_WIDTH = 6.3;

/** Marks for the times from `low` to `high`. Where several share a place, the mark is taller.
 * @type {(brush: Brush, times: Float64Array, low: number, high: number, top: number, height: number) => void} */
export function paintMarks({ context, scale }, times, low, high, top, height) {
  let [left, right, tallness] = [0, 0, 0];
  const flush = () => context.fillRect(left, top + height - tallness, right - left, tallness);
  for (let at = firstAtLeast(times, scale.from, low, high); at < high && times[at] <= scale.to;) {
    const x = Math.floor(scale.x(times[at]) / MARK_WIDTH) * MARK_WIDTH;
    const next = firstAtLeast(times, scale.time(x + MARK_WIDTH), at + 1, high);
    const own = Math.round(height * (next - at > 30 ? 1 : next - at > 3 ? 0.8 : 0.6));
    if (x !== right || own !== tallness) {
      flush();
      [left, tallness] = [x, own];
    }
    right = x + MARK_WIDTH;
    at = next;
  }
  flush();
}

/** @type {(brush: Brush, text: string, left: number, right: number, middle: number) => void} */
function paintName({ context, palette, scale }, text, left, right, middle) {
  const x = Math.max(left, 0) + 4;
  const room = Math.min(right, scale.width) - x - 2;
  const letters = Math.floor(room / LETTER_WIDTH);
  if (letters < 3) return;
  context.fillStyle = palette.ink;
  context.fillText(text.length > letters ? `${text.slice(0, letters - 1)}…` : text, x, middle, room);
}

/** @type {(brush: Brush, name: string) => string} */
function colourOfCall({ palette }, name) {
  return name.startsWith(WAIT_PREFIX) ? palette.wait : palette.hues[hashOf(name) % palette.hues.length];
}

/** The last of the thin slices that follow one another with no pixel between them.
 * @type {(row: Slices, first: number, pixel: number, limit: number) => number} */
function lastOfCrowd({ starts, ends }, first, pixel, limit) {
  for (let last = first; ;) {
    const next = firstAtLeast(ends, ends[last] + pixel, last + 1);
    if (next - 1 > last) last = next - 1;
    else if (starts[next] - ends[last] < pixel && ends[next] - starts[next] < MARK_WIDTH * pixel) last = next;
    else return last;
    if (ends[last] > limit) return last;
  }
}

/** A crowd of several names must not pass for a long call of one. A few of them tell.
 * @type {(names: string[], first: number, last: number) => boolean} */
function seemsMixed(names, first, last) {
  const step = Math.ceil((last - first + 1) / 16) | 1;
  for (let i = first + step; i <= last; i += step) {
    if (names[i] !== names[first]) return true;
  }
  return false;
}

/** @type {(brush: Brush, row: Slices, top: number, colour?: string) => void} */
export function paintSlices(brush, row, top, colour) {
  const { context, scale, palette } = brush;
  const { starts, ends, names, exits } = row;
  for (let i = firstAtLeast(ends, scale.from); starts[i] <= scale.to; i++) {
    const [left, right] = [scale.x(starts[i]), scale.x(ends[i])];
    context.fillStyle = colour ?? colourOfCall(brush, names[i]);
    if (right - left < MARK_WIDTH) {
      const first = i;
      i = lastOfCrowd(row, i, scale.nsPerPixel, scale.time(left + 24));
      if (!colour && seemsMixed(names, first, i)) context.fillStyle = palette.crowd;
      context.fillRect(Math.floor(left), top, Math.max(1, Math.ceil(scale.x(ends[i]) - left)), SLICE_HEIGHT - 1);
      continue;
    }
    const isUnfinished = exits[i] === UNFINISHED;
    context.globalAlpha = isUnfinished ? 0.55 : 1;
    context.fillRect(left, top, right - left - 0.5, SLICE_HEIGHT - 1);
    context.globalAlpha = 1;
    if (isUnfinished) {
      context.fillStyle = palette.grave;
      context.fillRect(right - 2, top, 2, SLICE_HEIGHT - 1);
    }
    if (right - left < 4 * LETTER_WIDTH) continue;
    const name = names[i].replace(/^Trc_/, "");
    paintName(brush, isUnfinished ? `${name} (unfinished)` : name, left, right, top + SLICE_HEIGHT / 2);
  }
}

/** The slice at a time, or within a few pixels of it; else -1.
 * @type {(row: Slices, time: number, reach: number) => number} */
export function sliceAt({ starts, ends }, time, reach) {
  const index = firstAtLeast(ends, time);
  if (starts[index] <= time + reach) return index;
  return ends[index - 1] >= time - reach ? index - 1 : -1;
}

/** @type {(brush: Brush, gaps: Gap[], top: number, height: number) => void} */
export function paintGaps(brush, gaps, top, height) {
  brush.context.fillStyle = brush.palette.hatch;
  for (const { from, to } of gaps) {
    if (to >= brush.scale.from && from <= brush.scale.to) fillPeriod(brush, [from, to], top, height);
  }
}

/** @type {(brush: Brush) => void} */
export function paintGrid(brush) {
  brush.context.fillStyle = brush.palette.panel;
  for (const time of brush.scale.ticks().times) fillPeriod(brush, [time, time], 0, brush.height);
}

/** @type {(brush: Brush, range: ?Period) => void} */
export function paintRange(brush, range) {
  if (!range) return;
  brush.context.fillStyle = brush.palette.accent;
  for (const time of range) fillPeriod(brush, [time, time], 0, brush.height);
  brush.context.globalAlpha = 0.12;
  fillPeriod(brush, range, 0, brush.height);
  brush.context.globalAlpha = 1;
}

/** Times are counted from the origin, in the unit that suits the furthest.
 * @type {(brush: Brush, top: number) => void} */
export function paintAxis({ context, scale, palette }, top) {
  const { step, times } = scale.ticks();
  const furthest = Math.max(Math.abs(scale.from), Math.abs(scale.to));
  const power = Math.max(0, Math.min(3, Math.floor(Math.log10(furthest) / 3)));
  const decimals = Math.max(0, 3 * power - Math.floor(Math.log10(step) + 1e-9));
  context.fillStyle = palette.faint;
  for (const time of times) {
    context.fillRect(scale.x(time), top + 3, 1, 17);
    const label = `${(time / 1000 ** power).toFixed(decimals)} ${["ns", "µs", "ms", "s"][power]}`;
    const x = scale.x(time) + 4;
    if (x + context.measureText(label).width < scale.width) context.fillText(label, x, top + 11);
  }
}
