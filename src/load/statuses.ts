import { literals } from "../base/sql.js";
import { listOf, quoted } from "../base/words.js";
import { JUDGED_MARKS } from "../study/marks.js";
import { OUTCOME_COLUMNS } from "../study/schema.js";
import type { Staging } from "./staging.js";

const SOUND = /^(ok(ay)?|complete(d)?|done|finished|valid|scored|graded|judged|success(ful)?|succeeded|200)$/;
const BROKEN =
  /\b(err(or(s|ed)?)?|fail(ed|ure)?|crash(ed)?|exception|timed? ?out|abort(ed)?|cancell?ed|killed|interrupted|oom|rate limit(ed)?|skipped|not run|pending|queued|running|unfinished|incomplete|[45]\d\d)\b/;

/** As in "no errors" and "completed with errors". */
const QUALIFIED = /\b(no|non|with|without|free)\b/;

/** Some tables put the grade in their status. Beside one of these, "failed" is a grade too. */
const GRADE = /^(pass(ed)?|(in)?correct|wrong|(un)?solved)$/;
const FAILED = /^fail(ed|ure)?$/;

function wordsOf(status: string): string {
  return status
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

/** Each status in the results, whether a row with it has an outcome, and whether all of those are successes. */
async function statusesOf(staging: Staging): Promise<{ status: string; isScored: boolean; isPerfect: boolean }[]> {
  const queries = (["episodes", "verdicts"] as const).flatMap((kind) => {
    const rows = staging.rows(kind);
    if (!rows?.columns.includes("status")) return [];
    const filled = OUTCOME_COLUMNS.filter((name) => rows.columns.includes(name)).map((name) => `${name} IS NOT NULL`);
    if (kind === "verdicts") filled.push(`${JUDGED_MARKS} > 0`);
    return `SELECT status, ${filled.join(" OR ")} AS scored, ${rows.columns.includes("success") ? "success" : "0"} AS success
      FROM ${staging.bundlesOf(rows) ?? rows.relation} WHERE status IS NOT NULL`;
  });
  if (queries.length === 0) return [];
  return staging.db.rows(`SELECT status, bool_or(scored) AS "isScored", min(success) = 1 AS "isPerfect"
    FROM (${queries.join(" UNION ALL ")}) GROUP BY ALL ORDER BY ALL`);
}

/**
 * SQL that is true for a row `r` whose status says that its episode broke. Whether any other outcome counts cannot be
 * guessed, so a status that is not known is refused.
 */
export async function failureTest(staging: Staging): Promise<string> {
  const statuses = (await statusesOf(staging)).map((each) => ({ ...each, words: wordsOf(each.status) }));
  const areGrades = statuses.some(({ words }) => GRADE.test(words));
  // Where only the successes have the status "success", "failed" may be a wrong answer as well as a crash.
  const mayBeGrades = statuses.some(({ words, isPerfect }) => words.startsWith("succe") && isPerfect);
  const broken: string[] = [];
  const unknown: string[] = [];
  for (const { status, words, isScored } of statuses) {
    const isFailed = FAILED.test(words) && isScored;
    if (SOUND.test(words) || GRADE.test(words) || (isFailed && areGrades)) continue;
    if (BROKEN.test(words) && !QUALIFIED.test(words) && !(isFailed && mayBeGrades)) broken.push(status);
    else if (isScored) unknown.push(status);
  }
  if (unknown.length) {
    const shown = unknown.slice(0, 8);
    await staging.refuse(
      "status",
      unknown[0],
      `the status ${listOf(unknown.map(quoted))} does not say whether the episode ran to its end. ` +
        `To score it as recorded, add --na ${quoted(`status=${shown.join(",")}`)}. To count it as missing, add --map "status=if(status IN (${literals(shown)}), 'error', status)".`,
    );
  }
  const others = broken.filter((status) => status.toLowerCase() !== "error");
  if (others.length)
    staging.notes.push(
      `An episode with the status ${listOf(others.map(quoted), 8, "or")} is an error, and is missing.`,
    );
  return `coalesce(list_contains([${literals(["error", ...broken])}], r.status), false)`;
}
