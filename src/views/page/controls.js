// Inputs that show a setting of the address, and change it.

/** @import {Changes, Run, View} from "./types.js" */
import { go, periodSetting, setting } from "./address.js";
import { button, fill, make } from "./dom.js";
import { spellDuration } from "./units.js";

/** @type {(key: string, label: string, also?: Changes) => View} */
export function searchBox(key, label, also = {}) {
  const element = make("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false" });
  element.addEventListener("input", () => go({ ...also, [key]: element.value }, key));
  const update = () => {
    if (element.value !== setting(key)) element.value = setting(key);
  };
  return { element, update };
}

/** @type {(key: string, label: string, choices: [string | number, string][], also?: Changes) => View} */
export function chooser(key, label, choices, also = {}) {
  const options = choices.map(([value, text]) => make("option", { value }, text));
  const element = fill(make("select", { "aria-label": label }), options);
  element.addEventListener("change", () => go({ ...also, [key]: element.value }));
  const update = () => {
    if (element.value !== setting(key)) element.value = setting(key);
    if (element.selectedIndex < 0) element.selectedIndex = 0;
  };
  return { element, update };
}

/** @type {(run: Run) => View} */
export function threadChooser(run) {
  /** @type {[number, string][]} */
  const threads = run.threads.map(({ index, title }) => [index, title]);
  return chooser("thread", "Thread", [["", "All threads"], ...threads], { focus: null });
}

/** The selected range's length. A click clears the range.
 * @type {() => View} */
export function rangeChip() {
  const element = button("Range", "Clear the range (Esc)", () => go({ range: null, focus: null }));
  element.className = "chip";
  const update = () => {
    const range = periodSetting("range");
    element.hidden = !range;
    if (range) element.textContent = `Range ${spellDuration(range[1] - range[0])} ×`;
  };
  return { element, update };
}
