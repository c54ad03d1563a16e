import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { Database } from "../../src/base/database.js";
import { literal } from "../../src/base/sql.js";
import { audit, exportStudy, loadStore, query, rates } from "../../src/index.js";
import { eidFolder, estimates, fixture, medspRun, refusal, rowsOf } from "../readers/support.js";
import { analyze, analyzeApart, analyzeJson, COMMAND, csv, folder, open, readCsv, times } from "../support/index.js";
import { outcomes, rubricStudy } from "../support/simulate.js";

/** A folder with these files, and functions to load them into its store and to open that. */
function place(files) {
  const path = folder(files);
  const db = join(path, "study.duckdb");
  return {
    path,
    db,
    load: (name, options = {}) => loadStore(join(path, name), { db, ...options }),
    stored: (options = {}) => open(db, options),
  };
}

async function inStore(path, sql) {
  const db = await Database.open();
  await db.run(`ATTACH ${literal(path)} AS own; USE own`);
  return { db, rows: await db.rows(sql) };
}

const [a, b] = [csv(outcomes(1, 4, { model: "a" })), csv(outcomes(2, 4, { model: "b" }))];

describe("a store", () => {
  it("gives the results, notes and audit of its inputs, alone or beside other files", async () => {
    const { path, db, load, stored } = place({
      ...medspRun({ verdicts: { PC: { Exam: true } }, frozen: { PC: { Exam: true, History: true } } }),
      ...eidFolder("runs/derm/react/alpha/16_turns", [{ replies: ["1. Pulse 80."] }, { error: "crashed" }]),
      ...eidFolder("runs/derm/cot/alpha", [{}]),
      "runs/own.csv": csv(rubricStudy({ cases: 4 })),
      "cases.csv": "case_id,ward\ns0,east\n",
    });
    await load("runs");
    const direct = await open(join(path, "runs"));
    const joined = await open([db, join(path, "cases.csv")]);
    expect(await rates(await stored())).toEqual(await rates(direct));
    expect(await audit(await stored())).toEqual(await audit(direct));
    expect((await rates(joined)).rows).toEqual((await rates(direct)).rows);
    const facts = "SELECT fact, revealed_turn FROM facts ORDER BY ALL";
    expect(await rowsOf(joined, facts)).toEqual(await rowsOf(direct, facts));
    expect(await rowsOf(stored({ length: true }), "SELECT turns FROM episodes WHERE protocol = 'sp'")).toEqual([
      { turns: 2 },
    ]);
    expect(await load("runs")).toMatchObject({ changed: false });
  });

  it("keeps every judge, the arm columns, and cases that come before their results", async () => {
    const { load, stored } = place({
      "first/a.csv": csv([...outcomes(1, 2, { site: "x", judge: "j" }), ...outcomes(2, 2, { site: "x", judge: "k" })]),
      "first/cases.csv": "case_id,specialty\nc0,Surgery\nc1,Surgery\nc2,Surgery\n",
      "b.csv": csv(outcomes(0, 3, { site: "y", judge: "j" })),
    });
    await load("first", { arm: "site" });
    expect(await estimates(stored({ judge: "k" }))).toEqual([1]);
    await load("b.csv");
    expect(await estimates(stored(), { by: "specialty" })).toEqual([0.5, 0]);
  });

  it("is not changed by the same input, even where duplicates are repeats", async () => {
    const { path, db, load, stored } = place({ "a.csv": `${a}c0,a,0\n` });
    await load("a.csv", { duplicates: "repeats" });
    const before = readFileSync(db);
    expect(await load("a.csv", { duplicates: "repeats" })).toMatchObject({
      changed: false,
      rows: [{ table: "episodes", rows: 5 }],
    });
    expect(readFileSync(db).equals(before)).toBe(true);
    appendFileSync(join(path, "a.csv"), "c4,a,1\n");
    expect(await load("a.csv")).toMatchObject({ changed: true, rows: [{ table: "episodes", rows: 6 }] });
    expect(await estimates(stored())).toEqual([0.3]);
  });

  it("keeps what a file held before it was overwritten, unless told to replace it", async () => {
    const { path, load, stored } = place({ "a.csv": a });
    await load("a.csv");
    writeFileSync(join(path, "a.csv"), b);
    await load("a.csv");
    expect(await estimates(stored())).toEqual([0.25, 0.5]);
    await load("a.csv", { replace: true });
    expect(await estimates(stored())).toEqual([0.5]);
  });

  it("is left as it was by a load that fails, and is not created by one", async () => {
    const { path, db, load } = place({
      "a.csv": a,
      "bad.csv": "case_id,success\n1,7\n",
      "other.csv": a.replace("c0,a,1", "c0,a,0"),
    });
    await refusal(load("bad.csv"));
    expect(readdirSync(path)).toHaveLength(3);
    await load("a.csv");
    const before = readFileSync(db);
    await refusal(load("bad.csv", { replace: true }));
    expect(await refusal(load("other.csv"))).toMatch(/study\.duckdb \(loaded from .*a\.csv\): success 1/);
    expect(readFileSync(db).equals(before)).toBe(true);
  });

  it("holds all of a load that is killed while it writes, or none", async () => {
    const { path, db, load, stored } = place({
      "a.csv": a,
      "big.csv": `case_id,model,success\n${times(200_000, (id) => `c${id},big,1\n`).join("")}`,
    });
    await load("a.csv");
    const size = readFileSync(db).length;
    const child = spawn(process.execPath, [COMMAND, "load", "big.csv", "--db", db], {
      cwd: path,
      stdio: "ignore",
      env: { ...process.env, TMPDIR: path },
    });
    const exited = once(child, "exit");
    while (child.exitCode === null && !existsSync(`${db}.wal`) && statSync(db).size === size) await nextTick();
    child.kill("SIGKILL");
    await exited;
    expect([4, 200_004]).toContain((await rowsOf(stored(), "SELECT count(*) AS n FROM episodes"))[0].n);
    expect((await load("big.csv")).rows).toEqual([{ table: "episodes", rows: 200_004 }]);
  });

  it("says plainly that it is locked", async () => {
    const { path, db, load } = place({ "a.csv": a });
    await load("a.csv");
    const holder = await inStore(db, "SELECT model, avg(success) AS rate FROM episodes GROUP BY ALL");
    expect(holder.rows).toEqual([{ model: "a", rate: 0.25 }]);
    for (const args of [
      ["rates", db],
      ["load", "a.csv", "--db", db],
    ])
      expect(await analyzeApart(args, { cwd: path })).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("the store is locked, because another program has it open"),
      });
    holder.db.close();
  });

  it("refuses a newer format, a damaged store and a file that is no store", async () => {
    const { path, db, load, stored } = place({ "a.csv": a });
    await load("a.csv");
    writeFileSync(join(path, "cut.duckdb"), readFileSync(db).subarray(0, 20_000));
    expect(await refusal(open(join(path, "cut.duckdb")))).toContain("the store is damaged");
    (await inStore(db, "UPDATE _manifest SET format = 4")).db.close();
    expect(await refusal(stored())).toContain("format 4, and this release reads up to 3");
    (await inStore(db, "DROP TABLE _manifest")).db.close();
    expect(await refusal(load("a.csv"))).toContain('not written by "analyze load"');
    expect(await refusal(loadStore(join(path, "a.csv"), { db: join(path, "a.csv") }))).toContain("is not a store");
    expect(readFileSync(join(path, "a.csv"), "utf8")).toBe(a);
  });

  it("from another release opens from its inputs alone", async () => {
    const { db, load, stored } = place({ "a.csv": a });
    await load("a.csv");
    (
      await inStore(
        db,
        `DROP TABLE _episodes; UPDATE _manifest SET manifest = json_merge_patch(manifest, '{"version": "0.0.1", "study": null}')`,
      )
    ).db.close();
    expect(await estimates(stored())).toEqual([0.25]);
  });
});

describe("query", () => {
  it("answers over episodes and verdicts with no join", async () => {
    const cwd = folder({ "v.csv": "case_id,model,item_id,met\n1,a,x,1\n1,a,y,0\n1,a,z,\n" });
    const rows = async (sql) => (await analyzeJson(["query", sql, "v.csv"], { cwd })).rows;
    expect(await rows("SELECT model, items, items_judged, completion FROM episodes")).toEqual([
      { model: "a", items: 3, items_judged: 2, completion: 0.5 },
    ]);
    expect(
      await rows("SELECT model, sum(met) AS met, list(item_id ORDER BY item_id) AS ids FROM verdicts GROUP BY ALL;"),
    ).toEqual([{ model: "a", met: 1, ids: '["x","y","z"]' }]);
  });

  it("changes nothing, and reaches no file", async () => {
    const { path } = place({ "a.csv": a });
    const study = await open(join(path, "a.csv"));
    const out = literal(join(path, "out.csv"));
    for (const sql of [
      "DELETE FROM episodes",
      "DELETE FROM memory.episodes",
      "DROP VIEW episodes",
      "SELECT 1; SELECT 2",
      "SET threads = 1",
      "CREATE TABLE t AS SELECT 1",
      "EXPLAIN ANALYZE DELETE FROM memory.episodes",
    ])
      expect(await refusal(query(study, sql)), sql).toContain("read-only");
    for (const sql of [
      `COPY episodes TO ${out}`,
      `FROM read_csv(${literal(join(path, "a.csv"))})`,
      "",
      "SELECT nothing FROM episodes",
    ])
      await refusal(query(study, sql));
    expect(readdirSync(path)).toEqual(["a.csv"]);
    expect(await refusal(query(study, "FROM range(1e12::BIGINT)"))).toContain("more than 1,000,000 rows");
    await exportStudy(study, { out: join(path, "again.parquet") });
    expect(await estimates(open(join(path, "again.parquet")))).toEqual([0.25]);
  });
});

describe("export", () => {
  it("never writes a formula, and reads its own CSV back", async () => {
    const texts = ["=1+1", "+cmd", "-a", "@x", "'=x", "a;=1", "-5"];
    const out = join(folder(), "out.csv");
    await exportStudy(await open(texts.map((text, id) => ({ case_id: id, model: text, "=own": "x", score: -1 }))), {
      out,
    });
    expect(
      readCsv(out)
        .map(({ model }) => model)
        .sort(),
    ).toEqual(["'=1+1", "'+cmd", "'-a", "'@x", "''=x", "a;=1", "-5"].sort());
    expect(readFileSync(out, "utf8")).toMatch(/"'=own"|,'=own/);
    expect(readFileSync(out, "utf8")).toContain('"a;=1"');
    expect((await rowsOf(open(out), "SELECT model FROM episodes ORDER BY case_id")).map(({ model }) => model)).toEqual(
      texts,
    );
  });

  it("writes the table and the rows that are asked for, and never over an input", async () => {
    const cwd = folder({ "v.csv": csv(rubricStudy({ cases: 2 })) });
    expect(
      (
        await analyze(["export", "v.csv", "--table", "episodes", "--where", "model=beta", "--out", "new/e.csv"], {
          cwd,
        })
      ).stdout,
    ).toBe("new/e.csv\n");
    expect(readCsv(join(cwd, "new/e.csv")).map(({ model, items }) => `${model} ${items}`)).toEqual([
      "beta 8",
      "beta 9",
      "beta 8",
      "beta 9",
    ]);
    const study = await open(join(cwd, "v.csv"));
    expect(await refusal(exportStudy(study, { out: join(cwd, "v.csv") }))).toContain("one of the inputs");
    expect(await refusal(exportStudy(study, { out: join(cwd, "v.doc") }))).toContain("names no format");
    expect(
      await refusal(exportStudy(await open(fixture("lz4.feather")), { out: join(cwd, "r.csv"), table: "ratings" })),
    ).toContain("Choose episodes");
  });
});

it("answers queries that are asked side by side", async () => {
  const study = await open(join(folder({ "a.csv": "case_id,success\n1,1\n2,0\n" }), "a.csv"));
  const answers = await Promise.all(times(8, (at) => query(study, `SELECT count(*) + ${at} AS n FROM episodes`)));
  expect(answers.map(({ rows }) => rows[0].n)).toEqual(times(8, (at) => 2 + at));
});

it("writes exports that are asked for side by side", async () => {
  const path = folder({ "a.csv": "case_id,success\n1,1\n2,0\n" });
  const study = await open(join(path, "a.csv"));
  const outs = ["b.csv", "c.arrow", "d.arrow", "e.parquet", "f.json"].map((name) => join(path, name));
  await Promise.all(outs.map((out) => exportStudy(study, { out })));
  for (const out of outs) expect((await rates(await open(out))).rows).toMatchObject([{ cases: 2, estimate: 0.5 }]);
});
