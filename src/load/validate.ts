import { InputError } from "../base/errors.js";
import { identifier, literal } from "../base/sql.js";
import { plural, quoted } from "../base/words.js";
import { explainInvalid, isValidSql, numberSql } from "../study/cell-values.js";
import { JUDGED_MARKS } from "../study/marks.js";
import { numberKind, REQUIRED_COLUMNS, type NumberKind, type TableKind } from "../study/schema.js";
import { INVALID_MARK, RUBRICS } from "./bundles.js";
import type { Rows, Staging } from "./staging.js";
import { valueSql } from "./typing.js";

/** A rating sheet's `scale` column, such as 1..5. */
const SCALE = "^(-?\\d+(?:\\.\\d+)?) *\\.\\. *(-?\\d+(?:\\.\\d+)?)$";

/** What spreadsheets call the line under a table. */
const TOTALS = "((grand |sub)?totals?|sum|mean|average|avg):?";

interface Check {
  column: string;
  /** SQL that is true for a row that fails. */
  fails: string;
  /** The kind of number that the column holds. A check with no more to say is for a blank. */
  number?: NumberKind;
  /** The cause and the remedy of another fault. `textOf` gives the row's cells as its file has them. */
  explain?: (textOf: (column: string) => Promise<string>) => Promise<string>;
}

function checksOf({ kind, columns }: Rows): Check[] {
  const blank = (column: string, unless = "false"): Check => ({
    column,
    fails: `(${identifier(column)} IS NULL AND NOT (${unless}))`,
  });
  const checks = REQUIRED_COLUMNS[kind].map((column) =>
    blank(column, kind === "ratings" ? "value IS NULL" : undefined),
  );
  const label = kind === "ratings" ? "unit" : kind === "summary" ? "dataset" : "case_id";
  if (kind !== "cases" && columns.includes(label)) {
    checks.unshift({
      column: label,
      fails: `(strlen(${label}) < 13 AND right(${label}, 1) > '9' AND regexp_full_match(${label}, '${TOTALS}', 'i'))`,
      explain: async (textOf) =>
        `${quoted(await textOf(label))} marks a row of totals, which is no result. Remove the row, or give it another id.`,
    });
  }
  // A row with neither an item nor a verdict stands for an episode that has no items.
  if (kind === "verdicts") checks.push(blank("item_id", "met IS NULL"));
  if (kind === "ratings" && columns.includes("scale")) {
    const end = (group: number): string => `try_cast(regexp_extract(scale, '${SCALE}', ${group}) AS DOUBLE)`;
    checks.push({
      column: "value",
      explain: async (textOf) =>
        `${quoted(await textOf("value"))} is not on the scale ${await textOf("scale")}. Correct it, or leave it blank.`,
      fails: `(${numberSql("value")}) NOT BETWEEN ${end(1)} AND ${end(2)}`,
    });
  }
  for (const column of columns) {
    const number = numberKind(column, kind);
    if (number) checks.push({ column, number, fails: `NOT ${isValidSql(identifier(column), number)}` });
  }
  return checks;
}

function anyFails(checks: readonly Check[]): string {
  return checks.map(({ fails }) => fails).join(" OR ");
}

/** Whether any row may fail. Most bundles are seen to be sound without a look at each of their verdicts. */
async function isInDoubt(staging: Staging, rows: Rows, checks: readonly Check[]): Promise<boolean> {
  const bundles = staging.bundlesOf(rows);
  if (!bundles) return true;
  const shared = checks.filter(({ column }) => column !== "met" && column !== "item_id");
  const doubts = await staging.db
    .number(`SELECT count(*) FROM ${bundles} WHERE ${anyFails(shared)} OR contains(__marks, '${INVALID_MARK}')
    OR (__rubric IN (SELECT __rubric FROM ${RUBRICS} WHERE item_id IS NULL) AND ${JUDGED_MARKS} > 0)`);
  return doubts > 0;
}

/** Refuses the first cell that is blank where a value is needed, or that holds a value out of range. */
export async function validate(staging: Staging, kind: TableKind): Promise<void> {
  const { db } = staging;
  const rows = staging.rows(kind)!;
  const checks = checksOf(rows);
  const failing = `${rows.relation} WHERE ${anyFails(checks)}`;
  const faulty = (await isInDoubt(staging, rows, checks)) ? await db.number(`SELECT count(*) FROM ${failing}`) : 0;
  if (faulty === 0) return;

  const [first] = await db.rows<{ position: number; failed: number }>(
    `SELECT __position AS position, CASE ${checks.map(({ fails }, index) => `WHEN ${fails} THEN ${index}`).join(" ")} END AS failed
    FROM ${failing} ORDER BY __position LIMIT 1`,
  );
  const { column, number, explain } = checks[first!.failed]!;
  const { draft } = staging.partAt(first!.position);
  const place = await staging.place(first!.position);
  let cause = "the cell is blank. Fill it in, or remove the row.";
  if (explain) cause = await explain(async (name) => (await staging.textAt(first!.position, name)).trim());
  else if (number) {
    const text = await staging.textAt(first!.position, column);
    const value = await db.number(
      `SELECT ${valueSql(column, "text", kind, draft.source)} FROM (SELECT ${literal(text)} AS text)`,
    );
    cause = explainInvalid(text, value, number);
  }
  const others = faulty > 1 ? ` ${plural(faulty - 1, "other row has", "other rows have")} a bad value too.` : "";
  throw new InputError(`${place}, column ${quoted(draft.headers.get(column) ?? column)}: ${cause}${others}`);
}
