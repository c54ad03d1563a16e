import type { Command } from "commander";
import { basename, extname } from "node:path";
import { InputError } from "../base/errors.js";
import { without } from "../base/values.js";
import { listOf } from "../base/words.js";
import type { StudyOptions } from "../load/options.js";
import type { WriteReportOptions } from "../report/write.js";
import { EXAMPLE_ABOUT, usesExample } from "./default-input.js";
import { addFlags, commaList } from "./flags.js";
import { addInputs, namesTranscripts, needsOf, reportInputs, startDatabase, withStudy } from "./inputs.js";
import { printLine } from "./output.js";

type ReportFlags = WriteReportOptions & StudyOptions & { report?: string; out: string };

/** The command line as a shell would take it, without `--out` and `--force`, which change nothing in the report. */
function commandLine(args: readonly string[], shown: (path: string) => string): string {
  const kept = args.filter((arg, index) => !/^--(force$|out(=|$))/.test(arg) && args[index - 1] !== "--out");
  const words = kept.map((arg) =>
    arg.replace(/^(--[\w-]+=)?(.*)$/s, (_, flag: string = "", value: string) => flag + shown(value)),
  );
  return [
    "analyze",
    ...words.map((word) => (/^[\w./=,:+@%-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)),
  ].join(" ");
}

async function report(inputs: string[], flags: ReportFlags & { report: string }): Promise<void> {
  await startDatabase();
  if (!flags.html && !flags.transcripts) (await import("../charts/draw-aside.js")).startDrawing();
  const { Layout } = await import("../report/layout.js");
  const exclude = new Layout(flags.out, basename(flags.report, extname(flags.report))).paths;
  const writer = import("../report/write.js");
  await withStudy(
    inputs,
    {
      ...needsOf([flags.cluster]),
      length: true,
      ...flags,
      exclude,
      transcripts: namesTranscripts(flags, [...inputs, flags.report]),
    },
    async (study, { recipes }) => {
      const [{ writeReport }, { printNotes }, { shownPath }] = await Promise.all([
        writer,
        import("./print.js"),
        import("../report/methods.js"),
      ]);
      const command = commandLine(process.argv.slice(2), shownPath);
      const written = await writeReport(study, {
        ...flags,
        recipe: flags.report,
        command,
        inputRecipes: without(recipes, [flags.report]),
        ...(usesExample(inputs) && { about: EXAMPLE_ABOUT, isExample: true, caseText: true }),
      });
      printNotes([...written.remarks, ...written.notes]);
      printLine(written.documents.join("\n"));
    },
  );
}

/** `analyze --report NAME`, which is the program's own action and not a subcommand. */
export function addReportAction(program: Command): void {
  program
    .usage("--report <name|file> [inputs...] [options]\n       analyze <command> [inputs...] [options]")
    .option("--report <name|file>", "write a report from a recipe: paper, strategies, agreement or a YAML file")
    .option("--out <dir>", "the folder that gets reports/ and figures/", ".")
    .option("--figures <formats>", "the figures' formats: svg, pdf, png and tiff (default: svg)", commaList)
    .option("--style <name>", "a publisher's numbers, labels and references: nature, jama, nejm or acl")
    .option("--word", "also write Word: the main text, the supplement, and a workbook of source data")
    .option("--latex", "also write LaTeX: the documents, each table, macros for the numbers, and PDF figures")
    .option("--html", "also write one HTML file, with a way down from each number to its cases")
    .option("--case-text", "quote rubric items and facts, which may be private, and not just their ids")
    .option("--transcripts", "put the dialogues, which may be private, in the HTML file; implies --case-text")
    .option("--force", "replace or remove files that someone has written or edited")
    .option("--baseline <strategy>", "the strategy that the others are compared with");
  addFlags(program, [
    "metric",
    "where",
    "cluster",
    "missing",
    "plannedSubset",
    "lowerIsBetter",
    "higherIsBetter",
    "adjust",
  ]);
  addFlags(program, ["method", "level", "draws", "seed"]);
  addFlags(program, ["margin", "group", "contextLimit", "labels", "reference", "fullInformation", "width"]);
  addInputs(program).action(async (inputs: string[], flags: ReportFlags) => {
    if (flags.report === "--help") program.help();
    if (flags.report !== undefined)
      return report(await reportInputs(inputs, flags.report), { ...flags, report: flags.report });
    if (inputs.length === 0) program.help({ error: process.argv.length > 2 });
    const commands = listOf(
      program.commands.map((command) => command.name()),
      30,
      "or",
    );
    throw new InputError(
      `${inputs[0]}: there is no such command. Use --report paper before your inputs, or one of ${commands}.`,
    );
  });
}
