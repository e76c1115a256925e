// Who is asking. Pages know a visitor by a cookie and the API by a token, and neither accepts the other's.
import { createHmac, randomUUID } from "node:crypto";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { Actor } from "../../store/access/audit.js";
import type { Grant, Pass } from "../../store/access/passes.js";
import { MINUTE_MS, SECOND_MS } from "../../time.js";
import type { WebParts } from "../site.js";
import { roleByMail } from "./directory-roles.js";

export interface Visitor extends Pass, Actor {
  /** What this visitor's forms must carry. Nobody can make it without the cookie. */
  readonly csrf: string;
}

export const isApi = (request: FastifyRequest): boolean =>
  (request.routeOptions.url ?? request.url).startsWith("/api/");

/** Over https the prefix keeps a neighbouring host from planting a cookie (RFC 6265bis 4.1.3.2). */
export function cookieOf(
  site: WebParts,
  purpose: "sign-in" | "oidc" | "carried",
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
  // A role that came by mail ends when the directory no longer gives it.
  const isMailedRole = !isApi(request) && pass?.origin === "mail" && pass.role !== "user";
  if (isMailedRole && pass.role !== roleByMail(site, pass.holder)) return undefined;
  return pass && { ...pass, client: request.ip, csrf: createHmac("sha256", secret).update("csrf").digest("base64url") };
}

/** For routes that the guard lets no stranger reach. */
export function visitorOf(request: FastifyRequest): Visitor {
  if (!request.visitor) throw new Error(`${request.routeOptions.url} is public, so it may have no visitor`);
  return request.visitor;
}

/** So long after a link was spent, the same press of its button is answered again. */
const SAME_PRESS_MS = MINUTE_MS;

const lifetimeOf = ({ web }: WebParts, { role }: Grant): number => (role === "user" ? web.userSignIn : web.adminSignIn);

function setCookie(site: WebParts, reply: FastifyReply, secret: string, grant: Grant): void {
  const { name, options } = cookieOf(site, "sign-in");
  reply.setCookie(name, secret, { ...options, maxAge: Math.ceil(lifetimeOf(site, grant) / SECOND_MS) });
}

async function welcome(site: WebParts, reply: FastifyReply, secret: string, grant: Grant): Promise<void> {
  const { visitor, ip } = reply.request;
  if (visitor) await site.passes.revoke("cookie", { id: visitor.id });
  await site.audit.record({ holder: grant.holder, client: ip }, "sign-in", `as ${grant.role}, by ${grant.origin}`);
  setCookie(site, reply, secret, grant);
}

export async function signIn(site: WebParts, reply: FastifyReply, grant: Grant): Promise<void> {
  await welcome(site, reply, await site.passes.issue("cookie", grant, lifetimeOf(site, grant)), grant);
}

/**
 * After a double tap the browser drops the first answer, and its cookie. So the cookie follows from the link and from
 * `once`, which only the page with the button knows, and the second tap gets the same one.
 */
export async function signInByLink(
  site: WebParts,
  reply: FastifyReply,
  token: string,
  once: string = randomUUID(),
): Promise<Grant | undefined> {
  const secret = createHmac("sha256", token).update(once).digest("hex");
  const link = await site.passes.find("link", token);
  if (link && (await site.passes.spendLink(link.id, secret, lifetimeOf(site, link)))) {
    await welcome(site, reply, secret, link);
    return link;
  }
  const spent = await site.passes.find("cookie", secret);
  if (!spent || Date.now() - spent.createdAt > SAME_PRESS_MS) return undefined;
  setCookie(site, reply, secret, spent);
  return spent;
}
