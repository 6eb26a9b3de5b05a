// Puts up the tabs, and shows the one that the address names.

/** @import {Run, View} from "./types.js" */
import { link, setting, watchAddress } from "./address.js";
import { hideTooltip, make, note } from "./dom.js";
import { findFlameSources } from "./flame_sources.js";
import { flamesView } from "./flames.js";
import { overviewView } from "./overview.js";
import { endedNormally, hasTimeline, loadRun } from "./run.js";
import { sectionView } from "./sections.js";
import { timelineView } from "./timeline.js";

/** @typedef {{key: string, title: string, build: () => View, view?: View}} Tab */

/** @type {(run: Run) => Tab[]} */
function findTabs(run) {
  const sources = findFlameSources(run);
  /** @type {Tab[]} */
  const tools = [];
  if (hasTimeline(run)) tools.push({ key: "timeline", title: "Timeline", build: () => timelineView(run) });
  if (sources.length > 0) tools.push({ key: "flames", title: "Flame graphs", build: () => flamesView(run, sources) });
  const reports = run.reports.sections.map((section) =>
    ({ key: section.name, title: section.title, build: () => sectionView(run, section) }));
  // A report that was asked for by name comes first.
  if (!run.reports.incidents && reports.length > 0) return [...reports, ...tools];
  return [{ key: "verdict", title: "Verdict", build: () => overviewView(run) }, ...tools, ...reports];
}

/** Whoever traced the functions of a sound program came to see them.
 * @type {(run: Run) => boolean} */
function opensOnTimeline(run) {
  const hasFunctions = run.scenery.kinds.some(({ component }) => component === "fn");
  return hasFunctions && endedNormally(run) && !run.reports.findings.some(({ isGrave }) => isGrave);
}

/** A search with no tab goes to the events, or to the threads of the javacores if there are none.
 * @type {(run: Run, tabs: Tab[]) => Tab} */
function currentTab(run, tabs) {
  const searched = run.events.count > 0 ? "timeline" : "javacores";
  const key = setting("tab") || (setting("find") && searched) || (opensOnTimeline(run) && "timeline");
  return tabs.find((tab) => tab.key === key) ?? tabs[0];
}

/** @type {(run: Run) => void} */
function showRun(run) {
  const tabs = findTabs(run);
  const links = tabs.map(({ key, title }) => link({ tab: key }, title));
  const main = make("main");
  document.title = `${run.reports.title} · tdftrace`;
  document.body.append(make("header", {}, make("h1", {}, run.reports.title), make("nav", {}, ...links)), main);
  const update = () => {
    const current = currentTab(run, tabs);
    hideTooltip();
    if (!current.view) main.append((current.view = current.build()).element);
    tabs.forEach((tab, i) => {
      links[i].setAttribute("aria-current", tab === current ? "page" : "false");
      if (tab.view) tab.view.element.hidden = tab !== current;
    });
    current.view.update();
  };
  watchAddress(update);
  update();
}

loadRun().then(showRun, (error) => {
  document.body.append(note(`This page is damaged, or the browser is older than 2023: ${error}`));
  throw error;
});
