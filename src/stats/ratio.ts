import { sum, sumOfSquares, zeros } from "./descriptive.js";

/** Totals per cluster. Every rate and mean is their ratio of sums, Σy / Σn. */
export interface ClusterSums {
  y: Float64Array;
  n: Float64Array;
}

/** The same, with each cluster's number, ascending, so that ratios over different clusters can be set side by side. */
export interface KeyedSums extends ClusterSums {
  ids: Float64Array;
}

/** The sums of the clusters, by position, that pass a test. */
export function clustersWhere({ ids, y, n }: KeyedSums, passes: (position: number) => boolean): KeyedSums {
  const kept = (values: Float64Array): Float64Array => values.filter((_, position) => passes(position));
  return { ids: kept(ids), y: kept(y), n: kept(n) };
}

export function ratio({ y, n }: ClusterSums): number {
  let totalY = 0;
  let totalN = 0;
  for (let i = 0; i < y.length; i++) {
    totalY += y[i]!;
    totalN += n[i]!;
  }
  return totalY / totalN;
}

/** The ratio without each cluster in turn, in one pass over the sums. */
export function leaveOneOut({ y, n }: ClusterSums): Float64Array {
  const [totalY, totalN] = [sum(y), sum(n)];
  const withoutEach = zeros(y.length);
  for (let i = 0; i < y.length; i++) withoutEach[i] = (totalY - y[i]!) / (totalN - n[i]!);
  return withoutEach;
}

/** The jackknife standard error, centred on the estimate itself, which errs on the wide side. */
export function jackknifeError(estimate: number, withoutEach: Float64Array): number {
  const clusters = withoutEach.length;
  return Math.sqrt((sumOfSquares(withoutEach, estimate) * (clusters - 1)) / clusters);
}

/** Whether each cluster is one 0/1 outcome, so that binomial methods are exact in their assumptions. */
export function isBernoulli({ y, n }: ClusterSums): boolean {
  for (let i = 0; i < y.length; i++) if (n[i] !== 1 || y[i]! * (1 - y[i]!) !== 0) return false;
  return true;
}
