import { sum, zeros } from "./descriptive.js";
import type { KeyedSums } from "./ratio.js";

/** A statistic, and how far it moves without each cluster. The squares of the shifts add up to its jackknife variance. */
export interface Influence {
  estimate: number;
  ids: Float64Array;
  shifts: Float64Array;
}

export function scaled(shifts: Float64Array, factor: number): Float64Array {
  const own = zeros(shifts.length);
  for (let at = 0; at < own.length; at++) own[at] = shifts[at]! * factor;
  return own;
}

/** The leave-one-cluster-out jackknife of any function of several ratios, whose clusters may overlap in any way. */
export function influenceOf(parts: readonly KeyedSums[], statistic: (ratios: readonly number[]) => number): Influence {
  const [totalY, totalN] = [parts.map(({ y }) => sum(y)), parts.map(({ n }) => sum(n))];
  const whole = totalY.map((y, part) => y / totalN[part]!);
  const estimate = statistic(whole);
  const [next, ratios] = [parts.map(() => 0), [...whole]];
  const [ids, shifts]: [number[], number[]] = [[], []];
  for (;;) {
    let id = Infinity;
    for (let part = 0; part < parts.length; part++) id = Math.min(id, parts[part]!.ids[next[part]!] ?? Infinity);
    if (id === Infinity) break;
    for (let part = 0; part < parts.length; part++) {
      const { ids: own, y, n } = parts[part]!;
      const at = next[part]!;
      if (own[at] === id) next[part]!++;
      ratios[part] = own[at] === id ? (totalY[part]! - y[at]!) / (totalN[part]! - n[at]!) : whole[part]!;
    }
    ids.push(id);
    shifts.push(statistic(ratios) - estimate);
  }
  const scale = Math.sqrt((ids.length - 1) / ids.length);
  return { estimate, ids: new Float64Array(ids), shifts: scaled(new Float64Array(shifts), scale) };
}

/** Two statistics covary through the clusters that they share. */
export function covariance(a: Omit<Influence, "estimate">, b = a): number {
  if (a.ids[a.ids.length - 1]! < b.ids[0]! || b.ids[b.ids.length - 1]! < a.ids[0]!) return 0;
  let total = 0;
  for (let i = 0, j = 0; i < a.ids.length && j < b.ids.length;) {
    const order = a.ids[i]! - b.ids[j]!;
    if (order === 0) total += a.shifts[i]! * b.shifts[j]!;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return total;
}
