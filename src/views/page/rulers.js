// The strip that shows the whole run, and the axis of the part in view.

/** @import {Period, Run, View} from "./types.js" */
import { go, periodSetting } from "./address.js";
import { Scale, startPainting } from "./canvas.js";
import { make } from "./dom.js";
import { onDrag, sweeping, zoomByWheel } from "./dragging.js";
import { currentMatches } from "./matches.js";
import { paintAxis, paintRange } from "./painting.js";
import { firstEventFrom } from "./sorted.js";
import { currentView, padded, selectingRange } from "./viewport.js";

/** How busy each moment was, with `marked` lit. A drag picks a period, and a click a moment.
 * @type {(run: Run, marked: () => ?Period, pick: (period: Period) => void, click: (time: number) => void) => View} */
export function wholeRunStrip(run, marked, pick, click) {
  const whole = padded(run.extent);
  const element = make("canvas", { class: "whole-run", role: "img", "aria-label": "Events over the whole run" });
  onDrag(element, (press) => sweeping(element, press, whole, pick),
    (release) => click(new Scale(whole, element.clientWidth).time(release.offsetX)));
  const update = () => {
    const brush = startPainting(element, whole);
    const { context, scale, palette, height } = brush;
    const matches = currentMatches(run);
    const bounds = Array.from({ length: scale.width / 3 + 2 }, (_, i) =>
      firstEventFrom(matches?.list ?? run.order, run.events.time, scale.time(3 * i)));
    const counts = bounds.slice(1).map((bound, i) => bound - bounds[i]);
    const most = Math.max(...counts);
    context.fillStyle = matches ? palette.match : palette.faint;
    counts.forEach((count, i) => {
      if (count > 0) context.fillRect(3 * i, height, 2, -2 - (height - 5) * Math.sqrt(count / most));
    });
    paintRange(brush, marked());
  };
  return { element, update };
}

/** A drag selects a range.
 * @type {(run: Run) => View} */
export function axisStrip(run) {
  const element = make("canvas", { class: "axis", role: "img", "aria-label": "Time axis", title: "Drag to select a range" });
  onDrag(element, (press) => sweeping(element, press, currentView(run), (period) => go(selectingRange(period), "range")),
    () => go({ range: null, focus: null }));
  zoomByWheel(run, element);
  const update = () => {
    const brush = startPainting(element, currentView(run));
    paintAxis(brush, 0);
    paintRange(brush, periodSetting("range"));
  };
  return { element, update };
}
