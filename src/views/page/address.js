// The view, which lives after the # of the address so that links and Back work.

/** @import {Changes, Period} from "./types.js" */
import { make } from "./dom.js";

/** Browsers limit how often the history may be written. */
const ADDRESS_DELAY_MS = 200;
const GESTURE_PAUSE_MS = 1000;

let parameters = new URLSearchParams(location.hash.slice(1));
let lastGesture = { name: "", time: 0 };
let pendingWrite = 0;
let announce = () => {};

/** @type {(key: string) => string} */
export function setting(key) {
  return parameters.get(key) ?? "";
}

/** -1 unless it is a whole number below the limit.
 * @type {(key: string, limit: number) => number} */
export function indexSetting(key, limit) {
  return /^\d+$/.test(setting(key)) && Number(setting(key)) < limit ? Number(setting(key)) : -1;
}

/** @type {(key: string) => string[]} */
export function listSetting(key) {
  return setting(key).split("_").filter(Boolean);
}

/** @type {(key: string) => ?Period} */
export function periodSetting(key) {
  const [from, to] = listSetting(key).map(Number);
  return Math.abs(from) < 1e20 && Math.abs(to) < 1e20 && from <= to ? [from, to] : null;
}

/** @type {(period: Period) => string} */
export function periodText(period) {
  return period.map(Math.round).join("_");
}

/** The list with the item added, or else removed.
 * @type {(key: string, item: string) => Changes} */
export function toggled(key, item) {
  const list = listSetting(key);
  return { [key]: (list.includes(item) ? list.filter((other) => other !== item) : [...list, item]).join("_") };
}

/** @type {(changes: Changes, base: URLSearchParams) => URLSearchParams} */
function changed(changes, base) {
  const result = new URLSearchParams(base);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === "") result.delete(key);
    else result.set(key, String(value));
  }
  return result;
}

function writeAddress() {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  history.replaceState(null, "", `#${parameters}`);
}

/** The steps of one gesture, such as a drag or a typed word, are one step of the history.
 * @type {(changes: Changes, gesture?: string) => void} */
export function go(changes, gesture = "") {
  const next = changed(changes, parameters);
  if (String(next) === String(parameters)) return;
  const time = performance.now();
  if (gesture && gesture === lastGesture.name && time - lastGesture.time < GESTURE_PAUSE_MS) {
    pendingWrite ||= setTimeout(writeAddress, ADDRESS_DELAY_MS);
  } else {
    if (pendingWrite) writeAddress();
    history.pushState(null, "", `#${next}`);
  }
  parameters = next;
  lastGesture = { name: gesture, time };
  announce();
}

/** Followed in place, it keeps the rest of the view as it is by then.
 * @type {(changes: Changes, ...children: (Node | string)[]) => HTMLAnchorElement} */
export function link(changes, ...children) {
  const element = make("a", { href: `#${changed(changes, new URLSearchParams())}` }, ...children);
  element.addEventListener("click", (click) => {
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    go(changes);
  });
  return element;
}

/** Calls the listener at most once for each frame.
 * @type {(listener: () => void) => void} */
export function watchAddress(listener) {
  let frame = 0;
  announce = () => {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      listener();
    });
  };
  addEventListener("popstate", () => {
    clearTimeout(pendingWrite);
    pendingWrite = 0;
    lastGesture = { name: "", time: 0 };
    parameters = new URLSearchParams(location.hash.slice(1));
    announce();
  });
  addEventListener("resize", announce);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", announce);
}
