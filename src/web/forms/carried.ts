// What an answer leaves for a later page in the same browser: the way back after a sign-in, a form that was not taken,
// or a secret to show once. It is in a cookie, so any node can show it. It only fills a form in, and never sends one.
import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { HOUR_MS, SECOND_MS } from "../../time.js";
import { cookieOf } from "../access/visitor.js";
import type { WebParts } from "../site.js";
import { withoutNotice } from "../ui/view.js";

/** A browser keeps 4096 bytes of a cookie, with its name and attributes (RFC 6265 6.1). */
const MAX_COOKIE_CHARACTERS = 3800;
export const MAX_FORM_BYTES = 64 * 1024;

const fields = z.record(z.string(), z.union([z.string(), z.array(z.string())]));
const carried = z.object({
  page: z.string().transform(withoutNotice),
  form: z.object({ action: z.string(), fields }).optional(),
  problem: z.string().optional(),
  token: z.string().optional(),
  link: z.string().optional(),
});
export type Carried = z.output<typeof carried>;

/** False if it is too large to be carried. */
export function carry(site: WebParts, reply: FastifyReply, value: Carried): boolean {
  const packed = deflateRawSync(JSON.stringify(value)).toString("base64url");
  if (packed.length > MAX_COOKIE_CHARACTERS) return false;
  const { name, options } = cookieOf(site, "carried");
  reply.setCookie(name, packed, { ...options, maxAge: HOUR_MS / SECOND_MS });
  return true;
}

export function carriedBy(site: WebParts, request: FastifyRequest): Carried | undefined {
  const packed = request.cookies[cookieOf(site, "carried").name];
  if (!packed) return undefined;
  try {
    const json = inflateRawSync(Buffer.from(packed, "base64url"), { maxOutputLength: 2 * MAX_FORM_BYTES });
    return carried.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}

/** What was left for this very page, which gets it once. */
export function takeCarried(site: WebParts, reply: FastifyReply): Carried | undefined {
  const value = carriedBy(site, reply.request);
  if (value?.page !== withoutNotice(reply.request.url)) return undefined;
  const { name, options } = cookieOf(site, "carried");
  reply.clearCookie(name, options);
  return value;
}

/** The page that a form was sent from. Where the body was not read, most forms go to their own page's address. */
export function pageOfForm({ body, server, url, routeOptions }: FastifyRequest): string {
  const { page } = (body ?? {}) as { page?: unknown };
  if (typeof page === "string") return withoutNotice(page);
  return server.hasRoute({ method: "GET", url: routeOptions.url ?? "/" }) ? withoutNotice(url) : "/";
}

/** Undefined for an upload, and for what did not come from one of our forms. */
export function formOf({ body, url }: FastifyRequest): Carried["form"] {
  const { csrf: _, once, page, ...typed } = fields.safeParse(body).data ?? {};
  return once && page ? { action: url, fields: typed } : undefined;
}
