/**
 * `npm run bench:features -- [PATTERN] [--keep FOLDER]`: times each question, reader and output once through the command
 * and once through the library, on a generated study and on ten times as many cases. Run `npm run build` first.
 */
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import * as library from "../dist/index.js";
import { HARNESSES, TABLE_FORMATS, writeInputs } from "./feature-inputs.ts";
import { measure, measured } from "./support.ts";

type Options = Record<string, string | boolean>;
type Feature = [command: string, inputs: string, options?: Options];

const MIXED = "success ~ model * strategy + (1 | case_id)";
const FEATURES: Feature[] = [
  ["rates", "episodes.csv", { by: "specialty" }],
  ["rates", "episodes.csv", { pool: "dataset" }],
  ["rates", "rubrics.csv", { by: "competency" }],
  ["rates", "ratings.csv"],
  ["compare", "episodes.csv", { between: "strategy" }],
  ["compare", "episodes.csv", { between: "model", covariates: "age" }],
  ["compare", "episodes.csv", { between: "specialty" }],
  ["compare", "rubrics.csv", { between: "model" }],
  ["compare", "rubrics.csv", { between: "judge" }],
  ["fit", "episodes.csv", { formula: "success ~ model * strategy + age" }],
  ["fit", "episodes.csv", { formula: MIXED }],
  ["power", "episodes.csv", { between: "model" }],
  ["rank", "episodes.csv", { between: "model" }],
  ...["consistency", "correlate", "curve", "drop", "failures", "pairings", "cost", "dissent"].map(
    (command): Feature => [command, "episodes.csv"],
  ),
  ["coverage", "episodes.csv facts.csv"],
  ...["hardest", "agreement", "audit"].map((command): Feature => [command, "rubrics.csv"]),
  ["agreement", "ratings.csv"],
  ["sample", "rubrics.csv", { out: "out/labels.csv" }],
  ["load", "rubrics.csv", { db: "out/store.duckdb" }],
  ...TABLE_FORMATS.map((format): Feature => ["export", "episodes.csv", { out: `out/episodes.${format}` }]),
  ...[...TABLE_FORMATS, "xlsx", "duckdb"].map((format): Feature => ["rates", `copy.${format}`]),
  ...HARNESSES.map((name): Feature => [name.startsWith("label") ? "audit" : "rates", name]),
  ...[{}, { word: true }, { latex: true }, { html: true }, { figures: "tiff" }].map((options): Feature => [
    "report",
    "episodes.csv facts.csv rubrics.csv",
    { out: "out", ...(options as Options) },
  ]),
];

const FUNCTIONS: Options = { sample: "writeSample", export: "exportStudy", report: "writeReport" };

function argumentsOf([command, inputs, options = {}]: Feature): string[] {
  const flags = Object.entries(options).flatMap(([name, value]) => [
    `--${name}`,
    ...(value === true ? [] : [String(value)]),
  ]);
  return [...(command === "report" ? ["--report", "paper"] : [command]), ...inputs.split(" "), ...flags];
}

async function inLibrary([command, inputs, options = {}]: Feature): Promise<number> {
  const start = performance.now();
  if (command === "load") await library.loadStore(inputs, options);
  else {
    const study = await library.openStudy(inputs.split(" "));
    await library[FUNCTIONS[command] ?? command](study, options);
    study.close();
  }
  return (performance.now() - start) / 1000;
}

const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: { keep: { type: "string" } } });
const root = flags.keep ?? mkdtempSync(join(tmpdir(), "clinstats-bench-"));
try {
  for (const scale of [1, 10])
    if (!existsSync(join(root, `${scale}`))) await writeInputs(join(root, `${scale}`), scale);
  console.log("| Feature | Command (s) | × 10 | Library (s) | × 10 | Peak at × 10 (MB) |");
  console.log("| --- | ---: | ---: | ---: | ---: | ---: |");
  for (const feature of FEATURES) {
    const args = argumentsOf(feature);
    if (!new RegExp(positionals[0] ?? "").test(args.join(" "))) continue;
    const [commands, calls] = [[] as ReturnType<typeof measure>[], [] as number[]];
    for (const scale of [1, 10]) {
      process.chdir(join(root, `${scale}`));
      rmSync("out", { recursive: true, force: true });
      commands.push(measure(measured(join(import.meta.dirname, "../dist/analyze.js"), args), "."));
      rmSync("out", { recursive: true, force: true });
      calls.push(await inLibrary(feature));
    }
    const seconds = [...commands.map(({ wall }) => wall), ...calls].map((own) => own.toFixed(1));
    console.log(`| ${[args.join(" ").replace("|", "\\|"), ...seconds, commands[1]!.peak.toFixed(0)].join(" | ")} |`);
  }
} finally {
  if (!flags.keep) rmSync(root, { recursive: true });
}
