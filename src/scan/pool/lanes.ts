// The two queues of the pool. Costly work waits apart, so that ordinary mail never stands behind it.
import { MailError } from "../../delivery/mail-error.js";
import type { Result } from "./frames.js";
import type { Request } from "./requests.js";

export type Lane = "quick" | "costly";

export interface Job {
  readonly lane: Lane;
  readonly request: Request;
  readonly raw: Buffer | undefined;
  readonly since: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Thirty scanned documents at once must not be deferred, and Postfix waits 100 s for a proxy. */
const MAX_WAIT_MS: Readonly<Record<Lane, number>> = { quick: 20_000, costly: 80_000 };
const MAX_WAITING_JOBS = 2000;
/** A job takes its place as if it had come later by this, so a note passes a megabyte that came in the last second. */
const BYTES_PER_MS = 1000;

export class Lanes {
  readonly #jobs: Record<Lane, Job[]> = { quick: [], costly: [] };

  get size(): number {
    return this.#jobs.quick.length + this.#jobs.costly.length;
  }

  /** In the order of their turns. */
  in(lane: Lane): readonly Job[] {
    return this.#jobs[lane];
  }

  add(job: Job): void {
    const jobs = this.#jobs[job.lane];
    if (this.size >= MAX_WAITING_JOBS) job.reject(noScanner());
    else jobs.splice(jobs.findLastIndex((other) => turnOf(other) <= turnOf(job)) + 1, 0, job);
  }

  remove(job: Job): void {
    const jobs = this.#jobs[job.lane];
    jobs.splice(jobs.indexOf(job), 1);
  }

  /** Defers the jobs that have waited too long at that time. */
  turnAway(now: number): void {
    for (const lane of ["quick", "costly"] as const) {
      const isLate = ({ since }: Job): boolean => now - since > MAX_WAIT_MS[lane];
      for (const job of this.#jobs[lane]) if (isLate(job)) job.reject(noScanner());
      this.#jobs[lane] = this.#jobs[lane].filter((job) => !isLate(job));
    }
  }
}

/** A message that is to be edited has waited once already. */
function turnOf({ request, raw, since }: Job): number {
  return request.kind === "edits" ? 0 : since + (raw?.length ?? 0) / BYTES_PER_MS;
}

export function noScanner(): MailError {
  return new MailError(451, "4.3.2", "No scanner is free, try again later");
}
