import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { markdownTable } from "../src/present/markdown.js";
import { quantile, sorted } from "../src/stats/descriptive.js";

/**
 * `npm run bench -- [--python FILE] [--rscript FILE] [--peer FOLDER] [--runs N] [--scale N] [--only PATTERN]`: times
 * whole commands in turn with the pipelines in FOLDER (peer.py, peer_polars.py and peer.R, on studies from
 * make_study.py), and prints medians. `--only` picks jobs by name, as in `--only 'Polars|lme4'`.
 */

const { values: flags } = parseArgs({
  options: {
    python: { type: "string", default: "python3" },
    rscript: { type: "string", default: "Rscript" },
    peer: { type: "string", default: resolve(import.meta.dirname, "../../shared/bench") },
    runs: { type: "string", default: "5" },
    scale: { type: "string", multiple: true, default: ["1", "10"] },
    only: { type: "string", default: "" },
  },
});
const ANALYZE = [process.execPath, resolve(import.meta.dirname, "../dist/analyze.js")];
const PEER = [flags.python, join(flags.peer, "peer.py")];
const POLARS = [flags.python, join(flags.peer, "peer_polars.py")];
const LME4 = [flags.rscript, join(flags.peer, "peer.R")];
const FORMULA = "met ~ model + competency + (1 | cluster) + (1 | case_id)";

/** The least that any program on DuckDB must do: start it, and add up each case's verdicts, with no check and no draw. */
const FLOOR = `const duckdb = require("@duckdb/node-bindings");
const sql = \`SELECT sum(met), count(*) FROM read_csv('\${process.argv[1]}', sample_size = 100) GROUP BY model, cluster, case_id\`;
duckdb.open().then(duckdb.connect).then((connection) => duckdb.query(connection, sql));`;

/** Node cannot ask for a child's peak memory, and the peer needs Python anyway. */
const MEASURE = `
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
errors = child.stderr.read()
_, status, usage = os.wait4(child.pid, 0)
if status: sys.exit(errors.decode())
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))`;

interface Cost {
  seconds: number;
  processor: number;
  megabytes: number;
}

function measure(command: string[]): Cost {
  const [seconds, processor, megabytes] = execFileSync(flags.python, ["-c", MEASURE, ...command], { encoding: "utf8" })
    .split(" ")
    .map(Number);
  return { seconds: seconds!, processor: processor!, megabytes: megabytes! };
}

const median = (values: number[]): number => quantile(sorted(values), 0.5);

/** The two take turns, so that a change in the machine's load falls on both. */
function race(job: string, ours: string[], theirs: string[], runs: number): string[][] {
  if (!new RegExp(flags.only).test(job)) return [];
  process.stderr.write(`${job}\n`);
  // A first turn fills the file cache, and lets Python compile its modules and list its fonts.
  if (runs > 3) [ours, theirs].forEach(measure);
  const rounds = Array.from({ length: runs }, () => [measure(ours), measure(theirs)] as const);
  const typical = (field: keyof Cost, digits: number): string[] =>
    ([0, 1] as const).map((side) => median(rounds.map((round) => round[side][field])).toFixed(digits));
  const speed = (field: keyof Cost): string =>
    `${median(rounds.map(([own, other]) => other[field] / own[field])).toFixed(2)}×`;
  return [[job, ...typical("seconds", 2), speed("seconds"), speed("processor"), ...typical("megabytes", 0)]];
}

if (!existsSync(PEER[1]!)) {
  process.stderr.write(`${PEER[1]}: no such file. Give the folder that holds peer.py and make_study.py with --peer.\n`);
  process.exit(2);
}
const [scratch, runs] = [mkdtempSync(join(tmpdir(), "clinstats-bench-")), Number(flags.runs)];
try {
  const rows = race("--help against node -e 0", [...ANALYZE, "--help"], [process.execPath, "-e", "0"], 4 * runs);
  for (const scale of flags.scale) {
    const study = join(scratch, "study.csv");
    execFileSync(flags.python, [join(flags.peer, "make_study.py"), study, "--scale", scale]);
    const report = [...ANALYZE, "--report", "paper", study, "--out", scratch];
    const rates = [...ANALYZE, "rates", study, "--by", "competency", "--method", "percentile"];
    const compare = [...ANALYZE, "compare", study, "--between", "model"];
    // The slow peers take minutes a turn.
    const few = Math.min(3, runs);
    const jobs: [job: string, ours: string[], theirs: string[], runs: number][] = [
      ["report against pandas", report, [...PEER, "report", study, "--out", join(scratch, "peer")], runs],
      ["rates against pandas", rates, [...PEER, "rates", study], runs],
      ["rates against Polars", rates, [...POLARS, "rates", study], runs],
      ["rates against SciPy", rates, [...PEER, "rates", study, "--engine", "scipy"], few],
      ["compare against pandas", compare, [...PEER, "compare", study], runs],
      ["compare against Polars", compare, [...POLARS, "compare", study], runs],
      ["the floor against Polars", [process.execPath, "-e", FLOOR, study], [...POLARS, "compare", study], runs],
      ["fit against lme4", [...ANALYZE, "fit", study, "--formula", FORMULA], [...LME4, study], few],
    ];
    for (const [job, ...rest] of jobs) rows.push(...race(`${job}, scale ${scale}`, ...rest));
  }
  const headers = ["job", "ours (s)", "peer (s)", "speed", "in processor time", "ours (MB)", "peer (MB)"];
  const columns = headers.map((header, at) => ({ header, align: at ? ("right" as const) : ("left" as const) }));
  const cells = rows.map((row) => row.map((text) => ({ text })));
  process.stdout.write(`${markdownTable({ type: "table", columns, rows: cells })}\n`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
