// The pages of reported mail and of campaigns, and their forms. After a form, the page shows what is so now.
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { reactionsTo } from "../../review/campaigns/reactions.js";
import { recentCampaigns } from "../../review/campaigns/recent.js";
import { REPORT_STATES } from "../../store/after-delivery.js";
import { visitorOf } from "../access/visitor.js";
import { sendPreview } from "../preview/frame.js";
import { Refusal, readInput } from "../refusal.js";
import type { WebParts } from "../site.js";
import { CampaignPage } from "./campaign-page.js";
import { CampaignsPage, ReportsPage } from "./list-pages.js";
import { dismissReport, reportsIn, retractEntry, stopCampaign, surveyOf } from "./survey.js";

type WithId = { Params: { id: string } };

/** A large campaign takes longer to draw, and to take back. */
const refreshSeconds = (copies: number): number => 2 + Math.floor(copies / 500);
const ticked = z
  .union([z.string(), z.array(z.string())])
  .transform((value) => [value].flat())
  .default([]);
const stopForm = z.object({ asOf: z.coerce.number().int().positive(), groups: ticked, block: ticked });
export const reportsQuery = z.object({
  state: z.enum([...REPORT_STATES, "any"]).default("open"),
  cursor: z.string().optional(),
});

export function campaignRoutes(server: FastifyInstance, site: WebParts): void {
  const { store, config } = site;

  server.get("/reports", async (request, reply) => {
    const query = readInput(reportsQuery, request.query);
    return reply.page(
      <ReportsPage page={await store.reports.list(query)} state={query.state} address={config.reportAddress} />,
    );
  });

  server.get<WithId>("/reports/:id/preview", async (request, reply) => {
    const raw = await store.reports.raw(request.params.id);
    if (!raw) throw new Refusal("missing");
    return sendPreview(site, reply, async () => raw);
  });

  server.post<WithId>("/reports/:id/dismiss", async (request, reply) => {
    await dismissReport(site, visitorOf(request), request.params.id);
    return reply.redirect(`/campaigns/${request.params.id}`, 303);
  });

  server.get("/campaigns", async (_, reply) => reply.page(<CampaignsPage leads={await recentCampaigns(site)} />));

  server.get<WithId>("/campaigns/:id", async (request, reply) => {
    const survey = await surveyOf(site, request.params.id);
    // What somebody has chosen to take back belongs to it from then on.
    const groups = survey.groups.filter(
      ({ isLikely, copies }) => isLikely || copies.some(({ retraction }) => retraction),
    );
    const reactions = await reactionsTo(
      site,
      survey,
      groups.flatMap(({ entries }) => entries),
    );
    const reports = await reportsIn(site, survey, groups);
    const copies = groups.flatMap((group) => group.copies);
    if (copies.some(({ fate }) => fate === "queued")) reply.header("refresh", refreshSeconds(copies.length));
    const { ownership } = site.policy;
    return reply.page(
      <CampaignPage {...{ survey, copies, reactions, reports, ownership }} retracts={config.mailboxes !== undefined} />,
    );
  });

  server.post<WithId>("/campaigns/:id/stop", async (request, reply) => {
    const { asOf, ...choice } = readInput(stopForm, request.body);
    await stopCampaign(site, visitorOf(request), await surveyOf(site, request.params.id, asOf), choice);
    return reply.redirect(`/campaigns/${request.params.id}`, 303);
  });

  server.post<WithId>("/log/:id/retract", async (request, reply) => {
    await retractEntry(site, visitorOf(request), request.params.id);
    return reply.redirect(`/campaigns/${request.params.id}`, 303);
  });
}
