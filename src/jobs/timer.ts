// Runs the jobs on this machine's clock. A job never overlaps itself, and one that fails is logged and runs again.
import { setTimeout as wait } from "node:timers/promises";
import { SECOND_MS } from "../time.js";
import { JOBS, type Job } from "./jobs.js";
import type { Services } from "./services.js";

/** Lets the fronts start first. */
const FIRST_RUN_AFTER_MS = 2 * SECOND_MS;

export interface FailedJob {
  readonly id: string;
  readonly name: string;
  readonly at: number;
  readonly cause: string;
}

export interface RunningJobs {
  /** Newest first. */
  failed(): Promise<FailedJob[]>;
  /** Has a failed job run again, without waiting for it. */
  retry(id: string): Promise<void>;
  close(): Promise<void>;
}

export function startJobs(services: Services): RunningJobs {
  const stop = new AbortController();
  const { signal } = stop;
  const failures = new Map<string, FailedJob>();
  const pauses = new Map<string, AbortController>();

  async function pause(name: string, ms: number): Promise<boolean> {
    const cutShort = new AbortController();
    pauses.set(name, cutShort);
    if (!signal.aborted) await wait(ms, undefined, { signal: cutShort.signal }).catch(() => undefined);
    return !signal.aborted;
  }

  const loops = Object.entries<Job>(JOBS).map(async ([name, job]) => {
    for (let delay = FIRST_RUN_AFTER_MS; await pause(name, delay); delay = job.everyMs) {
      failures.delete(name);
      await job.run(services, Date.now(), signal).catch((err: unknown) => {
        services.logger.error({ err, job: name }, "job failed");
        failures.set(name, { id: name, name, at: Date.now(), cause: err instanceof Error ? err.message : String(err) });
      });
    }
  });
  return {
    failed: async () => [...failures.values()].reverse(),
    async retry(id) {
      if (failures.has(id)) pauses.get(id)?.abort();
    },
    async close() {
      stop.abort();
      for (const cutShort of pauses.values()) cutShort.abort();
      await Promise.all(loops);
      await services.post.idle();
    },
  };
}
