import { COMPETENCIES } from "../base/competencies.js";
import { InputError } from "../base/errors.js";
import { identifier, literal, literals } from "../base/sql.js";
import { compareValues, toList } from "../base/values.js";
import { listOf, quoted } from "../base/words.js";
import { labelKey } from "../estimate/grouping.js";
import type { AssemblyOptions } from "../study/assembly.js";
import { LABEL_COLUMNS, ORIGIN_COLUMNS, STANDARD_COLUMNS } from "../study/schema.js";
import { RUN_COLUMNS } from "./experiments.js";
import type { Staging } from "./staging.js";

/** A column of the user's own with more distinct values than this holds ids or prose, not labels. */
const MOST_LABELS = 1000;
const LONGEST_LABEL = 200;

function letters(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\band\b|[^\p{L}\p{N}]/gu, "");
}

/** Beside case and spacing, a label is the same with full-width letters, unseen characters or a closing full stop. */
function spellingKey(label: string): string {
  const plain = label.replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"));
  return labelKey(plain.replace(/(?!\s)[\p{Cc}\p{Cf}]/gu, "")).replace(/(?<=\p{L})\.$/u, "");
}

const COMPETENCY_CODES = new Map(
  [...COMPETENCIES].flatMap(([code, name]) =>
    [code, name, `${name} ${code}`, `${code} ${name}`].map((spelling): [string, string] => [letters(spelling), code]),
  ),
);

async function harmonise(staging: Staging, column: string): Promise<void> {
  const name = identifier(column);
  const tables = staging.tablesWith(column);
  const isOwn = !LABEL_COLUMNS.includes(column);
  const spellings = await staging.db.rows<{ label: string; uses: number }>(
    `SELECT ${name} AS label, count(*) AS uses FROM (${tables.map((table) => `SELECT ${name} FROM ${table}`).join(" UNION ALL ")})
    WHERE ${name} IS NOT NULL GROUP BY 1 ${isOwn ? `LIMIT ${MOST_LABELS + 1}` : ""}`,
  );
  if (isOwn && (spellings.length > MOST_LABELS || spellings.some(({ label }) => label.length > LONGEST_LABEL))) return;

  spellings.sort((a, b) => b.uses - a.uses || compareValues(a.label, b.label));
  const codeOf = (label: string): string | undefined =>
    column === "competency" ? COMPETENCY_CODES.get(letters(label)) : undefined;
  const groups = Map.groupBy(spellings, ({ label }) => codeOf(label) ?? spellingKey(label));
  const changes = [...groups.values()].flatMap((group) => {
    const to = codeOf(group[0]!.label) ?? group[0]!.label.normalize("NFC").replace(/\s+/g, " ");
    return group
      .filter(({ label }) => label !== to)
      .map(({ label }) => ({ from: label, to, merges: group.length > 1 }));
  });
  if (changes.length === 0) return;

  const branches = changes.map(({ from, to }) => `WHEN ${literal(from)} THEN ${literal(to)}`).join(" ");
  const changed = literals(changes.map(({ from }) => from));
  for (const table of tables) {
    await staging.db.run(`UPDATE ${table} SET ${name} = CASE ${name} ${branches} END WHERE ${name} IN (${changed})`);
  }
  const merged = changes.filter(({ merges }) => merges).map(({ from, to }) => `${quoted(from)} as ${quoted(to)}`);
  if (merged.length)
    staging.notes.push(
      `In ${column}, one label has several spellings: read ${listOf(merged)}. To keep them apart, add --exact ${column}.`,
    );
}

/** Gives labels that differ only in case or spacing their most common spelling, and competencies their codes. */
export async function harmoniseLabels(staging: Staging, options: AssemblyOptions): Promise<void> {
  const exact = toList(options.exact);
  const absent = exact.find((column) => !staging.columns.includes(column));
  if (absent !== undefined)
    throw new InputError(
      `--exact ${absent}: no input has this column. Choose from ${listOf(staging.columns, 30, "or")}.`,
    );
  const isLabel = (column: string): boolean =>
    LABEL_COLUMNS.includes(column) ||
    !(STANDARD_COLUMNS.has(column) || ORIGIN_COLUMNS.includes(column) || RUN_COLUMNS.includes(column));
  for (const column of staging.columns.filter(isLabel).sort())
    if (!exact.includes(column)) await harmonise(staging, column);
}
