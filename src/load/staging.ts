import type { Database } from "../base/database.js";
import { asScratchError, InputError, messageOf } from "../base/errors.js";
import { identifier, identifiers, literal, literals } from "../base/sql.js";
import { unique, type Value } from "../base/values.js";
import { databaseCause, type Anomaly, type SourceTable } from "../readers/reader.js";
import { NOT_JSON } from "../study/json-cells.js";
import { numberKind, type TableKind } from "../study/schema.js";
import type { StudyDetails } from "../study/study.js";
import { BUNDLE_COLUMNS, bundledRows, indexSql, isRubricColumn, RUBRICS, RUBRICS_TABLE, unbundled } from "./bundles.js";
import { placeIn, sourceName, type Draft } from "./draft.js";
import { isBlankSql, valueSql } from "./typing.js";

/** One draft's rows in the staging table of their kind. */
export interface StagedPart {
  id: number;
  kind: TableKind;
  draft: Draft;
  /** The rowid of its first row. */
  start: number;
  /** How many of its rows are not blank. */
  rows: number;
  /** False where its rows were read in parallel, so that their positions tell only the part. */
  isNumbered: boolean;
}

/** Rows on their way into the study. Beside `columns`, the relation has `__source` and `__position`. */
export interface Rows {
  kind: TableKind;
  relation: string;
  columns: string[];
}

/** A position is a part's id times this, plus a rowid: it orders all rows as the inputs were given. */
const POSITIONS_PER_PART = 2 ** 32;

/** Numbering a file's rows keeps DuckDB to one thread, which matters from this size. */
const LARGE_BYTES = 4_000_000;

/** Thrown when a message needs the place of a row that was not numbered. The inputs are then read again. */
export class RowsNotNumbered extends Error {}

/** The typed rows of all inputs, one table a kind, with enough kept to name any row's place in its file. */
export class Staging {
  readonly parts: StagedPart[] = [];
  readonly notes: string[] = [];
  readonly anomalies: Anomaly[] = [];
  dropped?: StudyDetails["dropped"];
  private readonly tables = new Map<TableKind, { columns: string[]; size: number }>();

  constructor(
    readonly db: Database,
    private readonly numbersAllRows: boolean,
  ) {}

  static table(kind: TableKind): string {
    return `staged_${kind}`;
  }

  async add(draft: Draft, kind: TableKind): Promise<StagedPart> {
    const { source } = draft;
    const state = await this.widen(kind, [...draft.columns.keys()]);
    const id = this.parts.length;
    const isNumbered = kind !== "verdicts" || this.numbersAllRows || (source.bytes ?? 0) < LARGE_BYTES;
    const part = { id, kind, draft, start: state.size, rows: 0, isNumbered };
    try {
      if (kind === "verdicts") part.rows = await bundledRows(this.db, Staging.table(kind), part);
      else [part.rows, state.size] = await this.insert(part);
    } catch (error) {
      throw scanError(source, error);
    }
    this.parts.push(part);
    return part;
  }

  /** Blank rows are stored too, so that a rowid stays a row's place in its file. Gives the rows, and the next rowid. */
  private async insert({ id, kind, draft, start }: StagedPart): Promise<[number, number]> {
    const { source, columns } = draft;
    const table = Staging.table(kind);
    const texts = [...columns.values()].map((text, index) => `${text} AS t${index}`);
    const values = [...columns.keys()].map((name, index) => valueSql(name, `t${index}`, kind, source));
    const inserted = await this.db.number(`INSERT INTO ${table} (__source, ${identifiers([...columns.keys()])})
      SELECT CASE WHEN blank THEN NULL ELSE ${id} END, ${values.join(", ")}
      FROM (SELECT ${isBlankSql(source)} AS blank, ${texts.join(", ")} FROM ${source.relation})`);
    return [await this.db.number(`SELECT count(*) FROM ${table} WHERE __source = ${id}`), start + inserted];
  }

  /** Takes the rows of these parts out again. */
  async discard(parts: readonly StagedPart[]): Promise<void> {
    for (const [kind, own] of Map.groupBy(parts, (part) => part.kind))
      await this.db.run(`DELETE FROM ${Staging.table(kind)} WHERE __source IN (${literals(own.map(({ id }) => id))})`);
    for (const part of parts) part.rows = 0;
  }

  /** Makes sure that the table of a kind has these columns. */
  async widen(kind: TableKind, names: readonly string[]): Promise<{ columns: string[]; size: number }> {
    const table = Staging.table(kind);
    const state = this.tables.get(kind) ?? { columns: [], size: 0 };
    const added = names.filter((name) => !state.columns.includes(name));
    const definitions = added
      .filter((name) => kind !== "verdicts" || !(isRubricColumn(name) || name === "met"))
      .map((name) => `${identifier(name)} ${numberKind(name, kind) ? "DOUBLE" : "VARCHAR"}`);
    if (this.tables.has(kind)) {
      for (const column of definitions) await this.db.run(`ALTER TABLE ${table} ADD COLUMN ${column}`);
    } else {
      const [bundle, rubrics] = kind === "verdicts" ? [`${BUNDLE_COLUMNS},`, RUBRICS_TABLE] : ["", ""];
      await this.db.run(`CREATE TABLE ${table} (__source INTEGER, ${bundle} ${definitions.join(", ")}); ${rubrics}`);
    }
    state.columns.push(...added);
    this.tables.set(kind, state);
    return state;
  }

  rows(kind: TableKind): Rows | undefined {
    const columns = this.tables.get(kind)?.columns;
    if (!columns) return undefined;
    const start = `__source::BIGINT * ${POSITIONS_PER_PART}`;
    const relation =
      kind === "verdicts"
        ? `(SELECT * EXCLUDE (__index), ${start} + __index AS __position FROM ${unbundled(Staging.table(kind), columns)})`
        : `(SELECT *, ${start} + rowid AS __position FROM ${Staging.table(kind)} WHERE __source IS NOT NULL)`;
    return { kind, relation, columns: [...columns] };
  }

  /** For verdicts that are still as they were staged: their bundles, which have every column but the items' own. */
  bundlesOf({ kind, relation }: Rows): string | undefined {
    if (kind !== "verdicts" || relation !== this.rows(kind)!.relation) return undefined;
    return `(SELECT *, __source::BIGINT * ${POSITIONS_PER_PART} + ${indexSql("__indices", "1")} AS __position FROM ${Staging.table(kind)})`;
  }

  /** The names of the columns of all kinds of table. */
  get columns(): string[] {
    return unique([...this.tables.values()].flatMap(({ columns }) => columns));
  }

  /** The kinds of table that have a column. */
  kindsWith(column: string): TableKind[] {
    return [...this.tables].filter(([, { columns }]) => columns.includes(column)).map(([kind]) => kind);
  }

  /** The tables that hold a column's values. */
  tablesWith(column: string): string[] {
    return this.kindsWith(column).map((kind) =>
      kind === "verdicts" && isRubricColumn(column) ? RUBRICS : Staging.table(kind),
    );
  }

  partAt(position: number): StagedPart {
    return this.parts[Math.floor(position / POSITIONS_PER_PART)]!;
  }

  /** The file and row that a position stands for. */
  async place(position: number): Promise<string> {
    const { draft, start, isNumbered } = this.partAt(position);
    if (!isNumbered) throw new RowsNotNumbered();
    return placeIn(draft.source, (position % POSITIONS_PER_PART) - start);
  }

  /** Refuses a column whose meaning is in doubt, at the first file with `value` in it. A store must still open. */
  async refuse(column: string, value: string | undefined, cause: string): Promise<void> {
    const test = value === undefined ? "IS NOT NULL" : `= ${literal(value)}`;
    const queries = this.tablesWith(column).map(
      (table) => `SELECT __source FROM ${table} WHERE ${identifier(column)} ${test}`,
    );
    const ids = await this.db.values<number>(
      `SELECT DISTINCT __source FROM (${queries.join(" UNION ALL ")}) ORDER BY 1`,
    );
    const sources = ids.map((id) => this.parts[id]!.draft.source);
    const source = sources.find(({ isStored }) => !isStored) ?? sources[0];
    if (!source) return;
    const message = `${sourceName(source)}, column "${column}": ${cause}`;
    if (!source.isStored) throw new InputError(message);
    this.notes.push(`Warning: ${message}`);
  }

  /** A cell as its file has it. */
  async textAt(position: number, column: string): Promise<string> {
    const { draft, start } = this.partAt(position);
    const [text] = await this.db.values<string | null>(
      `SELECT ${draft.columns.get(column)} FROM ${draft.source.relation} LIMIT 1 OFFSET ${(position % POSITIONS_PER_PART) - start}`,
    );
    return text ?? "";
  }

  /** SQL for where a row came from, by its `__source` and `__position`. */
  origins(): Record<"file" | "sheet" | "row", string> {
    const ofPart = (type: string, value: (part: StagedPart) => Value): string => {
      const values = this.parts.map(value);
      return unique(values).length === 1
        ? `(${literal(values[0]!)})::${type}`
        : `([${literals(values)}]::${type}[])[__source + 1]`;
    };
    const shift = ofPart("BIGINT", ({ id, draft: { source }, start, isNumbered }) =>
      isNumbered && !source.files ? source.firstRow - start - id * POSITIONS_PER_PART : null,
    );
    return {
      file: ofPart("VARCHAR", ({ draft }) => draft.source.file),
      sheet: ofPart("VARCHAR", ({ draft }) => draft.source.sheet ?? null),
      row: `__position + ${shift}`,
    };
  }
}

/** An error that DuckDB raised while it read a draft, in the user's terms. */
export function scanError(source: SourceTable, error: unknown): InputError {
  const known = asScratchError(error);
  if (known instanceof InputError) return known;
  const message = messageOf(error);
  const isFileFault =
    source.explain && !/^(Conversion|Binder|Out of Range) Error/.test(message) && !NOT_JSON.test(message);
  return new InputError(
    isFileFault
      ? source.explain!(message)
      : `${sourceName(source)}: ${databaseCause(message)}. Check the expressions given to --map.`,
  );
}
