// The API's operations on the quarantine and the message log.
import { z } from "zod";
import { assessmentJson, inWords } from "../../catalogue/assessment-json.js";
import { LURES } from "../../detect/lure.js";
import { VERDICTS } from "../../detect/verdict.js";
import { ACTIONS } from "../../policy/outcome.js";
import type { HeldCopy } from "../../store/held-mail.js";
import type { LogEntry } from "../../store/log.js";
import { MAX_PAGE_ROWS } from "../../store/paging.js";
import { HELD_STATES } from "../../store/tables.js";
import { Refusal } from "../refusal.js";
import { type Decision, decide, succeeded } from "../review/decisions.js";
import { heldQuery, inLogTerms, inStoreTerms, logQuery } from "../review/queries.js";
import { copyFor, download } from "../review/routes.js";
import { type Call, type Operation, operation, RAW_MESSAGE } from "./operation.js";
import { assessment, listOf, reasons } from "./scanning.js";
import { entryJson, listEntry } from "./settings.js";

const limit = z.coerce.number().int().min(1).max(MAX_PAGE_ROWS).optional();
const next = z
  .string()
  .optional()
  .describe("The cursor of the next page. A page may be short, or empty, and still have one.");
const mail = z.object({
  id: z.string(),
  receivedAt: z.iso.datetime(),
  sender: z.string().describe("The envelope sender."),
  from: z.object({ name: z.string(), address: z.string() }),
  subject: z.string(),
  size: z.number(),
  lure: z.enum(LURES).nullable(),
  reasons,
});
const heldCopy = mail.extend({
  recipient: z.string(),
  state: z.enum(HELD_STATES),
  releaseRequested: z.boolean(),
  risk: z.number(),
  verdict: z.enum(VERDICTS),
});
const logEntry = mail.extend({
  messageId: z.string(),
  queueId: z.string().optional(),
  recipients: listOf(z.string()),
  result: z.enum(["accepted", "deferred", "refused"]),
  reply: z.string(),
  risk: z.number().nullable(),
  outcomes: listOf(
    z.object({
      recipient: z.string(),
      mailbox: z.string(),
      verdict: z.enum(VERDICTS),
      action: z.enum(ACTIONS),
      rule: z.string(),
      blockedHost: z.string().optional(),
      heldId: z.string().optional(),
      enforced: z
        .object({ action: z.enum(ACTIONS), rule: z.string() })
        .optional()
        .describe("In monitor-only mode, what enforcing would have done."),
    }),
  ),
  links: listOf(z.string()),
  attachments: listOf(z.object({ name: z.string(), type: z.string(), size: z.number(), sha256: z.string() })),
  label: z.enum(["phishing", "legitimate"]).nullable(),
});
const outcome = z.object({
  status: z
    .string()
    .describe(
      'Such as "delivered" or "queued". With 409, why nothing was done, such as "already-released" or "refused".',
    ),
  reply: z.string().optional().describe("What the next hop said."),
  remembered: z.boolean().optional().describe("Whether similar mail will now be let through."),
  entry: listEntry.optional().describe('With "overruled", the entry that takes precedence over the new one.'),
});
const reach = z.strictObject({
  recipientOnly: z.boolean().optional().describe("It holds for this recipient, not for everyone."),
});

function mailJson({
  id,
  at,
  sender,
  from,
  subject,
  size,
  lure,
  reasons,
}: Pick<HeldCopy, "id" | "at" | "sender" | "from" | "subject" | "size" | "lure" | "reasons">): z.output<typeof mail> {
  return {
    id,
    receivedAt: new Date(at).toISOString(),
    sender,
    from,
    subject,
    size,
    lure,
    reasons: inWords(reasons, "en"),
  };
}

function copyJson(copy: HeldCopy): z.output<typeof heldCopy> {
  const { recipient, state, risk, verdict } = copy;
  return { ...mailJson(copy), recipient, state, releaseRequested: copy.requestedAt !== null, risk, verdict };
}

function loggedJson(entry: LogEntry): z.output<typeof logEntry> {
  const { envelope, messageId, result, reply, risk, outcomes, links, attachments, label } = entry;
  const { sender, recipients, queueId } = envelope;
  const handling = { messageId, queueId, recipients, result, reply, risk, outcomes };
  return { ...mailJson({ ...entry, sender }), ...handling, links, attachments, label };
}

async function decided(
  { site, visitor, id, reply }: Call<unknown, unknown>,
  decision: Decision,
  options?: z.output<typeof reach>,
): Promise<z.output<typeof outcome> & { error?: string }> {
  const { entry, saved: _saved, replaced: _replaced, ...result } = await decide(site, visitor, decision, id, options);
  if (result.status === "not-found") throw new Refusal("missing");
  if (succeeded(result)) return { ...result, entry: entry && entryJson(entry) };
  reply.code(409);
  return { ...result, error: `It was not done: ${result.status}.` };
}

export const MAIL_OPERATIONS: Operation[] = [
  operation(
    {
      method: "GET",
      path: "/quarantine",
      summary: "List held copies, newest first.",
      query: heldQuery.extend({ recipient: z.string().optional(), limit }),
      answer: z.object({ items: listOf(heldCopy), next }),
    },
    async ({ site: { store, policy }, query: { recipient, limit, ...query } }) => {
      const mailboxes = recipient ? policy.ownership.addressesOf(policy.ownership.mailboxOf(recipient)) : undefined;
      const page = await store.quarantine.list({ ...inStoreTerms(query, policy), mailboxes, limit });
      return { items: page.items.map(copyJson), next: page.next };
    },
  ),
  operation(
    {
      method: "GET",
      path: "/quarantine/:id",
      summary: "Read one held copy with its whole assessment.",
      answer: heldCopy.extend(assessment.shape),
    },
    async ({ site, request }) => {
      const copy = await copyFor(site, request);
      return { ...assessmentJson(copy.assessment, { language: "en", explain: true }, copy.verdict), ...copyJson(copy) };
    },
  ),
  operation(
    {
      method: "GET",
      path: "/quarantine/:id/raw",
      summary: "Download a held message as it was received.",
      answer: RAW_MESSAGE,
    },
    ({ site, request, reply }) => download(site, request, reply),
  ),
  operation(
    {
      method: "POST",
      path: "/quarantine/:id/release",
      summary: "Deliver a held copy to its recipient.",
      body: reach.extend({
        notPhishing: z.boolean().optional().describe("Also lets its sender's similar mail through."),
      }),
      answer: outcome,
    },
    (call) => decided(call, call.body.notPhishing ? "not-phishing" : "release", call.body),
  ),
  ...(
    [
      ["confirm", "Confirm a held copy as phishing."],
      ["unconfirm", "Undo a confirmation."],
      ["decline", "Decline the request for a held copy's release, and tell its recipient."],
    ] as const
  ).map(([decision, summary]) =>
    operation({ method: "POST", path: `/quarantine/:id/${decision}`, summary, answer: outcome }, (call) =>
      decided(call, decision),
    ),
  ),
  ...(["allow", "block"] as const).map((list) =>
    operation(
      {
        method: "POST",
        path: `/quarantine/:id/${list}`,
        summary: `Put a held copy's sender on the ${list} list.`,
        body: reach,
        answer: outcome,
      },
      (call) => decided(call, list, call.body),
    ),
  ),
  operation({ method: "DELETE", path: "/quarantine/:id", summary: "Delete a held copy.", answer: outcome }, (call) =>
    decided(call, "delete"),
  ),
  operation(
    {
      method: "GET",
      path: "/log",
      summary: "Search the message log by address, domain, subject, link host, file, Message-ID or queue ID.",
      query: logQuery.extend({ limit }),
      answer: z.object({ items: listOf(logEntry), next }),
    },
    async ({ site, query }) => {
      const page = await site.store.log.search({ ...inLogTerms(query, site.policy), limit: query.limit });
      return { items: page.items.map(loggedJson), next: page.next };
    },
  ),
];
