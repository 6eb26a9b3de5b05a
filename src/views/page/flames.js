// The flame graphs' tab.

/** @import {Cell, Run, Table, View} from "./types.js" */
/** @import {Frame} from "./call_trees.js" */
/** @import {FlameSource} from "./flame_sources.js" */
import { go, indexSetting, link, periodSetting, setting } from "./address.js";
import { functionsOf, invertedTree, newFrame, weightWith } from "./call_trees.js";
import { chooser, rangeChip, searchBox, threadChooser } from "./controls.js";
import { button, make, note, onChange } from "./dom.js";
import { branchesOf, drawFlameGraph, isFound, percentOf } from "./flame_graph.js";
import { doubtsOf, omissionsOf } from "./gaps.js";
import { wholeRunStrip } from "./rulers.js";
import { tableView } from "./tables.js";
import { UNIT, spell } from "./units.js";
import { selectingRange } from "./viewport.js";

/** The tree for the range and the thread, and a sentence on what it covers.
 * @type {(run: Run, source: FlameSource) => {tree: Frame, scope: string}} */
function chosenTree(run, { whole, part, caveat }) {
  const range = periodSetting("range");
  const thread = run.threads[indexSetting("thread", run.threads.length)];
  if (whole && !range && !thread) return { tree: whole(), scope: `over the whole run, as in the report. ${caveat ?? ""}`.trimEnd() };
  if (whole && !part) return { tree: whole(), scope: "over the whole run. This graph cannot be narrowed to a range or a thread." };
  const where = `${range ? "in the range" : "over the whole run"}${thread ? ` on ${thread.title}` : ""}`;
  return {
    tree: part?.(thread ? [thread] : run.threads, range ?? [-Infinity, Infinity]) ?? newFrame(),
    scope: [`${where}, from the events in this page.`, ...omissionsOf(run), ...doubtsOf(run)].join(" "),
  };
}

/** @type {(tree: Frame, unit: number) => Table} */
function functionTable(tree, unit) {
  /** @type {(weight: number) => Cell[]} */
  const figures = (weight) => [[spell(weight, unit), weight], [percentOf(weight, tree.total), weight]];
  const rows = functionsOf(tree).map(({ name, self, total }) => [...figures(self), ...figures(total), name]);
  const share = { title: "Share", unit: UNIT.percent };
  const columns = [{ title: "Self", unit }, share, { title: "Total", unit }, share, { title: "Function", unit: UNIT.text }];
  return { key: "functions", title: "Functions", count: rows.length, columns, rows };
}

/** @type {(run: Run, sources: FlameSource[]) => View} */
export function flamesView(run, sources) {
  const source = () => sources.find(({ key }) => key === setting("flame")) ?? sources[0];
  const search = searchBox("frame", "Search frames");
  const controls = [chooser("flame", "Graph", sources.map(({ key, title }) => [key, title]), { focus: null }), search];
  const invert = button("Invert", "Start from the innermost functions", () => go({ invert: setting("invert") ? null : 1, focus: null }));
  const strips = [];
  if (sources.some(({ part }) => part)) {
    controls.push(threadChooser(run), rangeChip());
    strips.push(wholeRunStrip(run, () => periodSetting("range"), (period) => go(selectingRange(period), "range"),
      () => go({ range: null, focus: null })));
  }
  const [summary, found] = [make("span"), make("strong")];
  const graph = make("div", { class: "flame", role: "group", "aria-label": "Flame graph" });
  const [left, right] = [make("div"), make("div", { class: "tree" })];
  const element = make("section", { id: "flames", class: "sheet" },
    make("div", { class: "toolbar" }, ...controls.map((control) => control.element), invert),
    ...strips.flatMap((strip) => [strip.element, note("Drag across the run to select a range. Click a frame to zoom in, and one above it to zoom out.")]),
    make("p", { role: "status" }, summary, " ", found), make("div", { class: "flame-window" }, graph),
    make("div", { class: "halves" }, left, make("div", {}, make("div", { class: "caption" }, make("h3", {}, "Call tree")), right)));
  const views = [...controls, ...strips];

  let [upright, shown] = [newFrame(), newFrame()];
  /** @type {?View} */
  let table = null;
  const gather = onChange(() => {
    const { title, unit } = source();
    const { tree, scope } = chosenTree(run, source());
    upright = tree;
    summary.textContent = `${title}: ${spell(tree.total, unit)} ${scope}`;
    table = tableView(functionTable(tree, unit), { linker: (_, column, name) => column === 4 ? link({ frame: name }, name) : null });
    left.replaceChildren(table.element);
  });
  const turn = onChange(() => {
    shown = setting("invert") ? invertedTree(upright) : upright;
    invert.setAttribute("aria-pressed", String(shown !== upright));
    right.replaceChildren(...branchesOf(shown, shown.total, source().unit));
  });
  const draw = onChange(() => {
    drawFlameGraph(graph, shown, source().unit);
    found.textContent = setting("frame") ? `The search matches ${percentOf(weightWith(upright, isFound), upright.total)}.` : "";
  });
  const reveal = onChange(() => {
    const match = graph.querySelector(".found");
    if (match instanceof HTMLElement) graph.parentElement?.scrollTo(0, match.offsetTop - graph.parentElement.clientHeight / 2);
  });
  const update = () => {
    gather(source(), setting("range"), setting("thread"));
    turn(upright, setting("invert"));
    draw(shown, setting("focus"), setting("frame"));
    reveal(shown, setting("frame"));
    for (const view of views) view.update();
    table?.update();
  };
  return { element, update };
}
