import { existsSync, readFileSync, statSync } from "node:fs";
import { Option, type Command } from "commander";
import { InputError } from "../base/errors.js";
import { toList } from "../base/values.js";
import type { StudyOptions } from "../load/options.js";
import type { Where } from "../study/filter.js";
import type { Study } from "../study/study.js";
import { DEFAULT_INPUT_HELP, defaultInput } from "./default-input.js";
import { assignments, commaList, repeatable } from "./flags.js";
import { withProgressBar } from "./progress.js";

/** `--na a=1 --na a=2` is `--na a=1,2`. */
function valueLists(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [[name, values]] = Object.entries(assignments(text)) as [[string, string]];
  return { ...earlier, [name]: Object.hasOwn(earlier, name) ? `${earlier[name]},${values}` : values };
}

/** Declares the inputs and the flags that say how to read them. */
export function addInputs(command: Command): Command {
  const options = [
    new Option("--map <name=expr>", "make a column from another, a JSON path or a SQL expression").argParser(
      assignments,
    ),
    new Option("--from-path <pattern>", "make columns from each file's path: '{dataset}/{model}.json'"),
    new Option("--stack <pattern>", "turn columns into rows: 'run{repeat}_{}' or dimension=Q1,Q2").argParser(
      repeatable,
    ),
    new Option("--range <column=a..b>", "refuse any other value").argParser(assignments),
    new Option("--na <column=values>", "read these values as missing").argParser(valueLists),
    new Option("--same <columns>", "refuse a case whose rows disagree in these").argParser(commaList),
    new Option("--exact <columns>", "keep apart labels that differ only in case or spacing").argParser(commaList),
    new Option("--sheet <name>", "read only this sheet of a workbook"),
    new Option("--rows <path>", "where the rows are in a JSON document: report.items"),
    new Option("--scorer <name>", "the score to use from a harness that records several"),
    new Option("--length", "count tokens and turns from transcripts (default: only where they are asked for)"),
    new Option("--raters <columns>", "the columns of a rating sheet that has one for each rater").argParser(commaList),
    new Option("--arm <columns>", "more columns that tell arms apart").argParser(commaList),
    new Option("--duplicates <how>", "what to do with rows that disagree").choices(["first", "last", "repeats"]),
    new Option("--judge <name>", "whose verdicts to use where episodes have several judges"),
  ];
  for (const option of options) command.addOption(option.helpGroup("Reading the inputs:"));
  return command.argument("[inputs...]", `files, folders, globs, a recipe or a store (default: ${DEFAULT_INPUT_HELP})`);
}

/** The inputs of a report: those that are named, else its recipe if that lists any. */
export async function reportInputs(named: string[], recipe: string): Promise<string[]> {
  const { listsInputs } = await import("../load/plan.js");
  return named.length === 0 && (await listsInputs(recipe)) ? [recipe] : named;
}

/** The recipes among the inputs, and their conditions with the command's own. */
interface Narrowing {
  recipes: string[];
  where?: Where;
}

async function narrowingOf(inputs: readonly string[], where?: Where): Promise<Narrowing> {
  const recipes = inputs.filter((input) => /\.ya?ml$/i.test(input) && existsSync(input));
  if (recipes.length === 0) return { recipes, where };
  const { lensOf } = await import("../recipe/input-recipe.js");
  return { recipes, where: [lensOf(recipes).where, where ?? []].flat() };
}

/** What is slow to read, and so is read only where the user's words or the question name it. */
export function needsOf(mentions: unknown): StudyOptions {
  const words = JSON.stringify(mentions);
  return { length: /\b(context[ _-]tokens|turns)\b/i.test(words), rowNumbers: /\brow\b/i.test(words) };
}

/** Whether the flags, or a recipe among the inputs, may need the text of transcripts. */
export function namesTranscripts(flags: object, inputs: readonly string[]): boolean {
  const recipes = inputs.filter(
    (path) => /\.ya?ml$/i.test(path) && statSync(path, { throwIfNoEntry: false })?.isFile(),
  );
  return /transcript/i.test(JSON.stringify([flags, recipes.map((path) => readFileSync(path, "utf8"))]));
}

/** Call this before importing the code that will use the study. */
export async function startDatabase(): Promise<void> {
  (await import("../base/database.js")).Database.openAhead();
}

export async function withStudy(
  inputs: string[],
  options: StudyOptions & { where?: Where },
  use: (study: Study, narrowing: Narrowing) => Promise<void>,
): Promise<void> {
  await startDatabase();
  const { openStudy } = await import("../load/open.js");
  const given = inputs.length ? inputs : defaultInput();
  const { recipes, where } = await narrowingOf(inputs, options.where);
  const needs = Object.fromEntries(Object.entries(needsOf([where])).filter(([, isNeeded]) => isNeeded));
  const open = (keep?: Where): Promise<Study> =>
    withProgressBar((onProgress) => openStudy(given, { ...options, ...needs, keep, onProgress }));
  // The rows at fault may be those that --where drops. Otherwise they stay, since they tell what an arm lacks.
  const study = await open().catch(async (error: unknown) => {
    if (!(error instanceof InputError) || toList<unknown>(where).length === 0) throw error;
    return open(where).catch((second: unknown) => {
      if (second instanceof InputError && second.message.startsWith("--where"))
        second.message = `${error.message}\n${second.message}`;
      throw second;
    });
  });
  try {
    await use(study, { recipes, where });
  } finally {
    study.close();
  }
}
