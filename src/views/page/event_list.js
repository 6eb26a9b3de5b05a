// The events in the range, or else in view, as text. Only the rows in sight are in the document.

/** @import {Run} from "./types.js" */
import { go, periodSetting, setting } from "./address.js";
import { make } from "./dom.js";
import { currentMatches } from "./matches.js";
import { kindOf, messageOf, writerOf } from "./messages.js";
import { firstEventFrom } from "./sorted.js";
import { spellWall, wallOf } from "./units.js";
import { currentView, selectedEvent, selecting } from "./viewport.js";

/** Browsers limit an element's height, so past this a pixel of scrolling passes several of the list. */
const TALLEST_LIST = 4e6;
const DEEPEST_INDENT = 12;

/** Its place in a list that is in order of time, or -1.
 * @type {(run: Run, list: Uint32Array, event: number) => number} */
export function placeOf({ events }, list, event) {
  return event < 0 ? -1 : list.indexOf(event, firstEventFrom(list, events.time, events.time[event]));
}

/** @type {(text: string) => (Node | string)[]} */
function withMatchMarked(text) {
  const wanted = setting("find").toLowerCase();
  const at = wanted ? text.toLowerCase().indexOf(wanted) : -1;
  if (at < 0) return [text];
  const end = at + wanted.length;
  // A late match would be cut off at the end of the row.
  return [at > 70 ? `…${text.slice(at - 30, at)}` : text.slice(0, at), make("mark", {}, text.slice(at, end)), text.slice(end)];
}

/** A sample names its function, and evidence that the search found gives its words.
 * @type {(run: Run, event: number) => string} */
function rowMessage(run, event) {
  const { frames, stacks, stack } = run.events;
  const frame = frames[stacks[stack[event]][0]];
  if (frame && kindOf(run, event).name === "Trc_Cpu_sample") return `running in ${frame.name}${frame.line ? ` (${frame.line})` : ""}`;
  const wanted = setting("find").toLowerCase();
  const cited = wanted && run.citations.get(event)?.find((text) => text.toLowerCase().includes(wanted));
  return messageOf(run, event) + (cited ? ` [${cited}]` : "");
}

/** @type {(run: Run, event: number) => HTMLElement} */
function eventRow(run, event) {
  const { label, name, component, isExceptional, placement } = kindOf(run, event);
  const indent = " ".repeat(Math.min(DEEPEST_INDENT, run.events.depth[event])) + ["", "> ", "< "][placement];
  return make("div", {
    id: `event-${event}`, role: "option", "aria-selected": String(event === selectedEvent(run)),
    class: isExceptional || component === null ? "row grave" : "row", "data-event": event,
  },
  make("span", { class: "time" }, spellWall(run, wallOf(run, event)).replace(/.*T/, "")), " ",
  make("span", { class: "writer" }, ...withMatchMarked(writerOf(run, event))), " ",
  make("span", { class: "point" }, ...withMatchMarked(name ?? label)), " ",
  make("span", { class: "message" }, indent, ...withMatchMarked(rowMessage(run, event))));
}

export class EventList {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    /** @type {Uint32Array} */
    this.list = new Uint32Array();
    /** How far it is scrolled, in rows. The scroll bar is too coarse to hold this. */
    this.position = 0;
    this.knownScroll = 0;
    this.shown = "";
    this.rows = make("div", { class: "rows" });
    this.room = make("div", { class: "room" }, this.rows);
    this.element = make("div", { id: "events", role: "listbox", tabindex: 0, "aria-label": "Events" }, this.room);
    this.element.addEventListener("scroll", () => this.followScroll());
    this.element.addEventListener("wheel", (wheel) => this.turnWheel(wheel), { passive: false });
    this.element.addEventListener("keydown", (key) => this.press(key));
    this.element.addEventListener("click", ({ target }) => {
      const row = target instanceof Element && target.closest(".row");
      if (row && getSelection()?.isCollapsed) go(selecting(run, Number(row.getAttribute("data-event"))));
    });
  }

  measure() {
    const rowHeight = parseFloat(getComputedStyle(this.element).getPropertyValue("--row"));
    const inSight = this.element.clientHeight / rowHeight;
    const height = Math.min(TALLEST_LIST, this.list.length * rowHeight);
    const lastPosition = Math.max(0, this.list.length - inSight);
    return { rowHeight, inSight, height, lastPosition, lastScroll: Math.max(1, height - this.element.clientHeight) };
  }

  followScroll() {
    if (this.element.scrollTop === this.knownScroll) return;
    const { lastPosition, lastScroll } = this.measure();
    this.knownScroll = this.element.scrollTop;
    this.position = Math.min(1, this.knownScroll / lastScroll) * lastPosition;
    this.render();
  }

  /** In a list that is taller than its element, the browser's own scrolling would skip rows.
   * @param {WheelEvent} wheel */
  turnWheel(wheel) {
    const { height, rowHeight } = this.measure();
    if (height < TALLEST_LIST || wheel.ctrlKey) return;
    wheel.preventDefault();
    this.scrollTo(this.position + wheel.deltaY / (wheel.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? rowHeight : 1));
  }

  /** @param {number} position */
  scrollTo(position) {
    const { height, lastPosition, lastScroll } = this.measure();
    this.position = Math.max(0, Math.min(lastPosition, position));
    this.room.style.height = `${height}px`;
    this.element.scrollTop = this.position / (lastPosition || 1) * lastScroll;
    this.knownScroll = this.element.scrollTop;
    this.render();
  }

  render() {
    const { rowHeight, inSight } = this.measure();
    const first = Math.floor(this.position);
    const events = [...this.list.subarray(first, first + Math.ceil(inSight) + 1)];
    const selected = selectedEvent(this.run);
    this.rows.style.transform = `translateY(${this.knownScroll - (this.position - first) * rowHeight}px)`;
    const shown = `${events} ${selected} ${setting("find")}`;
    if (shown === this.shown) return;
    this.shown = shown;
    this.rows.replaceChildren(...events.map((event) => eventRow(this.run, event)));
    this.element.setAttribute("aria-activedescendant", events.includes(selected) ? `event-${selected}` : "");
  }

  /** @param {KeyboardEvent} key */
  press(key) {
    const page = Math.max(1, Math.floor(this.measure().inSight) - 1);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity };
    const step = /** @type {Record<string, number | undefined>} */ (steps)[key.key];
    if (!step || this.list.length === 0) return;
    key.preventDefault();
    const place = placeOf(this.run, this.list, selectedEvent(this.run));
    const next = place < 0 && Number.isFinite(step) ? Math.ceil(this.position) : place + step;
    go(selecting(this.run, this.list[Math.max(0, Math.min(this.list.length - 1, next))]), "step");
  }

  /** Keeps the selection in sight. Without one it shows the chosen moment, or else the start. */
  update() {
    const { run } = this;
    const { time } = run.events;
    const all = currentMatches(run)?.list ?? run.order;
    const [from, to] = periodSetting("range") ?? currentView(run);
    const list = all.subarray(firstEventFrom(all, time, from), firstEventFrom(all, time, to + 0.5));
    const isSame = list.buffer === this.list.buffer && list.byteOffset === this.list.byteOffset && list.length === this.list.length;
    this.list = list;
    const { inSight } = this.measure();
    let place = placeOf(run, list, selectedEvent(run));
    if (place < 0 && setting("at")) place = firstEventFrom(list, time, Number(setting("at")));
    if (place < 0) this.scrollTo(isSame ? this.position : 0);
    else if (!isSame || Math.abs(place - this.position - inSight / 2) > inSight) this.scrollTo(Math.round(place - inSight / 2));
    else this.scrollTo(Math.max(place + 1 - inSight, Math.min(place, this.position)));
  }
}
