import { keyOf, unique, type Group } from "../../base/values.js";
import { measureOf, type Block, type Measure } from "../../estimate/block.js";
import { caseCount, clusterSums, meanOf, type CaseScores } from "../../estimate/case-scores.js";
import { UNKNOWN } from "../../estimate/grouping.js";
import { isJudged } from "../../estimate/judges.js";
import { Scores } from "../../estimate/scores.js";
import { MARKS, type Contents, type PageCase, type PageEpisode, type PageMetric, type Place } from "./contents.js";

/**
 * What the cases in a page come to, by the same code that scores a report. The script heads a list with it, and the
 * writer asks it before it links a number.
 */

/** Arms by their indices. The outer lists are pooled, and the models of an inner one are averaged case by case. */
export type Side = number[][];

/** The estimate is y / n. */
export interface Share {
  y: number;
  n: number;
}

export interface Tally {
  mean: number | null;
  cases: number;
  /** By the case's index. */
  byCase: Map<number, Share>;
}

export interface SideTally extends Tally {
  /** The cases that it should have scored. */
  owed: Set<number>;
  missing: Scores["missing"];
}

export interface Account {
  a: SideTally;
  b?: SideTally;
  /** Both on the cases that both scored, unless other judges ruled on one than on the other. */
  shared?: [Tally, Tally];
}

export interface View {
  a: Side;
  b?: Side;
  metric: PageMetric;
  competency?: string;
}

/** An episode's own total, over the items that were scored, out of those that were expected. */
export function countsOf(
  own: PageCase,
  { met, items }: PageEpisode,
  competency?: string,
): Record<keyof Measure, number> {
  const counts = { total: 0, scored: 0, expected: 0 };
  own.items.forEach(({ kind }, index) => {
    if (competency && kind !== competency) return;
    if (met[index] === MARKS.met) counts.total++;
    if (met[index] === MARKS.met || met[index] === MARKS.unmet) counts.scored++;
    if (met[index] !== MARKS.absent) counts.expected++;
  });
  return competency ? counts : { ...counts, expected: items };
}

export function isAt(own: PageCase, { dataset, specialty }: Place): boolean {
  return (!dataset || (own.dataset ?? UNKNOWN) === dataset) && (!specialty || own.specialty === specialty);
}

function tallyOf(scores: CaseScores): Tally {
  let byCase: Tally["byCase"] | undefined;
  return {
    mean: meanOf(scores),
    cases: caseCount(scores),
    // The writer checks hundreds of tallies, and never reads this.
    get byCase(): Tally["byCase"] {
      if (byCase) return byCase;
      const { ids, y, n } = clusterSums(scores);
      return (byCase = new Map(Array.from(ids, (id, at) => [id, { y: y[at]!, n: n[at]! }])));
    },
  };
}

function measureFrom(column: (name: keyof Measure) => number[]): Measure {
  const of = (name: keyof Measure): Float64Array => new Float64Array(column(name));
  return { total: of("total"), scored: of("scored"), expected: of("expected") };
}

interface Entry {
  /** Its case's index, and its own place among its arm's. */
  index: number;
  at: number;
  episode: PageEpisode;
}

export class Ledger {
  /** Each arm's episodes, in the order of the cases. */
  private readonly entries: Entry[][];
  private readonly measures = new Map<string, Measure>();

  constructor(readonly contents: Contents) {
    this.entries = contents.arms.map(() => []);
    contents.cases.forEach(({ episodes }, index) => {
      for (const episode of episodes)
        this.entries[episode.arm]!.push({ index, at: this.entries[episode.arm]!.length, episode });
    });
  }

  nameOf(side: Side): string {
    return side.map((members) => members.map((arm) => this.contents.arms[arm]!.id).join(".")).join("_");
  }

  /** Undefined if this file lacks one of its arms. */
  sideNamed(name: string): Side | undefined {
    const indexOf = (id: string): number => this.contents.arms.findIndex((arm) => arm.id === id);
    const side = name.split("_").map((members) => members.split(".").map(indexOf));
    return side.flat().includes(-1) ? undefined : side;
  }

  private keysOf(side: Side): Group[] {
    return side.map(([first, ...others]) => ({
      ...this.contents.arms[first!]!.columns,
      ...(others.length && { model: null }),
    }));
  }

  /** Of all of an arm's episodes. It is kept, since every cell of a table by specialty asks for a part of it. */
  private measure(arm: number, { metric: { value }, competency }: View): Measure {
    const key = JSON.stringify([arm, value, competency]);
    if (this.measures.has(key)) return this.measures.get(key)!;
    const entries = this.entries[arm]!;
    let measure: Measure;
    if (value === null) {
      const counts = entries.map(({ index, episode }) => countsOf(this.contents.cases[index]!, episode, competency));
      measure = measureFrom((name) => counts.map((own) => own[name]));
    } else {
      const values = entries.map(({ episode }) => episode.values[value]);
      measure = measureOf(Float64Array.from(values, (own) => (own === false ? Infinity : (own ?? NaN))));
    }
    this.measures.set(key, measure);
    return measure;
  }

  private score(
    side: Side,
    view: View,
    keeps: (index: number) => boolean,
  ): { scores: Scores; tally: SideTally; judges: Map<number, Set<string>> } {
    const [{ metric }, keys] = [view, this.keysOf(side)];
    const [owed, judges] = [new Set<number>(), new Map<number, Set<string>>()];
    const blocks = side.flatMap((members, level) =>
      members.map((arm): Block => {
        const isRecorded = this.contents.arms[arm]!.metrics.includes(metric.name);
        const entries = isRecorded ? this.entries[arm]!.filter(({ index }) => keeps(index)) : [];
        const [cases, whole] = [new Float64Array(entries.map(({ index }) => index)), this.measure(arm, view)];
        const measure = measureFrom((name) => entries.map(({ at }) => whole[name][at]!));
        entries.forEach(({ index, episode: { judge } }, at) => {
          if (measure.expected[at]) owed.add(index);
          if (view.b && measure.scored[at] && judge !== null)
            judges.set(index, (judges.get(index) ?? new Set()).add(judge));
        });
        const measures = new Map([[metric.name, measure]]);
        return { key: keys[level]!, ensemble: String(level), published: false, cases, clusters: cases, measures };
      }),
    );
    const scores = new Scores(blocks, metric, metric.missingAs);
    return { scores, judges, tally: Object.assign(tallyOf(scores.byCase), { owed, missing: scores.missing }) };
  }

  /** Side A on the cases that are kept, and side B on those of them that A has. */
  account(view: View, keeps: (index: number) => boolean): Account {
    const a = this.score(view.a, view, keeps);
    if (!view.b) return { a: a.tally };
    const b = this.score(view.b, view, (index) => a.tally.owed.has(index));
    const isDisputed = [...a.judges].some(([index, own]) => {
      const other = b.judges.get(index) ?? own;
      return own.size !== other.size || [...own].some((judge) => !other.has(judge));
    });
    if (isDisputed && isJudged(view.metric)) return { a: a.tally, b: b.tally };
    // Pooled sides are matched within each value of what they pool.
    const sides = [view.a, view.b].map((side) => this.keysOf(side));
    const pool = Object.keys(sides[0]![0]!).filter((column) =>
      sides.every((keys) => unique(keys.map((key) => keyOf(key, [column]))).length > 1),
    );
    const [ofA, ofB] = a.scores.pairWith(b.scores, pool);
    return { a: a.tally, b: b.tally, shared: [tallyOf(ofA), tallyOf(ofB)] };
  }
}
