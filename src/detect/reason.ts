// The one table of reason codes. Headers, banners, pages and the API all show these, in words from the catalogue.

import type { FileEvidence } from "./evidence/files.js";
import type { HistoryEvidence } from "./evidence/history.js";
import type { LinkEvidence } from "./evidence/links.js";
import type { PolicyEvidence } from "./evidence/policy.js";
import type { SenderEvidence } from "./evidence/sender.js";
import type { SiteRuleEvidence } from "./evidence/site-rules.js";
import type { StandingEvidence } from "./evidence/standing.js";
import type { WordingEvidence } from "./evidence/wording.js";

/** The evidence that each code names. Every value is text from the message, and untrusted. */
export type Evidence = LinkEvidence &
  SenderEvidence &
  WordingEvidence &
  FileEvidence &
  StandingEvidence &
  PolicyEvidence &
  SiteRuleEvidence &
  HistoryEvidence;

export type ReasonCode = keyof Evidence;

/** A code with its evidence. */
export type Finding = { [C in ReasonCode]: { readonly code: C; readonly evidence: Readonly<Evidence[C]> } }[ReasonCode];

/** A finding with the log-odds by which it moved the risk. */
export type Reason = Finding & { readonly weight: number };
