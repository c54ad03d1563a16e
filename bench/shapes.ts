/**
 * `npm run bench:shapes -- [NAME...] [--runs N] [--keep FOLDER] [--command FILE]`: runs whole commands on generated
 * inputs of awkward shapes, and prints medians. Run `npm run build` first. A new shape is an entry in SHAPES.
 */
import { existsSync, linkSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import writeWorkbook from "write-excel-file/node";
import { chance, measure, measured, median, PYTHON_REPORT, times, writeTable } from "./support.ts";

interface Shape {
  about: string;
  /** Writes the inputs into the folder that the command runs in. */
  make(folder: string): void | Promise<void>;
  /** The arguments of `analyze`. */
  args: string[];
  /** A Python program to time in turn with the command. */
  peer?: string;
}

const [MODELS, SCENARIOS, TURNS] = [7, 1638, 8];
const ITEMS = { PC: 6, MK: 3, SBP: 1, ICS: 3, PBLI: 1, PROF: 1 };

const write = (path: string, document: unknown): void => writeFileSync(path, JSON.stringify(document, null, 2));

/** The dialogues are the same in every run, so they are written once and linked. */
function writeDialogues(folder: string): string[] {
  const content = "The pain began two days ago. ".repeat(70);
  const messages = Array.from({ length: 2 * TURNS }, (_, at) => ({ role: at % 2 ? "sp" : "examinee", content }));
  const calls = Array.from({ length: TURNS }, (_, turn) => ({ input_messages: messages.slice(0, 2 * turn + 1) }));
  const files = { "transcript.json": messages, "turns.json": messages, "agent_logs/examinee_calls.json": calls };
  mkdirSync(join(folder, "agent_logs"), { recursive: true });
  for (const [name, document] of Object.entries(files)) write(join(folder, name), document);
  return Object.keys(files);
}

function writeRuns(root: string): void {
  const dialogues = writeDialogues(join(root, "dialogues"));
  for (let scenario = 0; scenario < SCENARIOS; scenario++) {
    const [case_id, scenario_id] = [`article_${Math.floor(scenario / 3)}`, `scenario${(scenario % 3) + 1}`];
    const rubric = Object.entries(ITEMS).map(([code, size]): [string, string[]] => [
      code,
      Array.from(
        { length: size },
        (_, item) => `Carries out step ${item} of ${code} as scenario ${scenario} requires, and says why`,
      ),
    ]);
    for (let model = 0; model < MODELS; model++) {
      const run_timestamp = `2026010${model + 1}_100000`;
      const folder = join(root, "runs", case_id, scenario_id, run_timestamp);
      mkdirSync(join(folder, "agent_logs"), { recursive: true });
      const models = { examinee: `model-${model + 1}`, sp: "actor", environment: "actor", evaluator: "referee" };
      write(join(folder, "run_manifest.json"), {
        run_timestamp,
        status: "completed",
        case_id,
        scenario_id,
        models,
        test_time: { strategy: "off" },
      });
      const verdicts = rubric.map(([code, items]) => [
        code,
        Object.fromEntries(items.map((item, at) => [item, (scenario + at * model) % 5 < 3])),
      ]);
      write(join(folder, "final_evaluation_frozen_rubric.json"), {
        ...Object.fromEntries(verdicts),
        _frozen_rubric: Object.fromEntries(rubric),
      });
      for (const name of dialogues) linkSync(join(root, "dialogues", name), join(folder, name));
    }
  }
}

function writeMillion(folder: string): Promise<void> {
  const line = (row: number): string =>
    `${row >> 1},m${row % 2},${Number(chance(row) < 0.6)},${Math.round(2000 * 16 ** chance(row + 0.5))}`;
  return writeTable(join(folder, "r.csv"), "case_id,model,success,context_tokens", 2_000_000, line);
}

const SHAPES: Record<string, Shape> = {
  start: {
    about: "4 episodes",
    make: (folder) => writeTable(join(folder, "r.csv"), "case_id,success", 4, (row) => `${row},${row % 2}`),
    args: ["rates", "r.csv"],
  },
  "million-rates": { about: "A million cases × 2 arms", make: writeMillion, args: ["rates", "r.csv"] },
  "million-compare": {
    about: "A million cases × 2 arms",
    make: writeMillion,
    args: ["compare", "r.csv", "--between", "model"],
  },
  "million-curve": { about: "A million cases × 2 arms", make: writeMillion, args: ["curve", "r.csv"] },
  arms: {
    about: "200 cases × 300 arms: 44,850 comparisons",
    make: (folder) =>
      writeTable(join(folder, "r.csv"), "case_id,model,success", 60_000, (row) => {
        const model = row % 300;
        return `${Math.floor(row / 300)},m${model},${Number(chance(row) < 0.3 + model / 750)}`;
      }),
    args: ["compare", "r.csv", "--between", "model"],
  },
  datasets: {
    about: "60 datasets of 100 cases × 30 models: 26,100 comparisons",
    make: (folder) =>
      writeTable(join(folder, "r.csv"), "dataset,case_id,model,success", 180_000, (row) => {
        const model = row % 30;
        return `d${Math.floor(row / 3000)},${Math.floor(row / 30)},m${model},${Number(chance(row) < 0.3 + model / 75)}`;
      }),
    args: ["compare", "r.csv", "--between", "model", "--by", "dataset"],
  },
  "long-rubrics": {
    about: "2 cases × 2 arms, with 150,000 items each",
    make: (folder) =>
      writeTable(join(folder, "r.csv"), "case_id,model,item_id,met", 600_000, (row) =>
        [row % 2, `m${(row >> 1) % 2}`, `i${row >> 2}`, Number(chance(row) < 0.6)].join(),
      ),
    args: ["load", "r.csv", "--db", "store.duckdb", "--replace"],
  },
  "small-files": {
    about: "20,000 CSV files of one episode",
    make(folder) {
      mkdirSync(join(folder, "runs"));
      for (let file = 0; file < 20_000; file++) {
        const row = `c${file >> 2},m${file % 4},${Number(chance(file) < 0.6)}`;
        writeFileSync(join(folder, "runs", `${file}.csv`), `case_id,model,success\n${row}\n`);
      }
    },
    args: ["rates", "runs"],
  },
  transcripts: {
    about: "20,000 episodes with 244 MB of transcripts",
    make: (folder) =>
      writeTable(join(folder, "r.csv"), "case_id,model,success,transcript", 20_000, (row) => {
        const turns = times(
          200,
          (turn) => `Patient: the pain began ${chance(200 * row + turn).toFixed(13)} days ago, I think. `,
        );
        return `c${row >> 2},m${row % 4},${Number(chance(row) < 0.6)},"${turns.join("\n")}"`;
      }),
    args: ["--report", "paper", "r.csv", "--out", "out", "--force"],
  },
  workbooks: {
    about: "50,000 ratings in 5 workbooks, taken by a regular expression",
    async make(folder) {
      for (let rater = 0; rater < 5; rater++) {
        const rows = times(10_000, (unit) => {
          const level = Math.floor(3 * chance(unit) + 2 * chance(unit + rater / 9));
          const grade = chance(unit + rater / 7) < 0.02 ? "unsure" : "ABCDE"[level];
          return [
            `u${unit}`,
            `r${rater}`,
            `${"The plan is sound, but omits a test. ".repeat(10)}Final grade: ${grade}`,
          ];
        });
        await writeWorkbook([["unit", "rater", "remarks"], ...rows]).toFile(join(folder, `r${rater}.xlsx`));
      }
    },
    args: [
      ...["agreement", "*.xlsx", "--map", String.raw`value=regexp_extract(remarks, '(?is).*grade:\s*(\w+)', 1)`],
      ...["--na", "value=9,unsure", "--reference", "r0"],
    ],
  },
  medsp1000: {
    about: "A MedSP1000 folder of 7 × 1,638 runs, beside a loop that only parses its manifests and verdicts",
    make: writeRuns,
    args: ["rates", "runs"],
    peer: `import json, os
for folder, _, names in os.walk("runs"):
    for name in names:
        if name.startswith(("run_", "final_")):
            with open(os.path.join(folder, name)) as file: json.load(file)`,
  },
};

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "3" },
    keep: { type: "string" },
    command: { type: "string", default: join(import.meta.dirname, "../dist/analyze.js") },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(SHAPES, name));
if (unknown) throw new Error(`There is no shape "${unknown}". Choose from ${Object.keys(SHAPES).join(", ")}.`);

const root = flags.keep ?? mkdtempSync(join(tmpdir(), "clinstats-bench-"));
try {
  console.log("| Shape | Input | Time (s) | Processor (s) | Peak (MB) |\n| --- | --- | ---: | ---: | ---: |");
  for (const name of positionals.length ? positionals : Object.keys(SHAPES)) {
    const [{ about, make, args, peer }, folder] = [SHAPES[name]!, join(root, name)];
    if (!existsSync(folder)) {
      mkdirSync(folder, { recursive: true });
      await make(folder);
    }
    const commands = [measured(resolve(flags.command), args)];
    if (peer) commands.push(["python3", "-c", peer + PYTHON_REPORT]);
    const rounds = times(Number(flags.runs), () => commands.map((command) => measure(command, folder)));
    for (const side of commands.keys()) {
      const typical = (field: "wall" | "processor" | "peak"): number =>
        median(rounds.map((round) => round[side]![field]));
      const figures = [typical("wall").toFixed(2), typical("processor").toFixed(2), typical("peak").toFixed(0)];
      console.log(`| ${[name, side ? "The same, in Python" : about, ...figures].join(" | ")} |`);
    }
  }
} finally {
  if (!flags.keep) rmSync(root, { recursive: true });
}
