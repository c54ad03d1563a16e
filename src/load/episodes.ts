import { identifier, identifiers, sameIn } from "../base/sql.js";
import { unique } from "../base/values.js";
import { plural } from "../base/words.js";
import { FACT_COLUMNS, ITEM_COLUMNS, ORIGIN_COLUMNS, STANDARD_COLUMNS } from "../study/schema.js";
import { resolveDuplicates, type Identity } from "./duplicates.js";
import type { Rows, Staging } from "./staging.js";

/** Which columns of a verdicts table describe the item. One of the user's own does if it varies within an episode. */
export async function itemColumnsOf(staging: Staging, verdicts: Rows, identity: readonly string[]): Promise<string[]> {
  const standard = verdicts.columns.filter((column) => ITEM_COLUMNS.includes(column));
  const own = verdicts.columns.filter(
    (column) => !STANDARD_COLUMNS.has(column) && !ORIGIN_COLUMNS.includes(column) && !identity.includes(column),
  );
  if (own.length === 0) return standard;
  const varies = own
    .map(identifier)
    .map(
      (name, index) => `min(${name}) <> max(${name}) OR count(${name}) BETWEEN 1 AND count(*) - 1 AS varies_${index}`,
    );
  const key = identifiers(identity.filter((column) => verdicts.columns.includes(column)));
  const [found] = await staging.db.rows<Record<string, boolean | null>>(
    `SELECT bool_or(COLUMNS(*)) FROM (SELECT ${varies.join(", ")} FROM ${staging.bundlesOf(verdicts) ?? verdicts.relation} GROUP BY ${key})`,
  );
  return [...standard, ...own.filter((_, index) => found![`varies_${index}`])];
}

/** One row an episode, from the episodes tables and from what the verdicts tables repeat on every item. */
export async function mergeEpisodes(
  staging: Staging,
  tables: readonly Rows[],
  itemColumns: readonly string[],
  identity: Identity,
): Promise<Rows> {
  const columnsOf = (rows: Rows): string[] =>
    rows.columns.filter((column) => rows.kind === "episodes" || !itemColumns.includes(column));
  const queries = tables.map((rows) => {
    if (rows.kind === "episodes") return `(FROM ${rows.relation})`;
    const [own, bundles] = [identifiers(columnsOf(rows)), staging.bundlesOf(rows)];
    return bundles && itemColumns.every((column) => ITEM_COLUMNS.includes(column))
      ? `(SELECT ${own}, __source, __position FROM ${bundles})`
      : `(SELECT ${own}, __source, min(__position) AS __position
          FROM ${bundles ?? rows.relation} GROUP BY ${own}, __source)`;
  });
  const columns = unique(tables.flatMap(columnsOf));
  if (tables.every((rows) => rows.kind === "episodes")) return { kind: "episodes", relation: queries[0]!, columns };
  const union = queries.join(" UNION ALL BY NAME ");
  const relation = union.includes("GROUP BY") ? await staging.db.materialise(union) : `(${union})`;
  return resolveDuplicates(staging, { kind: "episodes", relation, columns }, { ...identity, areParts: true });
}

/** Rows `v` beside their episodes `e`, up to the WHERE clause. A column of the identity that they lack is blank. */
export function withEpisodes(rows: Rows, episodes: string, identity: readonly string[]): string {
  const shared = identity.filter((column) => rows.columns.includes(column));
  const blanks = identity
    .filter((column) => !shared.includes(column))
    .map((column) => `e.${identifier(column)} IS NULL`);
  return `${rows.relation} AS v JOIN ${episodes} AS e ON ${sameIn("v", "e", shared)} WHERE ${blanks.join(" AND ") || "true"}`;
}

/** Writes the `facts` table. A failed episode has none: what it revealed before it failed is not a result. */
export async function writeFacts(
  staging: Staging,
  facts: Rows,
  episodes: string,
  identity: readonly string[],
): Promise<void> {
  const { db } = staging;
  const joined = withEpisodes(facts, episodes, identity);
  const orphans = await db.number(
    `SELECT (SELECT count(*) FROM ${facts.relation}) - (SELECT count(DISTINCT v.__position) FROM ${joined})`,
  );
  if (orphans)
    staging.notes.push(
      `${plural(orphans, "row of facts belongs", "rows of facts belong")} to no episode, and cannot be used.`,
    );
  const selected = FACT_COLUMNS.filter((column) => facts.columns.includes(column)).map((column) => `v.${column}`);
  await db.run(
    `INSERT INTO facts BY NAME SELECT e.__episode, ${selected.join(", ")} FROM ${joined} AND NOT e.__failed`,
  );
}
