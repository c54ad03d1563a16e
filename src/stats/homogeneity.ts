import { criticalValue, probabilityAboveF } from "./distributions.js";
import { covariance, type Influence } from "./influence.js";
import type { Spread } from "./t-test.js";

/** Solves L z = b for each b, where L Lᵀ is the matrix (Cholesky). Null if the matrix is singular. */
function whiten(matrix: number[][], vectors: number[][]): number[][] | null {
  const lower: number[][] = [];
  const remainder = (value: number, a: number[], b: number[]): number => {
    for (let at = 0; at < a.length; at++) value -= a[at]! * b[at]!;
    return value;
  };
  const solve = (vector: number[]): number[] => {
    const solved: number[] = [];
    lower.forEach((row, index) => solved.push(remainder(vector[index]!, solved, row) / row[index]!));
    return solved;
  };
  for (const [index, row] of matrix.entries()) {
    const own = solve(row);
    const pivot = remainder(row[index]!, own, own);
    if (!(pivot > 1e-10 * row[index]!)) return null;
    lower.push([...own, Math.sqrt(pivot)]);
  }
  return vectors.map(solve);
}

/**
 * The p-value for several estimates sharing one true value: Wald's test on their jackknife covariance, as Hotelling's
 * F. `df` belongs to all of their clusters together. An estimate that rests on fewer counts for as much less as its own
 * t interval is wider. Null where there are too few clusters for so many estimates.
 */
export function homogeneityP(estimates: readonly (Influence & Spread)[], df: number, level: number): number | null {
  const contrasts = estimates.length - 1;
  const residual = df - contrasts + 1;
  if (contrasts < 1 || residual < 1) return null;
  const widening = estimates.map((own) => Math.max(1, criticalValue(level, own.df) / criticalValue(level, df)));
  const matrix = estimates.map((a, i) =>
    estimates
      .slice(0, i + 1)
      .map((b, j) => (i === j ? a.standardError ** 2 : covariance(a, b)) * widening[i]! * widening[j]!),
  );
  const whitened = whiten(matrix, [estimates.map(({ estimate }) => estimate), estimates.map(() => 1)]);
  if (!whitened) return null;
  const [values, ones] = whitened as [number[], number[]];
  const dot = (a: number[], b: number[]): number => a.reduce((total, entry, index) => total + entry * b[index]!, 0);
  const wald = Math.max(0, dot(values, values) - dot(values, ones) ** 2 / dot(ones, ones));
  return probabilityAboveF((wald * residual) / (contrasts * df), contrasts, residual);
}
