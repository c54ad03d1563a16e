import { InputError } from "../base/errors.js";
import { identifier, identifiers, literal, sameIn } from "../base/sql.js";
import { keyOf, partition, toList, unique, type Group, type Value } from "../base/values.js";
import { quoted } from "../base/words.js";
import { compareGroups, labelKey, UNKNOWN } from "../estimate/grouping.js";
import { numberSql } from "./cell-values.js";
import { parseFilter, requireColumn } from "./filter.js";
import { ratingsWithLabels, type Labels } from "./labels.js";
import { columnName } from "./schema.js";
import type { Selection } from "./selection.js";
import type { Study, StudyTable } from "./study.js";

/** `binary` is yes and no, or 1 and 0. Categories are numbered, in no order. */
export type RatingScale = "binary" | "numeric" | "categories";

/** The ratings of one dimension, by unit. A unit's ratings are in the order of `raters`, which they index. */
export interface RatingSet {
  group: Group;
  scale: RatingScale;
  raters: string[];
  /** The raters whose ratings are labels on a judge's rulings. */
  people: string[];
  /** The words that values stand for, on a scale of categories. */
  categories: string[];
  units: { values: number[]; raters: number[]; cluster: number }[];
}

/** What a rating says, and by whom and in which group. Millions of ratings can be of a few dozen kinds. */
type Kind = Record<string, Value> & { rater: string; text: string; number: number };

/** Every rating's kind and unit, by unit and rater, and each unit's cluster. */
interface Ratings {
  kinds: Kind[];
  kindOf: Float64Array;
  unitOf: Float64Array;
  clusters: Float64Array;
}

/** One stray word among numbers is a slip, and must not turn a scale into unordered categories. */
async function scaleOf(study: Study, kinds: readonly Kind[]): Promise<RatingScale> {
  const word = kinds.find(({ number }) => !Number.isFinite(number));
  if (!word) return kinds.every(({ number }) => number === 0 || number === 1) ? "binary" : "numeric";
  if (!kinds.some(({ text, number }) => Number.isFinite(number) && /\d/.test(text))) return "categories";
  const [place] = await study.db.rows(
    `SELECT file, "row" FROM ratings WHERE value = ${literal(word.text)} ORDER BY ALL LIMIT 1`,
  );
  throw new InputError(
    `${place!.file}, row ${place!.row}: the rating ${quoted(word.text)} is not a number, and others on its scale are. Correct it, or leave it blank.`,
  );
}

async function toSet(study: Study, group: Group, all: Ratings, ratings: readonly number[]): Promise<RatingSet> {
  const kindAt = (at: number): Kind => all.kinds[all.kindOf[at]!]!;
  const kinds = unique(ratings.map(kindAt));
  const scale = await scaleOf(study, kinds);
  const numbering = (names: string[]): Map<string, number> =>
    new Map(
      unique(names)
        .sort()
        .map((name, index) => [name, index]),
    );
  const category = ({ text, number }: Kind): string => (Number.isFinite(number) ? String(number) : labelKey(text));
  const categories = numbering(scale === "categories" ? kinds.map(category) : []);
  const raters = numbering(kinds.map(({ rater }) => rater));
  const units = partition(ratings, (at) => all.unitOf[at]).map((own) => ({
    values: own.map((at) => (scale === "categories" ? categories.get(category(kindAt(at)))! : kindAt(at).number)),
    raters: own.map((at) => raters.get(kindAt(at).rater)!),
    cluster: all.clusters[all.unitOf[own[0]]! - 1]!,
  }));
  const people = unique(kinds.filter(({ human }) => human).map(({ rater }) => rater));
  return { group, scale, raters: [...raters.keys()], people, categories: [...categories.keys()], units };
}

/** `query` numbers the units from 1, and names their clusters in `named`. The `described` columns make a kind. */
async function fetchRatings({ db }: Study, query: string, described: readonly string[]): Promise<Ratings> {
  const table = await db.materialise(query);
  const listed = await db.materialise(
    `SELECT DISTINCT ${identifiers(described)} FROM ${table} ORDER BY rater, ${identifiers(described)}`,
  );
  try {
    const [unitOf, kindOf] = await db.numbers(`SELECT unit, k.rowid FROM ${table} AS r JOIN ${listed} AS k
      ON ${sameIn("r", "k", described)} ORDER BY ALL`);
    const [clusters] =
      await db.numbers(`SELECT dense_rank() OVER (ORDER BY named, CASE WHEN named IS NULL THEN unit END)
      FROM (SELECT unit, min(named) AS named FROM ${table} GROUP BY unit) ORDER BY unit`);
    const kinds = await db.rows<Kind>(`SELECT *, ${numberSql("text")} AS number FROM ${listed} ORDER BY rowid`);
    return { kinds, kindOf: kindOf!, unitOf: unitOf!, clusters: clusters! };
  } finally {
    await db.drop(table, listed);
  }
}

/** The study's ratings, split by dimension and by the columns asked for. */
export async function ratingSets(
  study: Study,
  selection: Pick<Selection, "by" | "where" | "cluster" | "names">,
  labels?: Labels,
): Promise<{ groupBy: string[]; sets: RatingSet[] }> {
  if (!study.has("value", "ratings") && !labels) {
    throw new InputError(
      "The inputs hold no ratings. Give a table with the columns unit, rater and value, or one with a column for each rater and --raters a,b.",
    );
  }
  const tables: StudyTable[] = labels ? ["ratings", "episodes", "verdicts"] : ["ratings"];
  const relation = labels ? ratingsWithLabels(study, labels) : "ratings";
  const has = (column: string): boolean =>
    study.has(column, ...tables) || (!!labels && ["dimension", "unit"].includes(column));
  const asked = toList(selection.by).map((name) => requireColumn(study, tables, name, `--by ${name}`));
  const columns = unique([...["dimension"].filter(has), ...asked]);
  const filter = await parseFilter(study, tables, selection.where);

  const unit = ["protocol", "dataset", ...study.armColumns, "case_id", "unit"].filter(has).map(identifier).join(", ");
  const named = selection.cluster ?? "cluster";
  const clusterColumn =
    columnName(named) === "none"
      ? null
      : selection.cluster
        ? requireColumn(study, tables, named, `--cluster ${named}`)
        : named;
  // Ratings of one case are alike, whichever model's answer they are of.
  const usual = has("case_id") ? "coalesce(cluster, coalesce(dataset, '') || '/' || case_id)" : "cluster";
  const source = clusterColumn && !selection.cluster ? usual : clusterColumn && identifier(clusterColumn);
  const keys = columns.map((column, index) => {
    const name = identifier(column);
    return `${tables.map((table) => study.columns[table].get(column)).find(Boolean)!.isNumber ? name : `coalesce(${name}, ${literal(UNKNOWN)})`} AS k${index}, `;
  });
  const keyNames = columns.map((_, index) => `k${index}`);
  const query = `SELECT ${keys.join("")} (dense_rank() OVER (ORDER BY ${unit}))::INTEGER AS unit, ${source ?? "NULL::VARCHAR"} AS named,
      rater, value AS text, ${labels ? "__human::INTEGER" : 0} AS human
    FROM ${relation} WHERE ${await filter.sql(relation, tables)}`;
  const all = await study.recently(query, () => fetchRatings(study, query, [...keyNames, "rater", "text", "human"]));
  const { kinds, kindOf } = all;
  if (kinds.length === 0) throw new InputError("--where: no rating meets all the conditions. Loosen or remove one.");

  const groupKeys = kinds.map((kind) => keyOf(kind, keyNames));
  const numberAt = (at: number): number => kinds[kindOf[at]!]!.number;
  const sets: RatingSet[] = [];
  for (const own of partition(kindOf.keys(), (at) => groupKeys[kindOf[at]!])) {
    const first = kinds[kindOf[own[0]]!]!;
    const group = Object.fromEntries(columns.map((column, index) => [column, first[`k${index}`]!]));
    const shown = selection.names?.showAll(group) ?? group;
    // "None" and "-" are blanks among numbers, but can be categories among words.
    const isWords = own.some((at) => Number.isNaN(numberAt(at)));
    const given = isWords ? own : own.filter((at) => numberAt(at) !== null);
    if (given.length) sets.push(await toSet(study, shown, all, given));
  }
  return { groupBy: columns, sets: sets.sort((a, b) => compareGroups(columns, a.group, b.group)) };
}
