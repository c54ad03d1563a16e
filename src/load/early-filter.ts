import { InputError } from "../base/errors.js";
import { identifier, literals } from "../base/sql.js";
import type { Value } from "../base/values.js";
import { plural } from "../base/words.js";
import type { AssemblyOptions } from "../study/assembly.js";
import { parseFilter, type Where } from "../study/filter.js";
import { ITEM_COLUMNS, numberKind } from "../study/schema.js";
import { harmoniseLabels } from "./spellings.js";
import { Staging } from "./staging.js";

const RESULTS = ["episodes", "verdicts", "summary", "ratings"] as const;

/** Drops the staged results that fail a condition, before they are checked. A store's own rows stay. */
export async function dropRows(staging: Staging, where: Where, assembly: AssemblyOptions): Promise<void> {
  const { db } = staging;
  await harmoniseLabels(staging, assembly);
  const tables = RESULTS.flatMap((kind) => staging.rows(kind) ?? []).map(({ kind, columns }) => {
    const own = columns.filter((name) => kind !== "verdicts" || !ITEM_COLUMNS.includes(name));
    const types = own.map((name) => [name, { isNumber: !!numberKind(name, kind), hasValues: true }] as const);
    return { kind, name: Staging.table(kind), columns: new Map(types) };
  });
  const staged = {
    db,
    sources: [],
    details: {},
    columns: Object.fromEntries(tables.map(({ name, columns }) => [name, columns])),
    has: (column: string) => tables.some(({ columns }) => columns.has(column)),
  };
  const filter = await parseFilter<string>(staged, Object.keys(staged.columns), where);
  const described = filter.columns.find((column) => staging.kindsWith(column).includes("cases"));
  if (described)
    throw new InputError(
      `--where: ${described} is joined from a table of cases later, so it cannot drop rows before they are checked. Leave that condition out.`,
    );

  const ids = literals([-1, ...staging.parts.filter(({ draft }) => !draft.source.isStored).map(({ id }) => id)]);
  const dropped = new Map(filter.columns.map((column): [string, Value[]] => [column, []]));
  let total = 0;
  for (const { kind, name, columns } of tables) {
    const failing = `__source IN (${ids}) AND NOT coalesce(${await filter.sql(name, [name])}, false)`;
    for (const [column, values] of dropped) {
      if (columns.has(column))
        dropped.set(
          column,
          values.concat(await db.values(`SELECT DISTINCT ${identifier(column)} FROM ${name} WHERE ${failing}`)),
        );
    }
    const sizes = await db.rows<{ id: number; size: number }>(
      `SELECT __source AS id, sum(${kind === "verdicts" ? "strlen(__marks)" : 1}) AS size FROM ${name} WHERE ${failing} GROUP BY ALL`,
    );
    for (const { id, size } of sizes) [staging.parts[id]!.rows, total] = [staging.parts[id]!.rows - size, total + size];
    await db.run(`DELETE FROM ${name} WHERE ${failing}`);
  }
  staging.dropped = Object.fromEntries(dropped);
  if (total) staging.notes.push(`--where dropped ${plural(total, "row")} before the inputs were checked.`);
}
