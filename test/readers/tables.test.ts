import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { tableFromArrays } from "apache-arrow";
import { encode } from "iconv-lite";
import { describe, expect, it } from "vitest";
import { agreement, exportStudy, loadStore, rates, readTranscript } from "../../src/index.js";
import { analyzeJson, csv, folder, only, open, studyOf, times } from "../support/index.js";
import { outcomes } from "../support/simulate.js";
import { estimates, findings, fixture, refusal, rowsOf, workbook, zip } from "./support.js";

describe("a table as people save it", () => {
  const clean =
    "case_id,model,specialty,success,icr\n1,a,Pédiatrie,1,0.5\n2,a,Pédiatrie,0,0.25\n3,a,Médecine générale,1,\n";
  const semicolons = clean.replaceAll(",", ";").replaceAll(".", ",");
  const read = (content) =>
    rowsOf(studyOf({ "a.csv": content }), "SELECT case_id, model, specialty, success, icr FROM episodes ORDER BY 1");

  it.each(
    Object.entries({
      "semicolons and decimal commas": semicolons,
      "percent signs": clean.replace("0.5", "50%").replace("0.25", "25 %"),
      "a byte-order mark": `\ufeff${clean}`,
      "UTF-16 with tabs": encode(clean.replaceAll(",", "\t"), "utf-16le", { addBOM: true }),
      "UTF-16, big-endian": encode(clean, "utf-16be", { addBOM: true }),
      "Windows-1252": encode(semicolons, "windows-1252"),
      CRLF: clean.replaceAll("\n", "\r\n"),
      "rows added on another system": clean.replace("0.5\n", "0.5\r\n"),
      "a title": `Results of May;;;;\n;;;;\n${semicolons}`,
      "blank rows": `\n${clean.replace("\n2", "\n\n,,,,\n2")},,,,\n`,
      "a line of spaces": clean.replace("\n2", "\n  \n2"),
      "doubled returns": clean.replaceAll("\n", "\r\r\n"),
      "other headers": clean.replace(/.*/, " Case ID ,MODEL,Specialty,Success,ICR"),
      "words for outcomes": clean
        .replace(",1,0.5", ",yes,0.5")
        .replace(",0,", ",FALSE,")
        .replace(",1,\n", ",TRUE,NA\n"),
      "stray case and spaces": clean.replace("2,a,Pédiatrie", "2\u00a0,A ,\tPédiatrie"),
    }),
  )("%s", async (_, content) => {
    expect(await read(content)).toEqual([
      { case_id: "1", model: "a", specialty: "Pédiatrie", success: 1, icr: 0.5 },
      { case_id: "2", model: "a", specialty: "Pédiatrie", success: 0, icr: 0.25 },
      { case_id: "3", model: "a", specialty: "Médecine générale", success: 1, icr: null },
    ]);
  });

  it("a label keeps one group through a full stop, wide letters or an unseen character", async () => {
    const rows = ["alpha", "alpha", "alpha.", "ａｌｐｈａ", "al\u200bpha"].map((model, id) => ({
      case_id: id,
      model,
      success: 1,
    }));
    expect(only((await rates(await studyOf(rows), { by: "model" })).rows)).toMatchObject({ model: "alpha", cases: 5 });
  });

  it("a row of totals is refused, and not taken for a case", async () => {
    expect(await refusal(read("case_id,score\n1,2\n2,4\nMean,3\n"))).toContain(
      'row 4, column "case_id": "Mean" marks a row of totals',
    );
  });

  it("a competency's name stands for its code", async () => {
    const rows = ["PC", "Patient Care", "systems based practice"].map((competency, index) => ({
      case_id: 1,
      item_id: index,
      competency,
      met: "Yes",
    }));
    expect(
      (await rates(await studyOf(rows), { by: "competency", metric: "completion_micro" })).rows.map(
        (row) => row.competency,
      ),
    ).toEqual(["PC", "SBP"]);
  });
});

describe("a workbook", () => {
  const sheets = {
    "Read me": [["Fill in the next sheet."]],
    May: [["Results"], [], ["case_id", "model", "success"], [1, { value: "a", rowSpan: 2 }, true], [2, null, false]],
    June: [
      ["case_id", "model", "success"],
      [1, "b", 1],
    ],
  };

  it("gives every sheet of results, or the one that is named", async () => {
    const files = { "a.xlsx": await workbook(sheets) };
    expect(await estimates(studyOf(files))).toEqual([0.5, 1]);
    expect(await estimates(studyOf(files, { sheet: "june" }))).toEqual([1]);
    expect(await refusal(studyOf(files, { sheet: "July" }))).toContain('Choose "Read me", "May" or "June"');
  });

  it("names the sheet and the row of a bad value", async () => {
    const files = { "a.xlsx": await workbook({ May: [...sheets.May, [3, "a", 7]] }) };
    expect(await refusal(studyOf(files))).toContain('a.xlsx, sheet "May", row 6, column "success": 7 is not 0 or 1');
  });

  it("may have a sheet for each rater", async () => {
    const sheet = (...values) => [["unit", "value"], ...values.map((value, unit) => [unit, value])];
    const study = await studyOf(
      { "a.xlsx": await workbook({ A: sheet(1, 2, 3), B: sheet(1, 2, 5) }) },
      { map: { rater: "sheet" } },
    );
    expect(only((await agreement(study)).rows, { statistic: "percent_agreement" }).estimate).toBe(2 / 3);
  });
});

describe("Arrow and tables in memory", () => {
  it.each(["lz4.feather", "zstd.feather"])("%s from pandas", async (name) => {
    expect(await estimates(open(fixture(name)))).toEqual([2 / 3, expect.closeTo(0.4, 12)]);
  });

  it("takes plain objects, a DataFrame and an Arrow Table, beside files", async () => {
    const frame = {
      columns: ["case_id", "model", "success"],
      values: [
        [1, "b", 1],
        [2, "b", NaN],
      ],
    };
    const table = tableFromArrays({ case_id: Int32Array.of(1), model: ["c"], success: [false] });
    expect(await estimates(open(outcomes(1, 4)))).toEqual([0.25]);
    expect(await estimates(open(frame))).toEqual([1]);
    expect(
      await estimates(
        open([outcomes(1, 4, { model: "a" }), frame, table, folder({ "d.csv": csv(outcomes(1, 2, { model: "d" })) })]),
      ),
    ).toEqual([0.25, 1, 0, 0.5]);
    expect(await refusal(open([{ case_id: 1, success: 2 }]))).toContain('table 1, row 1, column "success"');
    expect(await refusal(open(7))).toContain("this is no table");
  });

  it("may hold the dialogue itself", async () => {
    const study = open([{ case_id: 1, success: 1, transcript: [{ role: "user", content: "Hello" }] }]);
    expect(await readTranscript((await rowsOf(study, "FROM episodes"))[0].transcript)).toEqual([
      { role: "user", text: "Hello", turn: 1 },
    ]);
  });
});

describe("a sheet for raters", () => {
  const sheet = (...values) =>
    csv(
      values.map((value, index) => ({
        unit: `u${index}`,
        rater: "A",
        case: "c",
        question: "Is this met?",
        record: "patient: Hello,\n\nclinician: Hi",
        scale: "1..5",
        value,
      })),
    );

  it("counts blank ratings as missing, unless another copy fills them in", async () => {
    const study = await studyOf({ "blank.csv": sheet("", "", ""), "filled.csv": sheet(4, "", 5) });
    expect(await rowsOf(study, "SELECT value FROM ratings ORDER BY unit")).toEqual([{ value: "4" }, { value: "5" }]);
    expect((await findings(study)).missing_ratings.count).toBe(1);
  });

  it("refuses a rating that is off its own scale", async () => {
    expect(await refusal(studyOf({ "a.csv": sheet(4, 45) }))).toContain(
      'row 3, column "value": "45" is not on the scale 1..5',
    );
  });
});

describe("a large table of verdicts", () => {
  const padding = "x".repeat(100);
  const rows = times(
    45_000,
    (index) => `${padding}${index % 9000},i${Math.floor(index / 9000)},${Number(index < 9000)}\n`,
  ).join("");
  const withLast = (last, options = {}) => studyOf({ "a.csv": `case_id,item_id,met\n${rows}${last}` }, options);

  it("is grouped whatever the order of its rows", async () => {
    expect(await estimates(withLast(""))).toEqual([expect.closeTo(0.2, 12), 0.2]);
  });

  it("still names the row of a fault, and knows which row is the last", async () => {
    expect(await refusal(withLast("c,i0,2\n"))).toContain('row 45002, column "met": 2 is not 0 or 1');
    expect(await refusal(withLast(`${padding}0,i0,0\n`))).toMatch(/row 2: met 1\n.*row 45002: met 0/);
    expect(
      await estimates(withLast(`${padding}0,i0,0\n`, { duplicates: "last" }), { metric: "completion_micro" }),
    ).toEqual([8999 / 45_000]);
  });
});

describe("many small files with one header", () => {
  const files = Object.fromEntries(
    times(30, (at) => [`m${at % 2}/run${at}.csv`, `Title\nquestion,success\nWhy?,${at % 2}\n,\nHow?,1\n`]),
  );
  const read = (more, options = {}) =>
    open(folder({ ...files, ...more }), { fromPath: "{model}/run{repeat}.csv", map: { case_id: "row" }, ...options });

  it("keep their own paths and row numbers, and one without rows is named", async () => {
    const study = await read({ "m0/run99.csv": "question,success\n" });
    expect((await rates(study)).rows).toMatchObject([
      { model: "m0", estimate: 0.5, cases: 2 },
      { model: "m1", estimate: 1, cases: 2 },
    ]);
    expect(study.sources).toHaveLength(1);
    expect(study.notes.slice(1)).toEqual([expect.stringMatching(/run99\.csv \(it has a header but no rows\)/)]);
  });

  it("name the file and the row of a fault", async () => {
    expect(await refusal(read({ "m1/run7.csv": "question,success\nWhy?,1\nHow?,3\n" }))).toContain(
      'run7.csv, row 3, column "success": 3 is not',
    );
    expect(await refusal(read({ "m1/run7.csv": "question,success\nWhy?,1\nHow?\n" }))).toContain(
      "run7.csv, row 3: the row has 1 of",
    );
  });

  describe("and no title", () => {
    const layouts = [
      "case_id,note,success\nID,plain,1\n",
      '\ufeff"case_id",note,success\r\nID,"two\r\nlines",1',
      'case_id,note,success\n\nID,"case_id,note,success\n",0\ncase_id,note,\n',
      "case_id\tnote\tsuccess\nID\ta,b\t0\n",
    ];
    const plain = Object.fromEntries(times(40, (at) => [`${at}.csv`, layouts[at % 4].replace("ID", `c${at}`)]));

    it("give the rows that each gives alone", async () => {
      const path = folder(plain);
      const rowsIn = (input) =>
        rowsOf(open(input, { arm: "file" }), "SELECT case_id, note, success, file, row::INT AS row FROM episodes");
      const alone = [];
      for (const at of [4, 5, 6, 7]) alone.push(...(await rowsIn(join(path, `${at}.csv`))));
      const together = await rowsIn(path);
      expect(together).toHaveLength(50);
      expect(together).toEqual(expect.arrayContaining(alone));
    });

    it("are refused where one's open quotation mark would close in the next", async () => {
      const [opens, closes] = ['c0,"open,1\n', 'c4,closed",1\n'].map((row) => `case_id,note,success\n${row}`);
      const path = folder({ ...plain, "0.csv": opens, "2.csv": closes });
      expect(await refusal(open(path))).toMatch(/\b0\.csv.*quotation mark/);
    });
  });

  it("keep their order", async () => {
    const options = { fromPath: "{model}/*.csv", map: { case_id: "question" } };
    const last = { "m1/run99.csv": "question,success\nWhy?,0\nHow?,0\n" };
    expect(await estimates(read(last, { ...options, duplicates: "last" }))).toEqual([0.5, 0]);
    expect(await estimates(read(last, { ...options, duplicates: "first" }))).toEqual([0.5, 1]);
  });
});

describe("paths", () => {
  it.each(["a b", "it's", 'say "x"', "[1]*?{a,b}", "a\\b", "$HOME;`x`", "année=1", "-x", "100%#"])(
    "%s works as a folder and as a name",
    async (name) => {
      const path = folder({ [`${name}/${name}.csv`]: csv(outcomes(1, 4)) });
      const study = await open(join(path, name));
      for (const ending of ["parquet", "jsonl", "csv"]) {
        const out = join(path, "out", name, `${name}.${ending}`);
        await exportStudy(study, { out });
        expect(await estimates(open(out))).toEqual([0.25]);
      }
      const db = join(path, `${name}.duckdb`);
      const loading = loadStore(join(path, name), { db });
      if (name.includes("\\")) expect(await refusal(loading)).toContain("cannot hold a backslash");
      else expect(await loading.then(() => estimates(open(db)))).toEqual([0.25]);
    },
  );

  it("a loop of links, a broken link and a pipe neither hang nor stop a folder", async () => {
    const path = folder({ "deep/a.csv": csv(outcomes(1, 4)) });
    symlinkSync("..", join(path, "deep/up"));
    symlinkSync("self.csv", join(path, "self.csv"));
    symlinkSync("gone", join(path, "broken.csv"));
    execFileSync("mkfifo", [join(path, "pipe.csv")]);
    const study = await open(path);
    expect(await estimates(study)).toEqual([0.25]);
    expect(study.notes.join()).toMatch(/Skipped 3 files/);
    expect(await estimates(open(join(path, "**/a.csv")))).toEqual([0.25]);
    expect(await refusal(open(join(path, "self.csv")))).toContain("loop of symbolic links");
  });
});

describe("limits", () => {
  const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;

  it.each([
    ["a row's length", "a.csv", async () => `case_id,success,note\n1,1,${"x".repeat(9e6)}\n`, "longer than 8 MB"],
    [
      "a line's length",
      "a.jsonl",
      async () => `{"case_id": 1, "success": 1, "note": "${"x".repeat(65e6)}"}\n`,
      "larger than 64 MB",
    ],
    [
      "columns",
      "a.csv",
      async () => `case_id,success,${times(2000, (index) => `c${index}`).join()}\n`,
      "the limit is 2,000",
    ],
    [
      "nesting in a log",
      "a.json",
      async () =>
        `{"eval": {"task": "t", "model": "m", "run_id": "r"}, "samples": [{"id": 1, "scores": {"s": {"value": 1}}, "metadata": {"deep": ${nested(100_000)}}}]}`,
      "200 levels",
    ],
    ["a log's expansion", "a.eval", () => zip({ "header.json": Buffer.alloc(101e6) }), "200 times its size"],
    ["a workbook's expansion", "a.xlsx", () => zip({ "xl/workbook.xml": Buffer.alloc(101e6) }), "200 times its size"],
    [
      "a workbook's span",
      "a.xlsx",
      () =>
        zip({
          "xl/_rels/workbook.xml.rels": Buffer.from('<Relationship Id="a" Target="worksheets/sheet1.xml"/>'),
          "xl/workbook.xml": Buffer.from('<sheet r:id="a"/>'),
          "xl/worksheets/sheet1.xml": Buffer.from('<c r="XFD1048576"/>'),
        }),
      "20,000,000 cells",
    ],
  ])("on %s", async (_, name, make, message) =>
    expect(await refusal(studyOf({ [name]: await make() }))).toContain(message),
  );

  it("a table's own JSON may nest to any depth", async () => {
    expect(
      await estimates(studyOf({ "a.jsonl": `{"case_id": 1, "success": 1, "deep": ${nested(100_000)}}\n` })),
    ).toEqual([1]);
  });
});

it("reads a workbook whole on a machine so busy that every step seems slow", async () => {
  const rows = times(5000, (index) => [`c${index}`, index % 4 ? 0 : 1]);
  const cwd = folder({ "a.xlsx": await workbook({ A: [["case_id", "success"], ...rows] }) });
  const env = { ...process.env, NODE_OPTIONS: "--import data:text/javascript,globalThis.t=0;Date.now=()=>t+=10" };
  expect((await analyzeJson(["rates", "a.xlsx"], { cwd, env })).rows).toMatchObject([{ cases: 5000, estimate: 0.25 }]);
});

it("reads a competency that is typed in full-width letters as its code", async () => {
  const rows = ["PC", "ＰＣ", "Ｐａｔｉｅｎｔ　ｃａｒｅ"].map((competency, at) => ({
    case_id: at,
    item_id: 1,
    competency,
    met: 1,
  }));
  expect(await rowsOf(studyOf(rows), "SELECT DISTINCT competency FROM verdicts")).toEqual([{ competency: "PC" }]);
});
