import { basename, isAbsolute } from "node:path";
import { packageVersion } from "../base/package.js";
import { given, partition, toList, unique, type Optional } from "../base/values.js";
import { capitalised, count, listOf } from "../base/words.js";
import { DATA_KIND, type DataKind } from "../estimate/grouping.js";
import { ANY_HARM, ICR, isSame, MACRO, MICRO, WEIGHTED, type Metric } from "../estimate/metric.js";
import type { Condition } from "../estimate/names.js";
import type { Placed } from "../estimate/slices.js";
import type { Element, Section } from "../present/document.js";
import { levelPercent } from "../present/format.js";
import { buildTable, captioned, numberColumn, textColumn } from "../present/table.js";
import { hasRepeats } from "../questions/consistency/compute.js";
import { lacksResults } from "../questions/rates/show.js";
import { listingOf, type MethodUsed } from "../questions/shared/answer.js";
import { cite, cited, on, TOPICS, type MethodSentence, type Words } from "../questions/shared/method.js";
import type { Settings } from "../questions/shared/part.js";
import type { Context, Contribution, Listing } from "../questions/shared/passage.js";
import { withReferences } from "./references.js";

/** Past this many inputs, the table lists the first ones, and the JSON file all. */
const MOST_INPUTS = 20;

/** What each estimator gives, to follow the numbers that had it. */
const ESTIMATORS: Record<string, (said: { resampling: string; cr2: () => Words }) => Words> = {
  wilson: () =>
    cited`had Wilson score intervals${cite("wilson1927")} where each independent case had one binary outcome`,
  "korn-graubard": ({ cr2 }) =>
    cited`on a bounded scale, over clustered items, repeats or graded cases, had Korn–Graubard intervals${cite("korn1998")}, with ${cr2()}`,
  tango: () =>
    cited`of paired binary outcomes had Tango's score interval${cite("tango1998")} and McNemar's test${cite("mcnemar1947")}`,
  "newcombe-unpaired": () =>
    cited`of independent proportions had Newcombe's interval${cite("newcombe1998")} and the two-proportion z test`,
  percentile: ({ resampling }) =>
    cited`had percentile intervals from a bootstrap${cite("efron1979")} of whole clusters (${resampling})`,
  bca: ({ resampling }) =>
    cited`had bias-corrected and accelerated intervals${cite("efron1987")} from a bootstrap of whole clusters (${resampling})`,
  permutation: ({ resampling }) =>
    cited`were tested by flipping the signs of whole clusters (${resampling}), and their intervals inverted that test`,
  "fisher-z": () => cited`had intervals by Fisher's z transformation${cite("fisher1921", "fieller1957")}`,
  "cr2-by-model": ({ cr2 }) => cited`were tested as slopes, clustered by model, with ${cr2()}`,
  f: () => cited`had intervals from the F distribution${cite("shrout1979")}`,
  cr2: ({ cr2 }) => cited`had t intervals with ${cr2()}`,
  "jackknife-t": () => cited`had t intervals from the leave-one-cluster-out jackknife`,
};

/** A report is shared, so it names a file outside the working folder without the path that leads to it. */
export function shownPath(path: string): string {
  return isAbsolute(path) || path.startsWith("..") ? basename(path) : path;
}

/** Our own additions to the published methods, by the estimator that each guards. A row's method says if one took effect. */
const GUARDS: Record<string, string> = {
  "korn-graubard":
    "To guard against a few clusters agreeing by chance, the standard error towards each end of the scale was at least the distance to that end over the number of clusters; with equal clusters, no limit lay beyond Wilson's for that number.",
  cr2: "The standard error of a difference on a bounded scale was at least g/G, with G the number of clusters and g the root mean square of their non-zero differences and of one more as wide as the scale; without pairing, g was half the scale and G that of the smaller side.",
};

function estimatorSentences(used: readonly MethodUsed[], { draws, seed }: Settings): Optional<MethodSentence>[] {
  const estimators = used.filter((own) => typeof own !== "string" && "method" in own);
  const inFull = [cited`the bias-reduced cluster-robust (CR2) variance and its degrees of freedom${cite("bell2002")}`];
  const said = { resampling: `${count(draws)} draws, seed ${seed}`, cr2: () => inFull.pop() ?? ["the CR2 variance"] };
  return Object.entries(ESTIMATORS).flatMap(([method, words]) => {
    const subjects = unique(
      estimators.filter((own) => [method, `${method}-guarded`].includes(own.method)).map(({ of }) => of),
    );
    if (subjects.length === 0) return [];
    // One kind of number may have had several estimators, of which this is the one for what the others do not cover.
    const isRest =
      ["cr2", "jackknife-t"].includes(method) &&
      estimators.some((own) => !own.method.startsWith(method) && subjects.includes(own.of));
    const subject = capitalised(`${isRest ? "otherwise, " : ""}${listOf(subjects, 20)}`);
    return [
      on("intervals")`${subject} ${words(said)}.`,
      estimators.some((own) => own.method === `${method}-guarded`) && on("intervals")`${GUARDS[method]}`,
    ];
  });
}

async function sentencesOf(
  { settings, parts, study }: Context,
  listings: readonly Listing[],
): Promise<MethodSentence[]> {
  const rows: (Placed & { metric?: Metric })[] = listings.flatMap((own) => own.rows);
  const used = listings.flatMap(({ methods = [] }) => methods);
  const reports = (metric: Metric): boolean => rows.some((row) => row.metric && isSame(row.metric, metric));
  const isOf = (kind: DataKind): boolean => rows.some(({ behind }) => behind?.keys[0]?.[DATA_KIND] === kind);
  const cluster = settings.cluster ?? (study.has("cluster", "episodes") ? "cluster" : "none");
  const outcomes = [
    reports(MACRO) && "Macro completion was the mean over cases of the share of rubric items met.",
    reports(MICRO) && "Micro completion was the share of all rubric items that were met.",
    (reports(MACRO) || reports(MICRO)) &&
      study.points?.isSigned &&
      "An item with negative points counted as met where it was avoided.",
    reports(WEIGHTED) &&
      "Weighted completion was the mean over cases of the points earned over the positive points on offer.",
    reports(ANY_HARM) && "A case had harm if an item with negative points was met.",
    parts.some((part) => part.usualLead && reports(part.usualLead)) &&
      cited`The score was HealthBench's own${cite("arora2025")}, as recorded for each example.`,
    reports(ICR) && "The information coverage rate (ICR) was the share of a case's facts that an episode revealed.",
    isOf("episodes") &&
      `The unit of sampling was ${cluster === "none" ? "the case" : cluster === "cluster" ? "the cluster of cases from one source" : `the ${cluster}`}.`,
    isOf("episodes") && (await hasRepeats(study)) && "Repeats were averaged within their case.",
    isOf("episodes") &&
      parts.some(({ overall }) => overall.rows.some(lacksResults)) &&
      `Missing results, which included any case of a dataset that was run only with other models or strategies, were ${settings.missing === "zero" ? "scored as zero" : "counted and left out"}.`,
    isOf("episodes") &&
      toList<Condition>(settings.plannedSubset).length > 0 &&
      "Cases outside a planned subset were not counted as missing.",
    isOf("summary") && "Published rates were pooled with their numbers of cases as weights.",
  ];
  const sentences = given([
    ...given<string | Words>(outcomes).map((own) => on("outcomes")`${own}`),
    on("intervals")`Confidence intervals (CIs) were at the ${levelPercent(settings.level)} level.`,
    ...estimatorSentences(used, settings),
    ...used.filter((own) => typeof own !== "string" && "topic" in own),
    ...used.map((own) => typeof own === "string" && on("tests")`${own}`),
  ]);
  return partition(sentences, ({ words }) => JSON.stringify(words)).map(([first]) => first);
}

/** A paragraph for each topic, but that a lone sentence joins the one before. */
function paragraphsOf(sentences: readonly MethodSentence[]): Words[] {
  const paragraphs: Words[][] = [];
  for (const own of [
    ...TOPICS.map((topic) => sentences.filter((one) => one.topic === topic).map(({ words }) => words)),
    [[`The analysis used clinstats ${packageVersion()}.`]],
  ])
    paragraphs.push([...(own.length > 1 ? [] : (paragraphs.pop() ?? [])), ...own]);
  return paragraphs
    .filter((own) => own.length)
    .map((own) => own.flatMap((words, at) => (at ? [" ", ...words] : words)));
}

/**
 * The methods that the report's own rows used. Their `references` follow them in the main text, and what is needed to
 * make the report again, `inputs`, ends the supplement.
 */
export async function methodsOf(
  context: Context,
  hashes: ReadonlyMap<string, string>,
  listings: readonly Listing[],
): Promise<Contribution & { references: Section[]; inputs: Section }> {
  const { study, command } = context;
  const inputs = [...Map.groupBy(study.sources, ({ file }) => file)].map(([file, sources]) => ({
    file: shownPath(file),
    table: listOf(unique(sources.map(({ kind }) => kind))),
    rows: sources.reduce((sum, source) => sum + source.rows, 0),
    fingerprint: hashes.get(file) ?? null,
  }));
  const table = buildTable<(typeof inputs)[number]>(inputs.slice(0, MOST_INPUTS), [
    textColumn("input", ({ file }) => file),
    textColumn("table", (input) => input.table),
    numberColumn("rows", (input) => input.rows),
    textColumn("fingerprint", (input) => input.fingerprint),
  ]);
  const caption = `The inputs${inputs.length > MOST_INPUTS ? `: the first ${MOST_INPUTS} of ${count(inputs.length)}` : ""}. A fingerprint changes with any value that a file gave the study, but not with the order of its rows.`;
  const { paragraphs, references } = withReferences(paragraphsOf(await sentencesOf(context, listings)));
  const again: Element[] = command
    ? [
        { type: "paragraph", text: "This command made the report:" },
        { type: "code", text: command },
      ]
    : [];
  const cites = captioned("inputs", table, caption);
  const onInputs = ["The inputs were recorded with their fingerprints (", { cites }, ")."];
  return {
    elements: [...paragraphs, onInputs].map((text) => ({ type: "paragraph", text })),
    references: references.length
      ? [{ title: "References", elements: [{ type: "references", items: references }] }]
      : [],
    inputs: { title: "Inputs", elements: [cites, ...again] },
    data: { inputs: listingOf(inputs) },
  };
}
