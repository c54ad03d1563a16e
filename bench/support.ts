/** What the benchmarks share: generated tables, and the cost of a whole process. */
import { spawnSync } from "node:child_process";
import { writeFile } from "node:fs/promises";

export const times = <Item>(size: number, item: (index: number) => Item): Item[] =>
  Array.from({ length: size }, (_, index) => item(index));

/** A number from 0 to 1 that depends only on the index. */
export const chance = (index: number): number => Math.abs(Math.sin(index + 1) * 10_000) % 1;

/** Writes a CSV file a line at a time. */
export function writeTable(path: string, header: string, rows: number, line: (row: number) => string): Promise<void> {
  function* blocks(): Generator<string> {
    yield `${header}\n`;
    for (let start = 0; start < rows; start += 1000)
      yield times(Math.min(1000, rows - start), (at) => `${line(start + at)}\n`).join("");
  }
  return writeFile(path, blocks());
}

/** Node cannot ask what a child used, so each reports its own seconds and kilobytes as it ends. */
const NODE_REPORT = `data:text/javascript,import { writeSync } from "node:fs"; import { isMainThread } from "node:worker_threads";
  isMainThread && process.on("exit", () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    writeSync(3, (userCPUTime + systemCPUTime) / 1e6 + " " + maxRSS);
  });`;
export const PYTHON_REPORT = `
import os, resource
used = resource.getrusage(resource.RUSAGE_SELF)
os.write(3, f"{used.ru_utime + used.ru_stime} {used.ru_maxrss}".encode())`;

export function measure([program, ...args]: string[], cwd: string): { wall: number; processor: number; peak: number } {
  const start = performance.now();
  const { status, stderr, output } = spawnSync(program!, args, { cwd, stdio: ["ignore", "ignore", "pipe", "pipe"] });
  if (status !== 0) throw new Error(`${program} failed in ${cwd}: ${String(stderr)}`);
  const [processor, kilobytes] = String(output[3]).split(" ").map(Number);
  return { wall: (performance.now() - start) / 1000, processor: processor!, peak: kilobytes! / 1024 };
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** The command line of a Node program that reports what it used. */
export const measured = (program: string, args: string[]): string[] => [
  process.execPath,
  "--import",
  NODE_REPORT,
  program,
  ...args,
];
