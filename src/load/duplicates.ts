import { InputError } from "../base/errors.js";
import { identifier, identifiers, literals, sameIn } from "../base/sql.js";
import type { Value } from "../base/values.js";
import { listOf, plural, quoted } from "../base/words.js";
import type { DuplicatePolicy } from "../study/assembly.js";
import { ORIGIN_COLUMNS } from "../study/schema.js";
import { RUBRICS } from "./bundles.js";
import type { Rows, Staging } from "./staging.js";

const NOUNS = {
  episodes: "episode",
  verdicts: "verdict",
  facts: "fact",
  cases: "case",
  summary: "published rate",
  ratings: "rating",
};

const HAVE_REPEATS = ["episodes", "verdicts", "facts"];

export interface Identity {
  columns: string[];
  policy?: DuplicatePolicy;
  /** Whether rows with one identity are parts of one record, so that a blank in one contradicts nothing. */
  areParts?: boolean;
}

type StagedRow = Record<string, Value> & { __position: number };

class Duplicates {
  private readonly identity: string[];
  private readonly values: string[];
  /** GROUP BY needs a key even for a table whose rows have no identifying column. */
  private readonly key: string;

  constructor(
    private readonly staging: Staging,
    private readonly rows: Rows,
    private readonly rule: Identity,
  ) {
    this.identity = rule.columns.filter((column) => rows.columns.includes(column));
    this.values = rows.columns.filter((column) => !this.identity.includes(column));
    this.key = identifiers(this.identity) || "(__source IS NULL)";
  }

  async resolve(): Promise<Rows> {
    const { db, anomalies } = this.staging;
    const { relation, kind } = this.rows;
    const { policy, areParts } = this.rule;
    if (await this.areDistinct()) return this.rows;
    if (policy === "repeats" && !areParts && HAVE_REPEATS.includes(kind)) return this.asRepeats();

    const groups = await db.materialise(`SELECT ${this.key}, count(*) AS __copies, ${this.conflictSql()} AS __conflict
      FROM ${relation} GROUP BY ${this.key} HAVING count(*) > 1`);
    const conflicts = await db.number(`SELECT count(*) FROM ${groups} WHERE __conflict`);
    if (conflicts && policy !== "first" && policy !== "last") throw await this.conflictError(groups, conflicts);
    const copies = await db.number(`SELECT sum(__copies - 1) FROM ${groups} WHERE NOT __conflict`);
    if (copies && !areParts) {
      anomalies.push({
        check: "duplicates",
        count: copies,
        detail: `${plural(copies, "row repeats", "rows repeat")} another row's ${NOUNS[kind]} with no value that differs; each ${NOUNS[kind]} counts once.`,
      });
    }
    if (conflicts) {
      anomalies.push({
        check: "conflicting_duplicates",
        count: conflicts,
        detail: `${plural(conflicts, `${NOUNS[kind]} has`, `${NOUNS[kind]}s have`)} rows that disagree; the ${policy} row of each is used.`,
      });
    }
    return { ...this.rows, relation: await this.merged() };
  }

  /** Distinct hashes prove distinct identities, and are much quicker to count. */
  private async areDistinct(): Promise<boolean> {
    const { staging, rows } = this;
    const repeats = (key: string, relation: string): string =>
      `(SELECT count(*) - count(DISTINCT hash(${key})) FROM ${relation})`;
    const bundles = staging.bundlesOf(rows);
    if (bundles) {
      const episode = identifiers(this.identity.filter((column) => column !== "item_id"));
      const inBundles = `SELECT ${repeats(episode, bundles)} + ${repeats("__rubric, item_id", RUBRICS)}`;
      if (!(await staging.db.number(inBundles))) return true;
    }
    return !(await staging.db.number(`SELECT ${repeats(this.key, rows.relation)}`));
  }

  /** The rows that can speak for a column. A blank in a file that has the column is a value; elsewhere it is not. */
  private speaksFor(column: string): string {
    if (this.rule.areParts) return `${identifier(column)} IS NOT NULL`;
    const parts = this.staging.parts.filter((part) => part.draft.columns.has(column));
    return `__source IN (${literals([-1, ...parts.map((part) => part.id)])})`;
  }

  private compared(): string[] {
    return this.values.filter((column) => !ORIGIN_COLUMNS.includes(column) && column !== "judge");
  }

  private conflictSql(): string {
    const differs = this.compared().map((column) => {
      const [name, filter] = [identifier(column), `FILTER (${this.speaksFor(column)})`];
      return `min(${name}) ${filter} <> max(${name}) ${filter} OR count(${name}) BETWEEN 1 AND count(*) ${filter} - 1`;
    });
    return `coalesce(${differs.join(" OR ") || "false"}, false)`;
  }

  private merged(): Promise<string> {
    const [choose, end] = this.rule.policy === "last" ? ["arg_max_null", "max"] : ["arg_min_null", "min"];
    const values = this.values.map(
      (column) =>
        `${choose}(${identifier(column)}, __position) FILTER (${this.speaksFor(column)}) AS ${identifier(column)}`,
    );
    const origin = [`${end}(__source) AS __source`, `${end}(__position) AS __position`];
    if (this.rule.areParts) origin.push("list(DISTINCT __source) AS __sources");
    const selected = [...this.identity.map(identifier), ...values, ...origin];
    return this.staging.db.materialise(`SELECT ${selected.join(", ")} FROM ${this.rows.relation} GROUP BY ${this.key}`);
  }

  private async asRepeats(): Promise<Rows> {
    const hasRepeat = this.rows.columns.includes("repeat");
    const number = `row_number() OVER (PARTITION BY ${this.key} ORDER BY __position)`;
    const repeat = `CASE WHEN ${number} > 1 THEN concat(${hasRepeat ? '"repeat", ' : ""}'#', ${number}) ${hasRepeat ? 'ELSE "repeat"' : ""} END`;
    const relation = await this.staging.db.materialise(
      `SELECT * ${hasRepeat ? 'EXCLUDE ("repeat")' : ""}, ${repeat} AS "repeat" FROM ${this.rows.relation}`,
    );
    const count = await this.staging.db.number(
      `SELECT count(*) - count(DISTINCT hash(${this.key})) FROM ${this.rows.relation}`,
    );
    const detail = `Rows for the same ${NOUNS[this.rows.kind]} are read as repeats, in the order of the inputs.`;
    this.staging.anomalies.push({ check: "duplicates", count, detail });
    return { ...this.rows, relation, columns: hasRepeat ? this.rows.columns : [...this.rows.columns, "repeat"] };
  }

  private async conflictError(groups: string, conflicts: number): Promise<InputError> {
    const { staging, identity } = this;
    const { relation, kind } = this.rows;
    const conflicting = `${relation} AS r SEMI JOIN (FROM ${groups} WHERE __conflict) AS g ON ${sameIn("r", "g", identity)}`;
    const candidates = await staging.db.rows<StagedRow>(`SELECT * FROM ${conflicting}
      QUALIFY min(__position) OVER (PARTITION BY ${this.key}) = min(__position) OVER () ORDER BY __position LIMIT 200`);
    const speaks = (row: StagedRow, column: string): boolean =>
      this.rule.areParts ? row[column] !== null : staging.partAt(row.__position).draft.columns.has(column);
    const differences = (a: StagedRow, b: StagedRow): string[] =>
      this.compared().filter((column) => speaks(a, column) && speaks(b, column) && a[column] !== b[column]);
    const pairs = candidates.flatMap((b, index) => candidates.slice(0, index).map((a) => [a, b] as const));
    const [first, second] = pairs.find(([a, b]) => differences(a, b).length) ?? pairs[0]!;

    const show = (row: StagedRow, columns: string[]): string =>
      columns.map((column) => `${column} ${quoted(row[column]!)}`).join(", ");
    const line = async (row: StagedRow): Promise<string> =>
      `  ${await staging.place(row.__position)}: ${show(row, differences(first, second).slice(0, 6))}`;
    const named = show(
      first,
      identity.filter((column) => first[column] !== null),
    );
    const [fileA, fileB] = [first, second].map((row) => staging.partAt(row.__position).draft.source.file);
    const hasRepeats = HAVE_REPEATS.includes(kind);
    const remedies = [
      ...(fileA !== fileB && kind !== "cases" ? ["--arm file if each file is an arm"] : []),
      ...(kind === "cases" ? [] : ["--arm COL if a column tells two arms apart"]),
      ...(kind === "ratings" ? ["--map dimension=COL if a column says what was rated"] : []),
      ...(hasRepeats ? ["--map repeat=COL if a column numbers the repeats"] : []),
      `--duplicates first|last${hasRepeats ? "|repeats" : ""}`,
    ];
    return new InputError(
      [
        `Two rows give different values for one ${NOUNS[kind]}${named && ` (${named})`}:`,
        await line(first),
        await line(second),
        `${plural(conflicts, `${NOUNS[kind]} has`, `${NOUNS[kind]}s have`)} such rows. Use ${listOf(remedies, 8, "or")}.`,
      ].join("\n"),
    );
  }
}

/** One row for each identity: rows that agree count once, and rows that disagree follow the policy or are refused. */
export function resolveDuplicates(staging: Staging, rows: Rows, identity: Identity): Promise<Rows> {
  return new Duplicates(staging, rows, identity).resolve();
}
