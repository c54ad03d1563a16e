/** The library: whatever a command does, a typed function here does. */

export { InputError } from "./base/errors.js";
export type { Severity } from "./base/notes.js";
export { toColumns, type Value } from "./base/values.js";

export { openStudy } from "./load/open.js";
export type { Source, Study } from "./study/study.js";
export type { Input, ReadOptions, StudyOptions } from "./load/options.js";
export type { Where } from "./study/filter.js";
export type { MetricOptions } from "./study/metrics.js";
export type { Selection } from "./study/selection.js";

export type { Estimate, Test } from "./stats/estimate.js";
export type { CorrectedGap, CorrectedRate } from "./estimate/corrected.js";
export type { InferenceOptions, Method } from "./estimate/inference.js";
export type { Metric } from "./estimate/metric.js";
export type { Verdict } from "./estimate/verdicts.js";
export type { CompareOptions } from "./questions/shared/matches.js";
export type { Result, Row } from "./questions/shared/publish.js";

export { rates, type Rate, type RatesOptions } from "./questions/rates/compute.js";
export { compare, unmet, type Comparison, type Requirement } from "./questions/compare/compute.js";
export { changedCases } from "./questions/compare/changed.js";
export { rank, type Rank, type RankOptions } from "./questions/rank/compute.js";
export { fit, type Coefficient, type FitOptions } from "./questions/fit/compute.js";
export { power, type PairPower, type Power, type PowerOptions } from "./questions/power/compute.js";
export { planPower, type Assumptions } from "./questions/power/plan.js";
export { consistency, type Consistency, type ConsistencyOptions } from "./questions/consistency/compute.js";
export {
  correlate,
  type CorrelateOptions,
  type Correlation,
  type Correlations,
} from "./questions/correlate/compute.js";
export { curve, type CurveOptions, type CurvePoint, type Curves } from "./questions/curve/compute.js";
export { nearLimit, type NearLimit, type NearLimitOptions } from "./questions/curve/near-limit.js";
export { drop, type Drop, type DropOptions } from "./questions/drop/compute.js";
export { failures, type Cause, type Failure, type FailureOptions } from "./questions/failures/compute.js";
export {
  coverage,
  icrByKind,
  icrByTurn,
  icrPerTurn,
  missedFacts,
  type CoverageOptions,
  type Pace,
} from "./questions/coverage/compute.js";
export { pairings, type Pairing, type PairingOptions } from "./questions/pairings/compute.js";
export { cost, type Cost, type CostOptions } from "./questions/cost/compute.js";
export { dissent, type Dissent, type DissentOptions } from "./questions/dissent/compute.js";
export { hardest, type HardestOptions } from "./questions/hardest/compute.js";
export { agreement, type Agreement, type AgreementOptions } from "./questions/agreement/compute.js";
export { audit, type Audit, type AuditOptions } from "./questions/audit/compute.js";
export type { AuditFinding } from "./questions/audit/finding.js";

export { writePlot, writeRecipe, writeReport, type Plottable } from "./report/index.js";
export type { RecipeOptions } from "./report/init.js";
export type { WidthOption as PlotOptions } from "./charts/theme.js";
export { writeSample, type SheetOptions, type WrittenSheet } from "./study/sample-sheet.js";
export type { ImageFormat, WriteReportOptions, WrittenReport } from "./report/write.js";

export type { ArrowTableLike, DataFrameLike, TableInMemory } from "./readers/in-memory.js";
export { readTranscript, type Utterance } from "./study/transcripts.js";
export { loadStore, type Loaded, type LoadOptions } from "./load/into-store.js";
export { query, type QueryResult } from "./study/query.js";
export { exportStudy, type Exported, type ExportOptions } from "./study/export.js";

export * from "./runner/index.js";
export * from "./cases/index.js";
