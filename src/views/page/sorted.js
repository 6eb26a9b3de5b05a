// Searching and merging what is in order.

/** The first index in [low, high) whose value is at least `wanted`, or else `high`.
 * @param {ArrayLike<number>} values
 * @param {number} wanted */
export function firstAtLeast(values, wanted, low = 0, high = values.length) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The same for a list of events, by their times.
 * @type {(list: Uint32Array, times: Float64Array, wanted: number) => number} */
export function firstEventFrom(list, times, wanted) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (times[list[middle]] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @type {(times: Float64Array, from: Uint32Array, to: Uint32Array, low: number, middle: number, high: number) => void} */
function mergePair(times, from, to, low, middle, high) {
  let [left, right, out] = [low, middle, low];
  while (left < middle && right < high)
    to[out++] = times[from[right]] < times[from[left]] ? from[right++] : from[left++];
  to.set(left < middle ? from.subarray(left, middle) : from.subarray(right, high), out);
}

/** The indexes of `times` in order. Each run between two bounds is in order already.
 * @type {(times: Float64Array, bounds: number[]) => Uint32Array} */
export function mergeRuns(times, bounds) {
  let [from, to] = [new Uint32Array(times.length), new Uint32Array(times.length)];
  for (let i = 0; i < from.length; i++) from[i] = i;
  const bound = (/** @type {number} */ i) => bounds[i] ?? times.length;
  for (let width = 1; width < bounds.length; width *= 2) {
    for (let i = 0; i < bounds.length; i += 2 * width)
      mergePair(times, from, to, bound(i), bound(i + width), bound(i + 2 * width));
    [from, to] = [to, from];
  }
  return from;
}
