import { createRequire } from "node:module";
import type * as StringWidth from "string-width";
import { columnGroups, runsOf, totalWidth } from "./columns.js";
import type { Table } from "./document.js";

/** Text on one line, with no control character that a terminal or a typesetter would act on. */
export function oneLine(text: string): string {
  return text.replace(/\s*[\p{Cc}\u2028\u2029]+\s*/gu, " ");
}

let stringWidth: typeof StringWidth.default | undefined;

/** How many columns of a terminal a text takes. The package takes 60 ms to load, so Latin text does without it. */
export function widthOf(text: string): number {
  if (/^[ -~\u00a0-\u00ac\u00ae-\u024f\u2009\u202f−–—…→≤≥]*$/.test(text)) return text.length;
  stringWidth ??= (createRequire(import.meta.url)("string-width") as typeof StringWidth).default;
  return stringWidth(text);
}

export function widthsOf({ columns }: Table, lines: readonly string[][], narrowest = 0): number[] {
  return columns.map((_, column) => lines.reduce((most, line) => Math.max(most, widthOf(line[column]!)), narrowest));
}

export function padded(text: string, width: number, align: "left" | "right"): string {
  const padding = " ".repeat(width - widthOf(text));
  return align === "right" ? padding + text : text + padding;
}

const GAP = 2;

/** A table for a terminal. One with shared headers or intervals under its estimates is cut into pieces that fit `room`. */
export function textTable(table: Table, room = Infinity): string {
  const { columns, rows } = table;
  const hasBold = rows.some((cells) => cells.some(({ isBold }) => isBold));
  const footnotes = [...(table.footnotes ?? []), ...(hasBold ? ["* stands for bold."] : [])];
  const body = rows.flatMap((cells) => [
    cells.map(({ text, isBold }) => (isBold ? "*" : "") + oneLine(text)),
    ...(cells.some(({ under }) => under) ? [cells.map(({ under = "" }) => under)] : []),
  ]);
  const header = columns.map((own) => oneLine(own.header));
  const widths = widthsOf(table, [header, ...body]);
  const overOf = ([first]: number[]): string => oneLine(columns[first!]!.over ?? "");
  const spanOf = (run: number[]): number =>
    totalWidth(
      run.map((column) => widths[column]!),
      GAP,
    );
  for (const run of runsOf(table)) widths[run[0]!]! += Math.max(0, widthOf(overOf(run)) - spanOf(run));
  const hasOvers = columns.some(({ over }) => over);
  const pieces = columnGroups(table, widths, GAP, hasOvers || body.length > rows.length ? room : Infinity).map(
    (group) => {
      const aligned = (cells: string[]): string[] =>
        group.map((at) => padded(cells[at]!, widths[at]!, columns[at]!.align));
      const overs = runsOf(table, group).map((run) => {
        const [text, spare] = [overOf(run), Math.max(0, spanOf(run) - widthOf(overOf(run)))];
        const [fill, before] = [text ? "─" : " ", Math.floor(spare / 2)];
        return fill.repeat(before).replace(/.$/, " ") + text + fill.repeat(spare - before).replace(/^./, " ");
      });
      const rule = group.map((column) => "─".repeat(widths[column]!));
      const lines = [...(hasOvers ? [overs] : []), aligned(header), rule, ...body.map(aligned)];
      return lines.map((cells) => cells.join(" ".repeat(GAP)).trimEnd()).join("\n");
    },
  );
  return [...pieces, ...(footnotes.length ? [footnotes.map(oneLine).join("\n")] : [])].join("\n\n");
}
