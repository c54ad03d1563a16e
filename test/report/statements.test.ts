import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { Database } from "../../src/base/database.js";
import { compare, consistency } from "../../src/index.js";
import { buildReport } from "../../src/report/build.js";
import { folder, studyOf, times } from "../support/index.js";
import { displayOf, proseOf } from "../support/report.js";
import { outcomes, randomFrom, rubricStudy } from "../support/simulate.js";

async function reportOn(rows, yaml = "title: Results", options = {}) {
  const recipe = join(folder({ "mine.yaml": yaml }), "mine.yaml");
  const report = await buildReport(await studyOf(rows), { recipe, draws: 99, ...options });
  return { ...report, text: proseOf(...report.document.sections, ...report.supplement.sections) };
}

const MODELS = ["a", "b", "c", "d"];
const withStatic = MODELS.flatMap((model, at) => [
  ...outcomes(40, 40, { model, strategy: "static", icr: 1 }),
  ...outcomes(10 + at, 40, { model, strategy: "direct", icr: 0.5 - at / 10 }),
]);

it("keeps full-information arms out of the ICR trend, and says that the hardest cases leave them out", async () => {
  const { data, text } = await reportOn(withStatic);
  // Among the interactive arms, success rises in a line as ICR falls.
  expect(data.sections.evidence.correlations[0]).toMatchObject({ points: 4, estimate: expect.closeTo(-1, 9) });
  expect(text).toContain("27 of 40 cases (67.5%) were solved by no interactive configuration.");
});

it("calls a loss a rise where less is better", async () => {
  const rows = withStatic.map((row) => ({ ...row, harm: 1 - row.success }));
  const { text } = await reportOn(rows, "sections: [static]", { metric: "harm", lowerIsBetter: "harm" });
  expect(text).toContain("A rise was shown for all four models");
});

it("claims that rank ranges hold together only under Holm's adjustment", async () => {
  const { text } = await reportOn(withStatic, "sections: [overall, methods]", { adjust: "none" });
  expect(text).toContain("need not hold simultaneously");
});

it("states a planned comparison of groups once, with its strategy and its members", async () => {
  const yaml = "sections: [findings, overall]\ngroups: {first: [a, b]}\nprimary: {contrasts: [[first, other]]}";
  const { data, text, ...report } = await reportOn(withStatic, yaml);
  expect(data.findings.filter((own) => own.includes("first and other"))).toEqual([
    expect.stringMatching(/^With the direct strategy, the difference in success between first and other was −5.0/),
  ]);
  expect(text).toContain("The group first is the mean of a and b.");
  const { columns, caption } = displayOf(report, "table", "primary");
  expect(columns.map(({ header }) => header).filter((header) => /\bP$|metric/.test(header))).toEqual(["adjusted P"]);
  expect(caption).toContain("success");
});

it("accounts for every planned comparison in the findings", async () => {
  const { data } = await reportOn(
    withStatic,
    "sections: [findings]\nprimary: {contrasts: [[a, b], [a, c], [a, d], [b, c]]}",
  );
  expect(data.findings[0]).toContain(
    "four planned comparisons of success with the direct strategy, four were inconclusive",
  );
});

it("scales run-to-run noise to the whole arm where only some cases were repeated", async () => {
  const first = outcomes(400, 400, { repeat: 1 });
  const again = first.slice(0, 100).map((row, at) => ({ ...row, repeat: 2, success: Number(at >= 20) }));
  // Two runs disagree on a fifth of the cases, so their difference over 400 has a variance of 0.2 / 400.
  const [row] = (await consistency(await studyOf([...first, ...again]))).rows;
  expect(row.run_to_run).toBeCloseTo(1.959964 * Math.sqrt(0.2 / 400), 6);
  const { text } = await reportOn([...first, { ...first[0], repeat: 2 }], "sections: [overall]");
  expect(text).toContain("Repeated runs gave the same success every time, over 1 case");
});

it("counts failures for an average run where there are repeats", async () => {
  const rows = [1, 2].flatMap((repeat) => outcomes(30, 40, { repeat, icr: 0.2 }));
  expect((await reportOn(rows, "sections: [evidence]")).text).toContain("Of about 10 failures a run");
});

it("does not call a slope that may be 0 an association", async () => {
  const rows = times(40, (case_id) => ({ case_id, success: case_id % 2, context_tokens: 100 + case_id }));
  expect((await reportOn(rows, "sections: [length]")).text).toMatch(
    /^Context length was not shown to be associated with success.* Each 10% increase/,
  );
});

it("says when one margin meets several units", async () => {
  const study = await studyOf(withStatic.map((row, at) => ({ ...row, turns: at % 7 })));
  const { notes } = await compare(study, { between: "model", metric: ["success", "turns"], margin: 0.1, draws: 99 });
  expect(notes.join()).toContain("applied to success and turns, each in its own units");
});

it("names the model where only one of several has the planned strategy", async () => {
  const rows = [...withStatic, ...outcomes(30, 40, { model: "b", strategy: "mdt" })];
  const { data, ...report } = await reportOn(
    rows,
    "sections: [findings, strategies]\nprimary: {contrasts: [[mdt, direct]]}",
  );
  expect(data.findings[0]).toMatch(/^For b, success was .* higher for a multidisciplinary team/);
  for (const name of ["primary", "strategies"]) expect(displayOf(report, "table", name).rows[0][0].text).toBe("b");
});

it("does not let an arm that saw one specialty make it look the weakest", async () => {
  const arm = (model, specialty, solved) =>
    outcomes(solved, 20, { model, specialty }).map((row) => ({ ...row, case_id: specialty + row.case_id }));
  const rows = ["a", "b"].flatMap((model) => [...arm(model, "Cardiology", 19), ...arm(model, "Neurology", 6)]);
  const { text } = await reportOn([...rows, ...arm("weak", "Cardiology", 0)], "sections: [specialty]");
  expect(text).toMatch(/differed by specialty for both models.* For a, it was lowest in Neurology \(30.0%/);
});

it("does not call a figure weighted by cases the mean of the models", async () => {
  const rows = withStatic.filter(({ model }, at) => model !== "a" || at % 2);
  expect((await reportOn(rows, "sections: [static]")).text).toMatch(/^Pooled over four models/);
});

it("says wherever it gives a planned difference that it is adjusted", async () => {
  const rows = withStatic.map((row) => ({ ...row, age: 20 + (row.case_id.slice(1) % 7) }));
  const { data, text, ...report } = await reportOn(rows, "primary: {contrasts: [[a, d]], covariates: [age]}");
  expect(data.findings[0]).toContain("after adjustment for age, the difference in success between a and d");
  expect(displayOf(report, "table", "primary-summary").caption).toContain("adjusted for age");
  expect(displayOf(report, "figure", "primary").caption).toMatch(/adjusted for age/);
  expect(text.match(/after adjustment for age/g)).toHaveLength(2);
});

it("says the same whichever section's queries end first", async () => {
  const rows = rubricStudy({ cases: 24 });
  const usual = await reportOn(rows);
  const [random, { query }] = [randomFrom(1), Database.prototype];
  const spy = vi.spyOn(Database.prototype, "query").mockImplementation(async function (sql) {
    await sleep(40 * random() ** 4);
    return query.call(this, sql);
  });
  onTestFinished(() => spy.mockRestore());
  const delayed = await reportOn(rows);
  expect(spy).toHaveBeenCalled();
  expect(delayed.data.findings).toEqual(usual.data.findings);
  // The two studies differ in their folders, which only the methods name.
  expect({ ...delayed.data.sections, methods: null }).toEqual({ ...usual.data.sections, methods: null });
});
