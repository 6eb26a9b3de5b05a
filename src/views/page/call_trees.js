// Weights on stacks. There is no recursion here, since traced calls can nest deeper than a script's.

/** @import {StoredFlame} from "./types.js" */

/** @typedef {{name: string, self: number, total: number, parent: ?Frame, children: Frame[], byName: ?Map<string, Frame>}} Frame */

/** @type {(name?: string, parent?: ?Frame) => Frame} */
export function newFrame(name = "all", parent = null) {
  return { name, self: 0, total: 0, parent, children: [], byName: null };
}

/** @type {(parent: Frame, name: string) => Frame} */
export function calleeOf(parent, name) {
  parent.byName ??= new Map();
  let child = parent.byName.get(name);
  if (!child) {
    child = newFrame(name, parent);
    parent.byName.set(name, child);
    parent.children.push(child);
  }
  return child;
}

/** Parents come before their children.
 * @type {(root: Frame) => Frame[]} */
function allFrames(root) {
  const frames = [root];
  for (const frame of frames) {
    for (const child of frame.children) frames.push(child);
  }
  return frames;
}

/** Sums the totals, and puts the heaviest children first.
 * @type {(root: Frame) => Frame} */
export function finishTree(root) {
  for (const frame of allFrames(root).reverse()) {
    frame.self = frame.parent ? Math.max(0, frame.self) : 0;
    frame.total += frame.self;
    frame.children = frame.children.filter(({ total }) => total > 0).sort((a, b) => b.total - a.total);
    if (frame.parent) frame.parent.total += frame.total;
  }
  return root;
}

/** For a weight that includes those of its callees.
 * @type {(frame: Frame, total: number) => void} */
export function addTotal(frame, total) {
  frame.self += total;
  if (frame.parent) frame.parent.self -= total;
}

/** @type {(flame: StoredFlame) => Frame} */
export function storedTree({ nodes }) {
  const path = [newFrame()];
  for (const [depth, total, name] of nodes) {
    path[depth] = calleeOf(path[depth - 1], name);
    addTotal(path[depth], total);
  }
  return finishTree(path[0]);
}

/** With the innermost functions at the root, and their callers below.
 * @type {(root: Frame) => Frame} */
export function invertedTree(root) {
  const deepest = 200;
  const inverted = newFrame();
  for (const leaf of allFrames(root).filter(({ self }) => self > 0)) {
    let [from, to] = [leaf, inverted];
    for (let depth = 0; from.parent && depth < deepest; from = from.parent, depth++) to = calleeOf(to, from.name);
    (from.parent ? calleeOf(to, "(further callers)") : to).self += leaf.self;
  }
  return finishTree(inverted);
}

/** A function that recurs counts once towards its total.
 * @type {(root: Frame) => {name: string, self: number, total: number}[]} */
export function functionsOf(root) {
  /** @type {Map<string, {name: string, self: number, total: number, open: number}>} */
  const sums = new Map();
  const pending = root.children.map((frame) => ({ frame, isLeaving: false }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { name, self, total, children } = next.frame;
    const sum = sums.get(name) ?? { name, self: 0, total: 0, open: 0 };
    sums.set(name, sum);
    sum.open += next.isLeaving ? -1 : 1;
    if (next.isLeaving) continue;
    sum.self += self;
    if (sum.open === 1) sum.total += total;
    pending.push({ frame: next.frame, isLeaving: true });
    for (const frame of children) pending.push({ frame, isLeaving: false });
  }
  return [...sums.values()].sort((a, b) => b.self - a.self || b.total - a.total);
}

/** The weight of the stacks that have such a frame.
 * @type {(root: Frame, isWanted: (frame: Frame) => boolean) => number} */
export function weightWith(root, isWanted) {
  let weight = 0;
  const frames = [...root.children];
  for (const frame of frames) {
    if (isWanted(frame)) weight += frame.total;
    else for (const child of frame.children) frames.push(child);
  }
  return weight;
}
