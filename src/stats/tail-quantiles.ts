import quickselect from "quickselect";
import { mean, sumOfSquares } from "./descriptive.js";
import { quantileOfT } from "./distributions.js";

/** The draws a − b. Thousands of gaps can share their two arrays, so none is given one of its own. */
export interface Gaps {
  a: Float64Array;
  b: Float64Array;
}

/** The first so many draws show where the tails begin, to within this many standard deviations. */
const [SAMPLE, LEEWAY] = [300, 0.3];

const ascending = (a: number, b: number): number => a - b;

let held = new Float64Array();

/** The value at a position, which need not be whole, among the values from `start` to `end` once sorted. It rearranges them. */
function valueAt(values: Float64Array, start: number, end: number, position: number): number {
  const below = Math.floor(position);
  quickselect(values as unknown as number[], below, start, end - 1, ascending);
  if (below === position) return values[below]!;
  let next = Infinity;
  for (let i = below + 1; i < end; i++) if (values[i]! < next) next = values[i]!;
  return values[below]! + (next - values[below]!) * (position - below);
}

/** Of the first `end` draws, holds those at least `reach` from the centre, and counts them. */
function setAside({ a, b }: Gaps, end: number, centre: number, reach: number): number {
  const values = held;
  let count = 0;
  for (let i = 0; i < end; i++) {
    const gap = a[i]! - b[i]!;
    // Each is written, and kept only by being counted: a branch here could not be predicted, and takes twice as long.
    values[count] = gap;
    count = (count + +(Math.abs(gap - centre) >= reach)) | 0;
  }
  return count;
}

/** Moves the held values that are under the centre to the front, and counts them. */
function divideAt(centre: number, count: number): number {
  const values = held;
  let lows = 0;
  for (let i = 0; i < count; i++) {
    const value = values[i]!;
    values[i] = values[lows]!;
    values[lows] = value;
    lows = (lows + +(value < centre)) | 0;
  }
  return lows;
}

/**
 * A low and a high quantile of draws, as sorting gives them (R's type 7). One pass sets aside the draws that are out
 * far enough, were they normal, and the search is among those. If they prove too few, it is among all.
 */
export function limitsOf(draws: Gaps, low: number, high: number): { lower: number; upper: number } {
  const count = draws.a.length;
  if (held.length < count) held = new Float64Array(count);
  const sample = held.subarray(0, setAside(draws, Math.min(SAMPLE, count), 0, 0));
  const deviation = Math.sqrt(sumOfSquares(sample, mean(sample)) / sample.length);
  const [from, to] = [quantileOfT(low, Infinity) + LEEWAY, quantileOfT(high, Infinity) - LEEWAY];
  const centre = mean(sample) + (deviation * (from + to)) / 2;
  const kept = setAside(draws, count, centre, (deviation * (to - from)) / 2);
  const lows = divideAt(centre, kept);
  const [lowAt, highAt, skipped] = [(count - 1) * low, (count - 1) * high, count - kept];
  if (lowAt <= lows - 1 && highAt - skipped >= lows)
    return { lower: valueAt(held, 0, lows, lowAt), upper: valueAt(held, lows, kept, highAt - skipped) };
  // A draw that is not a number is never held.
  const all = setAside(draws, count, 0, 0);
  return { lower: valueAt(held, 0, all, lowAt), upper: valueAt(held, 0, all, highAt - (count - all)) };
}
