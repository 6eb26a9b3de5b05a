// The events that pass the search and the filters.

/** @import {Kind, Run} from "./types.js" */
import { indexSetting, setting } from "./address.js";
import { fillShape, splitShape, withoutArgumentMarks, withoutDigits } from "./messages.js";

/**
 * @typedef {object} Matches
 * @property {Uint32Array} list in order of time
 * @property {Float64Array} times thread by thread
 * @property {number[]} bounds where each thread's times start, and where the last one's end
 */

export const NO_FILTERS = { find: null, thread: null, component: null, level: null };

/** @type {{key: string, matches: ?Matches}} */
let latestSearch = { key: "", matches: null };

/** @type {(run: Run, passes: (event: number) => boolean) => Matches} */
export function eventsThat(run, passes) {
  const { count, time } = run.events;
  const isIn = new Uint8Array(count);
  const times = new Float64Array(count);
  const bounds = [0];
  let found = 0;
  for (const { first, end } of run.threads) {
    for (let event = first; event < end; event++) {
      if (!passes(event)) continue;
      isIn[event] = 1;
      times[found++] = time[event];
    }
    bounds.push(found);
  }
  const list = new Uint32Array(found);
  for (let i = 0, at = 0; at < found; i++) {
    if (isIn[run.order[i]]) list[at++] = run.order[i];
  }
  return { list, times: times.slice(0, found), bounds };
}

/** Most shapes settle the question for all their events, with no message put together.
 * @type {(run: Run, wanted: string) => (event: number) => boolean} */
function messageTest({ events }, wanted) {
  const letters = withoutDigits(wanted);
  const answers = events.shapes.map((shape) => {
    const text = withoutArgumentMarks(shape).toLowerCase();
    if (text.includes(wanted)) return true;
    const parts = letters !== wanted && withoutDigits(text).includes(letters) ? splitShape(text) : [];
    return parts.length > 1 && parts;
  });
  return (event) => {
    const answer = answers[events.shape[event]];
    return typeof answer === "boolean" ? answer : fillShape(events, event, answer).includes(wanted);
  };
}

/** Marks the events that are cited in such words, and the first event of each call with such a label.
 * @type {(run: Run, has: (text: string) => boolean) => Uint8Array} */
function labelledEvents(run, has) {
  const isLabelled = new Uint8Array(run.events.count);
  for (const [event, texts] of run.citations) isLabelled[event] = Number(texts.some(has));
  /** @type {Map<string, boolean>} */
  const answers = new Map();
  for (const { names, entries, exits } of run.threads.flatMap(({ calls }) => calls)) {
    names.forEach((name, i) => {
      if (!answers.has(name)) answers.set(name, has(name));
      const event = entries[i] >= 0 ? entries[i] : exits[i];
      if (event >= 0 && answers.get(name)) isLabelled[event] = 1;
    });
  }
  return isLabelled;
}

/** @type {(run: Run, wanted: string) => (event: number) => boolean} */
function textTest(run, wanted) {
  const { events } = run;
  const has = (/** @type {?string} */ text) => text !== null && text.toLowerCase().includes(wanted);
  const inKind = run.scenery.kinds.map(({ label, name }) => has(label) || has(name));
  const inFrame = events.frames.map(({ name, line }) => has(name) || has(line));
  const inStack = events.stacks.map((frames) => frames.some((frame) => inFrame[frame]));
  const inWriter = new Uint8Array(events.count);
  for (const { id, name, names, first, count } of run.threads) {
    names.forEach(([since, then], i) => {
      if (has(`${then || name} ${id}`)) inWriter.fill(1, first + since, first + (names[i + 1]?.[0] ?? count));
    });
  }
  const inLabel = labelledEvents(run, has);
  const inMessage = messageTest(run, wanted);
  return (event) => inKind[events.kind[event]] || inStack[events.stack[event]] || inWriter[event] === 1
    || inLabel[event] === 1 || inMessage(event);
}

/** @type {(kind: Kind) => boolean} */
function kindPasses({ component, level, isExceptional }) {
  if (setting("component") && component !== setting("component")) return false;
  if (setting("level") === "exceptions") return isExceptional === 1;
  return !setting("level") || (level !== null && level <= Number(setting("level")));
}

/** Null while nothing is searched for or filtered.
 * @type {(run: Run) => ?Matches} */
export function currentMatches(run) {
  const values = Object.keys(NO_FILTERS).map(setting);
  const key = JSON.stringify(values);
  if (!values.some(Boolean)) return null;
  if (key === latestSearch.key) return latestSearch.matches;
  const { events } = run;
  const thread = indexSetting("thread", run.threads.length);
  const kinds = run.scenery.kinds.map(kindPasses);
  const hasText = setting("find") ? textTest(run, setting("find").toLowerCase()) : () => true;
  const matches = eventsThat(run, (event) =>
    (thread < 0 || events.thread[event] === thread) && kinds[events.kind[event]] && hasText(event));
  latestSearch = { key, matches };
  return matches;
}
