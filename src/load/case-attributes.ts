import { InputError } from "../base/errors.js";
import { identifier, identifiers, sameIn } from "../base/sql.js";
import { plural, quoted } from "../base/words.js";
import { UNKNOWN } from "../estimate/grouping.js";
import { ORIGIN_COLUMNS } from "../study/schema.js";
import type { Rows, Staging } from "./staging.js";

const CASE_KEY = ["dataset", "case_id"];

/** Case ids belong to their dataset, so a join on the id alone must not reach into two. */
async function refuseSharedIds(staging: Staging, withDatasets: Rows, without: Rows): Promise<void> {
  const [shared] = await staging.db.rows<{ id: string; a: string; b: string }>(
    `SELECT case_id AS id, min(dataset) AS a, max(dataset) AS b FROM ${withDatasets.relation}
    WHERE case_id IN (SELECT case_id FROM ${without.relation}) GROUP BY case_id HAVING a <> b ORDER BY id LIMIT 1`,
  );
  if (!shared) return;
  const position = await staging.db.number(`SELECT min(__position) FROM ${without.relation}`);
  throw new InputError(
    `${staging.partAt(position).draft.source.file}: it has no dataset column, but case ${quoted(shared.id)} is in both ${quoted(shared.a)} and ${quoted(shared.b)}. Add a dataset column.`,
  );
}

/** Adds the columns of the cases tables to every row of those cases. Their values win over a row's own. */
export async function joinCases(staging: Staging, rows: Rows, cases: Rows): Promise<Rows> {
  const { db, notes } = staging;
  const [rowsHave, casesHave] = [rows, cases].map(({ columns }) => columns.includes("dataset"));
  if (rowsHave !== casesHave)
    await (rowsHave ? refuseSharedIds(staging, rows, cases) : refuseSharedIds(staging, cases, rows));
  const key = rowsHave && casesHave ? CASE_KEY : ["case_id"];
  const attributes = cases.columns.filter((column) => !key.includes(column) && !ORIGIN_COLUMNS.includes(column));
  const overlap = attributes.filter((column) => rows.columns.includes(column));
  const joined = `${rows.relation} AS r LEFT JOIN ${cases.relation} AS c ON ${sameIn("r", "c", key)}`;
  const countCases = (condition: string): Promise<number> =>
    db.number(
      `SELECT count(*) FROM (SELECT DISTINCT ${rowsHave ? "r.dataset, " : ""}r.case_id FROM ${joined} WHERE ${condition})`,
    );

  const missed = await countCases("c.case_id IS NULL");
  const detail = `The cases table does not list ${plural(missed, "case")}, shown as "${UNKNOWN}".`;
  if (missed) staging.anomalies.push({ check: "unknown_cases", count: missed, detail });
  for (const column of overlap) {
    const changed = await countCases(`r.${identifier(column)} <> c.${identifier(column)}`);
    if (changed)
      notes.push(
        `The cases table gives ${plural(changed, "case")} another ${column} than the results do; its value is used.`,
      );
  }
  const selected = attributes.map((column) => {
    const name = identifier(column);
    return `${overlap.includes(column) ? `coalesce(c.${name}, r.${name})` : `c.${name}`} AS ${name}`;
  });
  const own = `r.* ${overlap.length ? `EXCLUDE (${identifiers(overlap)})` : ""}`;
  const relation = await db.materialise(`SELECT ${[own, ...selected].join(", ")} FROM ${joined}`);
  return { ...rows, relation, columns: [...rows.columns, ...attributes.filter((column) => !overlap.includes(column))] };
}

async function refuseSplitCases(staging: Staging, rows: Rows, key: string): Promise<void> {
  const [split] = await staging.db.rows<{ id: string; a: string; b: string; atA: number; atB: number }>(
    `SELECT case_id AS id, min(cluster) AS a, max(cluster) AS b, arg_min(__position, cluster) AS "atA", arg_max(__position, cluster) AS "atB"
    FROM ${rows.relation} GROUP BY ${key} HAVING min(cluster) <> max(cluster) ORDER BY min(__position) LIMIT 1`,
  );
  if (!split) return;
  throw new InputError(
    `Case ${quoted(split.id)} is in cluster ${quoted(split.a)} (${await staging.place(split.atA)}) and in ${quoted(split.b)} (${await staging.place(split.atB)}). ` +
      `A case has one cluster. If ids restart in each cluster, use --map "case_id=cluster || '/' || case_id".`,
  );
}

/**
 * A query for the episodes with the numbers of their cases and clusters. Those are numbered by name, so that resampling does not
 * depend on the order of the rows. A cluster or specialty that one row of a case gives holds for its other rows.
 */
export async function numberCases(staging: Staging, rows: Rows, failed: string): Promise<string> {
  const has = (column: string): boolean => rows.columns.includes(column);
  const keyColumns = CASE_KEY.filter(has);
  const key = identifiers(keyColumns);

  const cluster = has("cluster") ? "cluster, CASE WHEN cluster IS NULL THEN case_id END" : "case_id";
  const order = `${has("dataset") ? "dataset, " : ""}${cluster}`;
  const spread = ["cluster", "specialty"].filter(has);
  const agreed = spread.map(
    (column) => `, CASE WHEN min(${column}) = max(${column}) THEN min(${column}) END AS ${column}`,
  );
  const isSplit = has("cluster") ? "min(cluster) <> max(cluster)" : "false";
  const cases = await staging.db
    .materialise(`SELECT *, (row_number() OVER (ORDER BY ${order}, case_id))::INTEGER AS __case,
      ${has("cluster") ? `(dense_rank() OVER (ORDER BY ${order}))::INTEGER` : "__case"} AS __cluster
    FROM (SELECT ${key} ${agreed.join("")}, ${isSplit} AS __split FROM ${rows.relation} AS r GROUP BY ${key})`);
  if (has("cluster") && (await staging.db.number(`SELECT count(*) FROM ${cases} WHERE __split`)))
    await refuseSplitCases(staging, rows, key);
  const filled = spread.map((column) => `coalesce(r.${column}, c.${column}) AS ${column}`);
  return `(SELECT r.* ${filled.length ? `REPLACE (${filled.join(", ")})` : ""}, c.__case, c.__cluster,
      0 AS __episode, 0 AS __met, 0 AS __judged, 0 AS __items,
      ${has("status") ? failed : "false"} AS __failed
    FROM ${rows.relation} AS r JOIN ${cases} AS c ON ${sameIn("r", "c", keyColumns)})`;
}
