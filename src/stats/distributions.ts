import binomialCdf from "@stdlib/stats-base-dists-binomial-cdf";
import fCdf from "@stdlib/stats-base-dists-f-cdf";
import fQuantile from "@stdlib/stats-base-dists-f-quantile";
import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";

/** A p-value is never 0: one too small for a double is reported as this. */
const SMALLEST_P = 1e-300;

function twoSided(tail: number): number {
  return Math.min(1, Math.max(SMALLEST_P, 2 * tail));
}

/** Rows on the same clusters share their degrees of freedom, and each quantile takes a search. */
const knownQuantiles = new Map<string, number>();

/** The quantile of Student's t, which is the normal one at infinite degrees of freedom. */
export function quantileOfT(probability: number, df: number): number {
  if (df === Infinity) return normalQuantile(probability, 0, 1);
  if (knownQuantiles.size > 1000) knownQuantiles.clear();
  return knownQuantiles.getOrInsertComputed(`${probability} ${df}`, () => tQuantile(probability, df));
}

export function probabilityBelowT(t: number, df: number): number {
  return df === Infinity ? normalCdf(t, 0, 1) : tCdf(t, df);
}

/** The half-width, in standard errors, of a two-sided interval: z, or t when `df` is given. */
export function criticalValue(level: number, df = Infinity): number {
  return quantileOfT((1 + level) / 2, df);
}

/** The two-sided p-value of z, or of t when `df` is given. */
export function twoSidedP(statistic: number, df = Infinity): number {
  return twoSided(probabilityBelowT(-Math.abs(statistic), df));
}

/** The p-value for z, or t, being this large. */
export function oneSidedP(statistic: number, df = Infinity): number {
  return Math.max(SMALLEST_P, probabilityBelowT(-statistic, df));
}

/** The exact two-sided p-value of `heads` against `tails` under a fair coin. */
export function signTestP(heads: number, tails: number): number {
  return heads === tails ? 1 : twoSided(binomialCdf(Math.min(heads, tails), heads + tails, 0.5));
}

export function quantileOfF(probability: number, numeratorDf: number, denominatorDf: number): number {
  return fQuantile(probability, numeratorDf, denominatorDf);
}

/** The upper tail of F, as the lower tail of its reciprocal, which stays accurate far out. */
export function probabilityAboveF(f: number, numeratorDf: number, denominatorDf: number): number {
  return f > 0 ? Math.max(SMALLEST_P, fCdf(1 / f, denominatorDf, numeratorDf)) : 1;
}

/** Stands in for infinite degrees of freedom. */
export const VERY_MANY = 1e7;
