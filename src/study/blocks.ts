import { InputError } from "../base/errors.js";
import { identifier, literal, literals, sameIn } from "../base/sql.js";
import { given, pick, unique, without, type Group, type Value } from "../base/values.js";
import { count, quoted } from "../base/words.js";
import { measureOf, type Block } from "../estimate/block.js";
import { DATA_KIND, UNKNOWN } from "../estimate/grouping.js";
import { JUDGE } from "../estimate/judges.js";
import { isCompletion, isOfItems, MACRO, MICRO, type Metric } from "../estimate/metric.js";
import { READER } from "../estimate/readers.js";
import { absentFrom, type ResultTables } from "./absent.js";
import { binSql } from "./bins.js";
import { requireColumn, type Filter, type Where } from "./filter.js";
import { judgesOf, otherRulings } from "./judges.js";
import { numericSql } from "./metrics.js";
import { countsSql, itemSumsSql } from "./points.js";
import { columnName } from "./schema.js";
import type { Study } from "./study.js";

const MOST_BLOCKS = 250_000;

/** Numbers from outside the episodes' table, which become measures. Each is added up over an episode's rows. */
export interface Extra {
  /** It has `__episode`, an `item_id` that may be blank, and the columns. */
  relation: string;
  columns: string[];
}

export interface BlockQuery {
  /** The columns that split the episodes, beside the protocol and the arm. */
  by: string[];
  filter: Filter;
  metrics: Metric[];
  /** A column that names the clusters, or `none` for the cases. */
  cluster?: string;
  extra?: Extra;
  plannedSubset?: Where;
  /** Those of `by` that the user groups by, which are binned if they have many numbers. */
  binned?: string[];
}

export function isItemColumn(study: Study, column: string): boolean {
  return study.columns.verdicts.has(column) && !study.columns.episodes.has(column);
}

/** The episodes that were recorded, those that are absent, and for a question about judges the other judges' rulings. */
async function resultTables(study: Study, { by, plannedSubset }: BlockQuery): Promise<ResultTables> {
  const absent = await absentFrom(study, plannedSubset);
  // An episode that never ran has no repeat or length to be grouped by.
  const hasPlace = by.every((column) => absent?.known.includes(column) || isItemColumn(study, column));
  const more = given([hasPlace && absent, by.includes("judge") && (await otherRulings(study))]);
  const all = (table: keyof ResultTables): string =>
    `(${[table, ...more.map((own) => own[table])].map((name) => `FROM ${name}`).join(" UNION ALL BY NAME ")})`;
  return { episodes: all("episodes"), verdicts: all("verdicts") };
}

/** The columns of `episodeRows` that hold a metric's sums over items. */
export function sumColumns(index: number): string[] {
  return ["total", "scored", "expected"].map((part) => `__${part}_${index}`);
}

/** The selected episodes. Where the query looks at items, an episode has a row for each group of its items. */
export async function episodeRows(study: Study, query: BlockQuery, ofItems: readonly Metric[]): Promise<string> {
  const { by, filter, extra } = query;
  const { episodes, verdicts } = await resultTables(study, query);
  const itemColumns = by.filter((column) => isItemColumn(study, column)).map((column) => `${identifier(column)}, `);
  const totals = (extra?.columns ?? []).map((column) => `, sum(${column}) AS ${column}`).join("");
  const sums = ofItems
    .flatMap((metric, index) =>
      itemSumsSql(metric, study.points).map((sql, part) => `, ${sql} AS ${sumColumns(index)[part]}`),
    )
    .join("");
  if (![...by, ...filter.columns].some((column) => isItemColumn(study, column))) {
    const joined = (selected: string, relation?: string): string =>
      selected && `LEFT JOIN (SELECT __episode ${selected} FROM ${relation} GROUP BY ALL) USING (__episode)`;
    return `(FROM ${episodes} ${joined(totals, extra?.relation)} ${joined(sums, verdicts)} WHERE ${await filter.sql("episodes", ["episodes"])})`;
  }
  const items = `(FROM ${verdicts} ${extra ? `LEFT JOIN ${extra.relation} USING (__episode, item_id)` : ""} JOIN ${episodes} USING (__episode))`;
  return `(SELECT e.* EXCLUDE (__met, __judged, __items), counts.* EXCLUDE (__episode) FROM ${episodes} AS e JOIN
    (SELECT __episode, ${itemColumns.join("")} ${countsSql(study.points)} ${totals} ${sums}
      FROM ${items} WHERE ${await filter.sql(items, ["episodes", "verdicts"])} GROUP BY ALL) AS counts USING (__episode))`;
}

/** SQL that numbers the episodes' clusters: by the study's own, by case for `none`, or by any column of the cases. */
export async function clusterSql(study: Study, asked: string | undefined): Promise<string> {
  if (asked === undefined) return "__cluster";
  if (["none", "case_id"].includes(columnName(asked))) return "__case";
  const cluster = requireColumn(study, ["episodes"], asked, `--cluster ${asked}`);
  if (cluster === "cluster") return "__cluster";
  const name = identifier(cluster);
  const [split] = await study.db.values(
    `SELECT min(case_id) AS id FROM episodes GROUP BY __case
    HAVING min(${name}) <> max(${name}) OR count(${name}) BETWEEN 1 AND count(*) - 1 ORDER BY id LIMIT 1`,
  );
  if (split !== undefined) {
    throw new InputError(
      `--cluster ${cluster}: case ${quoted(split)} has more than one value of it. Choose a column that groups whole cases.`,
    );
  }
  return `dense_rank() OVER (ORDER BY ${name}, CASE WHEN ${name} IS NULL THEN __case END)`;
}

/** What the user calls the cluster of each of these cases, by the case's number. */
export async function clusterNames(
  study: Study,
  asked: string | undefined,
  cases: readonly number[],
): Promise<Map<number, string>> {
  const column = columnName(asked ?? "cluster");
  const name = `coalesce(${column === "none" ? "NULL" : identifier(column)}::VARCHAR, case_id)`;
  const isShared = column !== "none" && column !== "case_id" && column !== "cluster";
  const rows = await study.db.rows<{ id: number; name: string }>(
    `SELECT DISTINCT __case AS id, concat_ws(' / ', ${isShared ? "NULL" : "dataset"}, ${name}) AS name FROM episodes
    WHERE __case IN (${literals([-1, ...unique(cases)])})`,
  );
  return new Map(rows.map(({ id, name: shown }) => [id, shown]));
}

/** NULL where the value is missing, and infinity where the episode's files do not record the column at all. */
export function valueSql(study: Study, column: string): string {
  const value = `CASE WHEN NOT __failed THEN ${numericSql(study, "episodes", column)} END`;
  const results = [...study.sources.entries()].filter(([, { kind }]) => kind === "episodes" || kind === "verdicts");
  const recording = results.filter(([, { columns }]) => columns.includes(column)).map(([id]) => id);
  if (recording.length === results.length || (recording.length === 0 && study.has(column, "episodes"))) return value;
  return `coalesce(${value}, CASE WHEN NOT list_has_any(__sources, [${literals([-1, ...recording])}]) THEN 'inf'::DOUBLE END)`;
}

interface Fetched {
  key: Group;
  numbers: Float64Array[];
}

/**
 * Splits a relation by its key columns. The rows of each part are ordered by their numbers, not by their files: by the
 * first `deciding` of them, where those are known to tell its rows apart.
 */
async function fetchParts(
  study: Study,
  relation: string,
  keys: Map<string, string>,
  numbers: string[],
  deciding = numbers.length,
): Promise<Fetched[]> {
  const { db } = study;
  const keyNames = [...keys.keys()].map((_, index) => `k${index}`);
  const numberNames = numbers.map((_, index) => `n${index}`);
  const selected = [
    ...[...keys.values()].map((sql, index) => `${sql} AS k${index}`),
    ...numbers.map((sql, index) => `${sql} AS n${index}`),
  ];
  const table = await db.materialise(`SELECT ${selected.join(", ")} FROM ${relation}`);
  const keyList = keyNames.join(", ");
  const listed = await db.materialise(
    `SELECT ${keyList}, count(*) AS size FROM ${table} GROUP BY ALL ORDER BY ${keyList} LIMIT ${MOST_BLOCKS + 1}`,
  );
  try {
    const parts = await db.rows<Record<string, Value> & { size: number }>(`FROM ${listed}`);
    if (parts.length > MOST_BLOCKS) {
      throw new InputError(
        `The grouping gives more than ${count(MOST_BLOCKS)} groups. Group by fewer columns, or narrow it with --where.`,
      );
    }
    // A short key of numbers sorts several times as fast as one with text.
    const columns =
      await db.numbers(`SELECT ${numberNames.join(", ")} FROM ${table} AS r JOIN ${listed} AS p ON ${sameIn("r", "p", keyNames)}
      ORDER BY p.rowid::INTEGER, ${numberNames.slice(0, deciding).join(", ")}`);
    let end = 0;
    return parts.map((part) => {
      const start = end;
      end += part.size;
      const key = Object.fromEntries([...keys.keys()].map((column, index) => [column, part[`k${index}`]!]));
      return { key, numbers: columns.map((column) => column.subarray(start, end)) };
    });
  } finally {
    await db.drop(table, listed);
  }
}

/** The SQL of each key column that has values. A blank attribute is shown as unknown; a blank in the arm stays blank. */
function keySql(study: Study, table: "episodes" | "summaries", by: readonly string[]): Map<string, string> {
  const arm = ["protocol", ...study.armColumns];
  const entries = unique([...arm, ...by]).flatMap((column): [string, string][] => {
    const found =
      study.columns[table].get(column) ?? (table === "episodes" ? study.columns.verdicts.get(column) : undefined);
    if (arm.includes(column)) return found?.hasValues || column === "protocol" ? [[column, identifier(column)]] : [];
    if (!found) return [[column, literal(UNKNOWN)]];
    return [[column, found.isNumber ? identifier(column) : `coalesce(${identifier(column)}, ${literal(UNKNOWN)})`]];
  });
  return new Map(entries);
}

/** Published rates, in which a dataset's row, or its specialty's, stands for a case. */
const SUMMARIES = "(SELECT *, dense_rank() OVER (ORDER BY dataset, specialty) AS __case FROM summaries)";

/** Cases are numbered dataset by dataset. */
async function datasetsIn(study: Study, relation: string): Promise<Block["datasets"]> {
  const query = `SELECT coalesce(dataset, ${literal(UNKNOWN)}) AS name, max(__case) AS last FROM ${relation} GROUP BY dataset ORDER BY last`;
  const datasets = await study.once(query, () => study.db.rows<{ name: Value; last: number }>(query));
  return datasets.length > 1 ? datasets : undefined;
}

async function episodeBlocks(study: Study, query: BlockQuery): Promise<Block[]> {
  const own = unique(query.metrics.filter((metric) => !isOfItems(metric)).map(({ name }) => name));
  const ofItems = query.metrics.filter(({ kind }) => kind === "items");
  const columns = [...own, ...(query.extra?.columns ?? [])];
  const people = new Map([
    [JUDGE.name, own.includes(JUDGE.name) && `list_position([${literals(await judgesOf(study))}], judge)`],
    [READER.name, "CASE WHEN reader IS NOT NULL THEN dense_rank() OVER (ORDER BY reader) END"],
  ]);
  const values = columns.map((column) =>
    own.includes(column) ? people.get(column) || valueSql(study, column) : column,
  );
  const keys = keySql(study, "episodes", query.by);
  for (const column of without(query.binned ?? [], study.armColumns))
    if (study.columns.episodes.get(column)?.isNumber)
      keys.set(column, (await binSql(study, column)) ?? keys.get(column)!);
  const sums = ofItems.map(({ name }, index) => {
    const [total, scored, expected] = sumColumns(index);
    const unlessMissing = (part?: string): string =>
      `CASE WHEN NOT __failed AND ${scored} > 0 THEN coalesce(${part}, 0) ELSE 0 END`;
    return { names: [name], sql: [unlessMissing(total), unlessMissing(scored), `coalesce(${expected}, 0)`] };
  });
  // Macro and micro completion are two averages of the same counts.
  if (query.metrics.some(isCompletion))
    sums.push({ names: [MACRO.name, MICRO.name], sql: ["__met", "__judged", "__items"] });
  const numbers = [await clusterSql(study, query.cluster), "__case", ...values, ...sums.flatMap(({ sql }) => sql)];
  const deciding = study.has("repeat", "episodes") ? numbers.length : 2;
  const relation = await episodeRows(study, query, ofItems);
  const parts = await study.recently([relation, [...keys], numbers], () =>
    fetchParts(study, relation, keys, numbers, deciding),
  );
  const datasets = study.has("dataset", "episodes") ? await datasetsIn(study, "episodes") : undefined;
  return parts.map(({ key, numbers: [clusters, cases, ...rest] }) => {
    const measures = new Map(columns.map((column) => [column, measureOf(rest.shift()!)]));
    for (const { names } of sums) {
      const measure = { total: rest.shift()!, scored: rest.shift()!, expected: rest.shift()! };
      for (const name of names) measures.set(name, measure);
    }
    return { key, published: false, clusters: clusters!, cases: cases!, measures, datasets };
  });
}

async function summaryBlocks(study: Study, { by, filter, metrics }: BlockQuery): Promise<Block[]> {
  const datasets = await datasetsIn(study, SUMMARIES);
  const values = metrics.map(({ name }) =>
    study.has(name, "summaries") ? numericSql(study, "summaries", name) : "'inf'",
  );
  const relation = `(FROM ${SUMMARIES} WHERE ${await filter.sql("summaries", ["summaries"])})`;
  const parts = await fetchParts(study, relation, keySql(study, "summaries", by), ["__case", "cases", ...values]);
  return parts.map(({ key, numbers: [cases, sizes, ...rest] }) => ({
    key,
    published: true,
    datasets,
    clusters: cases!,
    cases: cases!,
    measures: new Map(metrics.map(({ name }, index) => [name, measureOf(rest[index]!, sizes)])),
  }));
}

/** The one way in which results leave the database for an analysis. */
export async function fetchBlocks(study: Study, query: BlockQuery): Promise<Block[]> {
  const blocks = [
    ...(study.has("case_id", "episodes") ? await episodeBlocks(study, query) : []),
    ...(study.has("cases", "summaries") ? await summaryBlocks(study, query) : []),
  ];
  const keyColumns = unique(["protocol", ...study.armColumns, ...query.by]);
  return blocks.map((block) => ({
    ...block,
    key: { ...pick(block.key, keyColumns), [DATA_KIND]: block.published ? "summary" : "episodes" },
  }));
}

export async function caseNames(study: Study): Promise<Map<number, { dataset: Value; case_id: string }>> {
  const rows = await study.db.rows<{ id: number; dataset: Value; case_id: string }>(
    "SELECT DISTINCT __case AS id, dataset, case_id FROM episodes",
  );
  return new Map(rows.map(({ id, ...names }) => [id, names]));
}
