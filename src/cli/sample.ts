import { Command } from "commander";
import type { StudyOptions } from "../load/options.js";
import type { SheetOptions } from "../study/sample-sheet.js";
import { addFlags, commaList, number } from "./flags.js";
import { addInputs, needsOf, withStudy } from "./inputs.js";
import { printLine } from "./output.js";

export function sampleCommand(): Command {
  const command = new Command("sample")
    .description("a blinded sheet of randomly drawn rulings, for clinicians to label")
    .option("--out <file>", "the sheet to write", "labels.csv")
    .option("--size <n>", "how many rulings to draw (default: 200)", number)
    .option("--metric <names>", "completion, success or both (default: each that the inputs have)", commaList)
    .option("--show <columns>", "columns that a rater needs, such as the answer and the right diagnosis", commaList)
    .option("--assign <names>", "the people who share the work (default: clinician)", commaList)
    .option("--seed <n>", "the seed of the draw (default: 1)", number);
  return addInputs(addFlags(command, ["where"])).action((inputs: string[], flags: SheetOptions & StudyOptions) =>
    withStudy(inputs, { ...needsOf([flags.show]), ...flags }, async (study, { where }) => {
      const [{ writeSample }, { printNotes }] = await Promise.all([
        import("../study/sample-sheet.js"),
        import("./print.js"),
      ]);
      const { path, records, size, notes } = await writeSample(study, { ...flags, where });
      printNotes([
        ...notes,
        `Under value, write yes or no for each of the ${size} rows${records ? `; the transcripts are in ${records}` : ""}. Then pass the sheet as --labels to rates, compare, agreement or a report.`,
      ]);
      printLine(path);
    }),
  );
}
