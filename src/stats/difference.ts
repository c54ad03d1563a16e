import { contrastErrors, cr2Terms, degreesOfFreedom, withReaders, type ReaderVariance } from "./cr2.js";
import { sum, sumOfSquares } from "./descriptive.js";
import { criticalValue, quantileOfF, signTestP, VERY_MANY } from "./distributions.js";
import { clamp, isNegligible, NO_SPREAD, noTest, ONE_CLUSTER, widthOf, type Range, type Test } from "./estimate.js";
import { covariance, influenceOf } from "./influence.js";
import { newcombe, type Proportion } from "./newcombe.js";
import { mcNemarModel, normalModel, type PowerModel } from "./power.js";
import { isBernoulli, leaveOneOut, ratio, type ClusterSums, type KeyedSums } from "./ratio.js";
import { tTest, withMargin, type Difference, type Spread, type TestOptions } from "./t-test.js";
import { tango, type Discordance } from "./tango.js";
import { wilson } from "./wilson.js";

/** Two ratios over the same clusters, in the same order. */
export interface PairedSums<Sums = ClusterSums> {
  a: Sums;
  b: Sums;
}

/** What the uncertainty of a difference rests on. */
export interface Design extends Spread {
  clusters: number;
  /** A typical cluster's difference, or 0 for a value with no known ends. The standard error is at least this over the clusters. */
  grain: number;
}

export type Tested = Difference & { power?: PowerModel; spread?: Spread };

export function differenceWithoutEach(a: ClusterSums, b: ClusterSums): Float64Array {
  const [withoutEach, totalY, totalN] = [leaveOneOut(a), sum(b.y), sum(b.n)];
  for (let at = 0; at < withoutEach.length; at++) withoutEach[at]! -= (totalY - b.y[at]!) / (totalN - b.n[at]!);
  return withoutEach;
}

/** The clustered t test of a study like this one, at any size. */
export function clusteredModel({ standardError, df, clusters, grain }: Design): PowerModel {
  return (_, scale) => {
    const spread = Math.max(standardError / Math.sqrt(scale), grain / (clusters * scale));
    return { tested: spread, actual: spread, df: Math.max(1, (df + 1) * scale - 1) };
  };
}

/** The root mean square of the clusters' differences other than 0, and of one more that is as wide as the scale. */
function grainOf({ a, b }: PairedSums, width: number): number {
  let [squares, differing] = [width ** 2, 1];
  for (let cluster = 0; cluster < a.n.length; cluster++) {
    const square = (a.y[cluster]! / a.n[cluster]! - b.y[cluster]! / b.n[cluster]!) ** 2;
    if (!(square > 1e-18)) continue;
    squares += square;
    differing++;
  }
  return Math.sqrt(squares / differing);
}

function termsOf({ a, b }: PairedSums): Float64Array {
  const [terms, ofB] = [cr2Terms(a), cr2Terms(b)];
  for (let cluster = 0; cluster < terms.length; cluster++) terms[cluster]! -= ofB[cluster]!;
  return terms;
}

/** Null where the data cannot show the uncertainty. */
function designOf(sums: PairedSums, range: Range, readers?: ReaderVariance): Design | null {
  const [{ a, b }, width] = [sums, widthOf(range)];
  if (a.n.length < 2) return null;
  const df = degreesOfFreedom(a.n.map((size, at) => size + b.n[at]!));
  const spread = withReaders({ standardError: Math.sqrt(sumOfSquares(termsOf(sums))), df }, readers);
  if (!width && isNegligible(spread.standardError, Math.abs(ratio(a)) + Math.abs(ratio(b)))) return null;
  return { ...spread, clusters: a.n.length, grain: width && grainOf(sums, width) };
}

function guarded({ standardError, df, grain, clusters }: Design): Spread {
  return { standardError: Math.max(standardError, grain / clusters), df };
}

export function differenceSpread(sums: PairedSums, range: Range): Spread | null {
  const design = designOf(sums, range);
  return design && guarded(design);
}

function testOf(estimate: number, design: Design, range: Range, { level, margin }: TestOptions): Tested {
  const [spread, width] = [guarded(design), widthOf(range) || Infinity];
  const method = spread.standardError > design.standardError ? "cr2-guarded" : "cr2";
  return {
    ...withMargin(tTest(estimate, spread, level, [-width, width]), spread, margin),
    method,
    spread,
    power: clusteredModel(design),
  };
}

function discordance({ a, b }: PairedSums): Discordance {
  const counts = { onlyA: 0, onlyB: 0, pairs: a.y.length };
  for (let cluster = 0; cluster < a.y.length; cluster++) {
    counts.onlyA += +(a.y[cluster]! > b.y[cluster]!);
    counts.onlyB += +(a.y[cluster]! < b.y[cluster]!);
  }
  return counts;
}

function areTrials({ a, b }: PairedSums, [lowest, highest]: Range): boolean {
  return lowest === 0 && highest === 1 && isBernoulli(a) && isBernoulli(b);
}

/** The default test of a − b, with its power: Tango's where each cluster is one 0/1 pair, and else CR2's t. */
export function pairedDifference(
  sums: PairedSums,
  range: Range,
  options: TestOptions,
  readers?: ReaderVariance,
): Tested {
  const clusters = sums.a.n.length;
  if (clusters > 1 && !readers && areTrials(sums, range)) {
    const counts = discordance(sums);
    const { onlyA, onlyB, pairs } = counts;
    return {
      ...tango(counts, options),
      exactP: options.only ? undefined : signTestP(onlyA, onlyB),
      power: mcNemarModel((onlyA + onlyB) / pairs, pairs),
    };
  }
  const estimate = ratio(sums.a) - ratio(sums.b);
  if (clusters < 2) return noTest(estimate, "cr2", ONE_CLUSTER);
  const design = designOf(sums, range, readers);
  if (design) return testOf(estimate, design, range, options);
  // The same gap in every cluster has no spread, but its sign can still be tested.
  const flat = noTest(estimate, "cr2", NO_SPREAD);
  return isNegligible(Math.abs(estimate), ratio(sums.a))
    ? flat
    : { ...flat, method: "sign", p: signTestP(clusters, 0) };
}

/** The default test of a − b over different cases: Newcombe's where each is one independent 0/1 outcome, and else CR2's t. */
export function unpairedDifference(
  a: KeyedSums,
  b: KeyedSums,
  range: Range,
  options: TestOptions,
  readers?: ReaderVariance,
): Tested {
  const [estimate, clusters] = [ratio(a) - ratio(b), Math.min(a.n.length, b.n.length)];
  if (clusters < 2) return noTest(estimate, "cr2", ONE_CLUSTER);
  if (!readers && areTrials({ a, b }, range) && new Set([...a.ids, ...b.ids]).size === a.n.length + b.n.length)
    return independentRates({ rate: ratio(a), size: a.n.length }, { rate: ratio(b), size: b.n.length }, options);
  const parts = [a, b].map(({ n }) => ({ variance: 1 / sum(n), df: degreesOfFreedom(n) }));
  const df = sum(parts.map(({ variance }) => variance)) ** 2 / sum(parts.map((part) => part.variance ** 2 / part.df));
  const spread = withReaders({ standardError: contrastErrors(a, b)(1, -1), df }, readers);
  if (!widthOf(range) && isNegligible(spread.standardError, Math.abs(ratio(a)) + Math.abs(ratio(b))))
    return noTest(estimate, "cr2", NO_SPREAD);
  // With no pairs to show a typical difference, it is taken as half the scale.
  return testOf(estimate, { ...spread, clusters, grain: widthOf(range) / 2 }, range, options);
}

export function independentRates(a: Proportion, b: Proportion, options: TestOptions): Tested {
  const test = newcombe(a, b, options);
  // A score interval has no standard error of its own: its width gives one.
  const standardError = (test.upper! - test.lower!) / (2 * criticalValue(options.level));
  return { ...test, power: normalModel(standardError), spread: { standardError, df: VERY_MANY } };
}

/**
 * The t test of a function of several ratios over different cases. The part with the fewest clusters sets the degrees
 * of freedom, and the same floor as that of an unpaired difference.
 */
export function unpairedTest(
  parts: readonly KeyedSums[],
  statistic: (ratios: readonly number[]) => number,
  range: Range,
  level: number,
): Test {
  const influence = influenceOf(parts, statistic);
  const [{ estimate }, clusters] = [influence, Math.min(...parts.map(({ n }) => n.length))];
  if (clusters < 2) return noTest(estimate, "jackknife-t", ONE_CLUSTER);
  const df = Math.min(...parts.map(({ n }) => degreesOfFreedom(n)));
  const spread = guarded({ standardError: Math.sqrt(covariance(influence)), df, clusters, grain: widthOf(range) / 2 });
  if (isNegligible(spread.standardError, sum(parts.map((part) => Math.abs(ratio(part))))))
    return noTest(estimate, "jackknife-t", NO_SPREAD);
  const width = widthOf(range) || Infinity;
  return tTest(estimate, spread, level, [-width, width]);
}

/** The same paired test if the arms disagreed as little, or as much, as these cases allow at this level. */
export function powerRange(sums: PairedSums, range: Range, level: number): PowerModel[] {
  const design = designOf(sums, range);
  if (!design) return [];
  if (areTrials(sums, range)) {
    const { onlyA, onlyB, pairs } = discordance(sums);
    const { lower, upper } = wilson((onlyA + onlyB) / pairs, pairs, level);
    return [lower, upper].map((share) => mcNemarModel(share, pairs));
  }
  const { standardError, clusters } = design;
  const at = (own: number): PowerModel => clusteredModel({ ...design, standardError: own });
  // With no disagreement seen, as many clusters as Wilson's limit allows may yet differ in full.
  if (isNegligible(standardError, widthOf(range)))
    return [0, widthOf(range) * Math.sqrt(wilson(0, clusters, level).upper / clusters)].map(at);
  // A variance is χ² over its degrees of freedom, of which long tails leave fewer.
  const squares = termsOf(sums).map((term) => term ** 2);
  const kurtosis = (clusters * sumOfSquares(squares)) / sum(squares) ** 2;
  const df = clamp((2 * clusters) / Math.max(kurtosis - 1, 0), [1, clusters - 1]);
  return [(1 + level) / 2, (1 - level) / 2].map((tail) =>
    at(standardError / Math.sqrt(quantileOfF(tail, df, VERY_MANY))),
  );
}
