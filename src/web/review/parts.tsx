// Small parts that the lists and the page of a held message share.
import type { VNode } from "preact";
import { lureName, verdictName } from "../../catalogue/catalogue.js";
import { LURES, type Lure } from "../../detect/lure.js";
import type { Verdict } from "../../detect/verdict.js";
import type { HeldCopy } from "../../store/held-mail.js";
import { Badge } from "../ui/blocks.js";
import { Button, type Option, Select } from "../ui/controls.js";
import type { IconName } from "../ui/icon.js";
import { useView } from "../ui/view.js";
import type { PageWords } from "../words/page-words.js";
import type { Decision } from "./decisions.js";

const PERIOD_DAYS = [1, 7, 30];
const ICONS: Readonly<Record<Decision, IconName>> = {
  release: "send",
  "not-phishing": "check",
  request: "mail",
  decline: "ban",
  confirm: "flag",
  unconfirm: "back",
  delete: "trash",
  allow: "shield",
  block: "ban",
};

export function stateOf({ state, reply, requestedAt, declined }: HeldCopy): keyof PageWords["states"] {
  if (state !== "held") return state;
  return reply ? "refused" : requestedAt !== null ? "requested" : declined ? "declined" : state;
}

export function StateBadge({ copy }: { copy: HeldCopy }): VNode {
  const state = stateOf(copy);
  return <Badge tone={state === "released" ? "clean" : "info"}>{useView().words.states[state]}</Badge>;
}

/** Releasing `risky` mail asks first, as deleting does. */
export function DecisionButton({ decision, risky }: { decision: Decision; risky: boolean }): VNode {
  const { actions, message } = useView().words;
  const deletes = decision === "delete";
  const releases = decision === "release" || decision === "not-phishing";
  return (
    <Button
      name="action"
      value={decision}
      icon={ICONS[decision]}
      look={deletes ? "danger" : undefined}
      confirm={deletes ? message.confirmDelete : releases && risky ? message.confirmRelease : undefined}
    >
      {actions[decision]}
    </Button>
  );
}

export function VerdictFilter({
  value,
  verdicts,
}: {
  value: Verdict | undefined;
  verdicts: readonly Verdict[];
}): VNode {
  const { words, language } = useView();
  const options = verdicts.map((verdict): Option => [verdict, verdictName(verdict, language)]);
  return <Select name="verdict" label={words.list.risk} value={value} options={[["", words.list.any], ...options]} />;
}

export function LureFilter({ value }: { value: Lure | undefined }): VNode {
  const { words, language } = useView();
  const options = LURES.map((lure): Option => [lure, lureName(lure, language)]);
  return <Select name="lure" label={words.list.kind} value={value} options={[["", words.list.any], ...options]} />;
}

export function PeriodFilter({ days }: { days: number | undefined }): VNode {
  const words = useView().words.list;
  const options = PERIOD_DAYS.map((count): Option => [String(count), words.lastDays(count)]);
  return <Select name="days" label={words.period} value={days} options={[["", words.any], ...options]} />;
}
