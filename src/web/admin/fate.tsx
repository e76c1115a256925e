// How the log's pages sum up a message: its risk, and where its copies are now.
import type { VNode } from "preact";
import { fatesText, type Whereabouts } from "../../jobs/retraction/whereabouts.js";
import type { LogEntry } from "../../store/log.js";
import type { LoggedOutcome } from "../../store/tables.js";
import { Badge, Foreign } from "../ui/blocks.js";
import { Risk, Sender } from "../ui/judgement.js";
import { useView, withQuery } from "../ui/view.js";
import { ACTIONS_TAKEN, COPY_STATES } from "./terms.js";

const WAITING = "Waiting to be delivered";
const REPORT = "Taken as a report";
/** Deleted or expired, perhaps after a release. */
const GONE = "No longer held";
/** Where the copies have fared differently, the first of these stands for the message. */
const NOTABLE = [
  COPY_STATES.held,
  COPY_STATES.confirmed,
  WAITING,
  COPY_STATES.releasing,
  COPY_STATES.released,
  GONE,
  REPORT,
];

export function fateOf({ action, rule, heldId, now, waiting }: LoggedOutcome): string {
  if (rule === "report") return REPORT;
  if (now) return COPY_STATES[now];
  return waiting !== undefined ? WAITING : heldId ? GONE : ACTIONS_TAKEN[action];
}

/** The entry must have its later fates. `copies` may be of other entries too. */
export function Fate({ entry, copies }: { entry: LogEntry; copies: readonly Whereabouts[] }): VNode {
  const { id, result, action, outcomes } = entry;
  const own = copies.filter((copy) => copy.entry.id === id);
  if (own.some(({ retraction }) => retraction)) return <span class="wrapped">{fatesText(own)}</span>;
  if (result !== "accepted") return <Badge tone="suspicious">{result === "deferred" ? "Deferred" : "Refused"}</Badge>;
  const fates = new Set(outcomes.map(fateOf));
  const fate = NOTABLE.find((each) => fates.has(each)) ?? (action ? ACTIONS_TAKEN[action] : "Passed on unscanned");
  return <span>{fates.size > 1 ? `${fate} for some` : fate}</span>;
}

export function EntryRisk({ entry: { risk, verdict, reasons, outcomes, label } }: { entry: LogEntry }): VNode {
  const { rule, enforced } = outcomes.find((outcome) => outcome.verdict === verdict) ?? {};
  return (
    <>
      {risk !== null && verdict !== null && <Risk {...{ risk, verdict, reasons }} rule={enforced?.rule ?? rule} />}
      {label && <Badge tone="info">{label === "phishing" ? "Marked as phishing" : "Marked as legitimate"}</Badge>}
    </>
  );
}

/** The first cell of a row, which names these of the recipients. */
export function EntryLead({ entry, to: [first = "", ...others] }: { entry: LogEntry; to: readonly string[] }): VNode {
  const { id, subject, from, envelope } = entry;
  const list = useView().linkWith({});
  return (
    <td class="lead">
      <a class="subject clamp" href={withQuery(`/log/${id}`, { back: list === "/log" ? undefined : list })}>
        <Foreign text={subject} fallback="(no subject)" />
      </a>
      <div class="small muted clamp">{from.address ? <Sender from={from} /> : <Foreign text={envelope.sender} />}</div>
      <div class="small muted">
        To <Foreign text={first} />
        {others.length > 0 && ` and ${others.length} more`}
      </div>
    </td>
  );
}
