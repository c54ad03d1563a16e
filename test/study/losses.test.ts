import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { Database } from "../../src/base/database.js";
import { literal } from "../../src/base/sql.js";
import { loadStore, readTranscript } from "../../src/index.js";
import { estimates, fixture, inspectLog, medspRun, rowsOf } from "../readers/support.js";
import { analyze, analyzeJson, COMMAND, folder, open, readCsv, times } from "../support/index.js";

const small = "case_id,model,success\nc1,A,1\nc2,A,0\n";
const large = (size, note = (id) => Math.sin(id)) =>
  `case_id,model,success,note\n${times(size, (id) => `c${id},B,1,${note(id)}\n`).join("")}`;

/** The last query's rows as text, so that what DuckDB has compressed is searched too. */
async function textOf(sql, ...more) {
  const db = await Database.open();
  await db.run(sql);
  const rows = [];
  for (const query of more) rows.push(await db.values(query));
  db.close();
  return JSON.stringify(rows);
}

it("export replaces a filled-in sheet only with --force", async () => {
  const cwd = folder({ "a.csv": small, "sheet.csv": "unit,rater,value\nu1,A,5\n" });
  const run = async (...flags) => analyze(["export", "a.csv", "--out", "sheet.csv", ...flags], { cwd });
  expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining("--force") });
  expect(readCsv(join(cwd, "sheet.csv"))).toEqual([{ unit: "u1", rater: "A", value: "5" }]);
  expect((await run("--force")).status).toBe(0);
  expect(readCsv(join(cwd, "sheet.csv"))).toHaveLength(2);
  expect((await run()).status, "the same content is no loss").toBe(0);
  expect(readdirSync(cwd)).toEqual(["a.csv", "sheet.csv"]);
});

describe("no absolute path", () => {
  const files = {
    ...medspRun({ verdicts: { PC: { Exam: true } } }),
    "runs/a.csv": small,
    "runs/notes.txt": "Skipped, and so named in a note.",
    "runs/log.json": JSON.stringify(
      inspectLog([{ scores: { match: { value: "C" } }, messages: [{ role: "user", content: "Hello" }] }]),
    ),
  };

  it.each(["csv", "jsonl", "arrow", "parquet"])("is in an export to %s", async (format) => {
    const data = folder(files);
    for (const [cwd, start] of [
      [data, "runs/"],
      [folder(), ""],
    ]) {
      const out = join(cwd, `out.${format}`);
      expect((await analyze(["export", join(data, "runs"), "--out", out], { cwd })).status).toBe(0);
      const text =
        format === "parquet"
          ? await textOf("SELECT 1", `SELECT t::VARCHAR FROM ${literal(out)} AS t`)
          : readFileSync(out, "latin1");
      expect(text).toContain(`:${start}log.json`);
      expect(text).not.toContain(basename(data));
    }
  });

  it("is in a store, whose transcripts follow it when its folder is moved", async () => {
    const [data, elsewhere] = [folder(files), join(folder(), "moved")];
    const db = join(data, "out/study.duckdb");
    for (const input of ["runs/a.csv", "runs"]) await loadStore(join(data, input), { db });
    const names = JSON.parse(
      await textOf(
        `ATTACH ${literal(db)} AS own`,
        "SELECT table_name FROM duckdb_tables() WHERE database_name = 'own'",
      ),
    )[0];
    const text = await textOf(
      `ATTACH ${literal(db)} AS own`,
      ...names.map((name) => `SELECT t::VARCHAR FROM own.${name} AS t`),
    );
    expect(text).toContain("{store}/../runs/notes.txt");
    expect(text).not.toContain(basename(data));

    renameSync(data, elsewhere);
    for (const options of [{}, { duplicates: "first" }]) {
      const study = open(join(elsewhere, "out/study.duckdb"), options);
      const [{ transcript, file }] = await rowsOf(study, "FROM episodes WHERE dataset = 'triage'");
      expect(file).toBe(join(elsewhere, "runs/log.json"));
      expect(await readTranscript(String(transcript))).toMatchObject([{ text: "Hello" }]);
    }
  });
});

describe("the temporary folder", () => {
  // A file that is not UTF-8 is decoded into a copy there.
  const dialogues = (size) => Buffer.from(`\ufeff${large(size, () => "I have a cough. ".repeat(10))}`, "utf16le");
  const filesIn = (path) =>
    readdirSync(path, { recursive: true }).filter((name) => !name.startsWith("node-compile-cache"));

  it.each(["SIGINT", "SIGTERM", "SIGHUP"])("is left empty by a load that %s ends", async (signal) => {
    const [cwd, TMPDIR] = [folder({ "a.csv": dialogues(200_000) }), folder()];
    const child = spawn(process.execPath, [COMMAND, "load", "a.csv", "--db", "s.duckdb"], {
      cwd,
      stdio: "ignore",
      env: { ...process.env, TMPDIR },
    });
    const exited = once(child, "exit");
    while (child.exitCode === null && !filesIn(TMPDIR).some((name) => name.includes("scratch"))) await nextTick();
    child.kill(signal);
    expect((await exited)[1]).toBe(signal);
    expect([filesIn(TMPDIR), filesIn(cwd)]).toEqual([[], ["a.csv"]]);
  });
});

describe("a limit on the size of files", () => {
  const limited = (blocks, args, cwd) =>
    spawnSync("sh", ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, COMMAND, ...args], {
      cwd,
      encoding: "utf8",
    });
  const refused = (place) => ({
    status: 2,
    stderr: expect.stringMatching(new RegExp(`^error: ${place}.*limit on a file's size[^\\n]*\\n$`)),
  });

  it.each(["csv", "parquet", "arrow"])("stops an export to %s", (format) => {
    const cwd = folder({ "b.csv": large(20_000) });
    expect(limited(50, ["export", "b.csv", "--out", `out.${format}`], cwd)).toMatchObject(
      refused("The temporary folder"),
    );
    expect(readdirSync(cwd)).toEqual(["b.csv"]);
  });

  it("stops a load, and leaves the store sound", async () => {
    const cwd = folder({ "a.csv": small, "b.csv": large(100_000) });
    expect(limited(50, ["load", "b.csv", "--db", "s.duckdb"], cwd)).toMatchObject(refused("s.duckdb"));
    expect(existsSync(join(cwd, "s.duckdb"))).toBe(false);
    await analyze(["load", "a.csv", "--db", "s.duckdb"], { cwd });
    expect(limited(50, ["load", "b.csv", "--db", "s.duckdb"], cwd)).toMatchObject(refused("s.duckdb"));
    expect(await estimates(open(join(cwd, "s.duckdb")))).toEqual([0.5]);
    // A small load fits in the store's log, and only folding that into the store fails.
    writeFileSync(join(cwd, "b.csv"), large(2));
    expect(limited(200, ["load", "b.csv", "--db", "s.duckdb"], cwd).stderr).toContain("saved, in s.duckdb.wal");
    expect(await estimates(open(join(cwd, "s.duckdb")))).toEqual([0.5, 1]);
  });
});

it("a command holds long transcripts only where something names them", async () => {
  const said = (word) => `${"I have a cough. ".repeat(100)}${word}`;
  const cwd = folder({
    "a.csv": `case_id,success,transcript\n1,1,${said("Fever")}\n2,0,${said("Rash")}\n`,
    "r.yaml": `inputs: [a.csv]\nwhere: ["contains(transcript, 'Fever')"]\n`,
  });
  const held = await rowsOf(open(join(cwd, "a.csv"), { transcripts: false }), "SELECT transcript FROM episodes");
  expect(held).toEqual(times(2, () => ({ transcript: expect.stringMatching(/^#\d+$/) })));
  for (const inputs of [["r.yaml"], ["a.csv", "--where", "contains(transcript, 'Fever')"]])
    expect((await analyzeJson(["rates", ...inputs], { cwd })).rows).toMatchObject([{ estimate: 1, cases: 1 }]);
});

it("a copy of a loaded file adds no repeats", async () => {
  const path = folder({ "a.csv": "case_id,model,success\nc1,A,1\nc1,A,0\nc2,A,1\nc2,A,1\n" });
  const options = { db: join(path, "s.duckdb"), duplicates: "repeats" };
  await loadStore(join(path, "a.csv"), options);
  copyFileSync(join(path, "a.csv"), join(path, "copy.csv"));
  const { rows, notes } = await loadStore(join(path, "copy.csv"), options);
  expect(rows).toEqual([{ table: "episodes", rows: 4 }]);
  expect(notes.join()).toContain("copy.csv has the very rows of");
});

it("a store of format 1 opens whole, and takes more", async () => {
  const path = folder({ "more.csv": "case_id,model,site,success\nc1,delta,north,1\n" });
  const db = join(path, "old.duckdb");
  writeFileSync(db, gunzipSync(readFileSync(fixture("store-format-1.duckdb.gz"))));
  const check = async () => {
    const study = await open(db);
    const lines = async (columns, from) =>
      (await rowsOf(study, `SELECT concat_ws(' ', ${columns}) AS line FROM ${from} ORDER BY 1`)).map(
        ({ line }) => line,
      );
    // The status "referred" and the two questions of c1 would be refused in a file, and are only warned of here.
    expect(
      await lines(
        "model, site, case_id, specialty, correct::INT, status, success, transcript",
        "episodes WHERE model <> 'delta'",
      ),
    ).toEqual([
      "alpha north c1 Surgery 1 ok 1 Hello",
      "alpha north c2 Surgery 0 referred 0",
      "alpha north c3 Dermatology 1 error",
      "alpha north c4 Dermatology 1 timeout",
      "alpha south c1 Surgery 1 ok 1",
      "beta north c1 Surgery 1",
    ]);
    expect(await lines("judge, item, met", "verdicts")).toEqual(["j Asks 1", "j Examines 0"]);
    expect(await lines("fact_id, revealed_turn::INT", "facts")).toEqual(["f1 2", "f2"]);
    expect(await lines("model, cases::INT, success", "summaries")).toEqual(["gamma 200 0.4"]);
    expect(await lines("rater, value", "ratings")).toEqual(["A 4", "B 5", "j 0", "j 1", "k 1", "k 1"]);
    expect(study.armColumns).toContain("site");
  };
  await check();
  expect((await loadStore(join(path, "more.csv"), { db })).rows[0]).toEqual({ table: "episodes", rows: 7 });
  await check();
});

it("a store of format 2 opens whole", async () => {
  const path = folder({ "old.duckdb": gunzipSync(readFileSync(fixture("store-format-2.duckdb.gz"))) });
  const rows = await rowsOf(
    open(join(path, "old.duckdb")),
    "SELECT case_id, item_id, competency, met FROM verdicts ORDER BY ALL",
  );
  expect(rows.map(Object.values)).toEqual([
    ["c1", "i1", "PC", 1],
    ["c1", "i2", "MK", 0],
    ["c1", "i3", "MK", null],
    ["c2", "i1", "PC", 1],
  ]);
});
