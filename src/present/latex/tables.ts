import { style } from "../../base/style.js";
import type { Table } from "../document.js";
import { fitTable, type FittedCell, type Piece } from "../table-layout.js";
import { widthOf } from "../text.js";
import { escapeLatex, FOREIGN_FALLBACK, foreignIn } from "./escape.js";

/** A page's line in points, a little under 16.5 cm, and how many lines of a table go on it at 8 pt. */
const PAGE_WIDTH = 465;
const PAGE_LINES = 55;

/** Near enough to Computer Modern at 8 pt, which is wider than Times, and seldom under. */
function ems(text: string, isBold: boolean): number {
  let width = 0;
  for (const letter of text) {
    if (" .,:;!'()[]|ijlft-".includes(letter)) width += 0.35;
    else if (/[A-Zmw%&@#<>+=−→]/.test(letter)) width += 0.83;
    else width += letter <= "~" ? 0.53 : Math.max(0.65, widthOf(letter) / 2);
  }
  return isBold ? width * 1.15 : width;
}

/** A piece, cut where it is longer than a page. `totals` is how many of its last rows sum up the table. */
type Sheet = Piece & { totals: number };

function sheetsOf(table: Table, canShrink: boolean): Sheet[] {
  // What cannot shrink to the line needs room to spare, for its outer margins and for wider fonts.
  return fitTable(table, { width: PAGE_WIDTH * (canShrink ? 1 : 0.94), ems, canShrink }).flatMap((piece) => {
    const most = (counts: number[]): number => Math.max(0, ...counts);
    const top =
      most(piece.columns.map(({ header }) => header.length)) + most(piece.overs.map(({ lines }) => lines.length));
    const pages: FittedCell[][][] = [[]];
    let used = top;
    for (const row of piece.rows) {
      const height = most(row.map(({ lines, under }) => lines.length + under.length));
      if (used + height > (PAGE_LINES * 8) / piece.size && pages.at(-1)!.length)
        [used, pages[pages.length]] = [top, []];
      pages.at(-1)!.push(row);
      used += height;
    }
    return pages.map((rows, at) => ({ ...piece, rows, totals: at === pages.length - 1 ? (table.totals ?? 0) : 0 }));
  });
}

/** Lines of LaTeX as one cell, on the baseline of its first or last. */
function stacked(lines: readonly string[], anchor: "t" | "b", letter: string): string {
  return lines.length > 1
    ? `\\begin{tabular}[${anchor}]{@{}${letter}@{}}${lines.join("\\\\")}\\end{tabular}`
    : lines.join("");
}

function oversOf({ overs }: Piece): string[] {
  let last = 0;
  const rules = overs.map(({ lines, span }) => {
    last += span;
    return lines.length ? `\\cmidrule(lr){${last - span + 1}-${last}}` : "";
  });
  const cells = overs.map(({ lines, span }) =>
    lines.length ? `\\multicolumn{${span}}{c}{${stacked(lines.map(escapeLatex), "b", "c")}}` : "",
  );
  return overs.length ? [`${cells.join(" & ")} \\\\`, rules.join("")] : [];
}

function tabular(sheet: Sheet): string {
  const { columns, rows, totals } = sheet;
  const letters = columns.map(({ align }) => align[0]!);
  const cell = ({ lines, mark, under, isBold }: FittedCell, column: number): string => {
    const text = lines.map((line) => (isBold ? `\\textbf{${escapeLatex(line)}}` : escapeLatex(line)));
    if (mark) text.push(`${text.pop()}\\rlap{\\textsuperscript{${escapeLatex(mark)}}}`);
    return stacked([...text, ...under.map((line) => `{\\scriptsize ${escapeLatex(line)}}`)], "t", letters[column]!);
  };
  const isTall = rows.some((row) => row.some(({ lines, under }) => lines.length + under.length > 1));
  const before = (at: number): string =>
    at === rows.length - totals ? "\\midrule\n" : isTall ? "\\addlinespace[2pt]\n" : "";
  return [
    ...[`\\begin{tabular}{${letters.join("")}}`, "\\toprule", ...oversOf(sheet)],
    `${columns.map(({ header }, at) => stacked(header.map(escapeLatex), "b", letters[at]!)).join(" & ")} \\\\`,
    "\\midrule",
    ...rows.map((row, at) => `${at ? before(at) : ""}${row.map(cell).join(" & ")} \\\\`),
    ...["\\bottomrule", "\\end{tabular}"],
  ].join("\n");
}

function smallType({ gap }: Piece): string {
  return `\\footnotesize\\setlength{\\tabcolsep}{${gap * 4}pt}`;
}

function footnotesOf({ footnotes = [] }: Table): string[] {
  const text = escapeLatex(footnotes.join(" "));
  return footnotes.length ? [`\\par\\smallskip{\\footnotesize\\raggedright ${text}\\par}`] : [];
}

/** LaTeX that can stand in a manuscript without the file of macros. */
export function standalone(latex: string): string {
  return foreignIn(latex).size ? `${FOREIGN_FALLBACK}\n${latex}` : latex;
}

/** A tabular that needs only booktabs, or several where the table is wider or longer than a page. */
export function latexTable(table: Table): string {
  const sheets = sheetsOf(table, false);
  const [first] = sheets as [Sheet];
  // At 10 pt and with the usual gaps, a column of 12 cm holds this much.
  const isSmall = sheets.length > 1 || first.width * first.size > 0.52 * PAGE_WIDTH;
  const body = sheets.map(tabular).join("\n\\par\\bigskip\\noindent\n");
  return standalone(
    [isSmall ? `{${smallType(first)}\\noindent\n${body}\\par}` : body, ...footnotesOf(table)].join("\n"),
  );
}

/**
 * A table as floats with its caption and label. With no `place`, a wide one spans both columns of a paper that has two.
 * Each is set at 8 pt, and shrinks to the line.
 */
export function tableFloats(table: Table, place?: string): string {
  const floats = sheetsOf(table, true).map((sheet, index) => {
    const environment = !place && sheet.width * 8 > 0.45 * PAGE_WIDTH ? "table*" : "table";
    const caption = index
      ? "\\addtocounter{table}{-1}\\caption[]{Continued.}"
      : `\\caption{${escapeLatex(table.caption ?? "")}}\\label{tab:${table.id}}`;
    const body = [
      smallType(sheet),
      "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
      `${tabular(sheet)}}`,
      ...footnotesOf(table),
    ];
    return [
      ...[`\\begin{${environment}}[${place ?? "tp"}]`, "\\centering"],
      ...(style().hasCaptionsUnderTables ? [...body, caption] : [caption, ...body]),
      `\\end{${environment}}`,
    ].join("\n");
  });
  return floats.join("\n");
}
