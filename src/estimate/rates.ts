import { noInterval, widthOf, type Estimate } from "../stats/estimate.js";
import { meanInterval } from "../stats/intervals.js";
import { ratio } from "../stats/ratio.js";
import { wilson } from "../stats/wilson.js";
import { resampleWithinLimit, type Inference } from "./inference.js";
import { isCompletion, signOf, type Metric } from "./metric.js";
import type { Scores } from "./scores.js";

export interface Estimated extends Estimate {
  metric: Metric;
  cases: number;
  /** Null for published rates, whose clusters are not known. */
  clusters: number | null;
  /** Episodes with no value. */
  missing: number;
  /** For completion: items with no verdict, in the episodes that have some. */
  missing_items?: number;
  /** The estimate if everything missing had failed, or succeeded. Null where an unbounded value is missing. */
  worst: number | null;
  best: number | null;
}

export const NO_PUBLISHED_SPREAD = "a published mean comes with no spread";

export type Estimable = Pick<Scores, "sums" | "metric" | "published" | "cases" | "readers" | "size">;

const known = new WeakMap<Estimable, Map<number, Estimate>>();

/** The default interval of a rate or a mean. A row and its test of heterogeneity both ask for it. */
export function defaultEstimate(scores: Estimable, level: number): Estimate {
  return known.getOrInsertComputed(scores, () => new Map()).getOrInsertComputed(level, () => intervalOf(scores, level));
}

function intervalOf({ sums, metric, published, size, readers }: Estimable, level: number): Estimate {
  if (sums.n.length === 0) return noInterval(null, "none", "every episode is missing");
  if (!published) return meanInterval(sums, level, metric.range, readers);
  const estimate = ratio(sums);
  // Only a published share of successes is a count of cases, from which its spread follows.
  if (metric.kind !== "binary") return noInterval(estimate, "published", NO_PUBLISHED_SPREAD);
  return { estimate, ...wilson(estimate, size!, level), method: "wilson" };
}

function withCounts(scores: Scores, { estimate, lower, upper, method, reason }: Estimate): Estimated {
  const { metric, missing } = scores;
  const bound = (isHigh: boolean): number | null => {
    if (!scores.lacksAny) return estimate;
    return widthOf(metric.range) ? scores.as({ missingAs: isHigh ? "highest" : "lowest" }).mean : null;
  };
  return {
    ...{ metric, estimate, lower, upper, method, cases: scores.cases },
    clusters: scores.published ? null : scores.sums.n.length,
    missing: missing.episodes,
    missing_items: isCompletion(metric) ? missing.items : undefined,
    worst: bound(signOf(metric) < 0),
    best: bound(signOf(metric) > 0),
    reason,
  };
}

/** Estimates many at once, so that those that are resampled share their draws. */
export function estimateAll(all: readonly Estimable[], inference: Inference): Estimate[] {
  const { method, level } = inference;
  const resampled = new Map<Estimable, Estimate>();
  if (method !== "calibrated") {
    const able = all.filter(({ published, sums, readers }) => !published && !readers && sums.n.length > 0);
    const statistics = able.map(({ sums }) => ({ a: sums }));
    resampleWithinLimit(statistics, method, { ...inference, only: "limits" }).forEach((test, index) =>
      resampled.set(able[index]!, test),
    );
  }
  return all.map((scores) =>
    resampled.get(scores)?.lower == null ? defaultEstimate(scores, level) : resampled.get(scores)!,
  );
}

export function estimateRates(all: readonly Scores[], inference: Inference): Estimated[] {
  return estimateAll(all, inference).map((estimate, index) => withCounts(all[index]!, estimate));
}
