import { setMaxListeners } from "node:events";
import { setImmediate as nextTick } from "node:timers/promises";

export interface WorkerOptions {
  concurrency: number;
  /** Cancels the jobs under way, after which the call returns normally. */
  signal?: AbortSignal;
}

/**
 * Runs jobs so many at a time. They are drawn one by one, so a long list is never queued in memory. The first error
 * cancels the others, and is thrown when they have all ended.
 */
export async function runWorkers<Job>(
  jobs: Iterable<Job>,
  work: (job: Job, signal: AbortSignal) => Promise<void>,
  { concurrency, signal }: WorkerOptions,
): Promise<void> {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const cancel = (): void => controller.abort();
  if (signal?.aborted) return;
  signal?.addEventListener("abort", cancel);

  const iterator = jobs[Symbol.iterator]();
  const errors: unknown[] = [];
  const worker = async (): Promise<void> => {
    try {
      while (!controller.signal.aborted) {
        const next = iterator.next();
        if (next.done) return;
        await work(next.value, controller.signal);
        // Jobs that never wait would otherwise keep signals and timers from running.
        await nextTick();
      }
    } catch (error) {
      if (!controller.signal.aborted) errors.push(error);
      cancel();
    }
  };
  await Promise.all(Array.from({ length: concurrency }, worker));
  signal?.removeEventListener("abort", cancel);
  if (errors.length) throw errors[0];
}

/** `Promise.all`, except that it waits for every job to end, and throws the error of the first in the list that failed. */
export async function allInOrder<Jobs extends readonly unknown[] | []>(
  jobs: Jobs,
): Promise<{ -readonly [At in keyof Jobs]: Awaited<Jobs[At]> }> {
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}
