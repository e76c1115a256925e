// Small parts that the lists and the page of a held message share.
import type { VNode } from "preact";
import { verdictName } from "../../catalogue/catalogue.js";
import type { Verdict } from "../../detect/verdict.js";
import type { HeldCopy } from "../../store/held-mail.js";
import { Badge } from "../ui/blocks.js";
import { Button, type Option, Select } from "../ui/controls.js";
import type { IconName } from "../ui/icon.js";
import { useView } from "../ui/view.js";
import type { Decision } from "./decisions.js";

const PERIOD_DAYS = [1, 7, 30];
const ICONS: Readonly<Record<Decision, IconName>> = {
  release: "send",
  "not-phishing": "check",
  request: "mail",
  confirm: "flag",
  delete: "trash",
  allow: "shield",
  block: "ban",
};

export function StateBadge({ copy }: { copy: HeldCopy }): VNode {
  const state = copy.state === "held" && copy.requestedAt !== null ? "requested" : copy.state;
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

export function PeriodFilter({ days }: { days: number | undefined }): VNode {
  const words = useView().words.list;
  const options = PERIOD_DAYS.map((count): Option => [String(count), words.lastDays(count)]);
  return <Select name="days" label={words.period} value={days} options={[["", words.any], ...options]} />;
}
