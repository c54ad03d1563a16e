import { contrastErrors } from "../stats/cr2.js";
import { sum, sumOfSquares, zeros } from "../stats/descriptive.js";
import { criticalValue } from "../stats/distributions.js";
import type { Estimate } from "../stats/estimate.js";
import { rateInterval } from "../stats/intervals.js";
import { ratio } from "../stats/ratio.js";
import { clusterSums } from "./case-scores.js";
import { signOf } from "./metric.js";
import type { Decided } from "./verdicts.js";

/** A gap in other terms: as a ratio, and case by case. */

type Named<Name extends string> = Record<Name | `${Name}_lower` | `${Name}_upper`, number | null>;

/** The ratios are a's over b's. A win is a case on which a did better, or scored higher if the metric has no direction. */
export type Effects = Partial<
  Named<"ratio"> & Named<"odds_ratio"> & Named<"win_probability"> & Record<"wins" | "losses" | "ties", number>
>;

function named<Name extends string>(name: Name, { estimate, lower, upper }: Omit<Estimate, "method">): Named<Name> {
  return { [name]: estimate, [`${name}_lower`]: lower, [`${name}_upper`]: upper } as Named<Name>;
}

/** The delta method on the log scale, given the half width of a function with these slopes. A ratio with 0 on either side has no interval. */
export function ratiosFrom(
  a: number,
  b: number,
  isRate: boolean,
  halfWidth: (slopeA: number, slopeB: number) => number,
): Effects {
  const onLogScale = (estimate: number, slopeA: number, slopeB: number): Omit<Estimate, "method"> => {
    const factor = Math.exp(halfWidth(slopeA, -slopeB));
    const hasLimits = Number.isFinite(Math.log(estimate) * factor) && factor > 1 + 1e-9;
    return {
      estimate: Number.isFinite(estimate) ? estimate : null,
      lower: hasLimits ? estimate / factor : null,
      upper: hasLimits ? estimate * factor : null,
    };
  };
  const odds = isRate && onLogScale((a * (1 - b)) / (b * (1 - a)), 1 / (a * (1 - a)), 1 / (b * (1 - b)));
  return { ...named("ratio", onLogScale(a / b, 1 / a, 1 / b)), ...(odds && named("odds_ratio", odds)) };
}

function ratiosOf({ metric, published, shared, test, readers }: Decided, level: number): Effects {
  if (metric.range[0] < 0 || shared.pairs === 0) return {};
  const [a, b] = [ratio(shared.a), ratio(shared.b)];
  const binomial = (slopeA: number, slopeB: number): number =>
    Math.sqrt((slopeA ** 2 * a * (1 - a)) / shared.sizes![0]! + (slopeB ** 2 * b * (1 - b)) / shared.sizes![1]!);
  const errorOf = published ? binomial : contrastErrors(shared.a, shared.b);
  // Whatever widened the gap's own interval, a guard or the readers, widens these as much.
  const widening = readers || test.method === "cr2-guarded" ? test.spread!.standardError / errorOf(1, -1) : 1;
  const critical = criticalValue(level, published ? Infinity : (test.spread?.df ?? shared.a.n.length - 1));
  const halfWidth = (slopeA: number, slopeB: number): number =>
    test.lower === null ? NaN : critical * widening * errorOf(slopeA, slopeB);
  return ratiosFrom(a, b, metric.isRate, halfWidth);
}

/** For each shared case: 1 where a did better, −1 where b did, and 0 for a tie. */
export function signsOf({
  metric,
  shared: {
    byCase: [a, b],
  },
}: Decided): Float64Array {
  const signs = zeros(a.y.length);
  for (let at = 0; at < signs.length; at++) {
    const gap = a.y[at]! / a.n[at]! - b.y[at]! / b.n[at]!;
    if (Math.abs(gap) > 1e-12) signs[at] = Math.sign(gap) * signOf(metric);
  }
  return signs;
}

function winsOf(match: Decided, level: number): Effects {
  if (match.published || match.isUnpaired || match.shared.pairs === 0) return {};
  const signs = signsOf(match);
  const changed = sumOfSquares(signs);
  const counts = { wins: (changed + sum(signs)) / 2, losses: (changed - sum(signs)) / 2, ties: signs.length - changed };
  if (!match.metric.isScale) return counts;
  const halves = { ...match.shared.byCase[0], y: signs.map((sign) => (sign + 1) / 2), n: signs.map(() => 1) };
  return { ...counts, ...named("win_probability", rateInterval(clusterSums(halves), level)) };
}

export function effectsOf(match: Decided, level: number): Effects {
  return { ...ratiosOf(match, level), ...winsOf(match, level) };
}
