// Builds the report from its data. Traced text only ever goes into text nodes.
"use strict";

/**
 * @typedef {{title: string, unit: number}} Column
 * @typedef {{key: string, title: ?string, count: number, columns: Column[], rows: string[][]}} Table
 * @typedef {{name: string, points: [number, number][]}} Series
 * @typedef {{title: string, unit: number, kind: number, start: string, series: Series[]}} Chart
 * @typedef {{title: string, place: string, text: string, isFault: number, frames: string[],
 *            stackTitle: string, evidence: string[], next: string[]}} Verdict
 * @typedef {{name: string, title: string, notes: string[], tables: Table[], charts: Chart[],
 *            flame: [number, number, string][], flameUnit: number, verdicts: Verdict[]}} Section
 * @typedef {{report: string, importance: number, text: string}} Finding
 * @typedef {{name: string, weight: number, parent: ?Frame, children: Frame[]}} Frame
 * @typedef {Record<string, string | number>} Attributes
 */

const UNIT = { text: 0, bytes: 2, duration: 3, time: 5, frames: 6 };
const KIND = { bars: 1, timeline: 2 };
const GRAVE = 80;
const WIDTH = 1070;
const SVG_TAGS = ["svg", "g", "line", "rect", "circle", "polyline", "text", "title"];

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => HTMLElement} */
function make(tag, attributes, ...children) {
  const space = SVG_TAGS.includes(tag) ? "2000/svg" : "1999/xhtml";
  const element = document.createElementNS(`http://www.w3.org/${space}`, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return /** @type {HTMLElement} */ (element);
}

/** @type {(value: number, unit: number) => string} */
function spell(value, unit) {
  if (unit !== UNIT.bytes && unit !== UNIT.duration) return value.toLocaleString("en");
  const [step, names] = unit === UNIT.bytes
    ? [1024, ["B", "KiB", "MiB", "GiB", "TiB"]] : [1000, ["ns", "µs", "ms", "s"]];
  let index = 0;
  for (; value >= step && index + 1 < names.length; index++) value /= step;
  return `${Number(value.toPrecision(3))} ${names[index]}`;
}

/** @type {(table: Table) => HTMLElement} */
function facts(table) {
  const items = table.columns.flatMap((column, i) => table.rows[0][i] === "-" ? [] :
    [make("div", {}, make("dt", {}, column.title), make("dd", {}, table.rows[0][i]))]);
  return make("dl", { class: "facts" }, ...items);
}

/** @type {(rows: HTMLElement[]) => HTMLElement} */
function searchBox(rows) {
  const box = make("input", { type: "search", placeholder: "Search these events" });
  box.addEventListener("input", () => {
    const words = /** @type {HTMLInputElement} */ (box).value.toLowerCase().split(" ");
    for (const row of rows) {
      const text = (row.textContent ?? "").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
  return box;
}

/** The innermost frame, which opens to show its callers.
 * @type {(text: string) => HTMLElement} */
function stackCell(text) {
  const [innermost, ...callers] = text.split("\n");
  return make("td", {}, callers.length === 0 ? innermost
    : make("details", {}, make("summary", {}, innermost), callers.join("\n")));
}

/** @type {(table: Table) => HTMLElement} */
function grid(table) {
  const classes = table.columns.map(({ unit }) =>
    [UNIT.text, UNIT.time, UNIT.frames].includes(unit) ? "" : "number");
  const heads = table.columns.map((column, i) => make("th", { class: classes[i] }, column.title));
  const rows = table.rows.map((row) => make("tr", {}, ...row.map((text, i) =>
    table.columns[i].unit === UNIT.frames ? stackCell(text)
      : make("td", { class: text.length > 60 ? "long" : classes[i] }, text))));
  const isEvents = table.key === "last_events";
  if (isEvents) rows.reverse();
  const extent = rows.length < table.count ? ` (${rows.length} of ${table.count})` : "";
  return make("div", { id: table.key },
    make("h3", {}, `${table.title}${isEvents ? ", newest first" : extent}`),
    isEvents ? searchBox(rows) : "",
    make("div", { class: "scroller" }, make("table", {},
      make("thead", {}, make("tr", {}, ...heads)), make("tbody", {}, ...rows))));
}

/** Draws the times, and gives the function that places one.
 * @type {(svg: HTMLElement, chart: Chart, left: number, bottom: number) => (ms: number) => number} */
function timeAxis(svg, chart, left, bottom) {
  const times = chart.series.flatMap((series) => series.points.map(([ms]) => ms));
  const first = Math.min(...times);
  const length = Math.max(...times) - first;
  const start = chart.start.replace("T", " ").replace(/(\.\d{3})\d*/, "$1 ").replace("Z", "UTC");
  const place = (/** @type {number} */ ms) => left + 6 + (ms - first) / (length || 1) * (WIDTH - left - 18);
  for (const step of length > 0 ? [0, 1, 2, 3, 4] : [0]) {
    const x = place(first + length * step / 4);
    const anchor = ["start", "middle", "middle", "middle", "end"][step];
    // The date is long, so it starts in the margin to keep clear of the next label.
    const labelX = step === 0 ? Math.max(0, x - 60) : x;
    svg.append(make("line", { class: "grid", x1: x, x2: x, y1: 0, y2: bottom }),
      make("text", { x: labelX, y: bottom + 16, "text-anchor": anchor },
        step === 0 ? start : `+${spell(length * step / 4 * 1e6, UNIT.duration)}`));
  }
  return place;
}

/** @type {(chart: Chart) => number} */
function highest(chart) {
  return Math.max(1, ...chart.series.flatMap((series) => series.points.map(([, value]) => value)));
}

/** @type {(chart: Chart) => HTMLElement[]} */
function plot(chart) {
  const [left, bottom, top] = [80, 190, highest(chart)];
  const svg = make("svg", { viewBox: `0 0 ${WIDTH} ${bottom + 22}` });
  const x = timeAxis(svg, chart, left, bottom);
  const y = (/** @type {number} */ value) => bottom - value / top * (bottom - 10);
  for (const value of [0, top / 2, top]) {
    svg.append(make("line", { class: "grid", x1: left, x2: WIDTH, y1: y(value), y2: y(value) }),
      make("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, spell(value, chart.unit)));
  }
  const legend = make("div", { class: "legend" });
  chart.series.forEach(({ name, points }, index) => {
    const colour = `var(--series-${index % 3})`;
    legend.append(make("span", { style: `color: ${colour}` }, `● ${name}`));
    if (chart.kind !== KIND.bars) {
      const line = points.map(([ms, value]) => `${x(ms)},${y(value)}`).join(" ");
      svg.append(make("polyline", { points: line, fill: "none", stroke: colour, "stroke-width": 1.5 }));
    }
    for (const [ms, value] of points) {
      const tip = make("title", {}, `${name}: ${spell(value, chart.unit)}`);
      const height = Math.max(1, bottom - y(value));
      svg.append(chart.kind === KIND.bars
        ? make("rect", { x: x(ms) - 2, y: bottom - height, width: 4, height, fill: colour }, tip)
        : make("circle", { cx: x(ms), cy: y(value), r: points.length > 100 ? 1 : 3, fill: colour }, tip));
    }
  });
  return chart.series.length > 1 ? [legend, svg] : [svg];
}

/** @type {(chart: Chart) => HTMLElement[]} */
function timeline(chart) {
  const [left, lane, top] = [230, 16, Math.log(1 + highest(chart))];
  const bottom = lane * chart.series.length;
  const svg = make("svg", { viewBox: `0 0 ${WIDTH} ${bottom + 22}` });
  const x = timeAxis(svg, chart, left, bottom);
  chart.series.forEach(({ name, points }, row) => {
    svg.append(make("text", { x: left - 6, y: lane * row + 12, "text-anchor": "end" },
      name.length > 30 ? `${name.slice(0, 29)}…` : name, make("title", {}, name)));
    for (const [ms, count] of points) {
      svg.append(make("rect", {
        x: x(ms), y: lane * row + 2, width: 4, height: lane - 4, fill: "var(--series-0)",
        opacity: 0.3 + 0.7 * Math.log(1 + count) / top,
      }, make("title", {}, `${count} events`)));
    }
  });
  return [svg];
}

/** @type {(rows: Section["flame"]) => Frame} */
function frameTree(rows) {
  /** @type {Frame[]} */
  const path = [{ name: "all", weight: 0, parent: null, children: [] }];
  for (const [depth, weight, name] of rows) {
    path[depth] = { name, weight, parent: path[depth - 1], children: [] };
    path[depth - 1].children.push(path[depth]);
    if (depth === 1) path[0].weight += weight;
  }
  return path[0];
}

/** @type {(section: Section) => HTMLElement} */
function flameGraph(section) {
  const root = frameTree(section.flame);
  const box = make("div", { class: "flame" });
  let deepest = 0;

  /** @type {(frame: Frame, depth: number, left: number, width: number) => void} */
  function draw(frame, depth, left, width) {
    const hue = [...frame.name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 45, 0);
    const share = (100 * frame.weight / root.weight).toFixed(1);
    const button = make("button", {
      title: `${frame.name}: ${spell(frame.weight, section.flameUnit)}, ${share}%`,
      style: `left: ${left}%; width: ${width}%; top: ${20 * depth}px;`
        + `background: hsl(${hue + 5} 70% var(--flame-lightness))`,
    }, frame.name);
    button.addEventListener("click", () => zoom(frame));
    box.append(button);
    deepest = Math.max(deepest, depth);
  }

  /** A loop, since traced calls can nest deeper than a script's.
   * @type {(top: Frame, topDepth: number) => void} */
  function drawWithCallees(top, topDepth) {
    const pending = [{ frame: top, depth: topDepth, left: 0, width: 100 }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { frame, depth, width } = next;
      draw(frame, depth, next.left, width);
      let left = next.left;
      const callees = frame.children.map((child) => {
        const callee = { frame: child, depth: depth + 1, left, width: width * child.weight / frame.weight };
        left += callee.width;
        return callee;
      });
      pending.push(...callees.filter((callee) => callee.width > 0.15).reverse());
    }
  }

  /** @type {(frame: Frame) => void} */
  function zoom(frame) {
    const callers = [];
    for (let caller = frame.parent; caller; caller = caller.parent) callers.unshift(caller);
    box.replaceChildren();
    deepest = 0;
    callers.forEach((caller, depth) => draw(caller, depth, 0, 100));
    drawWithCallees(frame, callers.length);
    box.style.height = `${20 * (deepest + 1)}px`;
  }

  zoom(root);
  return make("div", {}, make("h3", {}, "Flame graph"),
    make("p", { class: "hint" }, "Click a frame to zoom in, and one above it to zoom out."), box);
}

/** @type {(section: Section) => HTMLElement} */
function show(section) {
  return make("section", { id: `report-${section.name}` }, make("h2", {}, section.title),
    ...section.tables.filter((table) => !table.title).map(facts),
    ...section.notes.map((note) => make("p", { class: "note" }, note)),
    ...section.charts.flatMap((chart) => [make("h3", {}, chart.title),
      ...(chart.kind === KIND.timeline ? timeline(chart) : plot(chart))]),
    section.flame.length > 0 ? flameGraph(section) : "",
    ...section.tables.filter((table) => table.title).map(grid));
}

/** @type {(verdict: Verdict) => HTMLElement} */
function showVerdict(verdict) {
  const list = (/** @type {string} */ title, /** @type {string[]} */ items, kind = "") =>
    items.length === 0 ? [] :
      [make("h3", {}, title), make("ul", { class: kind }, ...items.map((item) => make("li", {}, item)))];
  return make("article", { class: verdict.isFault ? "verdict grave" : "verdict" },
    make("h2", {}, verdict.title), make("p", {}, verdict.text), make("p", { class: "place" }, verdict.place),
    ...list(verdict.stackTitle, verdict.frames, "lines"),
    ...list("Evidence", verdict.evidence, "lines"), ...list("Next", verdict.next));
}

/** @type {(section: Section) => HTMLElement} */
function showVerdicts(section) {
  return make("section", { id: "report-verdict" }, ...section.tables.map(grid),
    ...section.notes.map((note) => make("p", { class: "note" }, note)),
    ...section.verdicts.map(showVerdict));
}

/** @type {{title: string, findings: Finding[], verdict?: Section, sections: Section[]}} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const findings = data.findings.map(({ report, importance, text }) =>
  make("li", { class: importance >= GRAVE ? "grave" : "" }, make("a", { href: `#report-${report}` }, text)));
document.title = `${data.title} · tdftrace`;
document.body.append(
  make("h1", {}, data.title),
  make("nav", {}, ...data.sections.map(({ name, title }) => make("a", { href: `#report-${name}` }, title))),
  data.verdict ? showVerdicts(data.verdict) : "",
  findings.length > 0 ? make("ol", { class: "findings" }, ...findings) : "",
  ...data.sections.map(show));
