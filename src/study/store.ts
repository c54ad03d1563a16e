import { randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import type { Database } from "../base/database.js";
import { asInputError, InputError, messageOf } from "../base/errors.js";
import { packageVersion } from "../base/package.js";
import { identifier, literal } from "../base/sql.js";
import { unique, without } from "../base/values.js";
import { headOf } from "../readers/documents.js";
import { cell, databaseCause, type SourceTable } from "../readers/reader.js";
import type { AssemblyOptions } from "./assembly.js";
import { numberAsText } from "./expression.js";
import { outOfStore, textWithPaths, withPaths, type Prefixes } from "./portable-paths.js";
import { numberKind, type TableKind } from "./schema.js";
import { HELD_TABLES, Study, type HeldTable, type StudyDetails, type StudyTable } from "./study.js";

/**
 * A store is a DuckDB file. What every later release must read is its manifest and its inputs: the typed rows of each
 * table that was loaded, before duplicates, judges and cases tables were resolved. The finished tables beside them
 * serve other programs, and spare the release that wrote them that work.
 */
export const STORE_FORMAT = 3;

/** The oldest DuckDB that can open the file. */
const STORAGE_VERSION = "v1.2.0";

export const MANIFEST_TABLE = "_manifest";
export const inputTable = (kind: TableKind): string => `_input_${kind}`;
export const finishedTable = (table: StudyTable | HeldTable): string => `_${table}`;

/** One table that was loaded. Its rows have its `id` in their column `__part`. */
export interface StoredPart extends Pick<SourceTable, "file" | "sheet" | "firstRow" | "measurable"> {
  id: number;
  kind: TableKind;
  columns: string[];
  rows: number;
  /** Whether its rows came from many files, each named in its column `file`. */
  isFolder: boolean;
}

export interface Manifest {
  /** From its own column, and not in the JSON. */
  format?: number;
  /** The release that wrote it. */
  version: string;
  parts: StoredPart[];
  assembly: AssemblyOptions;
  /** Whether lengths were counted from transcripts. */
  length: boolean;
  /** What came up while the inputs were read. */
  reading: Pick<StudyDetails, "notes" | "anomalies">;
  /** The details of the finished tables, which only the release that wrote them relies on. */
  study?: StudyDetails;
}

export function isDuckDbFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile() && /^.{1,8}DUCK.\0{7}/s.test(headOf(path));
}

export function storeError(path: string, error: unknown): InputError {
  const known = asInputError(error, path);
  if (known instanceof InputError) return known;
  const message = messageOf(error);
  if (/set lock|Conflicting lock|used by another process/i.test(message))
    return new InputError(
      `${path}: the store is locked, because another program has it open. Close that program or wait for it, and try again.`,
    );
  const [, cause] = /(Permission denied|Read-only file system)/.exec(message) ?? [];
  if (cause) return new InputError(`${path}: ${cause.toLowerCase()}. Use another place for the store.`);
  return new InputError(
    `${path}: the store is damaged (${databaseCause(message)}). Restore it, or load its inputs into a new one.`,
  );
}

/** Attaches a DuckDB file, which is created if need be, and gives the name by which SQL knows it. */
export async function attach(db: Database, path: string, isWritable: boolean): Promise<string> {
  // DuckDB would open another file, with a slash in its place.
  if (sep === "/" && resolve(path).includes("\\"))
    throw new InputError(`A store's path cannot hold a backslash. Rename the store or its folder.`);
  const alias = `store_${randomUUID().slice(0, 8)}`;
  const mode = isWritable ? `STORAGE_VERSION '${STORAGE_VERSION}'` : "READ_ONLY";
  await db.run(`ATTACH ${literal(resolve(path))} AS ${alias} (TYPE duckdb, ${mode})`);
  return alias;
}

/** For JSON.stringify and JSON.parse: moves the paths in every text of a manifest. */
export function movingPaths(prefixes: Prefixes): (key: string, value: unknown) => unknown {
  return (_, value) => (typeof value === "string" ? textWithPaths(value, prefixes) : value);
}

async function manifestOf(db: Database, path: string, alias: string): Promise<Manifest> {
  const isStore = await db.number(
    `SELECT count(*) FROM duckdb_tables() WHERE database_name = '${alias}' AND table_name = '${MANIFEST_TABLE}'`,
  );
  if (!isStore)
    throw new InputError(
      `${path}: this DuckDB file was not written by "analyze load". Name another file, or save its table as Parquet.`,
    );
  const format = await db.number(`SELECT format FROM ${alias}.${MANIFEST_TABLE}`);
  if (format > STORE_FORMAT)
    throw new InputError(
      `${path}: the store has format ${format}, and this release reads up to ${STORE_FORMAT}. Update clinstats.`,
    );
  const [manifest] = await db.values<string>(`SELECT manifest FROM ${alias}.${MANIFEST_TABLE}`);
  return { ...(JSON.parse(manifest!, movingPaths(outOfStore(path))) as Manifest), format };
}

/** Format 1 held a HealthBench criterion with negative points as met where it was avoided. */
const AS_GRADED =
  "CASE WHEN starts_with(transcript, 'healthbench:') AND try_cast(points AS DOUBLE) < 0 THEN 1 - met ELSE met END";

function isTurned({ format }: Manifest, columns: readonly string[]): boolean {
  return format === 1 && without(["met", "points", "axis", "transcript"], columns).length === 0;
}

/** A store that is open. While it is open for writing, no other process can open it. */
export class Store {
  private constructor(
    private readonly db: Database,
    private readonly path: string,
    readonly alias: string,
    readonly manifest: Manifest,
  ) {}

  static async open(db: Database, path: string, isWritable = false): Promise<Store> {
    try {
      const alias = await attach(db, path, isWritable);
      return new Store(db, path, alias, await manifestOf(db, path, alias));
    } catch (error) {
      throw storeError(path, error);
    }
  }

  private table(name: string): Promise<string> {
    return withPaths(this.db, `${this.alias}.${name}`, outOfStore(this.path)).catch((error: unknown) => {
      throw storeError(this.path, error);
    });
  }

  /** The tables that were loaded, to be read like any others. */
  async sourceTables(): Promise<SourceTable[]> {
    const inputs = new Map<TableKind, string>();
    for (const kind of unique(this.manifest.parts.map((part) => part.kind)))
      inputs.set(kind, await this.table(inputTable(kind)));
    return this.manifest.parts.map(({ id, kind, columns, rows, isFolder, ...part }) => {
      const cells = columns.map((column, position) => {
        const name = column === "met" && isTurned(this.manifest, columns) ? AS_GRADED : identifier(column);
        return `${numberKind(column, kind) ? numberAsText(name) : name} AS ${cell(position)}`;
      });
      const relation = `(SELECT ${cells.join(", ")} FROM ${inputs.get(kind)} WHERE __part = ${id})`;
      return {
        ...part,
        ...(isFolder && { files: [] }),
        isStored: true,
        columns,
        relation,
        bytes: rows * columns.length * 8,
        place: () => Promise.resolve(`${this.path} (loaded from ${part.file})`),
        explain: (message: string) => storeError(this.path, message).message,
      };
    });
  }

  /** The finished study, unless another release wrote it or it lacks the lengths that are needed. */
  async study(needsLength = false): Promise<Study | undefined> {
    const { format, version, study } = this.manifest;
    const isCurrent = format === STORE_FORMAT && version === packageVersion();
    if (!study || !isCurrent || (needsLength && study.sources.some(({ measurable }) => measurable))) return undefined;
    const copies: string[] = [];
    for (const table of HELD_TABLES)
      copies.push(`CREATE TABLE ${table} AS FROM ${await this.table(finishedTable(table))}`);
    await this.db.run(copies.join(";")).catch((error: unknown) => {
      throw storeError(this.path, error);
    });
    return Study.over(this.db, study);
  }

  close(): Promise<void> {
    return this.db.run(`DETACH ${this.alias}`);
  }
}
