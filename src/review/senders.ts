// What a decision on one message, held or only logged, changes for its sender's later mail.
import type { Policy } from "../live-policy/live-policy.js";
import { listedAddress } from "../policy/address.js";
import { isInexcusable } from "../policy/inexcusable.js";
import { type Authority, type ListEntry, readEntry } from "../policy/list-entry.js";
import { isAuthentic } from "../policy/lists.js";
import type { JudgedMail, Obstacle } from "../policy/obstacles.js";
import type { Rule } from "../policy/outcome.js";
import type { Scope } from "../policy/settings.js";
import { likenessOf } from "../policy/similar-mail.js";

/** Who decides, and for whom. */
export interface Author {
  readonly name: string;
  readonly authority: Authority;
  readonly scope: Scope;
}

/** With an obstacle the entry was saved, and mail like this copy will still not be treated as it says. */
export type Listing =
  | (({ readonly status: "listed" } | Obstacle) & {
      readonly saved: ListEntry | undefined;
      readonly replaced: readonly ListEntry[];
    })
  | { readonly status: "no-sender" | "needs-administrator" | "not-found" };

/** Whether an entry can name this address, and no more than it. */
function canBeListed(sender: string): boolean {
  const entry = readEntry({ sender });
  return typeof entry !== "string" && entry.sender === sender && sender.includes("@");
}

/** In place of what the same authority has stored to the contrary for the message's recipients. */
export async function listSender(
  policy: Policy,
  mail: JudgedMail,
  list: "allow" | "block",
  { name, scope, authority }: Author,
): Promise<Listing> {
  // An allow entry never counts for the envelope sender.
  const sender = [mail.from.address, list === "block" ? mail.envelope.sender : ""].map(listedAddress).find(canBeListed);
  if (sender === undefined) return { status: "no-sender" };

  const written = { list, sender, network: "", for: scope, note: "" };
  await policy.addEntries([written], name, authority);
  const within = new Set(
    mail.envelope.recipients.flatMap((recipient) => {
      const scopes = policy.scopesOf(recipient);
      return scopes.slice(0, scopes.indexOf(scope) + 1);
    }),
  );
  const replaced = policy.entries.filter(
    (old) =>
      old.sender === sender &&
      old.list === (list === "allow" ? "block" : "allow") &&
      old.authority === authority &&
      old.origin === "store" &&
      within.has(old.scope),
  );
  if (replaced.length > 0) await policy.removeEntries(replaced.map((old) => old.id));
  const saved = policy.entryLike(written, authority);
  return { ...((saved && policy.obstacleTo(saved, mail)) ?? { status: "listed" }), saved, replaced };
}

/** Lets similar mail through. False where the same message would be held again. */
export async function rememberSender(
  policy: Policy,
  mail: JudgedMail & { readonly rule: Rule },
  { scope, authority }: Author,
): Promise<boolean> {
  const { from, assessment } = mail;
  if (!isAuthentic(mail) || mail.rule !== "threshold" || assessment.contributions.some(isInexcusable)) return false;
  const rules = policy.decide({ ...mail, scan: mail }).map(({ rule, enforced }) => enforced?.rule ?? rule);
  if (rules.includes("blocked") || rules.includes("blocked-link")) return false;
  await policy.rememberReleased({ sender: from.address, scope, authority, ...likenessOf(assessment) });
  return true;
}
