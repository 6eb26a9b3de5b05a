// The timeline's tab: filters, tracks, the list of events and the details of one.

/** @import {Run, View} from "./types.js" */
import { go, link, listSetting, periodSetting, setting } from "./address.js";
import { chooser, rangeChip, searchBox, threadChooser } from "./controls.js";
import { detailsView } from "./details.js";
import { button, factList, make, onChange, wasLinkFollowed } from "./dom.js";
import { onDrag } from "./dragging.js";
import { EventList, placeOf } from "./event_list.js";
import { findCitations } from "./evidence.js";
import { doubtsOf, omissionsOf } from "./gaps.js";
import { NO_FILTERS, currentMatches } from "./matches.js";
import { axisStrip, wholeRunStrip } from "./rulers.js";
import { TrackPane } from "./track_pane.js";
import { findTracks } from "./tracks.js";
import { counted } from "./units.js";
import {
  currentView, fitView, moveView, narrowedView, panView, selectedCall, selectedEvent, selecting, selectingRange, zoomView,
} from "./viewport.js";

/** @type {[string, string][]} */
const TIMELINE_HELP = [
  ["Wheel, W, S", "Zoom. Over the names, the wheel scrolls"],
  ["Drag, A, D", "Pan"],
  ["Drag on the axis", "Select a range, for the list and the flame graphs. So does a drag with Shift"],
  ["F", "Fit the selection, and then the whole run"],
  ["M", "Make the selected call, or the view, the range"],
  ["/", "Search. Enter goes to the next match, and Shift+Enter back"],
  ["↑ ↓", "Step through the list"],
  ["Esc", "Clear the selection, and then the range"],
  ["Hatching", "No coverage: events may have happened there"],
];

/** @type {(run: Run) => View[]} */
function timelineFilters(run) {
  const { kinds } = run.scenery;
  /** @type {[string, string][]} */
  const components = [...new Set(kinds.flatMap(({ component }) => component ?? []))].sort().map((name) => [name, name]);
  /** @type {[number, string][]} */
  const levels = [...new Set(kinds.flatMap(({ level }) => level ?? []))].sort((a, b) => a - b)
    .map((level) => [level, `Up to level ${level}`]);
  return [
    searchBox("find", "Search events, threads and stacks", { tab: "timeline", event: null, at: null, track: null }),
    threadChooser(run),
    chooser("component", "Component", [["", "All components"], ...components]),
    chooser("level", "Level", [["", "All levels"], ...levels, ["exceptions", "Exceptions only"]]),
  ];
}

/** @type {(run: Run, step: number) => void} */
function stepThroughMatches(run, step) {
  const list = currentMatches(run)?.list;
  if (!list?.length) return;
  const place = placeOf(run, list, selectedEvent(run));
  const event = list.at(place < 0 ? Math.min(step, 0) : (place + step) % list.length) ?? 0;
  const [from, to] = periodSetting("range") ?? [-Infinity, Infinity];
  const time = run.events.time[event];
  go({ ...selecting(run, event), ...(time < from || time > to ? { range: null } : {}) }, "step");
}

/** @type {(run: Run, listed: number) => (Node | string)[]} */
function listStatus(run, listed) {
  const matches = currentMatches(run);
  const total = matches?.list.length ?? run.events.count;
  const all = counted(total, matches ? "matching event" : "event") + (run.scenery.omittedEvents > 0 ? " in this page" : "");
  const where = periodSetting("range") ? "in the range" : "in view";
  return [
    make("span", {}, listed === total ? all : `${listed.toLocaleString("en")} ${where}, of ${all}`),
    listed < total ? link({ view: null, range: null }, "Show all") : "",
    matches ? link({ ...NO_FILTERS, tab: "timeline" }, "Clear the filters") : "",
  ];
}

/** The thread of the selection, or else of the first match.
 * @type {(run: Run, list: EventList) => string} */
function currentTrack(run, list) {
  const event = selectedEvent(run) < 0 && currentMatches(run) ? list.list[0] : selectedEvent(run);
  return setting("track") || String(run.events.thread[event] ?? "");
}

/** @type {(run: Run, search: HTMLElement, panes: TrackPane[]) => (key: KeyboardEvent) => void} */
function timelineKeys(run, search, panes) {
  const zoom = (/** @type {number} */ factor) => {
    const [from, to] = currentView(run);
    const selected = (run.events.time[selectedEvent(run)] - from) / (to - from);
    zoomView(run, factor, panes[0].pointer ?? panes[1].pointer ?? (selected >= 0 && selected <= 1 ? selected : 0.5));
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    w: () => zoom(2 / 3),
    s: () => zoom(3 / 2),
    a: () => panView(run, -0.15),
    d: () => panView(run, 0.15),
    f: () => fitView(run),
    m: () => go(selectingRange(selectedCall(run) ?? currentView(run))),
    "/": () => search.focus(),
    escape: () => go(setting("event") || setting("at") ? { event: null, at: null, track: null } : { range: null, focus: null }),
  };
  return (key) => {
    const action = actions[key.key.toLowerCase()];
    const isTyping = key.target instanceof HTMLInputElement || key.target instanceof HTMLSelectElement;
    if (!action || isTyping || key.ctrlKey || key.metaKey || key.altKey) return;
    key.preventDefault();
    action();
  };
}

/** The bar between the tracks and the list, which shares out the height.
 * @type {(lower: HTMLElement, update: () => void) => HTMLElement} */
function divider(lower, update) {
  const element = make("div", { class: "divider", role: "separator", tabindex: 0, "aria-label": "Height of the list" });
  const resize = (/** @type {number} */ height) => {
    lower.style.flex = `0 0 ${Math.max(60, Math.min(innerHeight - 220, height))}px`;
    update();
  };
  onDrag(element, () => {
    const height = lower.offsetHeight;
    return (_, down) => resize(height - down);
  }, () => {});
  element.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowUp" || key === "ArrowDown") resize(lower.offsetHeight + (key === "ArrowUp" ? 40 : -40));
  });
  return element;
}

/** @type {(run: Run) => View} */
export function timelineView(run) {
  run.citations = findCitations(run);
  const tracks = findTracks(run);
  const panes = [new TrackPane(run, "pinned"), new TrackPane(run, "tracks")];
  const list = new EventList(run);
  const filters = run.events.count > 0 ? timelineFilters(run) : [];
  const search = filters[0]?.element ?? make("input");
  const [chip, axis, details] = [rangeChip(), axisStrip(run), detailsView(run)];
  const strip = wholeRunStrip(run, () => narrowedView(run), ([from, to]) => moveView(run, from, Math.max(1, to - from)), (time) => {
    const [from, to] = currentView(run);
    moveView(run, time - (to - from) / 2, to - from, "");
  });
  const status = make("div", { id: "status", role: "status" });
  const lower = make("div", { class: "lower" }, make("div", { class: "listing" }, status, list.element), details.element);
  lower.hidden = run.events.count === 0;
  const limits = [...omissionsOf(run), ...doubtsOf(run)].join(" ");
  const [day, time] = run.reports.start.split("T");
  const rulers = make("div", { class: "rulers" },
    make("div", { class: "origin" }, `0 is ${day}`, make("br"), time), strip.element, axis.element);

  const element = make("section", { id: "timeline" },
    make("div", { class: "toolbar" }, ...filters.map((filter) => filter.element), chip.element,
      make("span", { class: "zoom" },
        button("+", "Zoom in (W)", () => zoomView(run, 0.5, 0.5)),
        button("−", "Zoom out (S)", () => zoomView(run, 2, 0.5)),
        button("Fit", "Fit the selection, or the whole run (F)", () => fitView(run)),
        make("details", { class: "help" }, make("summary", {}, "Keys"), factList(TIMELINE_HELP, "fields")))),
    limits ? make("p", { class: "limits" }, limits) : "",
    rulers, ...panes.map((pane) => pane.element), lower.hidden ? "" : divider(lower, update), lower);

  const arrange = onChange(() => {
    const pinned = listSetting("pin");
    panes[0].show(tracks.filter(({ key }) => pinned.includes(key)));
    panes[1].show(tracks.filter(({ key }) => !pinned.includes(key)));
  });
  const reveal = onChange(() => panes.forEach((pane) => pane.reveal(currentTrack(run, list))));
  const count = onChange(() => status.replaceChildren(...listStatus(run, list.list.length)));

  function update() {
    if (wasLinkFollowed()) list.element.focus({ preventScroll: true });
    for (const view of [...filters, chip, details]) view.update();
    arrange(setting("pin"), setting("open"));
    list.update();
    count(list.list.length, currentMatches(run), !setting("range"));
    reveal(setting("event"), setting("track"), setting("at"), currentMatches(run));
    // The axis must be as wide as the tracks, whatever their scroll bar takes.
    const { offsetWidth, clientWidth } = panes.find((pane) => !pane.element.hidden)?.element ?? rulers;
    rulers.style.paddingRight = `${offsetWidth - clientWidth}px`;
    strip.update();
    axis.update();
    for (const pane of panes) pane.paint();
  }

  search.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key === "Enter") stepThroughMatches(run, shiftKey ? -1 : 1);
  });
  const press = timelineKeys(run, search, panes);
  addEventListener("keydown", (key) => element.hidden || press(key));
  return { element, update };
}
