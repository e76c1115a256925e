// People's decisions as labelled mail, in the layout that `mailweir evaluate` and training read.
import type { HeldCopy, HeldMail } from "../store/held-mail.js";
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
export async function* decisions(quarantine: HeldMail): AsyncGenerator<Decision> {
  const latest = new Map<string, Pick<HeldCopy, "id" | "label" | "changedAt">>();
  for await (const { id, message, label, changedAt } of everyCopy(quarantine, { state: "any", labelled: true })) {
    if (changedAt > (latest.get(message)?.changedAt ?? 0)) latest.set(message, { id, label, changedAt });
  }
  for (const [message, { id, label }] of latest) {
    const raw = await quarantine.raw(id);
    if (raw && label) yield { label, filename: `${message}.eml`, raw };
  }
}
