// Decides who reaches a route. A route that says nothing is for administrators alone, and a stranger is turned
// away before any body is read. Every form must come from our own pages.

import { timingSafeEqual } from "node:crypto";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { Refusal } from "../refusal.js";
import type { WebParts } from "../site.js";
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
      return reply.redirect(
        reads(request) ? `/sign-in?${new URLSearchParams({ next: request.url })}` : "/sign-in",
        303,
      );
    }
    const { visitor, method, routeOptions } = request;
    const mayEnter = isLimited(visitor)
      ? isWithin(visitor, scopeOfRoute(method, routeOptions.url ?? ""))
      : visitor.role === "admin" || access === "user";
    if (!mayEnter) throw new Refusal("forbidden");
  });

  server.addHook("preHandler", async (request) => {
    if (reads(request) || isApi(request) || accessOf(request) === "public") return;
    const sent = Buffer.from(String((request.body as { csrf?: unknown } | undefined)?.csrf));
    const expected = Buffer.from(request.visitor?.csrf ?? "");
    if (sent.length !== expected.length || !timingSafeEqual(sent, expected)) throw new Refusal("stale");
  });
}
