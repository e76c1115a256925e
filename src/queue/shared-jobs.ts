// Runs the recurring jobs from the queue, so that each run falls to one node. While the queue is away this node's own
// timer stands in, which the handlers allow: reports and retries go on, and still happen once.
import { JOBS, type Job } from "../jobs/jobs.js";
import type { Services } from "../jobs/services.js";
import { type FailedJob, type RunningJobs, startJobs } from "../jobs/timer.js";
import { UserError } from "../user-error.js";
import { type AnyQueue, backendOf, type Work } from "./backend.js";
import { QueueLink } from "./link.js";

const FAILURES_KEPT = 100;
const HANDLERS = new Map<string, Job>(Object.entries(JOBS));

async function schedule(queue: AnyQueue): Promise<void> {
  const schedulers = await queue.getJobSchedulers();
  for (const [name, { everyMs }] of HANDLERS) {
    if (schedulers.some(({ key, every }) => key === name && every === everyMs)) continue;
    const opts = { removeOnComplete: true, removeOnFail: FAILURES_KEPT };
    await queue.upsertJobScheduler(name, { every: everyMs }, { name, opts });
  }
}

async function failedIn(queue: AnyQueue): Promise<FailedJob[]> {
  const jobs = await queue.getFailed(0, FAILURES_KEPT - 1);
  return jobs.map((job) => ({ id: job.id ?? "", name: job.name, at: job.finishedOn ?? 0, cause: job.failedReason }));
}

function refuse(): never {
  throw new UserError("The queue does not answer, so each node runs the jobs by itself. Check the queue's server.");
}

/** Returns at once, whether or not the queue answers. A node that `takesJobs` runs them; any other only looks on. */
export async function shareJobs(url: string, services: Services, takesJobs: boolean): Promise<RunningJobs> {
  const { store, logger, post } = services;
  const stop = new AbortController();
  const underWay = new Map<string, Promise<void>>();

  const work: Work = {
    options: { concurrency: HANDLERS.size + 1 },
    async processor({ name }) {
      const job = HANDLERS.get(name);
      if (!job) throw new Error("This version of Mailweir has no such job");
      // A slow job must not take the places of the others.
      if (underWay.has(name)) return "skipped";
      try {
        await underWay.set(name, job.run(services, Date.now(), stop.signal)).get(name);
        return "done";
      } catch (err) {
        logger.error({ err, job: name }, "job failed");
        throw err;
      } finally {
        underWay.delete(name);
      }
    },
  };

  let standIn: RunningJobs | undefined;
  let stoodDown: Promise<unknown> = Promise.resolve();
  function onChange(connected: boolean): void {
    stoodDown = Promise.all([stoodDown, standIn?.close()]);
    standIn = connected ? undefined : startJobs(services);
  }
  const duties = takesJobs ? { tend: schedule, work, onChange } : { tend: schedule };
  const link = new QueueLink(await backendOf(url, store, "jobs"), duties, logger);

  return {
    failed: () => link.ask(failedIn).catch(refuse),
    async retry(id) {
      const job = await link.ask((queue) => queue.getJob(id)).catch(refuse);
      // A second click finds it no longer failed.
      await job?.retry().catch(async () => (await job.isFailed()) && refuse());
    },
    async close() {
      stop.abort();
      await link.close();
      await Promise.allSettled([stoodDown, standIn?.close(), ...underWay.values()]);
      await post.idle();
    },
  };
}
