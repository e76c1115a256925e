// The routes of the quarantine. Each finds a copy as its visitor, to whom another user's mail does not exist.

import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { described } from "../../review/review.js";
import { aboutCopy } from "../../store/events.js";
import type { HeldMessage } from "../../store/held-mail.js";
import { DAY_MS } from "../../time.js";
import { FOR_USERS } from "../access/guard.js";
import { isLimited } from "../access/scopes.js";
import { visitorOf } from "../access/visitor.js";
import { sendPreview } from "../preview/frame.js";
import { Refusal, readInput } from "../refusal.js";
import type { WebParts } from "../site.js";
import { localPath, withQuery } from "../ui/view.js";
import {
  actorOf,
  DECISIONS,
  type Decision,
  decide,
  needsAdministrator,
  openDecisions,
  type Result,
  succeeded,
} from "./decisions.js";
import { ListPage } from "./list-page.js";
import { MessagePage } from "./message-page.js";
import { noticeOf } from "./notice.js";
import { hasBeenEmptied, heldQuery, inStoreTerms } from "./queries.js";

const MAX_BULK = 200;
/** After these there is more to do, or to undo, on the message's own page. */
const STAYING: readonly Decision[] = ["request", "decline", "confirm", "unconfirm", "allow", "block"];

const backForm = z.object({ back: z.string().default("/quarantine").transform(localPath) });
const decisionForm = backForm.extend({
  action: z.enum(DECISIONS),
  id: z.union([z.string().transform((id) => [id]), z.array(z.string()).max(MAX_BULK)]).default([]),
  /** Sent by the page of one message. */
  single: z.stringbool().default(false),
  recipientOnly: z.stringbool().default(false),
});

export async function copyFor({ review }: WebParts, request: FastifyRequest): Promise<HeldMessage> {
  const copy = await review.find(actorOf(visitorOf(request)), (request.params as { id: string }).id);
  if (!copy) throw new Refusal("missing");
  return copy;
}

async function bytesOf({ store }: WebParts, { id }: HeldMessage): Promise<Buffer> {
  const raw = await store.quarantine.raw(id);
  if (!raw) throw new Refusal("missing");
  return raw;
}

export async function download(site: WebParts, request: FastifyRequest, reply: FastifyReply): Promise<Buffer> {
  const [visitor, copy] = [visitorOf(request), await copyFor(site, request)];
  // A download opened in a mail client is a release by another road. A token's scope has said that it may.
  if (!isLimited(visitor) && !site.review.mayRelease(actorOf(visitor), copy)) throw new Refusal("forbidden");
  await site.audit.record(visitor, "download", described(copy), aboutCopy(copy));
  const raw = await bytesOf(site, copy);
  reply.type("message/rfc822").header("content-disposition", `attachment; filename="${copy.id}.eml"`);
  return raw;
}

export function reviewRoutes(server: FastifyInstance, site: WebParts): void {
  const { store, review, policy, previews, config } = site;

  server.get("/quarantine", FOR_USERS, async (request, reply) => {
    const [visitor, query] = [visitorOf(request), readInput(heldQuery, request.query)];
    const mailboxes = await review.mailboxesOf(actorOf(visitor));
    const page = await store.quarantine.list({ ...inStoreTerms(query, policy), mailboxes });
    if (hasBeenEmptied(request.url, page)) return reply.redirect(withQuery(request.url, { cursor: undefined }), 303);
    const counts = {
      held: await store.quarantine.count({ mailboxes }),
      requested: await store.quarantine.count({ mailboxes, releaseRequested: true }),
    };
    if (page.items.length > 0) previews.warm();
    const open = new Set(page.items.flatMap((copy) => openDecisions(site, visitor, copy)));
    const decisions = DECISIONS.filter((decision) => open.has(decision) && decision !== "allow");
    return reply.page(
      <ListPage
        {...{ query, page, counts, decisions }}
        needsAdministrator={(copy) => needsAdministrator(site, visitor, copy)}
        retentionDays={Math.floor(config.retention.held / DAY_MS)}
      />,
    );
  });

  server.post("/quarantine", FOR_USERS, async (request, reply) => {
    const { action, id: ids, back, single, recipientOnly } = readInput(decisionForm, request.body);
    const results: Result[] = [];
    for (const id of new Set(ids)) {
      results.push(await decide(site, visitorOf(request), action, id, { recipientOnly }));
      // Each further release would only be held again.
      if (results.at(-1)?.status === "looped") break;
    }
    const told = ids.length === 0 ? { done: "noneChosen" } : noticeOf(action, results, new Set(ids).size);
    const stays =
      single && results[0]?.status !== "not-found" && (!results.some(succeeded) || STAYING.includes(action));
    return reply.redirect(
      stays ? withQuery(`/quarantine/${encodeURIComponent(ids[0] ?? "")}`, { back, ...told }) : withQuery(back, told),
      303,
    );
  });

  server.get("/quarantine/:id", FOR_USERS, async (request, reply) => {
    const [visitor, copy] = [visitorOf(request), await copyFor(site, request)];
    previews.warm();
    const { back } = readInput(backForm, request.query);
    const mayDownload = review.mayRelease(actorOf(visitor), copy);
    return reply.page(
      <MessagePage
        {...{ copy, back, mayDownload }}
        decisions={openDecisions(site, visitor, copy)}
        missed={policy.missedEntries(copy)}
      />,
    );
  });

  server.get("/quarantine/:id/preview", FOR_USERS, async (request, reply) => {
    const copy = await copyFor(site, request);
    return sendPreview(site, reply, () => bytesOf(site, copy), copy.assessment);
  });

  server.post("/quarantine/:id/download", FOR_USERS, (request, reply) => download(site, request, reply));
}
