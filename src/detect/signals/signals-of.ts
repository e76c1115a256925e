// Gathers the signals of a case. Training exports exactly these.

import type { LinkModel } from "../links/link-model.js";
import { baitSignals } from "./bait.js";
import { contactSignals } from "./contact.js";
import { linkSignals } from "./link.js";
import { linkTextSignals } from "./link-text.js";
import type { SignalName } from "./names.js";
import { addressSignals } from "./sender-address.js";
import { claimSignals } from "./sender-claims.js";
import type { Case, Signal } from "./signal.js";
import { subjectSignals } from "./subject.js";
import { wordingSignals } from "./wording.js";

/** A sender who poses as someone else, or wants the answer in a private mailbox, has borrowed the domain's good name. */
const POSING: readonly SignalName[] = ["sender-claims-brand-in-lure", "role-mismatch", "reply-to-free-mail"];
const GOOD_NAME: readonly SignalName[] = ["established-sender", "links-to-sender", "links-to-established-sender"];

/** The strongest signal of each name. */
export function signalsOf(of: Case, links: LinkModel): Signal[] {
  const strongest = new Map<SignalName, Signal>();
  for (const signals of [
    wordingSignals(of),
    linkSignals(of),
    linkTextSignals(of),
    baitSignals(of),
    subjectSignals(of),
    addressSignals(of),
    claimSignals(of, links),
    contactSignals(of, links),
  ]) {
    for (const signal of signals) {
      if (signal.value > (strongest.get(signal.name)?.value ?? 0)) strongest.set(signal.name, signal);
    }
  }
  const posing = Math.max(...POSING.map((name) => strongest.get(name)?.value ?? 0));
  return Array.from(strongest.values(), (signal) =>
    GOOD_NAME.includes(signal.name) ? { ...signal, value: signal.value * (1 - posing) } : signal,
  );
}
