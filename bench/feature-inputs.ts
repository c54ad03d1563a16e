/** A simulated study that every question can answer, in every format that can be read. */
import { cpSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import writeWorkbook from "write-excel-file/node";
import { exportStudy, loadStore, openStudy } from "../dist/index.js";
import { chance, times, writeTable } from "./support.ts";

export const TABLE_FORMATS = ["csv", "json", "jsonl", "parquet", "arrow"];
export const HARNESSES = ["helm", "lm-eval", "verifiers", "every-eval-ever", "promptfoo.json", "label-studio.json"];

const [MODELS, STRATEGIES] = [
  ["m1", "m2", "m3", "m1→m2"],
  ["static", "baseline", "refine"],
];
const COMPETENCIES = ["PC", "MK", "SBP", "ICS", "PBLI", "PROF"];

/** Each case has 4 models × 3 strategies × 2 repeats. */
function episodeOf(row: number): { id: number; isStatic: boolean; identity: string } {
  const [id, strategy] = [Math.floor(row / 24), STRATEGIES[(row >> 1) % 3]!];
  const identity = [`d${id % 4}`, `c${id}`, MODELS[Math.floor(row / 6) % 4], strategy, row % 2].join();
  return { id, isStatic: strategy === "static", identity };
}

async function writeStudy(folder: string, cases: number): Promise<void> {
  const identity = "dataset,case_id,model,strategy,repeat";
  const outcomes = "specialty,age,icr,success,turns,context_tokens,total_tokens,ended_over_dissent";
  await writeTable(join(folder, "episodes.csv"), `${identity},${outcomes}`, 24 * cases, (row) => {
    const [own, icr, turns] = [episodeOf(row), chance(row + 0.1), 1 + Math.floor(12 * chance(row + 0.2))];
    const success = Number(chance(row) < 0.4 * chance(own.id + 0.3) + 0.5 * (own.isStatic ? 1 : icr));
    const tokens = Math.round(300 * turns * (1 + chance(row + 0.4)));
    const about = [`field ${own.id % 7}`, 20 + (own.id % 61), own.isStatic ? "" : icr.toFixed(2)];
    return [own.identity, ...about, success, turns, tokens, 3 * tokens, Number(chance(row + 0.6) < 0.2)].join();
  });
  await writeTable(join(folder, "facts.csv"), `${identity},fact_id,fact_kind,revealed_turn`, 96 * cases, (row) => {
    const turn = chance(row) < 0.5 ? 1 + (row % 7) : "";
    return [episodeOf(row >> 2).identity, `f${row % 4}`, row % 2 ? "exam" : "patient", turn].join();
  });
  // Each case has 4 models × 2 judges × 12 items.
  const items = "protocol,cluster,case_id,model,judge,item_id,competency,points,met";
  await writeTable(join(folder, "rubrics.csv"), items, 96 * cases, (row) => {
    const [id, item] = [Math.floor(row / 96), row % 12];
    const met = Number(0.8 * chance(row >> 1) + 0.2 * chance(row + 0.5) < 0.55);
    const arm = [`m${Math.floor(row / 24) % 4}`, `j${Math.floor(row / 12) % 2}`];
    return ["sp", `a${id >> 1}`, `s${id}`, ...arm, `i${item}`, COMPETENCIES[item % 6], item - 2 || 1, met].join();
  });
  await writeTable(join(folder, "ratings.csv"), "case_id,model,unit,rater,value", 12 * cases, (row) => {
    const unit = Math.floor(row / 3);
    return [
      unit >> 2,
      `m${unit % 4}`,
      unit,
      `r${row % 3}`,
      1 + Math.floor(3 * chance(unit) + 2 * chance(row + 0.5)),
    ].join();
  });
}

const ID_KEYS = ["id", "instance_id", "doc_id", "sample_id", "example_id", "testIdx", "question"];

/** The records again and again, each time under new ids. */
function multiplied(records: unknown[], copies: number): unknown[] {
  const renamed = (copy: number) => (key: string, value: unknown) =>
    !ID_KEYS.includes(key)
      ? value
      : typeof value === "number"
        ? value + 1000 * copy
        : typeof value === "string"
          ? `${value}-${copy}`
          : value;
  const text = JSON.stringify(records);
  return times(copies, (copy) => JSON.parse(text, renamed(copy)) as unknown[]).flat();
}

/** The files that the real tools wrote for the tests, made longer. */
function writeHarnesses(folder: string, copies: number): void {
  for (const name of HARNESSES)
    cpSync(join(import.meta.dirname, "../test/fixtures/harnesses", name), join(folder, name), { recursive: true });
  for (const path of globSync(join(folder, "*/**/*.jsonl"))) {
    const records = readFileSync(path, "utf8").trim().split("\n");
    const longer = multiplied(
      records.map((line): unknown => JSON.parse(line)),
      copies,
    );
    writeFileSync(path, longer.map((record) => `${JSON.stringify(record)}\n`).join(""));
  }
  for (const path of globSync(join(folder, "**/{per_instance_stats,scenario_state,promptfoo,label-studio}.json"))) {
    const isRecords = (key: string, value: unknown): value is unknown[] =>
      ["", "results", "request_states"].includes(key) && Array.isArray(value);
    const longer: unknown = JSON.parse(readFileSync(path, "utf8"), (key, value: unknown) =>
      isRecords(key, value) ? multiplied(value, copies) : value,
    );
    writeFileSync(path, JSON.stringify(longer));
  }
}

export async function writeInputs(folder: string, scale: number): Promise<void> {
  mkdirSync(folder, { recursive: true });
  await writeStudy(folder, 1000 * scale);
  writeHarnesses(folder, 200 * scale);
  const episodes = join(folder, "episodes.csv");
  const study = await openStudy(episodes);
  for (const format of TABLE_FORMATS) await exportStudy(study, { out: join(folder, `copy.${format}`) });
  study.close();
  await loadStore(episodes, { db: join(folder, "copy.duckdb") });
  const lines = readFileSync(episodes, "utf8").trim().split("\n");
  await writeWorkbook(lines.map((line) => line.split(","))).toFile(join(folder, "copy.xlsx"));
}
