import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { analyze, analyzeApart, analyzeJson, csv, folder } from "../support/index.js";
import { evidenceStudy, outcomes, rubricStudy, shuffled } from "../support/simulate.js";

const contentsOf = (path) =>
  Object.fromEntries(
    readdirSync(path, { recursive: true })
      .sort()
      .filter((name) => statSync(join(path, name)).isFile())
      .map((name) => [name, readFileSync(join(path, name), "utf8")]),
  );

describe("output", () => {
  const files = {
    "r.csv": csv([...outcomes(17, 20, { model: "=a_b|c & 5%" }), ...outcomes(5, 20, { model: "plain" })]),
  };

  it("has the documented JSON fields", async () => {
    const cwd = folder({
      "e.csv": csv(evidenceStudy().map((row, turns) => ({ ...row, turns }))),
      "r.csv": "unit,rater,value\n1,a,1\n1,b,2\n2,a,3\n2,b,3\n",
    });
    const fields = {
      "rates e.csv": "model strategy metric cases clusters missing worst best",
      "compare e.csv --between model":
        "strategy metric a b bootstrap_lower bootstrap_upper p p_adjusted cases clusters verdict",
      "rank e.csv --between model": "model metric rank rank_lower rank_upper",
      "correlate e.csv": "statistic level points p",
      "curve e.csv --x turns --bins 3": "metric x x_min x_max cases",
      "agreement r.csv": "statistic units raters",
    };
    for (const [command, names] of Object.entries(fields)) {
      const result = await analyzeJson(command.split(" "), { cwd });
      expect(Object.keys(result)).toEqual(["rows", "notes"]);
      expect(Object.keys(result.rows[0]), command).toEqual(
        expect.arrayContaining(["estimate", "lower", "upper", "method", ...names.split(" ")]),
      );
    }
  });

  it.each([
    ["table", /=a_b\|c & 5% +success +85\.0% +64\.0 to 94\.8 +20/],
    ["csv", /^'=a_b\|c & 5%,success,0\.85,0\.6395/m],
    ["markdown", /^\| =a_b\\\|c & 5% +\| success \| +85\.0% \|/m],
    ["latex", /^=a\\_b\\textbar\{\}c \\& 5\\% +& success & +85\.0\\% &/m],
  ])("as %s keeps names as text", async (format, line) => {
    expect((await analyze(["rates", "r.csv", "--format", format], { cwd: folder(files) })).stdout).toMatch(line);
  });

  it("gives a verdict in words, and keeps notes off standard output", async () => {
    const cwd = folder({
      "r.csv": csv([
        ...outcomes(12, 20, { model: "a" }),
        ...outcomes(10, 20, { model: "b" }),
        ...outcomes(1, 1, { model: "b" }),
      ]),
    });
    const { stdout, stderr } = await analyze(["compare", "r.csv", "--between", "model"], { cwd });
    expect(stdout).toMatch(
      /a scored 10\.0 points above b in success \(95% CI .*; 20 cases; p = 0\.157\): inconclusive\. This study could detect a gap of about/,
    );
    expect([stdout.includes("note:"), stderr.startsWith("note: 1 row repeats")]).toEqual([false, true]);
  });

  it("comes from results/ or else from the example, and says which", async () => {
    expect((await analyze(["rates"], { cwd: folder({ "results/r.csv": files["r.csv"] }) })).stderr).toContain(
      "this reads results/",
    );
    expect((await analyze(["rates"])).stderr).toContain("the bundled example");
  });
});

describe("a report", () => {
  it("has the same bytes on a second run and on shuffled rows", async () => {
    const rows = rubricStudy().map((row) => ({ ...row, score: Math.sqrt(row.context_tokens) }));
    const written = [];
    for (const order of [rows, rows, shuffled(rows)]) {
      const cwd = folder({ "r.csv": csv(order) });
      expect(
        (await analyzeApart(["--report", "paper", "r.csv", "--out", `out${written.length}`], { cwd })).status,
      ).toBe(0);
      written.push(contentsOf(join(cwd, `out${written.length}`)));
    }
    expect(Object.keys(written[0])).toEqual(
      expect.arrayContaining([
        "reports/paper.md",
        "reports/paper.json",
        "figures/paper/overall.svg",
        "figures/paper/overall.vl.json",
      ]),
    );
    expect(written[1]).toEqual(written[0]);
    expect(written[2]).toEqual(written[0]);
  });

  it("is left untouched by bad input, which exits 2 and names the cause", async () => {
    const cwd = folder({
      "good.csv": csv(outcomes(3, 5)),
      "empty.csv": "",
      "column.csv": "case_id,model,sucess\n1,m,1\n",
      "value.csv": "case_id,success\n1,7\n",
      "bad.yaml": "title: x\nsections:\n  - overall\n  - radar\n",
    });
    await analyze(["--report", "paper", "good.csv", "--out", "out"], { cwd });
    const before = contentsOf(join(cwd, "out"));
    const causes = {
      "paper absent.csv": "absent.csv: no such file",
      "paper empty.csv": "empty.csv: the file is empty",
      "paper column.csv": /column\.csv: it has no "success".*"sucess"/,
      "paper value.csv": 'value.csv, row 2, column "success": 7 is not 0 or 1',
      "paper good.csv --level 95": "Write 0.95",
      "paper good.csv --baseline direct": "--baseline direct",
      "paper good.csv --colour": "unknown option",
      "poster good.csv": "no such recipe",
      "bad.yaml good.csv": "bad.yaml, line 4, sections",
    };
    for (const [args, cause] of Object.entries(causes)) {
      const { status, stdout, stderr } = await analyze(["--report", ...args.split(" "), "--out", "out"], { cwd });
      expect({ status, stdout }, args).toEqual({ status: 2, stdout: "" });
      expect(stderr).toMatch(cause);
      expect(stderr).not.toMatch(/^\s+at /m);
    }
    expect(contentsOf(join(cwd, "out"))).toEqual(before);
  });

  it("removes its own stale figures, and no other file", async () => {
    const cwd = folder({ "full.csv": csv(evidenceStudy()), "small.csv": csv(outcomes(3, 5)) });
    await analyze(["--report", "paper", "full.csv"], { cwd });
    writeFileSync(join(cwd, "figures/paper/mine.svg"), "mine");
    expect(readdirSync(join(cwd, "figures/paper"))).toContain("static.svg");
    await analyze(["--report", "paper", "small.csv"], { cwd });
    expect(readdirSync(join(cwd, "figures/paper")).filter((name) => !/^(overall|flow)\./.test(name))).toEqual([
      "mine.svg",
    ]);
  });

  it("does not read itself when it is written into its input folder", async () => {
    const cwd = folder({ "r.csv": csv(evidenceStudy()) });
    await analyze(["--report", "paper", "."], { cwd });
    const first = contentsOf(cwd);
    await analyze(["--report", "paper", "."], { cwd });
    expect(contentsOf(cwd)).toEqual(first);
  });
});

it("--help fits one screen and names every command, and the report has its own", async () => {
  const lines = (await analyze(["--help"])).stdout.trimEnd().split("\n");
  expect([lines.length <= 24, lines.every((line) => line.length <= 80)]).toEqual([true, true]);
  expect(lines.join(" ").split(" ")).toEqual(expect.arrayContaining(["rates", "fit", "dissent", "export", "cases"]));
  expect((await analyze(["--report", "paper", "--help"])).stdout).toContain("--word");
});

it("compare with no --between says which columns vary", async () => {
  const cwd = folder({ "r.csv": "case_id,model,strategy,success\n1,a,cot,1\n1,b,cot,0\n" });
  const { status, stderr } = await analyze(["compare", "r.csv"], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining("These vary: model (a and b).")]);
});
