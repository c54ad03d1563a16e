import { writeFile } from "node:fs/promises";
import type { Data, DataType, RecordBatch } from "apache-arrow";
import { FORMULA, inertText, SIGNED_NUMBER } from "../base/csv.js";
import type { Database } from "../base/database.js";
import { identifier, literal } from "../base/sql.js";
import { allInOrder } from "../base/workers.js";
import { numberAsText } from "./expression.js";

/** Writes the rows of a relation, in order, to a file. */
type Writer = (db: Database, relation: string, path: string) => Promise<void>;

function copy(options: string): Writer {
  return (db, relation, path) => db.run(`COPY (FROM ${relation}) TO ${literal(path)} (${options})`);
}

function delimited(delimiter: string): Writer {
  return async (db, relation, path) => {
    const types = [...(await db.columnsOf(relation))];
    const header = (name: string): string => identifier(inertText(name));
    const cells = types.map(([column, type]) => {
      const name = identifier(column);
      const inert = `CASE WHEN regexp_matches(${name}, ${literal(FORMULA.source)})
        AND NOT regexp_matches(${name}, ${literal(SIGNED_NUMBER.source)}) THEN '''' || ${name} ELSE ${name} END`;
      return `${type === "VARCHAR" ? inert : numberAsText(name)} AS ${header(column)}`;
    });
    // Text is quoted, since a spreadsheet that splits at semicolons would find a formula in `a;=1`.
    const texts = types.filter(([, type]) => type === "VARCHAR").map(([name]) => header(name));
    const quoting = texts.length ? `, FORCE_QUOTE (${texts.join(", ")})` : "";
    await copy(`FORMAT csv, DELIMITER ${literal(delimiter)} ${quoting}`)(
      db,
      `(SELECT ${cells.join(", ")} FROM ${relation})`,
      path,
    );
  };
}

async function writeArrow(db: Database, relation: string, path: string): Promise<void> {
  const arrow = await import("apache-arrow");
  const types = [...(await db.columnsOf(relation))].map(([name, type]): [string, DataType] => [
    name,
    type === "VARCHAR" ? new arrow.Utf8() : /^(TINYINT|INTEGER)$/.test(type) ? new arrow.Int32() : new arrow.Float64(),
  ]);
  const schema = new arrow.Schema(types.map(([name, type]) => new arrow.Field(name, type, true)));
  async function* batches(): AsyncGenerator<RecordBatch> {
    for await (const columns of db.chunks(`FROM ${relation}`)) {
      const children = types.map(([, type], index) => {
        const builder = arrow.makeBuilder({ type, nullValues: [null] });
        for (const value of columns[index]!) builder.append(typeof value === "bigint" ? Number(value) : value);
        return builder.finish().flush() as Data;
      });
      yield new arrow.RecordBatch(
        schema,
        arrow.makeData({ type: new arrow.Struct(schema.fields), length: columns[0]!.length, children }),
      );
    }
  }
  const writer = new arrow.RecordBatchFileWriter();
  // A file that cannot be written also closes the writer, so its own error comes first.
  await allInOrder([writeFile(path, writer), writer.writeAll(batches()).finally(() => writer.close())]);
}

/** Each format by its file's extension. */
export const EXPORT_FORMATS = new Map<string, Writer>([
  [".parquet", copy("FORMAT parquet")],
  [".arrow", writeArrow],
  [".feather", writeArrow],
  [".csv", delimited(",")],
  [".tsv", delimited("\t")],
  [".json", copy("FORMAT json, ARRAY true")],
  [".jsonl", copy("FORMAT json")],
]);
