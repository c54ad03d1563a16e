import { InputError } from "../base/errors.js";
import { distinctNotes, noteText, type Note } from "../base/notes.js";
import { packageVersion } from "../base/package.js";
import { given, partition, toList, unique, without, type Group, type Optional, type Value } from "../base/values.js";
import { capitalised, listOf, prose } from "../base/words.js";
import { allInOrder } from "../base/workers.js";
import { DATA_KIND } from "../estimate/grouping.js";
import type { Placed } from "../estimate/slices.js";
import { bullets, paragraph, type Document, type Element, type Section } from "../present/document.js";
import { allQuestions } from "../questions/registry.js";
import type { RowMacro } from "../questions/shared/macros.js";
import type { Part } from "../questions/shared/part.js";
import {
  ALWAYS_SAID,
  combine,
  remark,
  wordsOf,
  type Claim,
  type Context,
  type Contribution,
  type Passage,
} from "../questions/shared/passage.js";
import { flatRows } from "../questions/shared/publish.js";
import type { SectionId } from "../recipe/recipe.js";
import { QUOTES_CASES } from "../study/anomalies.js";
import { fingerprints } from "../study/fingerprints.js";
import { withoutMachinePaths } from "../study/portable-paths.js";
import type { Study } from "../study/study.js";
import { APPENDIX_PASSAGE, locateItems } from "./appendix.js";
import { ACROSS_TABLES, chooseFindings, screened, WITHHELD } from "./findings.js";
import { number } from "./labels.js";
import { citing, divide, type Written } from "./manuscript.js";
import { methodsOf } from "./methods.js";
import { inStyleOf, planReport, type ReportOptions } from "./plan.js";
import { STUDY_PASSAGE } from "./study.js";

export interface Report {
  name: string;
  /** The main text, and everything else. */
  document: Document;
  supplement: Document;
  /** Every number in the report, as its JSON file has them. */
  data: {
    findings: string[];
    notes: string[];
    sections: Partial<Record<SectionId, Record<string, Record<string, Value | undefined>[]>>>;
  } & Record<string, unknown>;
  /** @internal */
  context: Context;
  /** @internal Every claim of the sections, and those that may be findings. */
  claims: Claim[];
  /** @internal */
  upheld: Claim[];
  /** @internal */
  macros: RowMacro[];
  /** @internal */
  remarks: Note[];
}

/** Each section's title, and what the inputs need for it. */
const SECTIONS: Record<SectionId, { title: string; needs?: string }> = {
  findings: { title: "Findings" },
  primary: { title: "Primary comparisons" },
  study: { title: "The study", needs: "a table of results" },
  overall: { title: "Overall performance", needs: "success, icr, score or met" },
  competency: { title: "Competencies", needs: "item_id, met and competency" },
  specialty: { title: "Specialties", needs: "specialty" },
  strategies: { title: "Strategies", needs: "two or more values of strategy" },
  budgets: { title: "Turn budgets" },
  subgroups: { title: "Subgroups" },
  static: { title: "The cost of interaction", needs: "a full-information strategy, such as static" },
  evidence: { title: "Evidence collected", needs: "icr and success" },
  length: { title: "Context length", needs: "context_tokens" },
  models: { title: "Regression models" },
  agreement: { title: "Agreement", needs: "unit, rater and value" },
  hardest: { title: "The hardest items", needs: "met or success for each case, from three or more attempts" },
  quality: { title: "Data quality" },
  methods: { title: "Methods" },
  appendix: { title: "The reporting checklist" },
};

/** These describe the study and claim nothing, so a planned analysis does not make them exploratory. */
const DESCRIPTIVE: readonly SectionId[] = ["findings", "primary", "study", "quality", "methods", "appendix"];

/** In a study of several parts, a part's claims and rows say which one it is. */
function underName(part: Part, { claims, searches, data, ...own }: Required<Contribution>): Required<Contribution> {
  const placed = <Own extends Placed>(row: Own): Own => ({
    ...row,
    group: { protocol: part.protocol, [DATA_KIND]: part.kind, ...row.group },
  });
  return {
    ...own,
    claims: given(claims).map((one) => ({ ...one, part: part.name })),
    searches: searches.map((one) => ({ ...one, part: part.name })),
    data: Object.fromEntries(
      Object.entries(data).map(([name, one]) => [
        name,
        { ...one, rows: one.rows.map(placed), macros: one.macros?.map(placed) },
      ]),
    ),
  };
}

async function writeSection(section: SectionId, passages: readonly Passage[], context: Context): Promise<Written[]> {
  const written: Written[] = [];
  for (const part of [...context.parts, undefined]) {
    for (const passage of passages.filter((own) => own.section === section)) {
      const own = combine([
        "ofPart" in passage ? part && (await passage.ofPart(part, context)) : !part && (await passage.ofStudy(context)),
      ]);
      if (own) written.push({ ...(part && context.parts.length > 1 ? underName(part, own) : own), section, part });
    }
  }
  return written;
}

async function build(study: Study, options: ReportOptions): Promise<Report> {
  const context = await planReport(study, options);
  const { recipe, settings } = context;
  const modules = await Promise.all(allQuestions().flatMap(([, { report }]) => report?.() ?? []));
  const passages = [STUDY_PASSAGE, APPENDIX_PASSAGE, ...modules.flatMap((own) => own.passages)];
  const isExploratory = (id: SectionId): boolean => recipe.primary !== undefined && !DESCRIPTIVE.includes(id);

  // The planned comparisons are the first results, whether or not the recipe lists their section.
  const chosen = unique<SectionId>([...recipe.sections.filter((id) => id === "study"), "primary", ...recipe.sections]);
  if (recipe.subgroups?.length && !chosen.includes("subgroups")) chosen.push("subgroups");
  const announce = (elements: Optional<Element>[]): void => {
    for (const own of given(elements)) if (own.type === "figure") options.onFigure?.(own);
  };
  // Side by side, one section's queries run while another's numbers are worked out.
  const [sections, hashes] = await allInOrder([
    allInOrder(
      chosen.map(async (id) => {
        const written = await writeSection(id, passages, context);
        announce(written.flatMap(({ elements }) => elements));
        return written;
      }),
    ),
    chosen.includes("methods") && fingerprints(study),
  ]);
  const all = sections.flat();
  const filled = unique(all.map(({ section }) => section));
  const absent = without(chosen, filled).flatMap((id) =>
    SECTIONS[id].needs ? `${SECTIONS[id].title} (${SECTIONS[id].needs})` : [],
  );
  if (absent.length && without(filled, ["study", "quality", "appendix"]).length === 0)
    throw new InputError(
      `--report ${recipe.name}: the inputs fill none of its sections. Add what one of these needs: ${listOf(absent, 20, "or")}.`,
    );

  const listings = all.flatMap(({ data }) => Object.values(data));
  const warnings = distinctNotes(listings.flatMap(({ notes = [] }) => notes)).filter(
    (own) => own.severity === "warning",
  );
  // What is seriously wrong with the data is said, whether or not the recipe has room for the audit.
  const unlisted = chosen.includes("quality")
    ? []
    : (await writeSection("quality", passages, context))
        .flatMap(({ claims }) => given(claims))
        .filter(({ priority }) => priority < ALWAYS_SAID);
  const cautions = given([...unlisted, remark(2, warnings[0] && capitalised(warnings[0].text))]);
  all.push({ ...combine([{ elements: [bullets(warnings.map(noteText))], claims: cautions }])!, section: "quality" });

  const claims = all.flatMap((own) => given(own.claims));
  const searches = all.flatMap((own) => own.searches);
  const screening = screened(claims, searches, settings);
  const upheld = given([...screening.values()]);
  const titleOf = (id: SectionId): string => `${SECTIONS[id].title}${isExploratory(id) ? " (exploratory)" : ""}`;
  const manuscript = divide(all, screening, titleOf, context);
  announce(manuscript.results.flatMap(({ elements }) => elements));

  const exploratory = new Set(
    all
      .filter(({ section }) => isExploratory(section))
      .flatMap((own) => given(own.claims).map((one) => screening.get(one))),
  );
  const findingOf = (own: Claim): string =>
    prose(exploratory.has(own) && "(Exploratory)", own.part && `${capitalised(own.part)}:`, own.gist ?? wordsOf(own));
  const leading = chooseFindings(upheld);
  const findings = leading.map((own) => prose(...unique(own.map(findingOf))));
  const items = leading.map(([first], at) =>
    citing(
      findings[at]!,
      toList(manuscript.sourceOf(first)).map((own) => [own]),
    ),
  );

  const isScreened =
    settings.adjust !== "none" &&
    partition(
      searches.filter(({ p }) => p !== null),
      ({ kind, part }) => kind + part,
    ).some((own) => own.length > 1);
  const methods =
    hashes &&
    (await methodsOf(context, hashes, [...listings, { rows: [], methods: given([isScreened && ACROSS_TABLES]) }]));
  const document: Document = {
    title: recipe.title,
    opening: given([paragraph(recipe.about)]),
    sections: given<Section>([
      chosen.includes("findings") && items.length > 0 && { title: "Findings", elements: [{ type: "list", items }] },
      ...manuscript.results,
      methods && { title: "Methods", elements: given(methods.elements) },
    ]),
  };
  const supplement = {
    title: `${recipe.title}: supplement`,
    opening: given([paragraph(claims.some((own) => screening.get(own) !== own) && WITHHELD)]),
    sections: manuscript.supplement,
    closing: absent.length
      ? `Left out for lack of data${options.metric === undefined ? "" : " in the chosen metrics"}, with what would add each: ${listOf(absent, 20)}.`
      : undefined,
  };
  if (methods) {
    document.sections.push(...methods.references);
    supplement.sections.push(methods.inputs);
  }
  number([document, supplement]);
  locateItems(all, [document, supplement]);
  const { level, method, draws, seed, adjust = "holm" } = settings;
  const remarks = [
    ...study.remarks
      .filter(({ code }) => context.caseText || code !== QUOTES_CASES)
      .map((own) => ({ ...own, text: withoutMachinePaths(own.text, study) })),
    ...context.warnings,
    ...warnings,
  ];
  const rowsIn = (own: Optional<Contribution>[]): Record<string, Group[]> =>
    Object.fromEntries(Object.entries(combine(own)!.data).map(([name, { rows }]) => [name, flatRows(rows) as Group[]]));
  const data = {
    ...{ title: recipe.title, version: packageVersion(), settings: { level, method, draws, seed, adjust } },
    ...{ findings, notes: remarks.map(noteText) },
    sections: {
      ...Object.fromEntries(filled.map((id) => [id, rowsIn(all.filter(({ section }) => section === id))])),
      ...(methods && { methods: rowsIn([methods]) }),
    },
  };
  return {
    name: recipe.name,
    document,
    supplement,
    data,
    context,
    claims,
    upheld,
    remarks,
    macros: listings.flatMap(({ macros = [] }) => macros),
  };
}

/** Chooses and orders what the questions answer, without writing anything. */
export async function buildReport(study: Study, options: ReportOptions = {}): Promise<Report> {
  return inStyleOf(options, () => build(study, options));
}
