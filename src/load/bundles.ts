import type { Database } from "../base/database.js";
import { InputError } from "../base/errors.js";
import { identifier, withValue } from "../base/sql.js";
import { allInOrder } from "../base/workers.js";
import { markSql, NO_MARK } from "../study/marks.js";
import { sourceName, type Draft } from "./draft.js";
import { isBlankSql, valueSql } from "./typing.js";

/**
 * A table of verdicts repeats its episode on every row, and its rubric for every arm. So it is grouped as it is read:
 * rows that agree outside the items' columns make one bundle, with a mark for each verdict and the number of its
 * rubric. Each episode and each rubric is then typed, checked and held once.
 */

const RUBRIC_COLUMNS = ["item_id", "competency", "item"];

export const RUBRICS = "staged_rubrics";
export const RUBRICS_TABLE = `CREATE TABLE ${RUBRICS}
  (__rubric BIGINT, __slot INTEGER, ${RUBRIC_COLUMNS.map((column) => `${column} VARCHAR`).join(", ")})`;

/** `__indices` holds the rows' places in their file, if they were numbered. As a list, each row would get a copy of it. */
export const BUNDLE_COLUMNS = "__rubric BIGINT, __marks VARCHAR, __indices VARCHAR";

const INDEX_DIGITS = 10;

export function indexSql(indices: string, slot: string): string {
  return `coalesce(substr(${indices}, ${INDEX_DIGITS} * (${slot} - 1) + 1, ${INDEX_DIGITS})::INTEGER, 0)`;
}

/** The mark of a verdict that is neither 1, 0 nor blank. It is refused as a number out of range. */
export const INVALID_MARK = "9";

export function isRubricColumn(column: string): boolean {
  return RUBRIC_COLUMNS.includes(column);
}

/** A row for each verdict of some bundles, with the items' columns among `columns` and the row's `__index`. */
export function unbundled(bundles: string, columns: readonly string[]): string {
  const described = columns.filter(isRubricColumn).map((column) => `r.${column}`);
  return `(SELECT b.* EXCLUDE (__rubric, __marks, __indices), ${described.join(", ")},
      ${markSql("b", "r")} AS met,
      ${indexSql("b.__indices", "r.__slot")} AS __index
    FROM ${bundles} AS b JOIN ${RUBRICS} AS r ON b.__rubric = r.__rubric)`;
}

/** Stages a table of verdicts, and gives the number of its rows that are not blank. */
export async function bundledRows(
  db: Database,
  table: string,
  { id, draft, isNumbered }: { id: number; draft: Draft; isNumbered: boolean },
): Promise<number> {
  const { source, columns } = draft;
  const names = [...columns.keys()];
  const alias = (column: string): string => `t${names.indexOf(column)}`;
  const typed = (column: string): string => valueSql(column, alias(column), "verdicts", source);
  const described = names.filter(isRubricColumn);
  const shared = names.filter((column) => !isRubricColumn(column) && column !== "met");

  const met = alias("met");
  const mark = `CASE WHEN ${met} = '1' OR ${met} = '0' THEN ${met}
    WHEN ${met} IN ('true', 'True', 'TRUE') THEN '1' WHEN ${met} IN ('false', 'False', 'FALSE') THEN '0'
    ELSE ${withValue(typed("met"), (value) => `CASE WHEN ${value} IS NULL THEN '${NO_MARK}' WHEN ${value} = 1 THEN '1' WHEN ${value} = 0 THEN '0' ELSE '${INVALID_MARK}' END`)} END`;
  const bundles = await db.materialise(`SELECT ${shared.map(alias).join(", ")}, string_agg(${mark}, '') AS marks,
      string_agg(concat(${described.map(alias).join(", chr(0), ")}), chr(0)) AS rubric,
      ${isNumbered ? `string_agg(lpad(index::VARCHAR, ${INDEX_DIGITS}, '0'), '')` : "NULL::VARCHAR"} AS indices
    FROM (SELECT ${names.map((column) => `${columns.get(column)} AS ${alias(column)}`).join(", ")}, ${isBlankSql(source)} AS blank
      ${isNumbered ? ", (row_number() OVER () - 1)::INTEGER AS index" : ""} FROM ${source.relation})
    WHERE NOT blank GROUP BY ${shared.map(alias).join(", ")}`);
  const rubrics = await db.materialise(
    `SELECT rubric, strlen(marks) AS size, count(*) AS uses FROM ${bundles} GROUP BY ALL`,
  );

  const width = described.length;
  const number = `${id}::BIGINT << 32 | ${rubrics}.rowid`;
  const cells = `(SELECT ${number} AS number, size, uses, string_split(rubric, chr(0)) AS cells FROM ${rubrics})`;
  const [total] = await db.rows<{ rows: number | null; isSound: boolean | null }>(
    `SELECT sum(size * uses) AS rows, bool_and(len(cells) = size * ${width}) AS "isSound" FROM ${cells}`,
  );
  if (total!.isSound === false)
    throw new InputError(`${sourceName(source)}: an item holds a NUL character. Save the file again as plain text.`);

  const spread = described.map((column, index) => `unnest(cells[${index + 1}:-1:${width}]) AS ${alias(column)}`);
  const named = (column: string): string => `${typed(column)} AS ${identifier(column)}`;
  await allInOrder([
    db.run(`INSERT INTO ${RUBRICS} BY NAME SELECT __rubric, __slot, ${described.map(named).join(", ")}
      FROM (SELECT number AS __rubric, unnest(range(1, size + 1)) AS __slot, ${spread.join(", ")} FROM ${cells})`),
    db.run(`INSERT INTO ${table} BY NAME SELECT ${id} AS __source, ${number} AS __rubric, marks AS __marks, indices AS __indices,
      ${shared.map(named).join(", ")} FROM ${bundles} JOIN ${rubrics} USING (rubric)`),
  ]);
  await db.drop(bundles, rubrics);
  return total!.rows ?? 0;
}
