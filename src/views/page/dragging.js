// Drags and the wheel, over a canvas with a time axis.

/** @import {Period, Run} from "./types.js" */
import { Scale } from "./canvas.js";
import { hideTooltip } from "./dom.js";
import { panView, zoomView } from "./viewport.js";

const DRAG_THRESHOLD = 4;

/**
 * `begin` gives what to do at each move, with the distance so far. A press that stays put is a click.
 * @param {HTMLElement} element
 * @param {(press: PointerEvent) => (across: number, down: number) => void} begin
 * @param {(release: PointerEvent) => void} click
 */
export function onDrag(element, begin, click) {
  element.addEventListener("pointerdown", (press) => {
    if (press.button !== 0) return;
    const step = begin(press);
    const listening = new AbortController();
    const { signal } = listening;
    let hasMoved = false;
    element.setPointerCapture(press.pointerId);
    element.addEventListener("pointermove", (move) => {
      const [across, down] = [move.clientX - press.clientX, move.clientY - press.clientY];
      hasMoved ||= Math.hypot(across, down) > DRAG_THRESHOLD;
      if (!hasMoved) return;
      hideTooltip();
      step(across, down);
    }, { signal });
    element.addEventListener("pointerup", (release) => hasMoved || click(release), { signal });
    element.addEventListener("lostpointercapture", () => listening.abort(), { signal });
  });
}

/** For onDrag: gives `use` the period that has been swept, on a canvas that shows `shown`.
 * @type {(canvas: HTMLElement, press: PointerEvent, shown: Period, use: (period: Period) => void) => (across: number) => void} */
export function sweeping(canvas, press, shown, use) {
  const scale = new Scale(shown, canvas.clientWidth);
  const start = press.offsetX;
  return (across) => {
    const end = Math.max(0, Math.min(scale.width, start + across));
    use([scale.time(Math.min(start, end)), scale.time(Math.max(start, end))]);
  };
}

/** The wheel zooms at the pointer. Sideways, or with Shift, it pans.
 * @type {(run: Run, canvas: HTMLElement) => void} */
export function zoomByWheel(run, canvas) {
  canvas.addEventListener("wheel", (wheel) => {
    wheel.preventDefault();
    const pixels = wheel.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (wheel.shiftKey || Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY))
      panView(run, (wheel.deltaX || wheel.deltaY) * pixels / canvas.clientWidth);
    else
      zoomView(run, 2 ** (wheel.deltaY * pixels / 200), wheel.offsetX / canvas.clientWidth);
  }, { passive: false });
}
