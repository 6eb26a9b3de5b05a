// The tab of one report.

/** @import {Run, Section, Table, View} from "./types.js" */
/** @import {Linker} from "./tables.js" */
import { link } from "./address.js";
import { chartView } from "./charts.js";
import { searchBox } from "./controls.js";
import { make, note } from "./dom.js";
import { onTimeline } from "./evidence.js";
import { findFlameSources } from "./flame_sources.js";
import { hasTimeline } from "./run.js";
import { recordView, tableView } from "./tables.js";
import { UNIT, wallOf } from "./units.js";

/** Times, threads and tracepoints lead to the timeline.
 * @type {(run: Run, table: Table) => Linker} */
function timelineLinker(run, { columns }) {
  const threads = new Map(run.threads.map(({ id, name, index }) => [`${id} ${name}`.trimEnd(), index]));
  const names = new Set(run.scenery.kinds.map(({ name }) => name));
  // After a step of the clock, a wall time alone does not give a place on the axis.
  const skew = (/** @type {number} */ event) =>
    Math.abs(Number(wallOf(run, event) - BigInt(run.reports.origin)) - run.events.time[event]);
  const placesTimes = hasTimeline(run) && run.threads.every(({ first, end }) => Math.max(skew(first), skew(end - 1)) < 1e6);
  return (row, column, text) => {
    const cell = row[column];
    if (columns[column].unit === UNIT.time) return cell && placesTimes ? link(onTimeline({ at: cell[1] }), text) : null;
    const thread = threads.get(text);
    if (thread !== undefined && columns[column].unit === UNIT.text) return link(onTimeline({ thread }), text);
    return names.has(text) ? link(onTimeline({ find: text }), text) : null;
  };
}

/** @type {(run: Run, section: Section) => View} */
export function sectionView(run, section) {
  const findings = run.reports.findings.filter(({ report }) => report === section.name);
  const graphs = findFlameSources(run).filter(({ key }) => section.flames.some((flame) => flame.key === key));
  const search = run.events.count > 0 ? "" : "find";
  const views = [
    ...(search ? [searchBox(search, "Search these tables", { tab: section.name })] : []),
    ...section.charts.map((chart) => chartView(run, chart)),
    ...section.tables.filter(({ title }) => title).map((table) =>
      tableView(table, { linker: timelineLinker(run, table), search })),
  ];
  const element = make("section", { id: `report-${section.name}`, class: "sheet" }, make("h2", {}, section.title),
    ...findings.map(({ text, isGrave }) => make("p", { class: isGrave ? "grave" : "" }, text)),
    ...section.tables.filter(({ title }) => !title).map(recordView),
    ...section.notes.map(note),
    make("p", { class: "actions" }, ...graphs.map(({ key, title }) =>
      link({ tab: "flames", flame: key, focus: null }, `Flame graph: ${title.toLowerCase()}`))),
    ...views.map((view) => view.element));
  return { element, update: () => views.forEach((view) => view.update()) };
}
