/** A loop that only ever meets one kind of array runs several times as fast. */
function doubles(values: ArrayLike<number>): Float64Array {
  return values instanceof Float64Array ? values : new Float64Array(values);
}

export function sum(list: ArrayLike<number>): number {
  const values = doubles(list);
  let total = 0;
  for (let i = 0, end = values.length; i < end; i++) total += values[i]!;
  return total;
}

export function sumOfSquares(list: ArrayLike<number>, centre = 0): number {
  const values = doubles(list);
  let total = 0;
  for (let i = 0, end = values.length; i < end; i++) total += (values[i]! - centre) * (values[i]! - centre);
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

export function sorted(values: ArrayLike<number>): Float64Array {
  return new Float64Array(values).sort();
}

/** The quantile of ascending values by linear interpolation: R's type 7, NumPy's default. */
export function quantile(ascending: ArrayLike<number>, probability: number): number {
  const position = (ascending.length - 1) * probability;
  const below = Math.floor(position);
  const [low, high] = [ascending[below]!, ascending[Math.ceil(position)]!];
  return low === high ? low : low + (high - low) * (position - below);
}

/** How many of the ascending values are less than `value`. */
export function countBelow(ascending: ArrayLike<number>, value: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle]! < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Ranks from 1, where equal values share the mean of their ranks. */
export function midranks(values: ArrayLike<number>): Float64Array {
  const ascending = sorted(values);
  const rankOf = new Map<number, number>();
  for (let start = 0, end = 0; start < ascending.length; start = end) {
    while (ascending[end] === ascending[start]) end++;
    rankOf.set(ascending[start]!, (start + end + 1) / 2);
  }
  return Float64Array.from(values, (value) => rankOf.get(value)!);
}

const SLAB_BYTES = 65_536;
let [slab, used] = [new ArrayBuffer(SLAB_BYTES), 0];

/** A short-lived array. Small ones share a buffer, since making one costs more than a pass over 1,000 numbers. */
export function zeros(length: number): Float64Array {
  const bytes = 8 * length;
  if (bytes > SLAB_BYTES / 8) return new Float64Array(length);
  if (used + bytes > SLAB_BYTES) [slab, used] = [new ArrayBuffer(SLAB_BYTES), 0];
  used += bytes;
  return new Float64Array(slab, used - bytes, length);
}
