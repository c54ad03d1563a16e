import { identifier, literal } from "../base/sql.js";
import type { Group, Value } from "../base/values.js";
import { compareGroups, UNKNOWN, type DataKind } from "../estimate/grouping.js";
import { clusterSql, isItemColumn } from "./blocks.js";
import { parseFilter, type Where } from "./filter.js";
import { countsSql } from "./points.js";
import { RESULT_TABLES, type Study } from "./study.js";

/** What a study is made of: counts, with no estimates. */

export interface Size {
  datasets: number;
  cases: number;
  clusters: number | null;
  episodes: number | null;
  /** Episodes that ended in an error. */
  failed: number | null;
  /** Distinct rubric items, and the verdicts on them. */
  items: number;
  verdicts: number;
}

/** The selected episodes and verdicts. A condition on items keeps those items, and the episodes that have any. */
export async function selection(
  study: Study,
  where: Where | undefined,
): Promise<{ episodes: string; verdicts: string }> {
  const filter = await parseFilter(study, RESULT_TABLES, where);
  if (!filter.columns.some((column) => isItemColumn(study, column))) {
    return { episodes: `(FROM episodes WHERE ${await filter.sql("episodes", ["episodes"])})`, verdicts: "verdicts" };
  }
  const joined = "(FROM verdicts JOIN episodes USING (__episode))";
  const verdicts = `(SELECT verdicts.* FROM verdicts JOIN episodes USING (__episode) WHERE ${await filter.sql(joined, ["episodes", "verdicts"])})`;
  const counts = `(SELECT __episode, ${countsSql(study.points)} FROM ${verdicts} GROUP BY ALL)`;
  return {
    episodes: `(SELECT episodes.* EXCLUDE (__met, __judged, __items), counts.* EXCLUDE (__episode) FROM episodes JOIN ${counts} AS counts USING (__episode))`,
    verdicts,
  };
}

/** A relation with the episodes, or the published rates, that meet the conditions. */
export async function selected(study: Study, kind: DataKind, where: Where | undefined): Promise<string> {
  if (kind === "episodes") return (await selection(study, where)).episodes;
  const filter = await parseFilter(study, RESULT_TABLES, where);
  return `(FROM summaries WHERE ${await filter.sql("summaries", ["summaries"])})`;
}

/** The distinct values of some columns, in order. */
export async function levelsOf(
  study: Study,
  kind: DataKind,
  columns: readonly string[],
  where?: Where,
): Promise<Group[]> {
  const known = study.columns[kind === "summary" ? "summaries" : "episodes"];
  const names = columns.map((column) => `${known.has(column) ? identifier(column) : "NULL"} AS ${identifier(column)}`);
  const levels = await study.db.rows(`SELECT DISTINCT ${names.join(", ")} FROM ${await selected(study, kind, where)}`);
  return levels.sort((a, b) => compareGroups(columns, a, b));
}

/** The selected episodes, with `__cluster` as the user's choice of cluster numbers them. */
async function clustered(study: Study, where: Where | undefined, cluster: string | undefined): Promise<string> {
  return `(SELECT * REPLACE (${await clusterSql(study, cluster)} AS __cluster) FROM ${await selected(study, "episodes", where)})`;
}

export async function sizeOf(study: Study, kind: DataKind, where?: Where, cluster?: string): Promise<Size> {
  const rows = kind === "summary" ? await selected(study, kind, where) : await clustered(study, where, cluster);
  const query =
    kind === "summary"
      ? `SELECT count(DISTINCT dataset) AS datasets, sum(cases) AS cases, NULL AS clusters, NULL AS episodes, NULL AS failed,
          0 AS items, 0 AS verdicts FROM (SELECT dataset, max(cases) AS cases FROM ${rows} GROUP BY dataset, specialty)`
      : `SELECT count(DISTINCT dataset) AS datasets, count(DISTINCT __case) AS cases, count(DISTINCT __cluster) AS clusters,
          count(*) AS episodes, count(*) FILTER (__failed) AS failed, sum(__judged) AS verdicts,
          (SELECT count(*) FROM (SELECT DISTINCT __case, item_id FROM ${(await selection(study, where)).verdicts} JOIN ${rows} USING (__episode))) AS items
        FROM ${rows}`;
  return (await study.db.rows<Size>(query))[0]!;
}

/** How many cases and clusters each value of a column has. */
export async function casesBy(
  study: Study,
  column: string,
  where?: Where,
  cluster?: string,
): Promise<{ value: string; cases: number; clusters: number }[]> {
  return study.db.rows(`SELECT coalesce(${identifier(column)}::VARCHAR, ${literal(UNKNOWN)}) AS value,
      count(DISTINCT __case) AS cases, count(DISTINCT __cluster) AS clusters
    FROM ${await clustered(study, where, cluster)} GROUP BY ALL ORDER BY cases DESC, value`);
}

/** The same for published rates, each of whose datasets counts once. */
export async function publishedCasesBy(
  study: Study,
  column: string,
  where?: Where,
): Promise<{ value: string; cases: number }[]> {
  return study.db.rows(`SELECT coalesce(${identifier(column)}, ${literal(UNKNOWN)}) AS value, sum(cases) AS cases
    FROM (SELECT dataset, specialty, max(cases) AS cases FROM ${await selected(study, "summary", where)} GROUP BY ALL)
    GROUP BY ALL ORDER BY cases DESC, value`);
}

/** The statuses that mark an episode as failed. */
export function failedStatuses(study: Study): Promise<Value[]> {
  return study.db.values("SELECT DISTINCT status FROM episodes WHERE __failed");
}

/** How many distinct rubric items each specialty has in each competency. */
export async function itemsBySpecialty(
  study: Study,
  where?: Where,
): Promise<{ specialty: string; competency: string; items: number }[]> {
  const { episodes, verdicts } = await selection(study, where);
  const labels = ["specialty", "competency"].map((column) => `coalesce(${column}, ${literal(UNKNOWN)}) AS ${column}`);
  const query = `SELECT ${labels.join(", ")}, count(*) AS items
    FROM (SELECT DISTINCT __case, item_id, specialty, competency FROM ${verdicts} JOIN ${episodes} USING (__episode))
    GROUP BY ALL ORDER BY ALL`;
  return study.once(query, () => study.db.rows(query));
}

/** The text values of each column, over the episodes, the published rates and the ratings. */
export async function labelsIn(study: Study, columns: readonly string[]): Promise<Map<string, string[]>> {
  const queries = columns.flatMap((column) =>
    (["episodes", "summaries", "ratings"] as const)
      .filter((table) => study.has(column, table) && !study.columns[table].get(column)!.isNumber)
      .map((table) => `SELECT DISTINCT ${literal(column)} AS name, ${identifier(column)} AS label FROM ${table}`),
  );
  const rows = queries.length
    ? await study.db.rows<{ name: string; label: string }>(
        `FROM (${queries.join(" UNION ")}) WHERE label IS NOT NULL ORDER BY ALL`,
      )
    : [];
  return new Map(
    [...Map.groupBy(rows, ({ name }) => name)].map(([name, own]) => [name, own.map(({ label }) => label)]),
  );
}
