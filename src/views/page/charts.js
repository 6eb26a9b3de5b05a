// Series over time, in a track of the timeline or in a report.

/** @import {Chart, Run, View} from "./types.js" */
/** @import {Brush} from "./canvas.js" */
import { Scale, startPainting } from "./canvas.js";
import { hideTooltip, make, showTooltip } from "./dom.js";
import { paintAxis, paintGrid } from "./painting.js";
import { firstAtLeast } from "./sorted.js";
import { spell } from "./units.js";
import { padded } from "./viewport.js";

const SERIES_COLOURS = /** @type {const} */ (["accent", "second", "third"]);
const AXIS_HEIGHT = 22;

/** @type {(chart: Chart) => number} */
export function highestOf(chart) {
  return chart.series.flatMap(({ values }) => values).reduce((a, b) => Math.max(a, b), 1);
}

/** Of the points that share a pixel, only the highest is drawn. A value holds until the next, and the last until `until`.
 * @type {(brush: Brush, chart: Chart, highest: number, top: number, height: number, until: number) => void} */
export function paintChart({ context, scale, palette }, chart, highest, top, height, until) {
  const xOf = (/** @type {number} */ time) => Math.max(-1e6, Math.min(1e6, (time - scale.from) / scale.nsPerPixel));
  const yOf = (/** @type {number} */ value) => top + height - 3 - value / highest * (height - 21);
  const bottom = top + height - 3;
  context.fillStyle = palette.line;
  context.fillRect(0, top + 18, scale.width, 1);
  chart.series.forEach(({ times, values }, index) => {
    context.fillStyle = context.strokeStyle = palette[SERIES_COLOURS[index % 3]];
    context.beginPath();
    const first = Math.max(0, firstAtLeast(times, scale.from) - 1);
    const end = Math.min(times.length, firstAtLeast(times, scale.to) + 1);
    for (let i = first; i < end;) {
      const x = xOf(times[i]);
      let value = values[i];
      for (const next = times[i++] + scale.nsPerPixel; i < end && times[i] < next; i++) value = Math.max(value, values[i]);
      const y = yOf(value);
      if (chart.hasBars) {
        context.fillRect(x - 1, y - 1, 3, bottom - y + 1);
        continue;
      }
      context.lineTo(x, y);
      context.lineTo(x, yOf(values[i - 1]));
      context.lineTo(Math.max(x, xOf(times[i] ?? until)), yOf(values[i - 1]));
      if (end - first < scale.width / 8) context.fillRect(x - 1.5, y - 1.5, 3, 3);
    }
    context.stroke();
  });
  context.fillStyle = palette.faint;
  let x = 4;
  [`0 to ${spell(highest, chart.unit)}`, ...chart.series.map(({ name }) => `● ${name}`)].forEach((text, i) => {
    if (i > 0) context.fillStyle = palette[SERIES_COLOURS[(i - 1) % 3]];
    context.fillText(text, x, top + 9);
    x += context.measureText(text).width + 12;
  });
}

/** The value of each series as it is drawn there: at the nearest bar, or else at the latest point.
 * @type {(chart: Chart, time: number) => string[]} */
export function describeChart(chart, time) {
  return [`${chart.title}, at the ${chart.hasBars ? "nearest" : "latest"} point`, ...chart.series.map(({ name, times, values }) => {
    const next = firstAtLeast(times, time);
    const isNextNearer = next === 0 || times[next] - time <= time - times[next - 1];
    const value = values[times[next] === time || (chart.hasBars && isNextNearer) ? next : next - 1];
    return `${name}: ${value === undefined ? "-" : spell(value, chart.unit)}`;
  })];
}

/** @type {(run: Run, chart: Chart) => View} */
export function chartView(run, chart) {
  const times = chart.series.flatMap((series) => series.times);
  const last = Math.max(...times);
  const period = padded([Math.min(...times), last]);
  const highest = highestOf(chart);
  const label = `${chart.title} over time, up to ${spell(highest, chart.unit)}`;
  const canvas = make("canvas", { class: "chart", role: "img", "aria-label": label });
  canvas.addEventListener("pointermove", (move) =>
    showTooltip(move, describeChart(chart, new Scale(period, canvas.clientWidth).time(move.offsetX))));
  canvas.addEventListener("pointerleave", hideTooltip);
  const update = () => {
    const brush = startPainting(canvas, period);
    paintGrid(brush);
    paintChart(brush, chart, highest, 0, brush.height - AXIS_HEIGHT, last);
    paintAxis(brush, brush.height - AXIS_HEIGHT);
  };
  const heading = make("h3", {}, chart.title, make("small", {}, ` 0 is ${run.reports.start}`));
  return { element: make("div", {}, heading, canvas), update };
}
