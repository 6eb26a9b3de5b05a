// What views/html writes, and what the script makes of it. A time is in ns from the axis's origin.

/**
 * @typedef {[number, number]} Period
 * @typedef {Record<string, string | number | null>} Changes to the address; null removes a key
 * @typedef {{element: HTMLElement, update: () => void}} View
 *
 * @typedef {?(string | [string, number] | string[])} Cell text, a figure, or frames
 * @typedef {{title: string, unit: number}} Column
 * @typedef {{key: string, title: ?string, count: number, columns: Column[], rows: Cell[][]}} Table
 * @typedef {{name: string, times: number[], values: number[]}} Series
 * @typedef {{title: string, unit: number, hasBars: number, series: Series[]}} Chart
 * @typedef {{key: string, unit: number, nodes: [number, number, string][]}} StoredFlame
 * @typedef {{name: string, title: string, notes: string[], tables: Table[], charts: Chart[],
 *            flames: StoredFlame[]}} Section
 * @typedef {{place: string, text: string, wall?: string}} Evidence
 * @typedef {{number: number, title: string, place: string, text: string, cause: string,
 *            isFault: number, life: number, thread: ?string, threadName: ?string,
 *            threads: string[], wall?: string, stackTitle: string, frames: string[],
 *            evidence: Evidence[], next: string[]}} Verdict
 * @typedef {{title: string, isLarge: number, origin: string, start: string, verdicts: Verdict[],
 *            findings: {report: string, isGrave: number, text: string}[], incidents?: Section,
 *            sections: Section[]}} Reports
 *
 * @typedef {{label: string, component: ?string, name: ?string, type: ?string, level: ?number,
 *            isExceptional: number, placement: number, call: ?string, arguments: string[]}} Kind
 * @typedef {{index: number, life: number, title: string, pid: number, last: number, end: number,
 *            isSuspended: number, endsEarly: number}} Process
 * @typedef {{process: number, id: string, name: string, count: number, start: number, wall: string,
 *            keptSince?: number, names: [number, string][], omitted: number, strays: number,
 *            openAtCut: [number, string][], cited: number[]}} StoredThread
 * @typedef {[start: number, length: number, count: number, kinds: number, usedBefore: ?number,
 *            usedAfter: ?number, size: ?number]} Pause
 * @typedef {{life: number, pid: number, hasLocalTimes: number, pauseCount: number, pauses: Pause[],
 *            whole: Period[], dumps: Period[]}} Jvm
 * @typedef {{threads: StoredThread[], processes: Process[], jvms: Jvm[], kinds: Kind[],
 *            omittedEvents: number, omittedThreads: number, first?: number, doubts?: string}} Scenery
 */

/**
 * Columns by event. Events are numbered thread by thread, and each thread's are in order of time.
 * @typedef {object} Events
 * @property {number} count
 * @property {Float64Array} time
 * @property {Float64Array} wall since that of its thread's first event
 * @property {Uint32Array} thread
 * @property {Uint32Array} kind
 * @property {Uint32Array} shape
 * @property {Uint32Array} stack 0 for none
 * @property {Uint32Array} depth
 * @property {Uint32Array} firstNumber
 * @property {Float64Array} numbers
 * @property {string[]} shapes
 * @property {{name: string, line: string}[]} frames
 * @property {number[][]} stacks frames, innermost first
 */

/**
 * Periods that do not overlap, in order. An entry or exit is an event, or -1 if the page lacks it.
 * @typedef {{starts: number[], ends: number[], names: string[], entries: number[], exits: number[]}} Slices
 * @typedef {{from: number, to: number, why: string}} Gap
 * @typedef {StoredThread & {index: number, first: number, end: number, title: string,
 *           owner: Process, calls: Slices[]}} Thread
 * @typedef {{reports: Reports, scenery: Scenery, events: Events, order: Uint32Array,
 *            threads: Thread[], extent: Period, citations: Map<number, string[]>}} Run
 */
export {};
