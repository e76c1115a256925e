// An administrator who releases held mail through the API while the faults strike, and asks again when in doubt.
import { setTimeout as sleep } from "node:timers/promises";
import type { Ledger } from "./ledger.js";
import type { Rig } from "./rig.js";

const PAUSE_MS = 100;

/** Gives how often each answer came. */
export async function releaseHeldMail(
  rig: Rig,
  token: string,
  ledger: Ledger,
  goesOn: () => boolean,
): Promise<Record<string, number>> {
  const answers: Record<string, number> = {};
  async function call<T>(method: string, path: string): Promise<T | undefined> {
    await rig.running;
    const url = new URL(`/api/v1/${path}`, rig.gateway.addresses.web);
    const reply = fetch(url, { method, headers: { authorization: `Bearer ${token}` } });
    return reply.then((answer) => answer.json() as Promise<T>).catch(() => undefined);
  }

  while (goesOn()) {
    await sleep(PAUSE_MS);
    const page = await call<{ items?: { id: string; sender: string }[] }>("GET", "quarantine?limit=5");
    // Mail that its sender will send again is held again, rightly, once it has been released.
    const copy = page?.items?.find(({ sender }) => ledger.isAccepted(sender));
    if (!copy) continue;
    const release = (): Promise<{ status?: string } | undefined> => call("POST", `quarantine/${copy.id}/release`);
    // Twice at once, as a double click does.
    for (const answer of await Promise.all([release(), release()])) {
      const status = answer?.status ?? "no answer";
      answers[status] = (answers[status] ?? 0) + 1;
    }
  }
  return answers;
}
