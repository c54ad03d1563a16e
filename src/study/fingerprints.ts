import { identifier, literal } from "../base/sql.js";
import { markSql } from "./marks.js";
import { ORIGIN_COLUMNS } from "./schema.js";
import type { Study } from "./study.js";

/** For each input, a hash of the rows that it put into the study. The order of rows and of columns does not matter. */
export async function fingerprints(study: Study): Promise<Map<string, string>> {
  const hashOf = (
    table: "episodes" | "verdicts" | "summaries" | "ratings",
    among?: ReadonlyMap<string, unknown>,
  ): string => {
    const columns = study
      .recorded(table)
      .filter(([name, { hasValues }]) => hasValues && !ORIGIN_COLUMNS.includes(name) && (among?.has(name) ?? true));
    const cells = columns
      .map(([name]) => name)
      .sort()
      .map((name) => `${literal(`${name}=`)} || ${identifier(name)}`);
    return `md5_number_lower(concat_ws(chr(31), ${["''", ...cells].join(", ")}))`;
  };
  const episodes = `(SELECT __episode, __sources, ${hashOf("episodes")} AS hash FROM episodes)`;
  // An item is hashed once and not for each of its verdicts, which then only scale that hash.
  const hashed = async (table: "marks" | "rubrics"): Promise<string> =>
    `(SELECT *, ${hashOf("verdicts", await study.db.columnsOf(table))} >> 8 AS __hash FROM ${table})`;
  const items = `(SELECT __episode, sum((xor(m.__hash, r.__hash) * (1 + coalesce(${markSql("m", "r")}, 2))::UBIGINT)::BIGINT) AS items
    FROM ${await hashed("marks")} AS m JOIN ${await hashed("rubrics")} AS r USING (__rubric) GROUP BY ALL)`;
  const sums = await study.db.rows<{ source: number; total: string }>(`SELECT source, sum(hash)::VARCHAR AS total FROM (
      SELECT unnest(__sources) AS source, CASE WHEN items IS NULL THEN hash ELSE md5_number_lower(concat(hash, ' ', items)) END AS hash
        FROM ${episodes} LEFT JOIN ${items} USING (__episode)
      UNION ALL SELECT __source, ${hashOf("summaries")} FROM summaries
      UNION ALL SELECT __source, ${hashOf("ratings")} FROM ratings) GROUP BY ALL`);
  const totals = new Map<string, bigint>();
  for (const { source, total } of sums) {
    const { file } = study.sources[source]!;
    totals.set(file, (totals.get(file) ?? 0n) + BigInt(total));
  }
  return new Map([...totals].map(([file, total]) => [file, BigInt.asUintN(64, total).toString(16).padStart(16, "0")]));
}
