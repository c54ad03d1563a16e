import { identifier, identifiers, sameIn } from "../base/sql.js";
import { JUDGED_MARKS, MET_MARKS, NO_MARK } from "../study/marks.js";
import { isRubricColumn, RUBRICS } from "./bundles.js";
import { withEpisodes } from "./episodes.js";
import type { Rows, Staging } from "./staging.js";

/** Writes `marks` and `rubrics`, of which the study's `verdicts` is a view, and counts each episode's items. */

export const NO_VERDICTS = `CREATE TABLE marks (__episode INTEGER, __rubric BIGINT, __marks VARCHAR);
  CREATE TABLE rubrics (__rubric BIGINT, __slot INTEGER, item_id VARCHAR, competency VARCHAR)`;

/** Verdicts that were resolved one by one become bundles again, of one item each. */
async function singleBundles(
  { db }: Staging,
  verdicts: Rows,
  described: readonly string[],
): Promise<[bundles: string, rubrics: string]> {
  const rubrics = await db.materialise(`SELECT row_number() OVER () AS __rubric, 1 AS __slot, *
    FROM (SELECT DISTINCT ${identifiers(described)} FROM ${verdicts.relation})`);
  const bundles = `(SELECT v.*, r.__rubric, coalesce(v.met::TINYINT::VARCHAR, '${NO_MARK}') AS __marks
    FROM ${verdicts.relation} AS v JOIN ${rubrics} AS r ON ${sameIn("v", "r", described)})`;
  return [bundles, rubrics];
}

/**
 * A failed episode often has no rows at all. Its items are then those that the case has in other episodes. If nobody
 * saw its rubric, it is given the mean size of its dataset's, so that it still weighs on the worst and best cases.
 */
async function fillFailed({ db }: Staging, described: readonly string[], own: readonly string[]): Promise<void> {
  const bare = "(SELECT __episode, __case FROM episodes WHERE __failed AND __items = 0)";
  if (!(await db.number(`SELECT count(*) FROM ${bare}`))) return;
  const attributes = [...described.filter((column) => column !== "item_id"), ...own].map(
    (name) => `, min(v.${name}) AS ${name}`,
  );
  const items =
    await db.materialise(`SELECT -row_number() OVER () AS __rubric, * FROM (SELECT __case, item_id ${attributes.join("")}
    FROM (FROM marks JOIN rubrics USING (__rubric)) AS v JOIN (SELECT __episode, __case FROM episodes SEMI JOIN ${bare} USING (__case)) USING (__episode)
    GROUP BY ALL)`);
  await db.run(`INSERT INTO rubrics BY NAME SELECT __rubric, 1 AS __slot, ${described.join(", ")} FROM ${items};
    INSERT INTO marks BY NAME SELECT ${["__episode", "__rubric", ...own].join(", ")} FROM ${bare} JOIN ${items} USING (__case);
    UPDATE episodes AS e SET __items = size FROM (SELECT __case, count(*) AS size FROM ${items} GROUP BY ALL) AS c
      WHERE e.__case = c.__case AND __failed AND __items = 0;
    UPDATE episodes AS e SET __items = size
      FROM (SELECT protocol, dataset, round(avg(__items)) AS size FROM episodes WHERE __items > 0 GROUP BY ALL) AS d
      WHERE ${sameIn("e", "d", ["protocol", "dataset"])} AND __failed AND __items = 0`);
}

/** Every item of a failed episode is missing. */
export async function writeVerdicts(
  staging: Staging,
  verdicts: Rows,
  itemColumns: readonly string[],
  identity: readonly string[],
): Promise<void> {
  const { db } = staging;
  const described = itemColumns.filter(isRubricColumn);
  const staged = staging.bundlesOf(verdicts);
  const [bundles, rubrics] = staged ? [staged, RUBRICS] : await singleBundles(staging, verdicts, described);
  const episodeColumns = await db.columnsOf("episodes");
  const nameOf = (column: string): string => identifier(episodeColumns.has(column) ? `item_${column}` : column);
  const renamed = (column: string): string => `, v.${identifier(column)} AS ${nameOf(column)}`;
  const own = itemColumns.filter((column) => !isRubricColumn(column) && column !== "met");

  await db.run(`CREATE TABLE rubrics AS SELECT __rubric, __slot ${described.map(renamed).join("")}
      FROM ${rubrics} AS v WHERE item_id IS NOT NULL;
    CREATE TABLE marks AS SELECT e.__episode, v.__rubric, CASE WHEN NOT e.__failed THEN v.__marks END AS __marks ${own.map(renamed).join("")}
      FROM ${withEpisodes({ ...verdicts, relation: bundles }, "episodes", identity)};
    UPDATE episodes AS e SET __met = coalesce(t.met, 0), __judged = coalesce(t.judged, 0), __items = t.items
      FROM (SELECT __episode, sum(${MET_MARKS}) AS met, sum(${JUDGED_MARKS}) AS judged, sum(size) AS items
        FROM marks JOIN (SELECT __rubric, count(*) AS size FROM rubrics GROUP BY ALL) USING (__rubric) GROUP BY ALL) AS t
      WHERE e.__episode = t.__episode`);
  await fillFailed(
    staging,
    described.map((column) => (column === "item_id" ? column : nameOf(column))),
    own.map(nameOf),
  );
}
