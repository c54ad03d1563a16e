import { Command } from "commander";
import type { WidthOption } from "../charts/theme.js";
import type { StudyOptions } from "../load/options.js";
import { sharedFlags, type Flag } from "../questions/shared/flags.js";
import type { Question, View } from "../questions/shared/question.js";
import { declareFlags, type FormatFlag } from "./flags.js";
import { addInputs, namesTranscripts, needsOf, startDatabase, withStudy } from "./inputs.js";

type CommandFlags = StudyOptions & FormatFlag & WidthOption & { plot?: string };

async function printView(
  name: string,
  { answer, drawn = answer, gate, ...view }: View,
  flags: CommandFlags,
): Promise<void> {
  const { printAnswer, printNotes } = await import("./print.js");
  const onFigure =
    flags.plot === undefined
      ? []
      : await (await import("../report/plots.js")).plotAnswer(name, drawn, flags.plot, flags);
  printAnswer({ ...view, answer: { ...answer, notes: [...answer.notes, ...onFigure] } }, flags);
  if (gate?.text && gate.isMet) printNotes([gate.text]);
  else if (gate?.text) process.stderr.write(`${gate.text}\n`);
  if (gate && !gate.isMet) process.exitCode = 1;
}

/** A question's command: it opens the inputs, answers from the study, and prints or draws the answer. */
export function questionCommand(name: string, question: Question): Command {
  const command = new Command(name).description(question.summary);
  const own: Record<string, Flag> = {
    ...question.flags,
    ...sharedFlags("format"),
    ...(question.plot && sharedFlags("plot", "width")),
  };
  return addInputs(declareFlags(command, own)).action(async (inputs: string[], flags: CommandFlags) => {
    question.check?.(flags);
    if (flags.plot !== undefined) (await import("../report/plots.js")).chartFormatOf(flags.plot);
    const planned = question.withoutStudy?.(flags, inputs.length > 0);
    if (planned) return printView(name, await planned, flags);
    await startDatabase();
    const [shown] = [question.show(), import("./print.js")];
    const named = Object.entries(flags).filter(([option]) => own[option]?.namesColumns);
    const needs = needsOf([named.map(([, value]) => value as unknown), question.reads?.(flags)]);
    await withStudy(
      inputs,
      { ...needs, ...flags, transcripts: namesTranscripts(flags, inputs) },
      async (study, { recipes, where }) => {
        if (recipes.length === 0) return printView(name, await (await shown).view(study, flags), flags);
        const { underRecipes, sortByOrder } = await import("../recipe/input-recipe.js");
        const { options, order, warnings } = await underRecipes(study, recipes, flags as object);
        const view = await (await shown).view(study, { ...flags, ...options, where });
        sortByOrder(view.answer.rows, view.answer.groupBy, order);
        view.answer.notes.push(...warnings);
        return printView(name, view, flags);
      },
    );
  });
}
