import { writeCsv } from "../base/csv.js";
import { noteFrom, noteText, type Note } from "../base/notes.js";
import { given, toList, type Optional, type Value } from "../base/values.js";
import type { Table } from "../present/document.js";
import { latexTable } from "../present/latex/tables.js";
import { markdownTable } from "../present/markdown.js";
import { oneLine, textTable } from "../present/text.js";
import { flatRows } from "../questions/shared/publish.js";
import type { View } from "../questions/shared/question.js";
import type { FormatFlag } from "./flags.js";
import { printLine } from "./output.js";

/** The room for a wide table where there is no terminal to ask. */
const PIPED_WIDTH = 160;

/** Text is a note as the library gives it, with any warning marked. */
export function printNotes(notes: readonly (Note | string)[]): void {
  for (const own of notes) {
    const { severity, text } = typeof own === "string" ? noteFrom(own) : own;
    process.stderr.write(`${severity === "note" ? "note" : "warning"}: ${oneLine(text)}\n`);
  }
}

/** Prints a result to standard output and its notes to standard error. `sentences` follow the table in a terminal. */
export function printResult(
  { rows, notes }: { rows: Record<string, Value | undefined>[]; notes: (Note | string)[] },
  { format }: FormatFlag,
  tables: () => Table | Optional<Table>[],
  sentences: () => string[] = () => [],
): void {
  const written = (write: (own: Table) => string): string =>
    given(toList<Optional<Table>>(tables())).map(write).join("\n\n");
  const writers = {
    json: () =>
      JSON.stringify({ rows, notes: notes.map((own) => (typeof own === "string" ? own : noteText(own))) }, null, 2),
    csv: () => writeCsv(rows).trimEnd(),
    markdown: () => written(markdownTable),
    latex: () => written(latexTable),
    table: () =>
      given([
        written((own) => textTable(own, process.stdout.columns || PIPED_WIDTH)),
        sentences().map(oneLine).join("\n"),
      ]).join("\n\n"),
  };
  printLine(writers[format]());
  printNotes(notes);
}

export function printAnswer({ answer, rows, tables, sentences }: View, flags: FormatFlag): void {
  const flat = flags.format === "json" || flags.format === "csv" ? flatRows(rows?.() ?? answer.rows) : [];
  printResult({ rows: flat, notes: answer.notes }, flags, tables, sentences);
}
