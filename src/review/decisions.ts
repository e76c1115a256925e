// People's decisions as labelled mail, in the layout that `mailweir evaluate` and training read.
import type { HeldCopy } from "../store/held-mail.js";
import type { Store } from "../store/store.js";
import type { Label } from "../store/tables.js";
import { everyCopy } from "./bulk-release.js";

export interface Decision {
  readonly label: Label;
  /** The same for a message in every export. */
  readonly filename: string;
  /** As received. */
  readonly raw: Buffer;
}

/** One for each message. Where its copies were judged differently, the latest decision counts. */
export async function* decisions({ quarantine, trial }: Store): AsyncGenerator<Decision> {
  const latest = new Map<string, Pick<HeldCopy, "id" | "label" | "changedAt">>();
  const exported = new Set<string>();
  for await (const { id, message, logId, label, changedAt } of everyCopy(quarantine, {
    state: "any",
    labelled: true,
  })) {
    exported.add(logId);
    if (changedAt > (latest.get(message)?.changedAt ?? 0)) latest.set(message, { id, label, changedAt });
  }
  for (const [message, { id, label }] of latest) {
    const raw = await quarantine.raw(id);
    if (raw && label) yield { label, filename: `${message}.eml`, raw };
  }
  // A message may have been held for some recipients and only monitored for others.
  for (const label of ["phishing", "legitimate"] as const) {
    for (const id of await trial.labelled(label)) {
      const raw = exported.has(id) ? undefined : await trial.raw(id);
      if (raw) yield { label, filename: `${id}.eml`, raw };
    }
  }
}
