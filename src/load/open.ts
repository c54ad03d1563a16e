import { Database } from "../base/database.js";
import { asInputError } from "../base/errors.js";
import { unique } from "../base/values.js";
import type { Study } from "../study/study.js";
import { RUBRICS } from "./bundles.js";
import { stageInputs, studyOf } from "./load.js";
import { READING_FLAGS, readingFlagsIn, type Input, type StudyOptions } from "./options.js";
import { listInputs, planOf, type Plan } from "./plan.js";
import { RowsNotNumbered, Staging } from "./staging.js";

async function read(db: Database, plan: Plan, options: StudyOptions): Promise<Study> {
  const [{ store } = {}, other] = plan.groups;
  const isUnchanged =
    !other && !options.keep && !readingFlagsIn(options).some((flag) => READING_FLAGS[flag].changesStored);
  const stored = isUnchanged ? await store?.study(options.length) : undefined;
  if (stored) return stored;
  // Which of two rows is the first can be told only from their numbers.
  const staging = new Staging(db, !!options.rowNumbers || !!plan.assembly.duplicates);
  await stageInputs(staging, plan, options);
  const study = await studyOf(staging, plan);
  await db.drop(RUBRICS, ...unique(staging.parts.map(({ kind }) => Staging.table(kind))));
  return study;
}

async function load(inputs: Input[], options: StudyOptions): Promise<Study> {
  const db = await Database.open();
  try {
    const plan = await planOf(db, inputs, options);
    const study = await db.withScratchFiles(() => read(db, plan, options));
    for (const { store } of plan.groups) await store?.close();
    await db.dropScratch();
    return study;
  } catch (error) {
    db.close();
    if (error instanceof RowsNotNumbered) return load(inputs, { ...options, rowNumbers: true });
    throw error;
  }
}

/**
 * Reads files, folders, globs, recipes, stores and tables in memory, in any mix, into one study. Bad input is an
 * InputError.
 */
export async function openStudy(inputs: Input | readonly Input[], options: StudyOptions = {}): Promise<Study> {
  try {
    return await load(listInputs(inputs), options);
  } catch (error) {
    throw asInputError(error);
  }
}
