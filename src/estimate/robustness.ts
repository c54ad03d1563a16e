import { given, unique, type Value } from "../base/values.js";
import { countBelow, mean, zeros } from "../stats/descriptive.js";
import { differenceWithoutEach } from "../stats/difference.js";
import { widthOf } from "../stats/estimate.js";
import type { KeyedSums } from "../stats/ratio.js";
import { isJudged } from "./judges.js";
import { inMetric, isCompletion, MACRO, MICRO, signOf, type Metric } from "./metric.js";
import { Scores } from "./scores.js";
import {
  decisionsOn,
  isDecided,
  sharedBy,
  testMatches,
  type Decided,
  type Match,
  type Matched,
  type Rules,
  type Shared,
  type Verdict,
} from "./verdicts.js";

/** The verdict under other reasonable choices, each adjusted within the same family. */
export type Robustness = {
  /** `yes` if the verdict is the same under all of them, and `unknown` if an unbounded value is missing. */
  robust: "yes" | "no" | "unknown";
  verdict_macro?: Verdict | null;
  verdict_micro?: Verdict | null;
  /** Missing episodes on both sides, and the gap if all that is missing went against a, or for it. */
  missing: number;
  worst: number | null;
  best: number | null;
  verdict_worst: Verdict | null;
  verdict_best: Verdict | null;
  /** The cluster that does most for the verdict, or with no verdict moves the gap most, and the result without it. */
  influential_cluster: string | null;
  estimate_without: number | null;
  verdict_without: Verdict | null;
  /** For a conclusive verdict on a bounded metric: with one more cluster, of mean size, that goes as far against it as can be. */
  verdict_one_more?: Verdict | null;
  /** For single 0/1 pairs: by the exact test. */
  verdict_exact?: Verdict | null;
  /** Where another judge ruled on the same episodes: the one that departs most from this result. */
  other_judge?: Value;
  estimate_other_judge?: number | null;
  verdict_other_judge?: Verdict | null;
};

type Outcome = { estimate: number | null; verdict: Verdict | null };

function under<Own extends Match>(matches: readonly Own[], sharedOf: (match: Own) => Shared, rules: Rules): Outcome[] {
  const tests = testMatches(matches, sharedOf, { ...rules, only: "p" });
  return decisionsOn(matches, tests, rules).map(({ verdict }, index) => ({
    estimate: tests[index]!.estimate,
    verdict,
  }));
}

function lacksAny({ scores }: Match): boolean {
  return scores.some((own) => own.lacksAny);
}

function outcomeOf({ test, decision }: Decided): Outcome {
  return { estimate: test.estimate, verdict: decision.verdict };
}

function withMissing(decided: readonly Decided[], favours: "a" | "b", rules: Rules): Outcome[] {
  if (!decided.some(lacksAny)) return decided.map(outcomeOf);
  return under(
    decided,
    (match) => {
      if (!lacksAny(match) || !widthOf(match.metric.range)) return match.shared;
      const [ofA, ofB] =
        (favours === "a") === signOf(match.metric) < 0
          ? (["lowest", "highest"] as const)
          : (["highest", "lowest"] as const);
      return sharedBy(
        [match.scores[0].as({ missingAs: ofA }), match.scores[1].as({ missingAs: ofB })],
        rules.pool,
        match.isUnpaired,
      );
    },
    rules,
  );
}

/** Each contrast's verdict in one average of completion, which the table may hold already. */
function verdictsIn(
  metric: Metric,
  decided: readonly Decided[],
  rules: Rules,
): (match: Match) => Verdict | null | undefined {
  const held = inMetric(decided, metric);
  const matches = held.length ? held : decided.filter((match) => isCompletion(match.metric));
  const outcomes = held.length
    ? held.map(outcomeOf)
    : under(
        matches,
        ({ scores: [a, b], isUnpaired }) => sharedBy([a.as({ metric }), b.as({ metric })], rules.pool, isUnpaired),
        rules,
      );
  // A contrast's matches share its one group.
  const verdicts = new Map(matches.map(({ group }, index) => [group, outcomes[index]!.verdict]));
  return ({ group }) => verdicts.get(group);
}

/** The position of the most influential cluster, or −1 where none can be spared. */
function mostInfluential({ published, isUnpaired, shared, test, decision }: Decided): number {
  if (published || isUnpaired || shared.a.n.length < 2) return -1;
  const withoutEach = differenceWithoutEach(shared.a, shared.b);
  const estimate = test.estimate!;
  const harm = (gap: number): number =>
    isDecided(decision)
      ? -Math.sign(estimate) * gap
      : Math.abs(decision.verdict === "equivalent" ? gap : gap - estimate);
  let most = 0;
  for (let at = 1; at < withoutEach.length; at++)
    if (harm(withoutEach[at]!) > harm(withoutEach[most]!) + 1e-13) most = at;
  return most;
}

function withoutCluster(shared: Shared, position: number): Shared {
  if (position < 0) return shared;
  const cut = (values: Float64Array): Float64Array => {
    const shorter = zeros(values.length - 1);
    for (let at = 0; at < shorter.length; at++) shorter[at] = values[at < position ? at : at + 1]!;
    return shorter;
  };
  const ids = cut(shared.a.ids);
  const rest = ({ y, n }: KeyedSums): KeyedSums => ({ ids, y: cut(y), n: cut(n) });
  const [{ clusters }, id] = [shared.byCase[0], shared.a.ids[position]!];
  const pairs = shared.pairs - (countBelow(clusters, id + 0.5) - countBelow(clusters, id));
  return { ...shared, a: rest(shared.a), b: rest(shared.b), pairs };
}

function isChallenged({ published, metric, decision }: Decided): boolean {
  return !published && widthOf(metric.range) > 0 && (decision.verdict ?? "inconclusive") !== "inconclusive";
}

/** A sample of tight scores can miss the rare cluster on which an arm fails outright. This adds one. */
function withOneMore(match: Decided): Shared {
  const { shared, test, decision, metric, isUnpaired } = match;
  if (!isChallenged(match)) return shared;
  // Against equivalence is further from zero, and against a difference is towards it.
  const lowersA = test.estimate! > 0 !== (decision.verdict === "equivalent");
  const id = Math.max(shared.a.ids.at(-1)!, shared.b.ids.at(-1)!) + 1;
  const [a, b] = [shared.a, shared.b].map(({ ids, y, n }, side) => {
    const plus = (values: Float64Array, last: number): Float64Array => {
      const longer = zeros(values.length + 1).fill(last, -1);
      longer.set(values);
      return longer;
    };
    const size = mean(n);
    return {
      ids: plus(ids, id + (isUnpaired ? side : 0)),
      y: plus(y, size * metric.range[Number(lowersA === (side === 1))]!),
      n: plus(n, size),
    };
  });
  return { ...shared, a: a!, b: b! };
}

/** A judge of less than this share of the cases may be inconclusive for want of cases, so only a reversal counts. */
const MOST_CASES = 0.9;

function underOtherJudges({
  scoring: { byJudge },
  decided,
  rules,
}: Matched): ((Outcome & { judge: Value }) | undefined)[] {
  if (!byJudge) return [];
  const outcomes = unique(decided.flatMap(({ a }) => [...byJudge(a.slice).keys()])).map((judge) => {
    const judged = decided.map((match) => {
      const { a, b, metric, published, scores, isUnpaired } = match;
      const sides = [a, b].map(
        ({ slice }) =>
          new Scores(
            isJudged(metric) && !published ? (byJudge(slice).get(judge) ?? []) : [],
            metric,
            scores[0].missingAs,
          ),
      );
      return { ...match, own: sharedBy(sides as [Scores, Scores], rules.pool, isUnpaired) };
    });
    return under(judged, ({ own, shared }) => (own.pairs ? own : shared), rules).map((outcome, index) => {
      const { own, shared, test, decision } = judged[index]!;
      const isReversed = isDecided(outcome) && isDecided(decision) && outcome.verdict !== decision.verdict;
      const shift = Math.abs(outcome.estimate! - test.estimate!);
      const counts = own.pairs > 0 && shift > 1e-12 && (isReversed || own.pairs >= MOST_CASES * shared.pairs);
      return (
        counts && {
          ...outcome,
          judge,
          shift,
          departure: Number(isReversed) + Number(outcome.verdict !== decision.verdict),
        }
      );
    });
  });
  return decided.map(
    (_, index) =>
      given(outcomes.map((own) => own[index])).sort((x, y) => y.departure - x.departure || y.shift - x.shift)[0],
  );
}

/** Undefined for published rates, which have no episodes to vary. */
export async function robustnessOf(
  matched: Matched,
  nameClusters: (cases: number[]) => Promise<Map<number, string>>,
): Promise<(Robustness | undefined)[]> {
  const { decided, rules } = matched;
  const oneMore = decided.some(isChallenged) ? under(decided, withOneMore, rules) : [];
  const exact = decisionsOn(
    decided,
    decided.map(({ test }) => ({ ...test, p: test.exactP ?? test.p })),
    rules,
  );
  const otherJudges = underOtherJudges(matched);
  const [macro, micro] = [verdictsIn(MACRO, decided, rules), verdictsIn(MICRO, decided, rules)];
  const [worst, best] = [withMissing(decided, "b", rules), withMissing(decided, "a", rules)];
  const placed = decided.map((match) => ({ ...match, position: mostInfluential(match) }));
  const without = under(placed, ({ shared, position }) => withoutCluster(shared, position), rules);
  const cases = placed.map(({ shared, position }) => {
    const [own] = shared.byCase;
    return position < 0 ? -1 : own.cases[countBelow(own.clusters, shared.a.ids[position]!)]!;
  });
  const names = await nameClusters(cases);

  return placed.map((match, index) => {
    const { published, metric, scores, decision, position, test } = match;
    if (published || test.p === null) return undefined;
    const isUnknown = lacksAny(match) && !widthOf(metric.range);
    const [low, high] = isUnknown ? [] : [worst[index]!, best[index]!];
    const averages = isCompletion(metric) ? { verdict_macro: macro(match), verdict_micro: micro(match) } : {};
    const spared = position < 0 ? undefined : without[index]!;
    const other = otherJudges[index];
    const stricter = {
      verdict_one_more: isChallenged(match) ? oneMore[index]!.verdict : undefined,
      verdict_exact: test.exactP !== undefined && isDecided(decision) ? exact[index]!.verdict : undefined,
    };
    const verdicts = [
      ...Object.values(averages),
      ...Object.values(stricter),
      low?.verdict,
      high?.verdict,
      spared?.verdict,
      other?.verdict,
    ];
    return {
      robust: verdicts.some((verdict) => verdict && verdict !== decision.verdict)
        ? "no"
        : isUnknown
          ? "unknown"
          : "yes",
      ...averages,
      missing: scores[0].missing.episodes + scores[1].missing.episodes,
      worst: low?.estimate ?? null,
      best: high?.estimate ?? null,
      verdict_worst: low?.verdict ?? null,
      verdict_best: high?.verdict ?? null,
      influential_cluster: names.get(cases[index]!) ?? null,
      estimate_without: spared?.estimate ?? null,
      verdict_without: spared?.verdict ?? null,
      ...stricter,
      ...(other && {
        other_judge: other.judge,
        estimate_other_judge: other.estimate,
        verdict_other_judge: other.verdict,
      }),
    };
  });
}
