import { sum, sumOfSquares, zeros } from "./descriptive.js";
import { covariance } from "./influence.js";
import type { ClusterSums, KeyedSums } from "./ratio.js";
import type { Spread } from "./t-test.js";

/**
 * The variance of a ratio of cluster sums by bias-reduced linearisation, CR2, with the degrees of freedom of Bell and
 * McCaffrey (2002). A ratio is a regression on a constant, in which a cluster's leverage is its share of the weight.
 */

/** Each cluster's residual, scaled so that the squares add up to the variance. */
export function cr2Terms({ y, n }: ClusterSums): Float64Array {
  const size = sum(n);
  const estimate = sum(y) / size;
  const terms = zeros(y.length);
  for (let at = 0; at < y.length; at++) terms[at] = (y[at]! - estimate * n[at]!) / Math.sqrt(size * (size - n[at]!));
  return terms;
}

/** One less than the number of clusters when they are equal, and fewer when some dominate. */
export function degreesOfFreedom(sizes: Float64Array): number {
  const total = sum(sizes);
  let [squares, inflated, inflatedSquares] = [0, 0, 0];
  for (let at = 0; at < sizes.length; at++) {
    const leverage = sizes[at]! / total;
    const term = leverage ** 2 / (1 - leverage);
    squares += leverage ** 2;
    inflated += term;
    inflatedSquares += term ** 2;
  }
  return Math.max(1, 1 / (squares + inflated ** 2 - inflatedSquares) || 1);
}

export function spreadOf(sums: ClusterSums): Spread {
  return { standardError: Math.sqrt(sumOfSquares(cr2Terms(sums))), df: degreesOfFreedom(sums.n) };
}

/** The standard error of any smooth function of two ratios, from its slopes in each. Their clusters may overlap in any way. */
export function contrastErrors(a: KeyedSums, b: KeyedSums): (slopeA: number, slopeB: number) => number {
  const [ofA, ofB] = [a, b].map((own) => ({ ids: own.ids, shifts: cr2Terms(own) }));
  const [aa, bb, ab] = [sumOfSquares(ofA!.shifts), sumOfSquares(ofB!.shifts), covariance(ofA!, ofB)];
  return (slopeA, slopeB) => Math.sqrt(Math.max(0, slopeA ** 2 * aa + slopeB ** 2 * bb + 2 * slopeA * slopeB * ab));
}

/** The jackknife variance of an estimate over its readers, and over single readings of a case. */
export interface ReaderVariance {
  readers: number;
  ofReaders: number;
  ofReadings: number;
}

/**
 * Readers and cases are both samples (Obuchowski and Rockette 1995). The readers' variance is added to what the cases
 * have beyond single readings, which both include. The degrees of freedom are Hillis's (2007).
 */
export function withReaders(ofCases: Spread, readers: ReaderVariance | undefined): Spread {
  if (!readers) return ofCases;
  const cases = ofCases.standardError ** 2;
  const variance = Math.max(cases, readers.ofReaders + Math.max(0, cases - readers.ofReadings));
  return {
    standardError: Math.sqrt(variance),
    df: Math.min(ofCases.df, (readers.readers - 1) * (variance / readers.ofReaders) ** 2 || Infinity),
  };
}
