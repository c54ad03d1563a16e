import { existsSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { writeCsv } from "../base/csv.js";
import { InputError } from "../base/errors.js";
import { replaceFiles } from "../base/replace-files.js";
import { toList, unique } from "../base/values.js";
import { drawSample, type Drawn, type SampleOptions } from "./sample.js";
import type { Study } from "./study.js";

export interface SheetOptions extends SampleOptions {
  /** The CSV file to write: `labels.csv` by default. Transcripts go in a folder beside it. */
  out?: string;
  /** The people who share the work. Each episode goes to one of them. */
  assign?: string | string[];
}

export interface WrittenSheet {
  path: string;
  /** The folder of transcripts, where the inputs have any. */
  records: string | null;
  size: number;
  notes: string[];
}

const OWN_COLUMNS = ["unit", "rater", "case", "question", "record", "value", "dimension", "case_id"];

function recordText({ case: name, record }: Drawn): string {
  const lines = record!.map(({ role, text, turn }) => `[${turn === undefined ? "" : `${turn}. `}${role}]\n${text}`);
  return `${[`Case ${name}`, ...lines].join("\n\n")}\n`;
}

/** Writes a random sample of the judge's rulings as a sheet for people to fill in, blind to the arm and the ruling. */
export async function writeSample(study: Study, options: SheetOptions = {}): Promise<WrittenSheet> {
  const { out: path = "labels.csv" } = options;
  if (extname(path).toLowerCase() !== ".csv")
    throw new InputError(`--out ${path}: the sheet is a CSV file. End its name with .csv.`);
  const folder = `${basename(path, extname(path))}-records`;
  const taken = [path, join(dirname(path), folder)].find((own) => existsSync(own));
  if (taken)
    throw new InputError(`${taken}: it exists, and may hold someone's work. Choose another --out, or move it.`);

  const { drawn, notes } = await drawSample(study, options);
  const raters = toList(options.assign).length ? toList(options.assign) : ["clinician"];
  const places = new Map(unique(drawn.map(({ episode }) => episode)).map((episode, place) => [episode, place]));
  const recordOf = ({ episode }: Drawn): string => `${folder}/${episode}.txt`;
  const files = new Map(drawn.filter(({ record }) => record).map((one) => [recordOf(one), recordText(one)]));
  const hasRecords = files.size > 0;
  const rows = drawn.map((one) => ({
    unit: one.unit,
    rater: raters[places.get(one.episode)! % raters.length]!,
    case: one.case,
    ...Object.fromEntries(
      Object.entries(one.shown).map(([column, value]) => [
        OWN_COLUMNS.includes(column) ? `shown_${column}` : column,
        value,
      ]),
    ),
    ...(hasRecords && { record: one.record ? recordOf(one) : null }),
    question: one.question,
    value: null,
  }));
  // Without the byte-order mark, Excel reads UTF-8 as another encoding.
  files.set(basename(path), `\uFEFF${writeCsv(rows)}`);
  await replaceFiles(dirname(path), files);
  return { path, records: hasRecords ? join(dirname(path), folder) : null, size: rows.length, notes };
}
