// An event's text and arguments, from its shape and numbers. views/html/shapes.c takes them apart.

/* eslint no-control-regex: off -- the marks are control characters */
/** @import {Events, Kind, Run} from "./types.js" */

const MARK = { argument: "\x01", decimal: "\x02", hex: "\x03" };
const NUMBER_MARKS = /([\x02-\x04])/;

/** @type {Map<string, string[]>} */
const splitShapes = new Map();

/** @type {(shape: string) => number} */
export function countNumbers(shape) {
  let count = 0;
  for (let i = 0; i < shape.length; i++) count += shape[i] >= MARK.decimal && shape[i] < " " ? 1 : 0;
  return count;
}

/** Texts, with a mark between each two.
 * @type {(shape: string) => string[]} */
export function splitShape(shape) {
  return shape.split(NUMBER_MARKS);
}

const HEX_TRIPLES = Array.from({ length: 4096 }, (_, i) => i.toString(16).padStart(3, "0"));

/** A search spells millions of addresses, and toString is slow for large numbers.
 * @type {(number: number) => string} */
function hexDigits(number) {
  let text = "";
  while (number >= 4096) {
    const rest = Math.floor(number / 4096);
    text = HEX_TRIPLES[number - 4096 * rest] + text;
    number = rest;
  }
  return HEX_TRIPLES[number].slice(number < 16 ? 2 : number < 256 ? 1 : 0) + text;
}

/** @type {(events: Events, event: number, parts: string[]) => string} */
export function fillShape(events, event, parts) {
  let text = parts[0];
  for (let i = 1, at = events.firstNumber[event]; i < parts.length; i += 2) {
    const number = events.numbers[at++];
    if (parts[i] === MARK.decimal) text += number;
    else text += parts[i] === MARK.hex ? hexDigits(number) : hexDigits(number).padStart(8, "0");
    text += parts[i + 1];
  }
  return text;
}

/** @type {(shape: string) => string} */
export function withoutArgumentMarks(shape) {
  return shape.replaceAll(MARK.argument, "");
}

/** What is left without all that could be part of a number.
 * @type {(text: string) => string} */
export function withoutDigits(text) {
  return text.replace(/[\x02-\x040-9a-f]/g, "");
}

/** @type {(events: Events, event: number) => string} */
function markedMessage(events, event) {
  const shape = events.shapes[events.shape[event]];
  const parts = splitShapes.get(shape) ?? splitShape(shape);
  splitShapes.set(shape, parts);
  return fillShape(events, event, parts);
}

/** @type {(run: Run, event: number) => string} */
export function messageOf(run, event) {
  return withoutArgumentMarks(markedMessage(run.events, event));
}

/** @type {(run: Run, event: number) => Kind} */
export function kindOf(run, event) {
  return run.scenery.kinds[run.events.kind[event]];
}

/** Names and values. There are none if they were not recorded, or may hold a secret.
 * @type {(run: Run, event: number) => [string, string][]} */
export function argumentsOf(run, event) {
  const parts = markedMessage(run.events, event).split(MARK.argument);
  return parts.length === 1 ? [] : kindOf(run, event).arguments.map((name, i) => [name, parts[2 * i + 1]]);
}

/** @type {(run: Run, event: number, name: string) => string} */
export function argumentOf(run, event, name) {
  const index = kindOf(run, event).arguments.indexOf(name);
  return markedMessage(run.events, event).split(MARK.argument)[2 * index + 1] ?? "";
}

/** Its thread's id, and the name that the thread had then.
 * @type {(run: Run, event: number) => string} */
export function writerOf(run, event) {
  const { id, name, names, first } = run.threads[run.events.thread[event]];
  return `${names.findLast(([since]) => first + since <= event)?.[1] || name} ${id}`.trimStart();
}
