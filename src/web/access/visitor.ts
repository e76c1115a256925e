// Who is asking. Pages know a visitor by a cookie and the API by a token, and neither accepts the other's.
import { createHmac } from "node:crypto";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { Actor } from "../../store/access/audit.js";
import type { Grant, Pass } from "../../store/access/passes.js";
import { SECOND_MS } from "../../time.js";
import type { WebParts } from "../site.js";

export interface Visitor extends Pass, Actor {
  /** What this visitor's forms must carry. Nobody can make it without the cookie. */
  readonly csrf: string;
}

export const isApi = (request: FastifyRequest): boolean =>
  (request.routeOptions.url ?? request.url).startsWith("/api/");

/** Over https the prefix keeps a neighbouring host from planting a cookie (RFC 6265bis 4.1.3.2). */
export function cookieOf(
  site: WebParts,
  purpose: "sign-in" | "oidc",
): { name: string; options: { path: string; httpOnly: true; sameSite: "lax"; secure: boolean } } {
  const secure = site.publicUrl().startsWith("https:");
  return {
    name: `${secure ? "__Host-" : ""}mailweir-${purpose}`,
    options: { path: "/", httpOnly: true, sameSite: "lax", secure },
  };
}

export async function identify(site: WebParts, request: FastifyRequest): Promise<Visitor | undefined> {
  const secret = isApi(request)
    ? /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1]
    : request.cookies[cookieOf(site, "sign-in").name];
  if (!secret) return undefined;
  const pass = await site.passes.find(isApi(request) ? "token" : "cookie", secret);
  return pass && { ...pass, client: request.ip, csrf: createHmac("sha256", secret).update("csrf").digest("base64url") };
}

/** For routes that the guard lets no stranger reach. */
export function visitorOf(request: FastifyRequest): Visitor {
  if (!request.visitor) throw new Error(`${request.routeOptions.url} is public, so it may have no visitor`);
  return request.visitor;
}

export async function signIn(
  site: WebParts,
  request: FastifyRequest,
  reply: FastifyReply,
  grant: Grant,
): Promise<void> {
  const lifetimeMs = grant.role === "user" ? site.web.userSignIn : site.web.adminSignIn;
  if (request.visitor) await site.passes.revoke("cookie", { id: request.visitor.id });
  const secret = await site.passes.issue("cookie", grant, lifetimeMs);
  await site.audit.record(
    { holder: grant.holder, client: request.ip },
    "sign-in",
    `as ${grant.role}, by ${grant.origin}`,
  );
  const { name, options } = cookieOf(site, "sign-in");
  reply.setCookie(name, secret, { ...options, maxAge: Math.ceil(lifetimeMs / SECOND_MS) });
}
