// Decides who reaches a route. A route that says nothing is for administrators alone, and a stranger is turned
// away before any body but a small form is read. Every form must come from our own pages, and counts once.

import { timingSafeEqual } from "node:crypto";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { carriedBy, carry, formOf, MAX_FORM_BYTES, pageOfForm } from "../forms/carried.js";
import { answerRepeats } from "../forms/repeats.js";
import { Refusal } from "../refusal.js";
import type { WebParts } from "../site.js";
import { withoutNotice, withQuery } from "../ui/view.js";
import { isLimited, isWithin, scopeOfRoute } from "./scopes.js";
import { identify, isApi, type Visitor } from "./visitor.js";

export type Access = "admin" | "user" | "public";

declare module "fastify" {
  interface FastifyContextConfig {
    /** Who, beside administrators and those whom scopes.ts lets in, may use the route. */
    access?: Access;
  }
  interface FastifyRequest {
    visitor: Visitor | undefined;
  }
}

export const PUBLIC = { config: { access: "public" } } as const;
export const FOR_USERS = { config: { access: "user" } } as const;

const reads = ({ method }: FastifyRequest): boolean => method === "GET" || method === "HEAD";
const accessOf = (request: FastifyRequest): Access =>
  request.is404 ? "public" : (request.routeOptions.config.access ?? "admin");

const isSmallForm = ({ method, headers }: FastifyRequest): boolean =>
  method === "POST" &&
  /^application\/x-www-form-urlencoded\b/.test(headers["content-type"] ?? "") &&
  Number(headers["content-length"]) <= MAX_FORM_BYTES;

/** Without its token, only the browser's word keeps another site from filling in a form for an administrator to send. */
function carryForm(site: WebParts, reply: FastifyReply): boolean {
  const { request } = reply;
  const form = request.headers["sec-fetch-site"] === "same-origin" ? formOf(request) : undefined;
  return form !== undefined && carry(site, reply, { page: pageOfForm(request), form });
}

function sendToSignIn(site: WebParts, reply: FastifyReply): FastifyReply {
  const { request } = reply;
  if (request.url === "/sign-out") return reply.redirect("/sign-in", 303);
  const next = reads(request) ? request.url : pageOfForm(request);
  const isKept = next === "/" || carriedBy(site, request)?.page === withoutNotice(next);
  const isPage = (request.headers["sec-fetch-dest"] ?? "document") === "document";
  if (!carryForm(site, reply) && isPage && !isKept) carry(site, reply, { page: next });
  return reply.redirect(withQuery("/sign-in", { next, expired: reads(request) ? undefined : "true" }), 303);
}

export function guardRoutes(server: FastifyInstance, site: WebParts): void {
  server.addHook("onRequest", async (request, reply) => {
    // Forms before sign-in have no token yet; browsers say where they come from (Fetch Metadata 2.3).
    const source = request.headers["sec-fetch-site"] ?? "same-origin";
    if (!reads(request) && !isApi(request) && source !== "same-origin") throw new Refusal("stale");

    request.visitor = await identify(site, request);
    const access = accessOf(request);
    if (access === "public") return;
    if (!request.visitor) {
      if (isApi(request)) throw new Refusal("unknown");
      return isSmallForm(request) ? undefined : sendToSignIn(site, reply);
    }
    const { visitor, method, routeOptions } = request;
    const mayEnter = isLimited(visitor)
      ? isWithin(visitor, scopeOfRoute(method, routeOptions.url ?? ""))
      : visitor.role === "admin" || access === "user";
    if (!mayEnter) throw new Refusal("forbidden");
  });

  server.addHook("preHandler", async (request, reply) => {
    if (reads(request) || isApi(request) || accessOf(request) === "public") return;
    if (!request.visitor) return sendToSignIn(site, reply);
    const sent = Buffer.from(String((request.body as { csrf?: unknown } | undefined)?.csrf));
    const expected = Buffer.from(request.visitor.csrf);
    if (sent.length === expected.length && timingSafeEqual(sent, expected)) return;
    // The page was drawn under an earlier sign-in.
    if (carryForm(site, reply)) return reply.redirect(pageOfForm(request), 303);
    throw new Refusal("stale");
  });
  answerRepeats(server);
}
