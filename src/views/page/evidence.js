// Where a piece of evidence leads: its event, or else its moment and thread, or else its javacore.

/** @import {Changes, Evidence, Run, Thread, Verdict} from "./types.js" */
import { periodText } from "./address.js";
import { NO_FILTERS } from "./matches.js";
import { kindOf } from "./messages.js";
import { extentOf, timeOfVerdict, timeOfWall } from "./run.js";
import { firstAtLeast } from "./sorted.js";
import { wallOf } from "./units.js";
import { padded, surroundingsOf } from "./viewport.js";

const LEDGER_LEAD_NS = 1e6;

/** Nothing that was set before may hide what a link leads to.
 * @type {(changes: Changes) => Changes} */
export function onTimeline(changes) {
  return { tab: "timeline", ...NO_FILTERS, range: null, event: null, at: null, track: null, view: null, ...changes };
}

/** The setting that searches the javacores' threads. With events in the page, `find` is theirs.
 * @type {(run: Run) => string} */
export function javacoreSearch(run) {
  return run.events.count > 0 ? "threads" : "find";
}

/** @type {(run: Run, wanted: ?string) => Changes} */
export function inJavacores(run, wanted) {
  return { tab: "javacores", table: null, [javacoreSearch(run)]: wanted };
}

/** Where the text has the word, and not as a part of a longer one; else Infinity.
 * @type {(text: string, word: string) => number} */
function placeOfWord(text, word) {
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + 1)) {
    if (!/[\w-]/.test((text[at - 1] ?? "") + (text[at + word.length] ?? ""))) return at;
  }
  return Infinity;
}

/** The thread that the text names first, of those that the verdict is about.
 * @type {(threads: Thread[], verdict: Verdict, text: string) => Thread | undefined} */
function threadNamedIn(threads, verdict, text) {
  const places = threads.filter(({ id, name }) => id === verdict.thread || verdict.threads.includes(name))
    .map((thread) => ({ thread, byId: placeOfWord(text, thread.id), byName: placeOfWord(text, thread.name) }));
  const first = (/** @type {typeof places[0]} */ { byId, byName }) => Math.min(byId, byName);
  return places.filter((place) => first(place) < Infinity).sort((a, b) => first(a) - first(b) || a.byId - b.byId)[0]?.thread;
}

/** A coarse clock gives several events one time, so the text and the thread choose among them.
 * @type {(run: Run, threads: Thread[], evidence: Evidence, likely?: Thread) => number | undefined} */
function citedEvent(run, threads, { wall, text }, likely) {
  const score = (/** @type {number} */ event) => {
    const { label, name } = kindOf(run, event);
    const isNamed = Math.min(placeOfWord(text, label), placeOfWord(text, name ?? "")) < Infinity;
    return 2 * Number(isNamed) + Number(run.events.thread[event] === likely?.index);
  };
  return threads.flatMap(({ first, cited }) => cited.map((place) => first + place))
    .filter((event) => String(wallOf(run, event)) === wall).sort((a, b) => score(b) - score(a))[0];
}

/** A probe notes a wait in its ledger a moment before it records the event.
 * @type {(run: Run, thread: Thread, time: number) => number | undefined} */
function eventJustAfter(run, { first, end }, time) {
  const event = firstAtLeast(run.events.time, time, first, end);
  const isWait = event < end && kindOf(run, event).component === "probe_wait";
  return isWait && run.events.time[event] - time < LEDGER_LEAD_NS ? event : undefined;
}

/** @type {(run: Run, verdict: Verdict, time: ?number, thread?: Thread) => ?Changes} */
function towardsMoment(run, verdict, time, thread) {
  const extent = extentOf(run, verdict.life);
  if (time === null || !extent) return null;
  const view = periodText(padded([Math.min(time, extent[0]), Math.max(time, extent[1])]));
  return onTimeline({ at: time, view, track: thread?.index ?? `verdict${verdict.life}` });
}

/** For the verdict itself, and for each piece of its evidence. Null where the page has nothing more.
 * @type {(run: Run, verdict: Verdict) => {own: ?Changes, evidence: (?Changes)[]}} */
export function linksOf(run, verdict) {
  const threads = run.threads.filter(({ owner }) => owner.life === verdict.life);
  const blamed = threads.find(({ id }) => id === verdict.thread);
  const moment = timeOfVerdict(run, verdict);
  const javacores = run.reports.sections.find(({ name }) => name === "javacores")?.tables ?? [];
  let named = blamed;
  const evidence = verdict.evidence.map((item) => {
    // An indented line goes on from the one before.
    named = threadNamedIn(threads, verdict, item.text) ?? (item.text.startsWith(" ") ? named : blamed);
    if (item.wall) {
      const time = timeOfWall(run, verdict.life, item.wall);
      const event = citedEvent(run, threads, item, named) ?? (named && eventJustAfter(run, named, time));
      if (event === undefined) return towardsMoment(run, verdict, time, named);
      return onTimeline({ event, view: periodText(surroundingsOf(run, event)) });
    }
    const table = javacores.find(({ title }) => title?.endsWith(item.place.replace(/:\d+$/, "")));
    const byPlace = (/** @type {string} */ a, /** @type {string} */ b) => placeOfWord(item.text, a) - placeOfWord(item.text, b);
    const [name = verdict.threadName] = verdict.threads.filter((other) => placeOfWord(item.text, other) < Infinity).sort(byPlace);
    return towardsMoment(run, verdict, moment, named) ?? (table ? { ...inJavacores(run, null), table: table.key, [`rows.${table.key}`]: name } : null);
  });
  return { own: towardsMoment(run, verdict, moment, blamed), evidence };
}

/** What the verdicts say of each event that they cite.
 * @type {(run: Run) => Map<number, string[]>} */
export function findCitations(run) {
  const citations = new Map();
  for (const verdict of run.reports.verdicts) {
    linksOf(run, verdict).evidence.forEach((changes, i) => {
      const event = changes?.event;
      if (typeof event === "number") citations.set(event, [...citations.get(event) ?? [], verdict.evidence[i].text.trim()]);
    });
  }
  return citations;
}
