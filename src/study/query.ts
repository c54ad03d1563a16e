import { CATALOG } from "../base/database.js";
import { InputError, messageOf } from "../base/errors.js";
import type { Value } from "../base/values.js";
import { count, listOf } from "../base/words.js";
import { toJson } from "../readers/documents.js";
import { databaseCause } from "../readers/reader.js";
import type { Study } from "./study.js";
import { viewsOf } from "./views.js";

const MOST_ROWS = 1_000_000;
/** A database of its own for the views, so that SHOW TABLES lists only them. */
const SCHEMA = "study";
const READ_ONLY = "The query must be one SELECT, because a study is read-only. To write a file, use export.";

export interface QueryResult {
  columns: string[];
  /** True and false are 1 and 0, as in the study. Lists and structs are JSON text. */
  rows: Record<string, Value>[];
  notes: string[];
}

function toValue(cell: unknown): Value {
  if (cell === null || typeof cell === "string" || typeof cell === "number") return cell;
  if (typeof cell === "boolean") return Number(cell);
  if (typeof cell === "bigint") return Number.isSafeInteger(Number(cell)) ? Number(cell) : String(cell);
  return cell instanceof Date ? cell.toJSON() : toJson(cell);
}

/** The rows of one SELECT over `episodes`, `verdicts`, `facts`, `cases`, `summaries` and `ratings`. It can change nothing. */
export async function query(study: Study, sql: string): Promise<QueryResult> {
  const views = viewsOf(study, (table) => `${CATALOG}.main.${table}`);
  const statements = [...views].map(([name, view]) => `CREATE VIEW ${SCHEMA}.${name} AS ${view}`);
  await study.once("views", () => study.db.run(`ATTACH ':memory:' AS ${SCHEMA}; ${statements.join(";")}`));
  const result = await study.db.select(sql, SCHEMA, MOST_ROWS + 1).catch((error: unknown) => {
    const message = messageOf(error).replace(/^Failed to \w+ statements?: /, "");
    if (/base table|read-only|not a table/.test(message)) throw new InputError(READ_ONLY);
    if (/^Permission Error/.test(message))
      throw new InputError("The query reaches for a file, and can read only the study. Name the file as an input.");
    throw new InputError(
      `The query cannot be run: ${databaseCause(message)}. The tables are ${listOf([...views.keys()])}; "DESCRIBE episodes" lists the columns of one.`,
    );
  });
  if (!result) throw new InputError(READ_ONLY);
  const { columns, rows } = result;
  if (rows.length > MOST_ROWS)
    throw new InputError(`The query gives more than ${count(MOST_ROWS)} rows. Add a LIMIT, or use export.`);
  return {
    columns,
    rows: rows.map((cells) => Object.fromEntries(columns.map((name, index) => [name, toValue(cells[index])]))),
    notes: [...study.notes],
  };
}
