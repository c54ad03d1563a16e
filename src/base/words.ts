import { style } from "./style.js";
import { given, type Optional } from "./values.js";

/** Numbers and lists as prose, the same in every locale. */

export function count(n: number): string {
  const [[mark, from], whole] = [style().thousands, Math.round(n)];
  return Math.abs(whole) < from ? String(whole) : String(whole).replace(/\B(?=(\d{3})+$)/g, mark);
}

export function fixed(value: number, decimals: number): string {
  // Rounded as the decimal that it is meant to be: 0.285 is stored a little under its true value.
  const scaled = Math.abs(value) * 10 ** decimals;
  const isNearHalf = Math.abs((scaled % 1) - 0.5) <= scaled * 1e-12;
  const rounded = Math.round(isNearHalf ? Number(scaled.toPrecision(13)) : scaled) / 10 ** decimals;
  const [whole, fraction] = rounded.toFixed(decimals).split(".");
  return `${value < -1e-12 ? "−" : ""}${count(Number(whole))}${fraction ? `.${fraction}` : ""}`;
}

export function plural(n: number, singular: string, many = `${singular}s`): string {
  return `${count(n)} ${n === 1 ? singular : many}`;
}

/** "a, b and c", cut to "a, b and 7 more" past `most` items. */
export function listOf(items: readonly (string | number)[], most = 8, conjunction = "and"): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${count(items.length - most + 1)} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
}

/** A user's value inside a message: quoted, on one line and of bounded length. */
export function quoted(value: string | number | null): string {
  if (value === null) return "blank";
  if (typeof value === "number") return String(value);
  return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The sentences that are given, as one text. */
export function prose(...sentences: Optional<string>[]): string {
  return given(sentences).join(" ");
}
