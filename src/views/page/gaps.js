// Periods that the page knows nothing of, and that must not look idle.

/** @import {Gap, Jvm, Run, Thread} from "./types.js" */
import { kindOf, messageOf } from "./messages.js";
import { counted } from "./units.js";

/** @type {(run: Run, thread: Thread) => Gap} */
function gapAtEnd(run, { owner, end }) {
  const last = run.events.time[end - 1];
  const to = run.extent[1];
  if (owner.endsEarly) return { from: last, to, why: "The file lacks its last events" };
  if (owner.isSuspended) return { from: owner.last, to, why: "Tracing was suspended by the end" };
  return { from: Math.max(last, owner.end), to, why: "The trace of this process has ended" };
}

/** @type {(run: Run, thread: Thread) => Gap[]} */
export function gapsOfThread(run, thread) {
  const { time } = run.events;
  const { first, end, keptSince = run.extent[0] } = thread;
  const cut = first + thread.strays;
  const gaps = [{ from: run.extent[0], to: keptSince, why: "Earlier events were overwritten" }];
  if (thread.omitted > 0) {
    const why = `${counted(thread.omitted, "earlier event")} did not fit in this page`;
    gaps.push({ from: keptSince, to: cut < end ? time[cut] : thread.owner.end, why });
  }
  gaps.push(gapAtEnd(run, thread));
  const known = gaps.filter(({ from, to }) => from < to);
  for (let event = cut; event < end; event++) {
    if (kindOf(run, event).component !== null) continue;
    known.push({
      from: event > cut ? time[event - 1] : run.extent[0],
      to: event + 1 < end ? time[event + 1] : run.extent[1],
      why: messageOf(run, event),
    });
  }
  return known;
}

/** @type {(run: Run, jvm: Jvm) => Gap[]} */
export function gapsOfCollector(run, { whole, pauses, pauseCount }) {
  const gaps = [];
  let from = run.extent[0];
  if (pauses.length < pauseCount) {
    gaps.push({ from, to: pauses[0][0], why: `${counted(pauseCount - pauses.length, "earlier pause")} did not fit in this page` });
  }
  for (const [start, end] of [...whole, [run.extent[1], Infinity]]) {
    if (start > from) gaps.push({ from, to: start, why: "No file is sure to have every pause of this period" });
    from = Math.max(from, end);
  }
  return gaps;
}

/** What the page lacks, and how to get it.
 * @type {(run: Run) => string[]} */
export function omissionsOf({ scenery, events, reports }) {
  if (scenery.omittedEvents === 0) return [];
  const threads = scenery.omittedThreads > 0 ? `, among them all those of ${counted(scenery.omittedThreads, "thread")}` : "";
  return [`This page holds ${counted(events.count, "event")}: the evidence and each thread's last. It leaves out `
    + `${counted(scenery.omittedEvents, "event")}${threads}. The reports count them all. To see them, run tdftrace `
    + `report --html again with --since, --until, --thread or --select${reports.isLarge ? "" : ", or with --all for a larger page"}.`];
}

/** What the trace itself lacks.
 * @type {(run: Run) => string[]} */
export function doubtsOf({ scenery }) {
  const sentences = scenery.doubts ? [`Events may be missing: ${scenery.doubts}.`] : [];
  if (scenery.jvms.some((jvm) => jvm.hasLocalTimes))
    sentences.push("A verbose GC log has local times of unknown zone. They are shown as if they were UTC, and not beside a trace.");
  return sentences;
}
