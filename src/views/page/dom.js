// Building elements. Traced text only ever goes into text nodes and plain attributes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** For lists that may be too long to pass as arguments.
 * @type {<Parent extends HTMLElement>(parent: Parent, children: (Node | string)[]) => Parent} */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
  return parent;
}

/** @type {(text: string, label: string, action: () => void) => HTMLButtonElement} */
export function button(text, label, action) {
  const element = make("button", { type: "button", title: label }, text);
  // A sign alone says nothing to a screen reader.
  if (!/[a-z]/i.test(text)) element.setAttribute("aria-label", label);
  element.addEventListener("click", action);
  return element;
}

/** @type {(pairs: [string, Node | string][], kind: string) => HTMLElement} */
export function factList(pairs, kind) {
  return make("dl", { class: kind }, ...pairs.map(([name, value]) =>
    make("div", {}, make("dt", {}, name), make("dd", {}, value))));
}

/** @type {(text: string) => HTMLElement} */
export function note(text) {
  return make("p", { class: "note" }, text);
}

/** Runs `action` only when it is given other values than last time.
 * @type {(action: () => void) => (...values: unknown[]) => void} */
export function onChange(action) {
  /** @type {?unknown[]} */
  let last = null;
  return (...values) => {
    const isSame = last?.every((value, i) => Object.is(value, values[i]));
    last = values;
    if (!isSame) action();
  };
}

const tooltip = make("div", { id: "tooltip", role: "tooltip", hidden: "" });

/** @type {(pointer: MouseEvent, lines: string[]) => void} */
export function showTooltip(pointer, lines) {
  tooltip.hidden = lines.length === 0;
  if (tooltip.hidden) return;
  tooltip.replaceChildren(...lines.map((line) => make("div", {}, line.slice(0, 400))));
  document.body.append(tooltip);
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = Math.max(0, Math.min(pointer.clientX + 12, innerWidth - width - 4));
  const below = pointer.clientY + 16;
  const top = below + height > innerHeight ? pointer.clientY - height - 8 : below;
  tooltip.style.transform = `translate(${left}px, ${top}px)`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}

/** Just after a link to another tab, the focus is still in the tab that has been hidden.
 * @type {() => boolean} */
export function wasLinkFollowed() {
  return Boolean(document.activeElement?.closest("section[hidden]"));
}
