// The administrators' pages' words for what the policy does, and why.
import type { ListEntry, ListName } from "../../policy/list-entry.js";
import type { Miss } from "../../policy/lists.js";
import type { Action, Rule } from "../../policy/outcome.js";
import type { HeldState } from "../../store/tables.js";

export const ACTION_CHOICES: Readonly<Record<Action, string>> = {
  deliver: "Deliver, with headers only",
  tag: "Tag the subject",
  rewrite: "Tag, add a banner, protect links",
  quarantine: "Hold in quarantine",
  reject: "Reject",
};

export const ACTIONS_TAKEN: Readonly<Record<Action, string>> = {
  deliver: "Delivered",
  tag: "Delivered with a tag",
  rewrite: "Delivered with a banner",
  quarantine: "Held",
  reject: "Rejected",
};

/** After "would have been". */
export const ACTIONS_SPARED: Readonly<Record<Action, string>> = {
  deliver: "delivered",
  tag: "tagged",
  rewrite: "given a banner",
  quarantine: "held",
  reject: "rejected",
};

export const COPY_STATES: Readonly<Record<HeldState, string>> = {
  held: "Held",
  releasing: "Being released",
  released: "Released",
  confirmed: "Held, and confirmed",
};

export const RULES: Readonly<Record<Rule, string>> = {
  threshold: "The thresholds",
  "not-scanned": "It could not be scanned",
  simulation: "It is a phishing simulation",
  allowed: "The allow list",
  blocked: "The block list",
  "blocked-link": "A link to a blocked domain",
  "site-rule": "One of the site’s own rules",
  "released-before": "Similar mail was released as not phishing",
  exempt: "The recipient is exempt",
  "headers-only": "This address gets headers only",
  monitor: "Monitor-only mode",
  outgoing: "It is the site’s own outgoing mail",
  report: "It is a report of phishing, and is under Reports",
  retracted: "It was taken back from the mailbox",
};

export const MISSES: Readonly<Record<Miss, string>> = {
  "not-checked": "SPF and DKIM were not checked, or DNS failed. Add the sender's network to the entry.",
  "not-authenticated":
    "neither SPF nor DKIM vouches for the From address. If it is genuine, add its network to the entry.",
  "other-network":
    "neither SPF nor DKIM vouches for the From address, and the mail came from outside the entry's network.",
  "wide-network": "its network is too wide to count, and neither SPF nor DKIM vouches for the From address.",
  "envelope-only": "it names the envelope sender, and the From address is another.",
};

export const LISTS: Readonly<Record<ListName, string>> = {
  allow: "Allow",
  block: "Block",
  simulation: "Phishing simulation",
};

export function entryText({ list, sender, network, scope, origin, authority }: ListEntry): string {
  const place = origin === "file" ? "in the configuration file" : authority === "user" ? "by the user" : "under Lists";
  return `${LISTS[list]}: ${[sender, network].filter(Boolean).join(" from ")}, for ${scope || "everyone"}, set ${place}.`;
}
