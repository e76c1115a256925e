// The reasons that one recipient is shown: the detector's, after the block list's where that decided.
import type { Reason } from "../detect/reason.js";
import type { ScannedMail } from "./decide.js";
import type { Outcome } from "./outcome.js";

export function reasonsFor({ from, assessment }: ScannedMail["scan"], { rule }: Outcome): readonly Reason[] {
  if (rule !== "blocked") return assessment.reasons;
  return [
    { code: "blocked-sender", evidence: { address: from.address }, weight: 0 },
    ...assessment.reasons.slice(0, 2),
  ];
}
