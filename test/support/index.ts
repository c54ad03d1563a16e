import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, onTestFinished, vi } from "vitest";
import { runProgram } from "../../src/cli/program.js";
import { openStudy } from "../../src/index.js";

export const ROOT = resolve(import.meta.dirname, "../..");
export const COMMAND = join(ROOT, "dist/analyze.js");

/** Other people's data, which stands beside the checkout and is not part of it. */
export const shared = (...parts) => resolve(ROOT, "../shared/data", ...parts);
export const hasShared = existsSync(shared());

/** A folder with these files in it, removed when the test ends. */
export function folder(files = {}) {
  const path = mkdtempSync(join(tmpdir(), "clinstats-test-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}

export function csv(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cell = (value) => (/[",\n]/.test(String(value)) ? `"${value.replaceAll('"', '""')}"` : (value ?? ""));
  return [columns, ...rows.map((row) => columns.map((column) => row[column]))]
    .map((line) => `${line.map(cell).join(",")}\n`)
    .join("");
}

export const readCsv = (path) => parse(readFileSync(path), { columns: true });

/** A study of these inputs, closed when the test ends. */
export async function open(inputs, options = {}) {
  const study = await openStudy(inputs, options);
  onTestFinished(() => study.close());
  return study;
}

/** A study of files by name and content. A list of rows stands for one file, results.csv. */
export function studyOf(files, options = {}) {
  const contents = Array.isArray(files) ? { "results.csv": csv(files) } : files;
  const path = folder(contents);
  return open(
    Object.keys(contents).map((name) => join(path, name)),
    options,
  );
}

/** Runs the built command in a process of its own. */
export function analyzeApart(args, options = {}) {
  return new Promise((done) => {
    const settings = { cwd: folder(), maxBuffer: 1e9, ...options };
    execFile(process.execPath, [COMMAND, ...args], settings, (error, stdout, stderr) =>
      done({ status: error ? error.code : 0, stdout, stderr }),
    );
  });
}

async function analyzeHere(args, cwd) {
  const [printed, before, { argv }] = [{ stdout: "", stderr: "" }, process.cwd(), process];
  const spies = Object.keys(printed).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => Boolean((printed[name] += text))),
  );
  process.chdir(cwd);
  process.argv = [process.execPath, COMMAND, ...args];
  try {
    await runProgram();
    return { status: process.exitCode ?? 0, ...printed };
  } finally {
    for (const spy of spies) spy.mockRestore();
    process.chdir(before);
    Object.assign(process, { argv, exitCode: undefined });
  }
}

let latest = Promise.resolve();

/**
 * Runs the command in this process, one call at a time, which takes a third as long. A call that needs an environment,
 * or may handle signals as a run does, gets a process.
 */
export function analyze(args, { cwd = folder(), ...options } = {}) {
  if (Object.keys(options).length || ["run", "rescore", "cases"].includes(args[0]))
    return analyzeApart(args, { cwd, ...options });
  const result = latest.then(() => analyzeHere(args, cwd));
  latest = result.catch(() => {});
  return result;
}

export async function analyzeJson(args, options = {}) {
  const { status, stdout, stderr } = await analyze([...args, "--format", "json"], options);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The one row with these values. */
export function only(rows, values = {}) {
  const found = rows.filter((row) => Object.entries(values).every(([name, value]) => row[name] === value));
  expect(found, JSON.stringify(values)).toHaveLength(1);
  return found[0];
}

/** For toMatchObject: each of these numbers to so many decimals. */
export const near = (numbers, decimals = 6) =>
  Object.fromEntries(Object.entries(numbers).map(([name, value]) => [name, expect.closeTo(value, decimals)]));
