import type { Database } from "../base/database.js";
import { noteFrom, noteText, type Note } from "../base/notes.js";
import { identifier } from "../base/sql.js";
import type { Value } from "../base/values.js";
import { allInOrder } from "../base/workers.js";
import { anomalyNotes, type Anomaly } from "./anomalies.js";
import { markSql } from "./marks.js";
import { countsSql, findPoints, type Points } from "./points.js";
import type { TableKind } from "./schema.js";

export const STUDY_TABLES = ["episodes", "verdicts", "facts", "summaries", "ratings"] as const;
export type StudyTable = (typeof STUDY_TABLES)[number];

export const RESULT_TABLES: StudyTable[] = ["episodes", "verdicts", "summaries"];

/** The tables that hold a study. `verdicts` is a view of two of them. */
export const HELD_TABLES = ["episodes", "marks", "rubrics", "facts", "summaries", "ratings"] as const;
export type HeldTable = (typeof HELD_TABLES)[number];

export function verdictsQuery(named: (table: HeldTable) => string = String): string {
  return `SELECT m.__episode, r.* EXCLUDE (__rubric, __slot), m.* EXCLUDE (__episode, __rubric, __marks), ${markSql("m", "r")} AS met
    FROM ${named("marks")} AS m JOIN ${named("rubrics")} AS r ON m.__rubric = r.__rubric`;
}

/** A column that every episode with a rubric gets, unless the user has one of that name. */
const RUBRIC_LENGTH = "items";

/** How many places a note names. The audit names more. */
const PLACES_IN_A_NOTE = 10;

/** One table that was read. Its index in `Study.sources` is the `__source` of its rows. */
export interface Source {
  file: string;
  sheet?: string;
  kind: TableKind;
  rows: number;
  columns: string[];
  /** Whether its episodes' lengths are in their transcripts, and were not counted. */
  measurable?: boolean;
}

export interface Column {
  isNumber: boolean;
  /** False for a standard column that the inputs lack or leave blank throughout. */
  hasValues: boolean;
}

export interface StudyDetails {
  sources: Source[];
  /** The columns that tell arms apart: the standard ones and the user's. */
  armColumns: string[];
  /** What the user should know about how the inputs were read. */
  notes: string[];
  anomalies: Anomaly[];
  /** The ends that `--range` gave some columns. Null is an open end. */
  ranges?: Record<string, [number | null, number | null]>;
  /** For each column by which rows were dropped before they were checked, the values that they had. */
  dropped?: Record<string, Value[]>;
}

async function describe(db: Database, table: HeldTable): Promise<Map<string, Column>> {
  const types = [...(await db.columnsOf(table))].filter(([name]) => !name.startsWith("__"));
  if (types.length === 0) return new Map();
  const counts = await db.numbers(
    `SELECT ${types.map(([name]) => `count(${identifier(name)})`).join(", ")} FROM ${table}`,
  );
  return new Map(
    types.map(([name, type], index) => [name, { isNumber: type !== "VARCHAR", hasValues: counts[index]![0]! > 0 }]),
  );
}

/** Results loaded into DuckDB. Analyses take one as their first argument; close it when done. */
export class Study {
  readonly sources: readonly Source[];
  readonly armColumns: readonly string[];
  readonly notes: readonly string[];
  /** @internal */
  remarks: readonly Note[];
  private readonly derived: Study[] = [];
  private readonly known = new Map<string, Promise<unknown>>();
  private readonly recent = new Map<string, WeakRef<Promise<unknown>>>();

  private constructor(
    /** @internal */
    readonly db: Database,
    readonly columns: Record<StudyTable, ReadonlyMap<string, Column>>,
    /** @internal */
    readonly details: StudyDetails,
    /** @internal */
    readonly points: Points | undefined,
  ) {
    this.sources = details.sources;
    this.armColumns = details.armColumns;
    this.remarks = [...details.notes.map(noteFrom), ...anomalyNotes(details.anomalies, PLACES_IN_A_NOTE)];
    this.notes = this.remarks.map(noteText);
  }

  /** @internal */
  static async over(db: Database, details: StudyDetails): Promise<Study> {
    await db.run(`CREATE VIEW verdicts AS ${verdictsQuery()}`);
    if ((await db.number("SELECT count(*) FROM rubrics")) && !(await db.columnsOf("episodes")).has(RUBRIC_LENGTH))
      await db.run(`ALTER TABLE episodes ADD ${RUBRIC_LENGTH} INTEGER; UPDATE episodes SET ${RUBRIC_LENGTH} = __items`);
    const [episodes, rubrics, marks, facts, summaries, ratings, judged] = await allInOrder([
      describe(db, "episodes"),
      describe(db, "rubrics"),
      describe(db, "marks"),
      describe(db, "facts"),
      describe(db, "summaries"),
      describe(db, "ratings"),
      db.number("SELECT max(__judged) FROM episodes"),
    ]);
    const verdicts = new Map([...rubrics, ...marks, ["met", { isNumber: true, hasValues: judged > 0 }]]);
    const columns = { episodes, verdicts, facts, summaries, ratings };
    const points = await findPoints(db, columns.verdicts);
    if (points?.isSigned) {
      await db.run(`UPDATE episodes AS e SET __met = c.__met FROM (SELECT __episode, ${countsSql(points)} FROM verdicts GROUP BY ALL) AS c
        WHERE e.__episode = c.__episode`);
    }
    return new Study(db, columns, details, points);
  }

  /** @internal What does not change while the study is open is worked out once. */
  once<Known>(key: unknown, find: () => Promise<Known>): Promise<Known> {
    return this.known.getOrInsertComputed(JSON.stringify(key), () => find()) as Promise<Known>;
  }

  /** @internal The same for what is large, and so is kept only until memory is wanted. */
  recently<Known>(key: unknown, find: () => Promise<Known>): Promise<Known> {
    const name = JSON.stringify(key);
    const found = this.recent.get(name)?.deref() ?? find();
    this.recent.set(name, new WeakRef(found));
    return found as Promise<Known>;
  }

  /** @internal A table's columns, without one that was only worked out from the others. */
  recorded(table: StudyTable): [string, Column][] {
    const isOwn = this.sources.some(({ columns }) => columns.includes(RUBRIC_LENGTH));
    return [...this.columns[table]].filter(([name]) => isOwn || name !== RUBRIC_LENGTH);
  }

  /** Whether any of the tables has a value in the column. */
  has(column: string, ...tables: StudyTable[]): boolean {
    return tables.some((table) => this.columns[table].get(column)?.hasValues);
  }

  /** @internal */
  alsoClose(derived: Study): void {
    this.derived.push(derived);
  }

  close(): void {
    for (const study of this.derived) study.close();
    this.db.close();
  }
}
