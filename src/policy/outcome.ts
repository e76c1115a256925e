// What happens to a message for one recipient, and which rule decided.
import type { Verdict } from "../detect/verdict.js";

/** From the mildest to the strictest. "deliver" adds headers, "tag" also marks the subject, "rewrite" also adds the banner. */
export const ACTIONS = ["deliver", "tag", "rewrite", "quarantine", "reject"] as const;
export type Action = (typeof ACTIONS)[number];

export type Rule =
  | "threshold"
  | "not-scanned"
  | "simulation"
  | "allowed"
  | "blocked"
  | "blocked-link"
  | "site-rule"
  | "released-before"
  | "exempt"
  | "headers-only"
  | "monitor"
  | "outgoing"
  | "report"
  | "retracted";

export interface Outcome {
  readonly recipient: string;
  /** The recipient in lower case and without its plus-extension. */
  readonly mailbox: string;
  readonly verdict: Verdict;
  readonly action: Action;
  readonly rule: Rule;
  /** A linked host that an administrator has blocked for this recipient. */
  readonly blockedHost?: string;
  /** In monitor-only mode, what enforcing would have done. */
  readonly enforced?: { readonly action: Action; readonly rule: Rule };
}
