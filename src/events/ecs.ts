// Words a log entry, a click or an entry of the audit log as an event in Elastic Common Schema.
// What ECS has no field for stands under `mailweir`.
import { isIP } from "node:net";
import { z } from "zod";
import { inWords } from "../catalogue/assessment-json.js";
import { VERSION } from "../installation.js";
import type { AccessTables } from "../store/access/tables.js";
import type { Specimen } from "../store/after-delivery.js";
import { columnText } from "../store/column-text.js";
import type { About } from "../store/events.js";
import { timeOf } from "../store/ids.js";
import type { LogEntry } from "../store/log.js";
import { hostsIn } from "../store/log-keys.js";
import type { Tables } from "../store/tables.js";

const ECS_VERSION = "8.11.0";

const texts = z.array(z.string()).readonly();
const addresses = z.object({ address: texts }).optional();
const file = z.object({
  name: z.string(),
  mime_type: z.string(),
  size: z.number(),
  hash: z.object({ sha256: z.string() }),
});

export const ecsEvent = z.object({
  "@timestamp": z.iso.datetime(),
  ecs: z.object({ version: z.string() }),
  observer: z.object({ product: z.string(), version: z.string() }),
  event: z.object({
    id: z.string().describe("The same whenever this event is sent."),
    dataset: z.enum(["mailweir.verdict", "mailweir.click", "mailweir.audit"]),
    action: z.string(),
    kind: z.enum(["event", "alert"]),
    category: texts,
    type: texts,
    outcome: z.enum(["success", "failure"]).optional(),
    reason: z.string().optional(),
    risk_score: z.number().optional().describe("From 0 to 100."),
  }),
  message: z.string().optional(),
  user: z.object({ name: z.string(), email: z.string().optional() }).optional().describe("Who acted."),
  source: z.object({ ip: z.string() }).optional(),
  url: z.object({ full: z.string(), domain: z.string() }).optional(),
  email: z
    .object({
      local_id: z.string().optional().describe("The ID of its entry in the log, as in X-Mailweir-ID."),
      direction: z.enum(["inbound", "outbound"]).optional(),
      message_id: z.string().optional(),
      subject: z.string().optional(),
      from: addresses,
      reply_to: addresses,
      to: addresses,
      sender: z.object({ address: z.string() }).optional().describe("The envelope sender."),
      attachments: z.array(z.object({ file })).optional(),
    })
    .optional(),
  related: z.object({ hosts: texts, hash: texts }).optional(),
  mailweir: z.object({
    verdict: z.string().optional(),
    action: z.string().optional(),
    lure: z.string().optional(),
    reasons: texts.optional(),
    links: texts.optional(),
    from_name: z.string().optional(),
    queue_id: z.string().optional(),
    authentication: z.object({ spf: z.string(), dkim: z.string(), dmarc: z.string() }).optional(),
    outcomes: z
      .array(
        z.object({
          recipient: z.string(),
          verdict: z.string(),
          action: z.string(),
          rule: z.string(),
          held_id: z.string().optional(),
        }),
      )
      .optional(),
    recipient: z.string().optional(),
    held_id: z.string().optional(),
    status: z.string().optional(),
  }),
});
export type EcsEvent = z.output<typeof ecsEvent>;

const listed = (...all: readonly string[]): { address: string[] } | undefined =>
  all.some(Boolean) ? { address: all.filter(Boolean) } : undefined;
const score = (risk: number): number => Math.floor(risk * 1000) / 10;
/** Elasticsearch refuses a whole event over a `source.ip` that is none, as a proxy's header can be. */
const sourceAt = (ip = ""): EcsEvent["source"] => (isIP(ip) && !ip.includes("%") ? { ip } : undefined);
const userNamed = (name: string): EcsEvent["user"] =>
  name ? { name, email: /^\S+@\S+$/.test(name) ? name : undefined } : undefined;

function heading(id: string): Pick<EcsEvent, "@timestamp" | "ecs" | "observer"> {
  const observer = { product: "Mailweir", version: VERSION };
  return { "@timestamp": new Date(timeOf(id)).toISOString(), ecs: { version: ECS_VERSION }, observer };
}

type Description = Pick<EcsEvent, "email" | "related" | "mailweir">;

function aboutSpecimen({ from, subject, links, attachments }: Specimen): Description {
  return {
    email: {
      subject,
      from: listed(from.address),
      attachments: attachments.map(({ name, type, size, sha256 }) => ({
        file: { name, mime_type: type, size, hash: { sha256 } },
      })),
    },
    related: { hosts: hostsIn(links), hash: attachments.map(({ sha256 }) => sha256) },
    mailweir: { links, from_name: from.name || undefined },
  };
}

/** Every event about a message describes it, so that a SIEM's rule needs no join. */
function aboutMail(entry: LogEntry): Description {
  const { envelope } = entry;
  const { email, related, mailweir } = aboutSpecimen(entry);
  return {
    email: {
      local_id: entry.id,
      message_id: entry.messageId.trim().replace(/^<|>$/g, "") || undefined,
      ...email,
      reply_to: listed(entry.replyTo),
      to: listed(...envelope.recipients),
      sender: envelope.sender ? { address: envelope.sender } : undefined,
    },
    related,
    mailweir: {
      verdict: entry.verdict ?? undefined,
      lure: entry.lure ?? undefined,
      reasons: entry.reasons.map(({ code }) => code),
      ...mailweir,
      queue_id: envelope.queueId,
    },
  };
}

function aboutEarlierMail(logId: About["logId"], entry: LogEntry | undefined): Description {
  return entry ? aboutMail(entry) : { email: logId ? { local_id: logId } : undefined, mailweir: {} };
}

export function verdictEvent(entry: LogEntry, { outgoing }: About): EcsEvent {
  const { id, verdict, risk, authentication: checks } = entry;
  const { email, related, mailweir } = aboutMail(entry);
  const isStopped = entry.result === "refused" || entry.action === "quarantine";
  const isRisky = verdict !== null && verdict !== "clean";
  const reasons = inWords(isRisky ? entry.reasons : [], "en").map(({ text }) => text);
  return {
    ...heading(id),
    event: {
      id: `verdict-${id}`,
      dataset: "mailweir.verdict",
      action: "verdict",
      kind: isRisky ? "alert" : "event",
      category: ["email"],
      type: ["info"],
      outcome: isStopped ? "failure" : "success",
      reason: reasons.join(" ") || undefined,
      risk_score: risk === null ? undefined : score(risk),
    },
    source: sourceAt(entry.envelope.client?.address),
    email: { ...email, direction: outgoing ? "outbound" : "inbound" },
    related,
    mailweir: {
      ...mailweir,
      action: entry.action ?? undefined,
      status: entry.result,
      authentication: checks && { spf: checks.spf, dkim: checks.dkim, dmarc: checks.dmarc },
      outcomes: entry.outcomes.map(({ recipient, verdict, action, rule, heldId }) => ({
        recipient,
        verdict,
        action,
        rule,
        held_id: heldId,
      })),
    },
  };
}

export function clickEvent(click: Tables["clicks"], entry: LogEntry | undefined): EcsEvent {
  return {
    ...heading(click.id),
    event: {
      id: `click-${click.id}`,
      dataset: "mailweir.click",
      action: "click",
      kind: "event",
      category: ["web"],
      type: ["access"],
      risk_score: score(click.risk),
    },
    user: userNamed(click.recipient),
    source: sourceAt(click.client),
    url: { full: click.target, domain: click.host },
    ...aboutEarlierMail(click.log_id, entry),
  };
}

/** These may be about many messages, or about one that is not in the log. */
const MAIL_ACTIONS: readonly string[] = ["report", "close-report", "retract", "stop-campaign"];

/** ECS allows only some types in each category. */
function classOf(action: string, { logId, heldId }: About): Pick<EcsEvent["event"], "category" | "type"> {
  if (action === "sign-in" || action === "sign-out")
    return { category: ["authentication"], type: [action === "sign-in" ? "start" : "end"] };
  if (logId !== undefined || heldId || MAIL_ACTIONS.includes(action)) return { category: ["email"], type: ["info"] };
  return { category: ["configuration"], type: [/^(?:export|download)/.test(action) ? "access" : "change"] };
}

/** `reported` is for a user's report of a message that is not in the log. */
export function auditEvent(
  row: AccessTables["audit"],
  about: About,
  entry: LogEntry | undefined,
  reported: Specimen | undefined,
): EcsEvent {
  const { id, action } = row;
  const { mailweir, ...mail } = !entry && reported ? aboutSpecimen(reported) : aboutEarlierMail(about.logId, entry);
  return {
    ...heading(id),
    event: {
      id: `audit-${id}`,
      dataset: "mailweir.audit",
      action,
      kind: "event",
      ...classOf(action, about),
      outcome: about.failed ? "failure" : "success",
    },
    message: columnText(row.detail) || undefined,
    user: userNamed(row.holder),
    source: sourceAt(row.client),
    ...mail,
    mailweir: { ...mailweir, recipient: about.recipient, held_id: about.heldId, status: about.status },
  };
}
