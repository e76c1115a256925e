// Administrators who release held mail and take delivered mail back through the API while the faults strike, and ask
// again when in doubt.
import { setTimeout as sleep } from "node:timers/promises";
import type { Ledger } from "./ledger.js";
import type { Rig } from "./rig.js";

const PAUSE_MS = 100;
const RETRACTION_PAUSE_MS = 300;
/** Among so few, the same message comes up again while it is being taken back or put back. */
const NEWEST_MESSAGES = 4;

export class Reviewer {
  /** How often each answer to a release came. */
  readonly releases: Record<string, number> = {};

  constructor(
    private readonly rig: Rig,
    private readonly token: string,
    private readonly goesOn: () => boolean,
  ) {}

  async releaseHeldMail(ledger: Ledger): Promise<void> {
    while (this.goesOn()) {
      await sleep(PAUSE_MS);
      const page = await this.#call<{ items?: { id: string; sender: string }[] }>("GET", "quarantine?limit=5");
      // Mail that its sender will send again is held again, rightly, once it has been released.
      const copy = page?.items?.find(({ sender }) => ledger.isAccepted(sender));
      if (copy) await this.#release(copy.id);
    }
  }

  /** `logIds` grows meanwhile. */
  async retractAndUndo(logIds: readonly string[], draw: (below: number) => number): Promise<void> {
    while (this.goesOn()) {
      await sleep(RETRACTION_PAUSE_MS);
      const id = logIds.at(-1 - draw(NEWEST_MESSAGES));
      if (!id) continue;
      const answer = await this.#call<{ copies?: { heldId?: string; state: string }[] }>("GET", `log/${id}/copies`);
      const taken = answer?.copies?.find(({ heldId, state }) => heldId && state !== "held")?.heldId;
      await (taken ? this.#release(taken) : this.#call("POST", `log/${id}/retract`));
    }
  }

  async #release(id: string): Promise<void> {
    const release = (): Promise<{ status?: string } | undefined> => this.#call("POST", `quarantine/${id}/release`);
    // Twice at once, as a double click does.
    for (const answer of await Promise.all([release(), release()])) {
      const status = answer?.status ?? "no answer";
      this.releases[status] = (this.releases[status] ?? 0) + 1;
    }
  }

  async #call<T>(method: string, path: string): Promise<T | undefined> {
    await this.rig.running;
    const url = new URL(`/api/v1/${path}`, this.rig.gateway.addresses.web);
    const reply = fetch(url, { method, headers: { authorization: `Bearer ${this.token}` } });
    return reply.then((answer) => answer.json() as Promise<T>).catch(() => undefined);
  }
}
