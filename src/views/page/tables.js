// A report's table, which can be sorted and filtered.

/** @import {Cell, Table, View} from "./types.js" */
import { go, setting } from "./address.js";
import { searchBox } from "./controls.js";
import { button, factList, fill, make, onChange } from "./dom.js";
import { UNIT, counted } from "./units.js";

const ROWS_AT_FIRST = 200;
const FEWEST_TO_FILTER = 6;
const collator = new Intl.Collator("en", { numeric: true });

/** @typedef {(row: Cell[], column: number, text: string) => ?Node} Linker gives a cell's link, if it has one */

/** @type {(cell: Cell, unit: number) => string} */
function cellText(cell, unit) {
  if (cell === null || typeof cell === "string") return cell ?? "-";
  return unit === UNIT.frames ? cell.join("\n") : cell[0];
}

/** @type {(table: Table) => HTMLElement} */
export function recordView({ columns, rows: [row] }) {
  /** @type {[string, string][]} */
  const facts = columns.map(({ title, unit }, i) => [title, cellText(row[i], unit)]);
  return factList(facts.filter((_, i) => row[i] !== null), "facts");
}

/** @type {(unit: number) => boolean} */
function isFigure(unit) {
  return ![UNIT.text, UNIT.time, UNIT.frames].includes(unit);
}

/** A long name may wrap between its parts.
 * @type {(text: string) => (Node | string)[]} */
function wrappable(text) {
  return text.split(/(?<=[/$@])|(?=\.[a-z])/i).flatMap((part) => [part, make("wbr")]);
}

/** A stack shows its innermost frame, and opens to show the callers.
 * @type {(text: string, unit: number, linked: ?Node, isOpen: boolean) => HTMLElement} */
function cellView(text, unit, linked, isOpen) {
  if (unit !== UNIT.frames) {
    const isLong = !isFigure(unit) && text.length > 40;
    return make("td", { class: isFigure(unit) ? "number" : isLong ? "long" : "" }, ...(isLong && !linked ? wrappable(text) : [linked ?? text]));
  }
  const [innermost, ...callers] = text.split("\n");
  if (callers.length === 0) return make("td", { class: "long" }, ...wrappable(innermost));
  const rest = make("div", {}, callers.join("\n"));
  const stack = make("details", isOpen ? { open: "" } : {}, make("summary", {}, ...wrappable(innermost)), rest);
  // Most stacks are never opened, and their parts would be many nodes.
  stack.addEventListener("toggle", () => fill(rest, wrappable(callers.join("\n"))), { once: true });
  return make("td", { class: "long" }, stack);
}

/** What was not measured goes last, either way.
 * @type {(rows: Cell[][], column: number, unit: number, direction: number) => Cell[][]} */
function sortedRows(rows, column, unit, direction) {
  return [...rows].sort(({ [column]: a }, { [column]: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    if (unit === UNIT.text || unit === UNIT.frames) return direction * collator.compare(cellText(a, unit), cellText(b, unit));
    return direction * (Number(a[1]) - Number(b[1]));
  });
}

/** The address has the sorted column, counted from 1, and negative for the largest first.
 * @type {(table: Table, key: string) => HTMLElement[]} */
function sortingHeads({ columns }, key) {
  return columns.map(({ title, unit }, i) => {
    const first = isFigure(unit) ? -(i + 1) : i + 1;
    const sort = () => go({ [key]: Number(setting(key)) === first ? -first : first });
    return make("th", { class: isFigure(unit) ? "number" : "", scope: "col" }, button(title, `Sort by ${title}`, sort));
  });
}

/** `search` names a setting that filters it while its own box is empty.
 * @type {(table: Table, options?: {linker?: Linker, search?: string}) => View} */
export function tableView(table, { linker, search = "" } = {}) {
  const { columns } = table;
  const [sortKey, filterKey] = [`sort.${table.key}`, `rows.${table.key}`];
  const filter = searchBox(filterKey, "Filter the rows");
  const heads = sortingHeads(table, sortKey);
  const [body, extent] = [make("tbody"), make("small")];
  const wanted = () => (setting(filterKey) || setting(search)).toLowerCase();
  let limit = ROWS_AT_FIRST;
  const more = button("Show more", "Show more rows", () => {
    limit *= 5;
    render();
  });

  function render() {
    const text = wanted();
    const order = Number(setting(sortKey));
    const column = Math.abs(order) - 1;
    let rows = table.rows.filter((row) => !text || row.some((cell, i) => cellText(cell, columns[i].unit).toLowerCase().includes(text)));
    if (columns[column]) rows = sortedRows(rows, column, columns[column].unit, Math.sign(order));
    heads.forEach((head, i) => head.setAttribute("aria-sort", i !== column ? "none" : order > 0 ? "ascending" : "descending"));
    fill(body, rows.slice(0, limit).map((row) => make("tr", {}, ...columns.map(({ unit }, i) => {
      const shown = cellText(row[i], unit);
      return cellView(shown, unit, linker?.(row, i, shown) ?? null, text !== "" && rows.length < 10);
    }))));
    more.hidden = rows.length <= limit;
    const held = table.rows.length < table.count ? `; the page holds ${table.rows.length}, and --json gives all` : "";
    extent.textContent = ` ${text ? `${rows.length} of ` : ""}${counted(table.count, "row")}${held}`;
  }

  const refresh = onChange(render);
  const element = make("div", { class: "table", "data-key": table.key },
    make("div", { class: "caption" }, make("h3", {}, table.title ?? "", extent), filter.element),
    make("div", { class: "scroller", tabindex: 0 }, make("table", {}, make("thead", {}, make("tr", {}, ...heads)), body), more));
  const update = () => {
    filter.element.hidden = table.rows.length < FEWEST_TO_FILTER && !setting(filterKey);
    filter.update();
    refresh(wanted(), setting(sortKey));
  };
  return { element, update };
}
