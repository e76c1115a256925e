// Runs the jobs on this machine's clock. A job never overlaps itself, and one that fails is logged and runs again.
import { setTimeout as wait } from "node:timers/promises";
import { SECOND_MS } from "../time.js";
import { JOBS, type Job } from "./jobs.js";
import type { Services } from "./services.js";

/** Lets the fronts start first. */
const FIRST_RUN_AFTER_MS = 2 * SECOND_MS;

export function startJobs(services: Services): { close(): Promise<void> } {
  const stop = new AbortController();
  const { signal } = stop;
  const pause = (ms: number): Promise<boolean> => wait(ms, true, { signal }).catch(() => false);

  const loops = Object.entries<Job>(JOBS).map(async ([name, job]) => {
    for (let delay = FIRST_RUN_AFTER_MS; await pause(delay); delay = job.everyMs) {
      await job
        .run(services, Date.now(), signal)
        .catch((err: unknown) => services.logger.error({ err, job: name }, "job failed"));
    }
  });
  return {
    async close() {
      stop.abort();
      await Promise.all(loops);
      await services.post.idle();
    },
  };
}
