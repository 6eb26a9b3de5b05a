// Tracks that scroll together: their names as text, beside one canvas for those in sight.

/** @import {Run} from "./types.js" */
/** @import {Hit, Track} from "./tracks.js" */
import { go, listSetting, periodSetting, setting, toggled } from "./address.js";
import { Scale, fillPeriod, startPainting } from "./canvas.js";
import { button, fill, hideTooltip, make, showTooltip } from "./dom.js";
import { onDrag, sweeping, zoomByWheel } from "./dragging.js";
import { paintGrid, paintRange } from "./painting.js";
import { firstAtLeast } from "./sorted.js";
import { currentView, moveView, selectedEvent, selectingRange } from "./viewport.js";

const REACH_PIXELS = 4;

/** @type {(track: Track) => HTMLElement} */
function trackLabel({ key, title, detail = "", thread, foldable, isHeading }) {
  const words = [title, " ", make("small", {}, detail)];
  const name = thread
    ? fill(button(thread.title, `List only the events of ${thread.title}`, () =>
      go({ thread: setting("thread") === key ? null : key, focus: null })), words)
    : make("span", { title }, ...words);
  name.className = "name";
  const label = make("div", { class: isHeading ? "track heading" : "track" }, name);
  if (foldable) label.append(button(`±${foldable}`, "Show or hide the deeper calls", () => go(toggled("open", key))));
  if (!isHeading) {
    const pin = button("", `Pin or unpin ${title || detail}`, () => go(toggled("pin", key)));
    pin.className = "pin";
    label.append(pin);
  }
  return label;
}

export class TrackPane {
  /** @param {Run} run @param {string} id */
  constructor(run, id) {
    this.run = run;
    /** @type {Track[]} */
    this.tracks = [];
    /** Where each track starts, and where the last ends. */
    this.tops = [0];
    /** @type {Map<Track, HTMLElement>} */
    this.labels = new Map();
    /** The pointer's place across the canvas, from 0 to 1.
     * @type {?number} */
    this.pointer = null;
    this.names = make("div", { class: "names" });
    this.canvas = make("canvas", { role: "img", "aria-label": "Timeline. The list below has its events as text." });
    this.element = make("div", { id, class: "pane" }, this.names, this.canvas);
    this.element.addEventListener("scroll", () => this.paint());
    this.listen();
  }

  listen() {
    const { run, canvas, element } = this;
    zoomByWheel(run, canvas);
    onDrag(canvas, (press) => {
      const [from, to] = currentView(run);
      if (press.shiftKey) return sweeping(canvas, press, [from, to], (period) => go(selectingRange(period), "range"));
      const top = element.scrollTop;
      return (across, down) => {
        element.scrollTop = top - down;
        moveView(run, from - across / canvas.clientWidth * (to - from), to - from);
      };
    }, (release) => go(this.hit(release)?.changes ?? { event: null, at: null, track: null }));
    canvas.addEventListener("pointermove", (move) => {
      this.pointer = move.offsetX / canvas.clientWidth;
      const hit = move.buttons ? null : this.hit(move);
      canvas.style.cursor = hit?.changes ? "pointer" : "";
      showTooltip(move, hit?.lines ?? []);
    });
    canvas.addEventListener("pointerleave", () => {
      this.pointer = null;
      hideTooltip();
    });
  }

  /** @param {MouseEvent} pointer @returns {?Hit} */
  hit(pointer) {
    const scale = new Scale(currentView(this.run), this.canvas.clientWidth);
    const y = pointer.offsetY + this.element.scrollTop;
    const index = firstAtLeast(this.tops, y + 0.01) - 1;
    return this.tracks[index]?.hit(scale.time(pointer.offsetX), REACH_PIXELS * scale.nsPerPixel, y - this.tops[index]) ?? null;
  }

  /** @param {Track[]} tracks */
  show(tracks) {
    const focused = document.activeElement;
    const top = this.element.scrollTop;
    this.tracks = tracks;
    this.tops = [0];
    fill(this.names, tracks.map((track, i) => {
      const label = this.labels.get(track) ?? trackLabel(track);
      this.labels.set(track, label);
      label.style.height = `${track.height()}px`;
      label.querySelector(".pin")?.setAttribute("aria-pressed", String(listSetting("pin").includes(track.key)));
      this.tops.push(this.tops[i] + track.height());
      return label;
    }));
    this.element.hidden = tracks.length === 0;
    this.element.scrollTop = top;
    if (focused instanceof HTMLElement && focused.isConnected) focused.focus({ preventScroll: true });
  }

  /** Marks a track's name, and scrolls to it.
   * @param {string} key */
  reveal(key) {
    const index = this.tracks.findIndex((track) => track.key === key);
    this.names.querySelector(".current")?.classList.remove("current");
    if (index < 0) return;
    this.labels.get(this.tracks[index])?.classList.add("current");
    const { scrollTop, clientHeight } = this.element;
    const top = this.tops[index];
    if (top < scrollTop || top + 24 > scrollTop + clientHeight) this.element.scrollTop = top - clientHeight / 3;
  }

  paint() {
    const { run, tops, element } = this;
    if (element.hidden) return;
    this.canvas.style.height = `${Math.min(element.clientHeight, tops[tops.length - 1])}px`;
    const brush = startPainting(this.canvas, currentView(run));
    const { context, palette, scale, height } = brush;
    const scrolled = Math.round(element.scrollTop);
    paintGrid(brush);
    for (let i = firstAtLeast(tops, scrolled + 1) - 1; i < this.tracks.length && tops[i] < scrolled + height; i++) {
      this.tracks[i].paint(brush, tops[i] - scrolled);
      context.fillStyle = palette.line;
      context.fillRect(0, tops[i + 1] - scrolled - 1, scale.width, 1);
    }
    paintRange(brush, periodSetting("range"));
    const moment = setting("at") ? Number(setting("at")) : run.events.time[selectedEvent(run)];
    context.fillStyle = palette.ink;
    if (Number.isFinite(moment)) fillPeriod(brush, [moment, moment], 0, height);
  }
}
