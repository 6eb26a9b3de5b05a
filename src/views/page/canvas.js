// A canvas with a time axis, in the colours of the style sheet.

/** @import {Period} from "./types.js" */

const COLOUR_NAMES = /** @type {const} */ (
  ["page", "panel", "ink", "faint", "line", "accent", "second", "third", "grave", "match", "wait", "crowd"]);

/** @typedef {Record<typeof COLOUR_NAMES[number], string> & {hues: string[], hatch: CanvasPattern | string}} Palette */

/** @type {Map<boolean, Palette>} */
const palettes = new Map();

/** @type {(colour: string) => CanvasPattern | string} */
function hatching(colour) {
  const context = new OffscreenCanvas(8, 8).getContext("2d");
  if (!context) return colour;
  context.fillStyle = colour;
  for (let i = 0; i < 8; i++) context.fillRect(i, 7 - i, 1, 1);
  return context.createPattern(context.canvas, "repeat") ?? colour;
}

/** @type {() => Palette} */
function currentPalette() {
  const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const known = palettes.get(isDark);
  if (known) return known;
  const style = getComputedStyle(document.documentElement);
  const read = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  const palette = /** @type {Palette} */ ({
    ...Object.fromEntries(COLOUR_NAMES.map((name) => [name, read(name)])),
    // Red and orange are kept for trouble and waits.
    hues: Array.from({ length: 12 }, (_, i) => `hsl(${85 + 19 * i} ${read("slice-tone")})`),
    hatch: hatching(read("hatch")),
  });
  palettes.set(isDark, palette);
  return palette;
}

/** @type {(name: string) => number} */
export function hashOf(name) {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) % 65521;
  return hash;
}

/** Where times fall across a width. */
export class Scale {
  /** @param {Period} period @param {number} width */
  constructor([from, to], width) {
    this.from = from;
    this.to = to;
    this.width = width;
    this.nsPerPixel = (to - from) / Math.max(1, width);
  }

  /** Kept near the canvas, which draws badly at huge coordinates.
   * @param {number} time */
  x(time) {
    return Math.max(-10, Math.min(this.width + 10, (time - this.from) / this.nsPerPixel));
  }

  /** @param {number} x */
  time(x) {
    return this.from + x * this.nsPerPixel;
  }

  /** Round times, and the step between them. */
  ticks() {
    const least = Math.max(1, 130 * this.nsPerPixel);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const first = Math.ceil(this.from / step);
    const length = Math.min(100, Math.floor(this.to / step) - first + 1);
    return { step, times: Array.from({ length }, (_, i) => (first + i) * step) };
  }
}

/** @typedef {{context: CanvasRenderingContext2D, scale: Scale, palette: Palette, height: number}} Brush */

/** Clears the canvas, and gives it as many pixels as it covers.
 * @type {(canvas: HTMLCanvasElement, period: Period) => Brush} */
export function startPainting(canvas, period) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const palette = currentPalette();
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.fillStyle = palette.page;
  context.fillRect(0, 0, width, height);
  context.font = "11px system-ui, sans-serif";
  context.textBaseline = "middle";
  return { context, palette, height, scale: new Scale(period, width) };
}

/** At least one pixel wide.
 * @type {(brush: Brush, period: Period, top: number, height: number) => void} */
export function fillPeriod({ context, scale }, [from, to], top, height) {
  context.fillRect(scale.x(from), top, Math.max(1, scale.x(to) - scale.x(from)), height);
}
