/**
 * An episode's verdicts are held as one text, `__marks`, with a character for each: 1, 0, or a dash for none. Each item
 * of its rubric knows its slot in that text. DuckDB would copy a list for each item, where it only points at text.
 */

export const NO_MARK = "-";

/** The verdict on one item, from the names of a row with marks and of a row of its rubric. */
export function markSql(marks: string, rubric: string): string {
  return `(nullif(ascii(substr(${marks}.__marks, ${rubric}.__slot, 1)), ascii('${NO_MARK}')) - ascii('0'))::TINYINT`;
}

export const MET_MARKS = "(strlen(__marks) - strlen(replace(__marks, '1', '')))";
export const JUDGED_MARKS = `strlen(replace(__marks, '${NO_MARK}', ''))`;
