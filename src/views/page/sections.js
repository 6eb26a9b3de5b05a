// The tab of one report.

/** @import {Changes, Run, Section, Table, View} from "./types.js" */
/** @import {Linker} from "./tables.js" */
import { link, setting } from "./address.js";
import { chartView } from "./charts.js";
import { searchBox } from "./controls.js";
import { make, note, onChange, wasLinkFollowed } from "./dom.js";
import { inJavacores, javacoreSearch, onTimeline } from "./evidence.js";
import { findFlameSources } from "./flame_sources.js";
import { hasTimeline } from "./run.js";
import { recordView, tableView } from "./tables.js";
import { UNIT, wallOf } from "./units.js";

/** Where each way to write a thread leads: to the timeline if it means one thread there, or else to the javacores.
 * @type {(run: Run, section: Section) => Map<string, Changes>} */
function threadLinks(run, section) {
  const links = new Map();
  const javacores = run.reports.sections.find((other) => other.name === "javacores" && other !== section);
  for (const { columns, rows } of javacores?.tables ?? []) {
    if (columns[0].title === "Thread") for (const [name] of rows) if (typeof name === "string") links.set(name, inJavacores(run, name));
  }
  /** @type {Map<string, number[]>} */
  const meanings = new Map();
  for (const { id, name, index } of run.threads) {
    for (const text of new Set([id, name, `${id} ${name}`.trimEnd()])) {
      if (!meanings.get(text)?.push(index)) meanings.set(text, [index]);
    }
  }
  for (const [text, [thread, other]] of meanings) {
    if (text && other === undefined) links.set(text, onTimeline({ thread }));
  }
  return links;
}

/** Times, threads and tracepoints lead to the timeline.
 * @type {(run: Run, table: Table, threads: Map<string, Changes>) => Linker} */
function timelineLinker(run, { columns }, threads) {
  const isOfThreads = columns.map(({ title, unit }) => unit === UNIT.text && ["Thread", "Owner", "Behind", "Id"].includes(title));
  const names = new Set(run.scenery.kinds.map(({ name }) => name));
  // After a step of the clock, a wall time alone does not give a place on the axis.
  const skew = (/** @type {number} */ event) =>
    Math.abs(Number(wallOf(run, event) - BigInt(run.reports.origin)) - run.events.time[event]);
  const placesTimes = hasTimeline(run) && run.threads.every(({ first, end }) => Math.max(skew(first), skew(end - 1)) < 1e6);
  return (row, column, text) => {
    const cell = row[column];
    if (columns[column].unit === UNIT.time) return cell && placesTimes ? link(onTimeline({ at: cell[1] }), text) : null;
    const thread = isOfThreads[column] && threads.get(text);
    if (thread) return link(thread, text);
    return names.has(text) ? link(onTimeline({ find: text }), text) : null;
  };
}

/** @type {(run: Run, section: Section) => View} */
export function sectionView(run, section) {
  const findings = run.reports.findings.filter(({ report }) => report === section.name);
  const graphs = findFlameSources(run).filter(({ key }) => section.flames.some((flame) => flame.key === key));
  const search = run.events.count === 0 || section.name === "javacores" ? javacoreSearch(run) : "";
  const threads = threadLinks(run, section);
  const views = [
    ...(search ? [searchBox(search, "Search these tables", { tab: section.name })] : []),
    ...section.charts.map((chart) => chartView(run, chart)),
    ...section.tables.filter(({ title }) => title).map((table) =>
      tableView(table, { linker: timelineLinker(run, table, threads), search })),
  ];
  const element = make("section", { id: `report-${section.name}`, class: "sheet" }, make("h2", {}, section.title),
    ...findings.map(({ text, isGrave }) => make("p", { class: isGrave ? "grave" : "" }, text)),
    ...section.tables.filter(({ title }) => !title).map(recordView),
    ...section.notes.map(note),
    make("p", { class: "actions" }, ...graphs.map(({ key, title }) =>
      link({ tab: "flames", flame: key, focus: null }, `Flame graph: ${title.toLowerCase()}`))),
    ...views.map((view) => view.element));
  addEventListener("keydown", (key) => {
    const box = element.querySelector("input[type=search]:not([hidden])");
    if (element.hidden || key.key !== "/" || key.target instanceof HTMLInputElement || !(box instanceof HTMLElement)) return;
    key.preventDefault();
    box.focus();
  });
  const showTable = () => element.querySelector(`[data-key="${CSS.escape(setting("table"))}"]`)?.scrollIntoView();
  const reveal = onChange(showTable);
  const update = () => {
    const isByLink = wasLinkFollowed();
    for (const view of views) view.update();
    reveal(setting("table"));
    if (isByLink) showTable();
  };
  return { element, update };
}
