// The first tab: the incidents, the verdict of one, and what the reports found.

/** @import {Run, Verdict, View} from "./types.js" */
import { link, setting } from "./address.js";
import { titledLines } from "./details.js";
import { make, note, onChange } from "./dom.js";
import { linksOf } from "./evidence.js";
import { omissionsOf } from "./gaps.js";
import { tableView } from "./tables.js";

/** @type {(run: Run, verdict: Verdict) => HTMLElement} */
function verdictCard(run, verdict) {
  const links = linksOf(run, verdict);
  const evidence = verdict.evidence.map(({ place, text }, i) => {
    const changes = links.evidence[i];
    const words = [make("span", { class: "place" }, place), " ", make("span", {}, text)];
    return make("li", {}, changes ? link(changes, ...words) : make("div", {}, ...words));
  });
  return make("article", { class: verdict.isFault ? "verdict grave" : "verdict" },
    make("h2", {}, verdict.title), make("p", { class: "lead" }, verdict.text),
    make("p", { class: "place" }, verdict.place, "   ", links.own ? link(links.own, "Show on the timeline") : ""),
    ...titledLines(verdict.stackTitle, verdict.frames),
    ...(evidence.length > 0 ? [make("h3", {}, "Evidence"), make("ul", { class: "evidence" }, ...evidence)] : []),
    ...(verdict.next.length > 0 ? [make("h3", {}, "Next"), make("ul", {}, ...verdict.next.map((step) => make("li", {}, step)))] : []));
}

/** @type {(run: Run) => View} */
export function overviewView(run) {
  const { verdicts, incidents, findings, sections } = run.reports;
  const chosen = () => verdicts.find(({ number }) => String(number) === setting("incident"))
    ?? verdicts.find(({ isFault }) => isFault) ?? verdicts[0];
  const lists = (incidents?.tables ?? []).map((table) => tableView(table, {
    linker(row, column, text) {
      const incident = Number(row[0]?.[1]);
      const isLinked = ["#", "Cause", "In brief"].includes(table.columns[column].title);
      if (!isLinked || !verdicts.some(({ number }) => number === incident)) return null;
      const element = link({ incident }, text);
      element.dataset.incident = String(incident);
      return element;
    },
  }));
  const items = findings.map(({ report, isGrave, text }) => {
    const section = sections.find(({ name }) => name === report);
    return make("li", { class: isGrave ? "grave" : "" }, text, " ", section ? link({ tab: report }, section.title) : "");
  });
  const card = make("div");
  const element = make("section", { id: "verdict", class: "sheet" },
    ...lists.map((list) => list.element), ...(incidents?.notes ?? []).map(note), card,
    ...(items.length > 0 ? [make("h2", {}, "Findings"), make("ol", { class: "findings" }, ...items)] : []),
    ...omissionsOf(run).map(note));
  const show = onChange(() => card.replaceChildren(chosen() ? verdictCard(run, chosen()) : ""));
  const update = () => {
    for (const list of lists) list.update();
    show(chosen());
    for (const item of element.querySelectorAll("a[data-incident]"))
      item.setAttribute("aria-current", String(item.getAttribute("data-incident") === String(chosen().number)));
  };
  return { element, update };
}
