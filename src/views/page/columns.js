// Reads the compressed columns that views/html/columns.c writes.

/** @import {Events, Scenery} from "./types.js" */
import { countNumbers } from "./messages.js";

const NUMBER_COLUMNS = 16;

class ColumnReader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  /** By arithmetic, since shifts have only 32 bits. */
  next() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  }

  /** The sign comes off first, since a large number loses its lowest bit. */
  difference() {
    const first = this.bytes[this.at++];
    const size = ((first & 127) >> 1) + (first & 128 ? 64 * this.next() : 0);
    return first & 1 ? -size - 1 : size;
  }

  part() {
    const size = this.next();
    this.at += size;
    return new ColumnReader(this.bytes.subarray(this.at - size, this.at));
  }

  text() {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.bytes);
  }

  lines() {
    return this.text().split("\n").slice(0, -1);
  }

  countValues() {
    let count = 0;
    for (let i = 0; i < this.bytes.length; i++) count += this.bytes[i] < 128 ? 1 : 0;
    return count;
  }
}

/** @type {(base64: string) => Promise<Uint8Array>} */
async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @type {(column: ColumnReader) => number[][]} */
function readStacks(column) {
  /** @type {number[][]} */
  const stacks = [[]];
  while (column.at < column.bytes.length) stacks.push(Array.from({ length: column.next() }, () => column.next()));
  return stacks;
}

/** @type {(events: Events, scenery: Scenery, parts: ColumnReader) => void} */
function readTimes(events, scenery, parts) {
  const [steps, skews] = [parts.part(), parts.part()];
  let event = 0;
  scenery.threads.forEach(({ count, start }, thread) => {
    let [steady, wall, latest] = [0, 0, 0];
    for (const end = event + count; event < end; event++) {
      const step = steps.difference();
      steady += step;
      wall += step + skews.difference();
      // Searches need order, even where a damaged trace goes back. The wall time stays as it is.
      latest = Math.max(latest, steady);
      events.time[event] = start + latest;
      events.wall[event] = wall;
      events.thread[event] = thread;
    }
  });
}

/** @type {(events: Events, scenery: Scenery, parts: ColumnReader) => void} */
function readContents(events, scenery, parts) {
  const [kinds, shapes, stacks, depths] = Array.from({ length: 4 }, () => parts.part());
  const lastShape = new Uint32Array(scenery.kinds.length);
  let shapeCount = 0;
  for (let event = 0; event < events.count; event++) {
    const kind = events.kind[event] = kinds.next();
    const code = shapes.next();
    if (code !== 1) lastShape[kind] = code === 0 ? shapeCount++ : code - 2;
    events.shape[event] = lastShape[kind];
    events.stack[event] = stacks.next();
    const continues = event > 0 && events.thread[event - 1] === events.thread[event];
    events.depth[event] = (continues ? events.depth[event - 1] : 0) + depths.difference();
  }
}

/** @type {(events: Events, scenery: Scenery, parts: ColumnReader) => void} */
function readNumbers(events, scenery, parts) {
  const columns = Array.from({ length: NUMBER_COLUMNS }, () => parts.part());
  const counts = events.shapes.map(countNumbers);
  const last = new Float64Array(scenery.kinds.length * NUMBER_COLUMNS);
  events.numbers = new Float64Array(columns.reduce((sum, column) => sum + column.countValues(), 0));
  for (let event = 0, at = 0; event < events.count; event++) {
    events.firstNumber[event] = at;
    for (let i = 0; i < counts[events.shape[event]]; i++) {
      const column = i % NUMBER_COLUMNS;
      events.numbers[at++] = last[events.kind[event] * NUMBER_COLUMNS + column] += columns[column].difference();
    }
  }
}

/** An empty text gives no events.
 * @type {(base64: string) => Promise<{scenery: Scenery, events: Events}>} */
export async function readColumns(base64) {
  const parts = new ColumnReader(base64 ? await inflate(base64) : new Uint8Array());
  /** @type {Scenery} */
  const scenery = base64 ? JSON.parse(parts.part().text())
    : { threads: [], processes: [], jvms: [], kinds: [], omittedEvents: 0, omittedThreads: 0 };
  const count = scenery.threads.reduce((sum, thread) => sum + thread.count, 0);
  const [thread, kind, shape, stack, depth, firstNumber] = Array.from({ length: 6 }, () => new Uint32Array(count));
  /** @type {Events} */
  const events = {
    count, thread, kind, shape, stack, depth, firstNumber,
    time: new Float64Array(count), wall: new Float64Array(count), numbers: new Float64Array(),
    shapes: parts.part().lines(),
    frames: parts.part().lines().map((text) => text.split("\t")).map(([name, line]) => ({ name, line })),
    stacks: readStacks(parts.part()),
  };
  readTimes(events, scenery, parts);
  readContents(events, scenery, parts);
  readNumbers(events, scenery, parts);
  return { scenery, events };
}
