// The API's operations on users' reports, campaigns and retraction.
import { z } from "zod";
import { copyJson, FATES } from "../../jobs/retraction/whereabouts.js";
import { reactionsTo } from "../../review/campaigns/reactions.js";
import { TIES } from "../../review/campaigns/trace.js";
import { Reporting, reporterNamed } from "../../review/reports/reporting.js";
import { REPORT_STATES } from "../../store/after-delivery.js";
import { UserError } from "../../user-error.js";
import { lacks } from "../access/scopes.js";
import { reportsQuery } from "../campaigns/routes.js";
import { copiesOfEntry, dismissReport, retractEntry, stopCampaign, surveyOf } from "../campaigns/survey.js";
import { operation, RAW_MESSAGE } from "./operation.js";
import { listOf } from "./scanning.js";

const copy = z.object({
  logId: z.string(),
  mailbox: z.string(),
  state: z
    .enum(FATES)
    .describe('"queued" is being taken back. "absent" was in no folder. "beyond" went to no mailbox here.'),
  heldId: z.string().optional(),
  reply: z.string().optional().describe('With "failed", the cause.'),
});
const copies = z.object({ copies: listOf(copy) });
const timeText = (at: number): string => new Date(at).toISOString();

export const CAMPAIGN_OPERATIONS = [
  operation(
    {
      method: "POST",
      path: "/reports",
      summary: "Report a message as phishing for a user, who is thanked. Nothing is removed.",
      query: z.object({ reporter: z.string().max(320).describe("Their address, or the name of their account.") }),
      body: RAW_MESSAGE,
      answer: z
        .object({ id: z.string(), logId: z.string().nullable() })
        .partial()
        .describe("Empty unless the token may search the log."),
    },
    async ({ site, visitor, query, body }) => {
      const reporter = reporterNamed(site, query.reporter);
      if (!reporter) throw new UserError("The reporter must have an address at one of this site's domains.");
      const filed = await new Reporting(site, site.scanner).takeMessage(visitor, reporter, body);
      // Every account on the IMAP server can read Dovecot's token, and could so try out what mail a colleague got.
      return lacks(visitor, "log") ? {} : filed;
    },
  ),
  operation(
    {
      method: "GET",
      path: "/reports",
      summary: "List users' reports, newest first.",
      query: reportsQuery,
      answer: z.object({
        items: listOf(
          z.object({
            id: z.string(),
            reportedAt: z.iso.datetime(),
            reporter: z.string(),
            logId: z.string().nullable(),
            state: z.enum(REPORT_STATES),
            from: z.object({ name: z.string(), address: z.string() }),
            subject: z.string(),
          }),
        ),
        next: z.string().optional(),
      }),
    },
    async ({ site, query }) => {
      const { items, next } = await site.store.reports.list(query);
      return {
        items: items.map(({ id, at, reporter, logId, state, from, subject }) => ({
          id,
          reportedAt: timeText(at),
          reporter,
          logId,
          state,
          from,
          subject,
        })),
        next,
      };
    },
  ),
  operation(
    {
      method: "POST",
      path: "/reports/:id/dismiss",
      summary: "Tell all who reported this message that it is not phishing.",
      answer: z.object({ reportsClosed: z.number() }),
    },
    async ({ site, visitor, id }) => ({ reportsClosed: await dismissReport(site, visitor, id) }),
  ),
  operation(
    {
      method: "GET",
      path: "/campaigns/:id",
      summary: "Trace the campaign of a report or a log entry, and show what stopping it would touch.",
      answer: z.object({
        asOf: z.iso.datetime(),
        cutShort: z.boolean().describe("Its sender or a link stands in so much mail that not all of it was compared."),
        groups: listOf(copies.extend({ key: z.string(), ties: listOf(z.enum(TIES)), likely: z.boolean() })),
        blocks: listOf(
          z.object({
            kind: z.enum(["sender", "host", "page"]),
            name: z.string(),
            standing: z.string().describe('Only "advised" and "in-use" can be blocked.'),
          }),
        ),
        reactions: listOf(
          z.object({
            kind: z.enum(["clicked", "answered"]),
            recipient: z.string(),
            logId: z.string(),
            at: z.iso.datetime(),
          }),
        ),
      }),
    },
    async ({ site, id }) => {
      const survey = await surveyOf(site, id);
      const reactions = await reactionsTo(
        site,
        survey,
        survey.groups.flatMap(({ isLikely, entries }) => (isLikely ? entries : [])),
      );
      return {
        asOf: timeText(survey.asOf),
        cutShort: survey.isCutShort,
        groups: survey.groups.map(({ key, ties, isLikely, copies }) => ({
          key,
          ties,
          likely: isLikely,
          copies: copies.map(copyJson),
        })),
        blocks: survey.blocks,
        reactions: reactions.map((reaction) => ({ ...reaction, at: timeText(reaction.at) })),
      };
    },
  ),
  operation(
    {
      method: "POST",
      path: "/campaigns/:id/stop",
      summary: "Block a campaign, label it, answer its reports, and start taking its copies back.",
      body: z.strictObject({
        asOf: z.iso.datetime().optional().describe("Leaves out mail that came after the campaign was looked at."),
        groups: listOf(z.string()).optional().describe("Their keys. By default, the likely ones."),
        block: listOf(z.string()).optional().describe("Their names. By default, the advised ones."),
      }),
      answer: z.object({
        blocked: z.number(),
        retracting: z.number(),
        labelled: z.number(),
        reportsClosed: z.number(),
      }),
    },
    async ({ site, visitor, id, body }) =>
      stopCampaign(
        site,
        visitor,
        await surveyOf(site, id, body.asOf === undefined ? undefined : Date.parse(body.asOf)),
        body,
      ),
  ),
  operation(
    {
      method: "POST",
      path: "/log/:id/retract",
      summary: "Start taking the delivered copies of a message back.",
      answer: copies,
    },
    async ({ site, visitor, id }) => {
      await retractEntry(site, visitor, id);
      return { copies: (await copiesOfEntry(site, id)).map(copyJson) };
    },
  ),
  operation(
    {
      method: "GET",
      path: "/log/:id/copies",
      summary: "See what has become of a message in each mailbox.",
      answer: copies,
    },
    async ({ site, id }) => ({ copies: (await copiesOfEntry(site, id)).map(copyJson) }),
  ),
];
