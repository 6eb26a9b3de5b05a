// A call tree as a flame graph, and as a tree of text.

/** @import {Frame} from "./call_trees.js" */
import { go, listSetting, setting } from "./address.js";
import { hashOf } from "./canvas.js";
import { fill, hideTooltip, make, showTooltip } from "./dom.js";
import { spell } from "./units.js";

const FRAME_HEIGHT = 20;
const NARROWEST_SHARE = 0.002;
const MOST_FRAMES = 5000;
const MOST_BRANCHES = 200;

/** @type {(part: number, whole: number) => string} */
export function percentOf(part, whole) {
  return `${(100 * part / (whole || 1)).toFixed(1)}%`;
}

/** @type {(frame: Frame) => boolean} */
export function isFound(frame) {
  return frame.name.toLowerCase().includes(setting("frame").toLowerCase());
}

/** The address has the frame that is zoomed to, as the place of each on the way among its siblings.
 * @type {(frame: Frame) => string} */
function pathTo(frame) {
  const places = [];
  for (; frame.parent; frame = frame.parent) places.push(frame.parent.children.indexOf(frame));
  return places.reverse().join("_");
}

/** The focus and its callers at full width, then its callees, outermost first.
 * @type {(root: Frame) => {frame: Frame, depth: number, left: number, width: number}[]} */
function layOutFrames(root) {
  const path = [root];
  for (const place of listSetting("focus")) {
    const child = path[path.length - 1].children[Number(place)];
    if (!child) break;
    path.push(child);
  }
  const boxes = path.map((frame, depth) => ({ frame, depth, left: 0, width: 1 }));
  for (let i = path.length - 1; i < boxes.length && boxes.length < path.length + MOST_FRAMES; i++) {
    const { frame, depth, width } = boxes[i];
    let { left } = boxes[i];
    for (const child of frame.children) {
      const share = width * child.total / frame.total;
      if (share >= NARROWEST_SHARE) boxes.push({ frame: child, depth: depth + 1, left, width: share });
      left += share;
    }
  }
  return boxes;
}

/** @type {(frame: Frame, key: string) => Frame | null | undefined} */
function neighbourOf(frame, key) {
  if (key === "ArrowUp") return frame.parent;
  if (key === "ArrowDown") return frame.children[0];
  const siblings = frame.parent?.children ?? [];
  return siblings[siblings.indexOf(frame) + (key === "ArrowLeft" ? -1 : 1)];
}

/** It is one stop for Tab, and the arrows move within it.
 * @type {(graph: HTMLElement, root: Frame, unit: number) => void} */
export function drawFlameGraph(graph, root, unit) {
  const hadFocus = graph.contains(document.activeElement);
  const boxes = layOutFrames(root);
  /** @type {Map<Frame | null | undefined, HTMLElement>} */
  const buttons = new Map();
  for (const { frame, depth, left, width } of boxes) {
    const weight = `${spell(frame.total, unit)}, ${percentOf(frame.total, root.total)}`;
    const element = make("button", { tabindex: -1, "aria-label": `${frame.name}: ${weight}` }, frame.name);
    if (setting("frame")) element.className = frame.parent && isFound(frame) ? "found" : "passed";
    element.style.cssText = `left: ${100 * left}%; width: ${100 * width}%; top: ${FRAME_HEIGHT * depth}px;`
      + `--hue: ${8 + hashOf(frame.name) % 42}`;
    element.addEventListener("click", () => go({ focus: pathTo(frame) }));
    element.addEventListener("pointermove", (move) => showTooltip(move, [frame.name, weight]));
    element.addEventListener("pointerleave", hideTooltip);
    element.addEventListener("keydown", (key) => {
      if (!key.key.startsWith("Arrow") || key.altKey) return;
      key.preventDefault();
      buttons.get(neighbourOf(frame, key.key))?.focus();
    });
    buttons.set(frame, element);
  }
  fill(graph, [...buttons.values()]);
  graph.style.height = `${FRAME_HEIGHT * (boxes[boxes.length - 1].depth + 1)}px`;
  const focus = buttons.get(boxes[Math.min(listSetting("focus").length, boxes.length - 1)].frame);
  focus?.setAttribute("tabindex", "0");
  if (hadFocus) focus?.focus({ preventScroll: true });
}

/** A branch is built when it is opened. The heaviest path starts open.
 * @type {(parent: Frame, whole: number, unit: number, openDepth?: number) => HTMLElement[]} */
export function branchesOf(parent, whole, unit, openDepth = 16) {
  const branches = parent.children.slice(0, MOST_BRANCHES).map((frame, place) => {
    const words = [make("span", { class: "weight" }, `${percentOf(frame.total, whole)} ${spell(frame.total, unit)}`), " ", frame.name];
    if (frame.children.length === 0) return make("div", { class: "leaf" }, ...words);
    const branch = make("details", {}, make("summary", {}, ...words));
    const build = (/** @type {number} */ depth) => {
      if (branch.children.length === 1) branch.append(...branchesOf(frame, whole, unit, depth));
    };
    branch.open = place === 0 && openDepth > 0;
    if (branch.open) build(openDepth - 1);
    branch.addEventListener("toggle", () => build(0));
    return branch;
  });
  const rest = parent.children.length - branches.length;
  return rest > 0 ? [...branches, make("div", { class: "leaf" }, `and ${rest} smaller ones`)] : branches;
}
