import { identifier, identifiers, literal } from "../base/sql.js";
import { ARM_COLUMNS, isPairing, PAIRING } from "../estimate/arms.js";
import { numberKind, ORIGIN_COLUMNS, OUTCOME_COLUMNS, STANDARD_COLUMNS } from "../study/schema.js";
import type { Staging } from "./staging.js";

const DESCRIBING_COLUMNS = ["protocol", "dataset", ...ARM_COLUMNS, "specialty"];

/** The columns that each table has whatever the inputs held, so that SQL can rely on them. */
const LAYOUTS = {
  episodes: [...DESCRIBING_COLUMNS, "cluster", "case_id", "repeat", "status", "judge", ...OUTCOME_COLUMNS],
  summaries: [...DESCRIBING_COLUMNS, "cases", "success", "icr"],
  ratings: ["dataset", "dimension", "cluster", "unit", "rater", "value"],
};

const EPISODE_KEYS = {
  ...Object.fromEntries(
    ["__episode", "__case", "__cluster", "__met", "__judged", "__items"].map((key) => [key, "INTEGER"]),
  ),
  __failed: "BOOLEAN",
};

/** Text that is a number and loses nothing as one: not 007, nor a version such as 1.10. */
const PLAIN_NUMBER = "-?(0|[1-9]\\d{0,14})(\\.\\d*[1-9]|\\.0)?(e[-+]\\d\\d)?";

/** A column's type, and for one that need not be stored, the SQL that gives it. */
type Definition = [type: string, derivation?: string];

function blankColumns(table: keyof typeof LAYOUTS): Map<string, Definition> {
  return new Map(LAYOUTS[table].map((name) => [name, [numberKind(name, "summary") ? "DOUBLE" : "VARCHAR", "NULL"]]));
}

function creation(table: string, columns: ReadonlyMap<string, Definition>): string {
  const definitions = [...columns].map(
    ([name, [type, derivation]]) => `${identifier(name)} ${type} ${derivation ? `AS (${derivation})` : ""}`,
  );
  return `CREATE TABLE ${table} (${definitions.join(", ")})`;
}

/**
 * Creates one of the study's tables from finished rows, adding where each came from. `quicker` has the same values
 * in the user's columns, and is cheaper to look through.
 */
export async function writeTable(
  staging: Staging,
  table: keyof typeof LAYOUTS,
  relation: string | undefined,
  armColumns: readonly string[],
  quicker = relation,
): Promise<void> {
  const { db } = staging;
  // Most standard columns are blank, and a row's file follows from its source: neither is stored.
  const columns = blankColumns(table);
  for (const [name, type] of Object.entries(table === "episodes" ? EPISODE_KEYS : {})) columns.set(name, [type]);
  columns.set("__source", ["INTEGER"]);
  if (table === "episodes") columns.set("__sources", ["INTEGER[]", "[__source]"]);
  if (!relation) return db.run(creation(table, columns));
  const types = await db.columnsOf(relation);
  const own = [...types.keys()].filter(
    (name) =>
      !name.startsWith("__") &&
      !STANDARD_COLUMNS.has(name) &&
      !armColumns.includes(name) &&
      !ORIGIN_COLUMNS.includes(name),
  );
  const tests = own.map(
    (name) => `bool_and(regexp_full_match(${identifier(name)}::VARCHAR, '${PLAIN_NUMBER}')) AS ${identifier(name)}`,
  );
  const [isNumber] = own.length
    ? await db.rows<Record<string, boolean>>(`SELECT ${tests.join(", ")} FROM ${quicker}`)
    : [];

  const computed = new Map(
    own.filter((name) => isNumber![name]).map((name) => [name, `r.${identifier(name)}::DOUBLE`]),
  );
  const fillIn = (name: string, sql: string): void =>
    void computed.set(name, types.has(name) ? `coalesce(r.${identifier(name)}, (${sql})::VARCHAR)` : sql);
  const origins = staging.origins();
  for (const [name, sql] of Object.entries(origins)) fillIn(name, sql);
  if (types.has("model") && table !== "ratings") {
    const side = (group: number): string => `nullif(regexp_extract(r.model, ${literal(PAIRING.source)}, ${group}), '')`;
    if ((await db.values(`SELECT DISTINCT model FROM ${quicker}`)).some(isPairing)) {
      fillIn("collector", side(1));
      fillIn("reasoner", side(2));
    }
  }
  if (table === "episodes") {
    for (const name of OUTCOME_COLUMNS)
      if (types.has(name)) computed.set(name, `CASE WHEN NOT r.__failed THEN r.${name} END`);
  }

  const replaced = [...computed.keys(), "__position"].filter((name) => types.has(name));
  const selected = [...computed].map(([name, sql]) => `${sql} AS ${identifier(name)}`);
  const rows = `(SELECT r.* EXCLUDE (${identifiers(replaced)}), ${selected.join(", ")} FROM ${relation} AS r)`;
  for (const [name, type] of await db.columnsOf(rows))
    columns.set(name, [
      columns.get(name)?.[0] ?? type,
      (name === "file" || name === "sheet") && !types.has(name) ? origins[name] : undefined,
    ]);
  const stored = identifiers([...columns].flatMap(([name, [, derivation]]) => (derivation ? [] : name)));
  await db.run(`${creation(table, columns)}; INSERT INTO ${table} (${stored}) SELECT ${stored} FROM ${rows}`);
  if (table === "episodes") await db.run("UPDATE episodes SET __episode = rowid");
}

export const EMPTY_FACTS = `CREATE TABLE facts
  (__episode INTEGER, fact_id VARCHAR, fact_kind VARCHAR, fact VARCHAR, revealed_turn DOUBLE)`;
