import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as duckdb from "@duckdb/node-api";
import bindings from "@duckdb/node-bindings";
import { asScratchError } from "./errors.js";
import { withoutLeftovers } from "./leftovers.js";
import { identifier, literal } from "./sql.js";
import type { Value } from "./values.js";

/** The name by which another connection, or a view in another database, reaches the tables. */
export const CATALOG = "memory";

/** Adds rows of text to a scratch table. They can be read once it is closed. */
export interface TableWriter {
  table: string;
  add(row: readonly (string | null)[]): void;
  close(): void;
}

/** A DuckDB database that never reaches the network. */
export class Database {
  private static ahead?: Promise<Database>;
  private scratchCount = 0;
  private readonly scratchTables = new Set<string>();
  private readonly idle: duckdb.DuckDBConnection[] = [];
  private lastJob: Promise<unknown> = Promise.resolve();
  private confinement?: Promise<void>;
  private readonly writers = new Set<TableWriter>();

  private constructor(
    private readonly instance: duckdb.DuckDBInstance,
    private readonly connection: duckdb.DuckDBConnection,
    private readonly folder: string,
  ) {}

  /** DuckDB starts on a thread of its own, so a command asks for it before it loads the rest of its code. */
  static openAhead(): void {
    Database.ahead ??= Database.start();
  }

  static open(): Promise<Database> {
    const opening = Database.ahead ?? Database.start();
    Database.ahead = undefined;
    return opening;
  }

  private static async start(): Promise<Database> {
    const folder = join(tmpdir(), `clinstats-${randomUUID()}`);
    const instance = await duckdb.DuckDBInstance.create(":memory:", {
      autoinstall_known_extensions: "false",
      autoload_known_extensions: "false",
      temp_directory: folder,
      // It clears a large filter for each join on text, which takes 10 ms and saves nothing here.
      disabled_optimizers: "join_filter_pushdown",
      // Users' recipes and queries keep the meaning that they had in DuckDB 1.
      regex_match_operator_semantics: "full",
      error_on_division_by_zero: "false",
      lambda_syntax: "ENABLE_SINGLE_ARROW",
    });
    return new Database(instance, await instance.connect(), folder);
  }

  /** A connection runs one query at a time, so queries that are asked side by side each take their own. */
  private async query(sql: string): Promise<duckdb.DuckDBMaterializedResult> {
    const connection = this.idle.pop() ?? (await this.instance.connect());
    try {
      return await connection.run(sql);
    } finally {
      this.idle.push(connection);
    }
  }

  async run(sql: string): Promise<void> {
    await this.query(sql);
  }

  /** For small results. Whole numbers arrive as numbers, not as bigints. */
  async rows<Row = Record<string, Value>>(sql: string): Promise<Row[]> {
    const result = await this.query(sql);
    const rows = Array.from({ length: result.rowCount }, (): Record<string, unknown> => ({}));
    const names = result.deduplicatedColumnNames();
    // By column, it is several times as fast as the library's own rows.
    (await result.getColumnsJS()).forEach((cells, column) =>
      cells.forEach((cell, at) => (rows[at]![names[column]!] = typeof cell === "bigint" ? Number(cell) : cell)),
    );
    return rows as Row[];
  }

  /** The first column of a small result. */
  async values<Cell = Value>(sql: string): Promise<Cell[]> {
    return (await this.rows<Record<string, Cell>>(sql)).map((row) => Object.values(row)[0]!);
  }

  /** The result of a query that gives one number. */
  async number(sql: string): Promise<number> {
    return Number((await this.values(sql))[0] ?? 0);
  }

  /** For large numeric results: one array a column, with NaN for NULL. */
  async numbers(sql: string): Promise<Float64Array[]> {
    const result = await this.query(`SELECT coalesce(COLUMNS(*)::DOUBLE, 'nan') FROM (${sql})`);
    const columns = Array.from({ length: result.columnCount }, () => new Float64Array(result.rowCount));
    for (let index = 0, start = 0; index < result.chunkCount; index++) {
      const { chunk, rowCount } = result.getChunk(index);
      columns.forEach(({ buffer }, position) => {
        const bytes = bindings.vector_get_data(bindings.data_chunk_get_vector(chunk, position), 8 * rowCount);
        new Uint8Array(buffer).set(bytes, 8 * start);
      });
      start += rowCount;
    }
    return columns;
  }

  /** For large results of any type: a chunk of rows at a time, with one array a column. */
  async *chunks(sql: string): AsyncGenerator<unknown[][]> {
    const result = await this.connection.stream(sql);
    for (let chunk; (chunk = await result.fetchChunk())?.rowCount;) yield chunk.getColumns();
  }

  /**
   * The first rows of a user's own SQL, which sees the tables of `schema`. Null unless it is one SELECT. From then on,
   * the database reaches no files but its own scratch files.
   */
  async select(sql: string, schema: string, most: number): Promise<{ columns: string[]; rows: unknown[][] } | null> {
    await (this.confinement ??= this.run(
      `SET allowed_directories = [${literal(this.folder)}]; SET enable_external_access = false`,
    ));
    const connection = await this.instance.connect();
    try {
      await connection.run(`USE ${schema}; BEGIN TRANSACTION READ ONLY`);
      const statements = await connection.extractStatements(sql);
      const prepared = statements.count === 1 ? await statements.prepare(0) : undefined;
      if (prepared?.statementType !== duckdb.StatementType.SELECT) return null;
      const reader = await prepared.streamAndReadUntil(most);
      return { columns: reader.deduplicatedColumnNames(), rows: reader.getRowsJS() };
    } finally {
      connection.closeSync();
    }
  }

  /** The columns of a table or subquery, with their SQL types. */
  async columnsOf(relation: string): Promise<Map<string, string>> {
    const result = await this.query(`SELECT * FROM ${relation} LIMIT 0`);
    return new Map(result.columnNames().map((name, index) => [name, result.columnType(index).toString()]));
  }

  /** Stores a query's rows, in order, in a new scratch table, and returns its name. */
  async materialise(query: string): Promise<string> {
    const table = `scratch_${++this.scratchCount}`;
    await this.run(`CREATE TABLE ${table} AS ${query}`);
    this.scratchTables.add(table);
    return table;
  }

  /** A new scratch table with these columns of text. */
  async writer(columns: readonly string[]): Promise<TableWriter> {
    const table = await this.materialise(
      `SELECT ${columns.map((name) => `NULL::VARCHAR AS ${identifier(name)}`).join(", ")} LIMIT 0`,
    );
    const appender = await this.connection.createAppender(table);
    const writer: TableWriter = {
      table,
      add(row) {
        for (const text of row) {
          if (text === null) appender.appendNull();
          else appender.appendVarchar(text);
        }
        appender.endRow();
      },
      close: () => {
        if (this.writers.delete(writer)) appender.closeSync();
      },
    };
    this.writers.add(writer);
    return writer;
  }

  /** Stores rows of text, as they come, in a new scratch table with these columns, and returns its name. */
  async store(
    columns: readonly string[],
    rows: Iterable<readonly (string | null)[]> | AsyncIterable<readonly (string | null)[]>,
  ): Promise<string> {
    const writer = await this.writer(columns);
    for await (const row of rows) writer.add(row);
    writer.close();
    return writer.table;
  }

  /**
   * Runs a job that may make scratch files. They can hold transcripts, so they go when it ends, however it does. Such
   * jobs share a folder, and so take turns.
   */
  withScratchFiles<Result>(job: () => Promise<Result>): Promise<Result> {
    const result = this.lastJob.then(() => withoutLeftovers([join(this.folder, "files")], job, [this.folder]));
    this.lastJob = result.catch(() => {});
    return result.catch((error: unknown) => {
      throw asScratchError(error);
    });
  }

  /** A path for a file that only this user can read, inside `withScratchFiles`. */
  scratchFile(): string {
    mkdirSync(join(this.folder, "files"), { recursive: true, mode: 0o700 });
    return join(this.folder, "files", `scratch-${++this.scratchCount}`);
  }

  async drop(...tables: string[]): Promise<void> {
    for (const table of tables) this.scratchTables.delete(table);
    if (tables.length) await this.run(tables.map((table) => `DROP TABLE IF EXISTS ${table}`).join(";"));
  }

  dropScratch(): Promise<void> {
    return this.drop(...this.scratchTables);
  }

  close(): void {
    for (const writer of this.writers) writer.close();
    for (const connection of [this.connection, ...this.idle]) connection.closeSync();
    this.instance.closeSync();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
