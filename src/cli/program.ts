import { Command, CommanderError } from "commander";
import { asInputError, InputError } from "../base/errors.js";
import { packageVersion } from "../base/package.js";
import { allQuestions } from "../questions/registry.js";
import { casesCommand } from "./cases.js";
import { exportCommand } from "./export.js";
import { initCommand } from "./init.js";
import { loadCommand } from "./load.js";
import { queryCommand } from "./query.js";
import { questionCommand } from "./questions.js";
import { addReportAction } from "./report.js";
import { rescoreCommand } from "./rescore.js";
import { runCommand } from "./run.js";
import { sampleCommand } from "./sample.js";

/** Commands only declare their flags here. Each imports the library when it runs, so that none pays for another. */
const OTHER_COMMANDS = {
  "Estimate and compare": [],
  Explain: [],
  "Check the judge": [sampleCommand],
  "Handle data and recipes": [loadCommand, queryCommand, exportCommand, initCommand],
  "Run episodes": [runCommand, rescoreCommand, casesCommand],
};

function throwOnExit(command: Command): void {
  command.exitOverride().showHelpAfterError("Run with --help to see the commands and their flags.");
  command.commands.forEach(throwOnExit);
}

/** The commands on one screen. The report's many flags are under `--report paper --help`. */
function overview(program: Command): string {
  const groups = [...Map.groupBy(program.commands, (command) => command.helpGroup())].map(
    ([heading, own]) => `  ${heading}\n    ${own.map((command) => command.name()).join(" ")}`,
  );
  return `${program.description()}

  analyze --report paper INPUTS...      write a results section, with figures
  analyze COMMAND INPUTS...             ask one question

${groups.join("\n")}

INPUTS are files, folders, globs, a recipe or a store. With none, it reads
results/, or else the bundled example.

  analyze compare results.csv --between model      is this gap real?
  analyze COMMAND --help                           what it does, and its flags
  analyze --report paper --help                    the report's flags
  analyze --version
`;
}

function buildProgram(): Command {
  const program = new Command("analyze")
    .description("Statistics and reports for interactive clinical evaluations of language models.")
    .version(packageVersion())
    .enablePositionalOptions();
  addReportAction(program);
  for (const [heading, others] of Object.entries(OTHER_COMMANDS)) {
    const questions = allQuestions().filter(([, question]) => question.heading === heading);
    for (const command of [...questions.map((own) => questionCommand(...own)), ...others.map((make) => make())])
      program.addCommand(command.helpGroup(`${heading}:`));
  }
  const reportHelp = program.helpInformation.bind(program);
  program.configureHelp({ visibleCommands: () => [] });
  program.helpInformation = (context) =>
    program.opts().report === undefined ? overview(program) : reportHelp(context);
  throwOnExit(program);
  return program;
}

/** Does what the process's arguments ask, and sets its exit status. */
export async function runProgram(): Promise<void> {
  try {
    await buildProgram().parseAsync();
  } catch (thrown) {
    const error = asInputError(thrown);
    if (error instanceof InputError) process.stderr.write(`error: ${error.message}\n`);
    else if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  }
}
