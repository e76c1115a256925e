// What both listeners share: security headers, assets, the rendering of pages, and answers to errors that give
// nothing away. Requests are never logged, as their addresses carry sign-in links.
import formbody from "@fastify/formbody";
import helmet from "@fastify/helmet";
import rateLimit from "@fastify/rate-limit";
import files from "@fastify/static";
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from "fastify";
import type { VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Language } from "../catalogue/words.js";
import { installedPath } from "../installation.js";
import { HOUR_MS, MINUTE_MS } from "../time.js";
import { UserError } from "../user-error.js";
import { PUBLIC } from "./access/guard.js";
import { isApi } from "./access/visitor.js";
import { entryText } from "./admin/terms.js";
import { answerWithError } from "./error-page.js";
import { pageOfForm, takeCarried } from "./forms/carried.js";
import { Refusal } from "./refusal.js";
import type { WebParts } from "./site.js";
import { createView, ViewContext } from "./ui/view.js";
import { acceptedLanguage } from "./words/page-words.js";

/** The tokens of click links run to 7,100 characters. */
const MAX_PARAMETER_CHARACTERS = 8000;
const REQUEST_TIMEOUT_MS = 2 * MINUTE_MS;
const OWN_CONTENT =
  "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; frame-src 'self'; base-uri 'none'; frame-ancestors 'none'";

declare module "fastify" {
  interface FastifyReply {
    /** `language` is for a reader who is known without being signed in. */
    page(content: VNode, language?: Language): FastifyReply;
  }
}

/** Browsers hold the redirect that answers a form to `form-action` too, so a page that sends people on must lift it. */
export function letFormsLeave(reply: FastifyReply): FastifyReply {
  return reply.header("content-security-policy", OWN_CONTENT);
}

export async function createServer(site: WebParts): Promise<FastifyInstance> {
  const server = Fastify({
    trustProxy: site.web.trustedProxies,
    requestTimeout: REQUEST_TIMEOUT_MS,
    routerOptions: { maxParamLength: MAX_PARAMETER_CHARACTERS, ignoreTrailingSlash: true },
    forceCloseConnections: true,
  });
  server.decorateRequest("visitor", undefined);
  server.decorateReply("page", function (this: FastifyReply, content: VNode, language?: Language) {
    const { request } = this;
    const reader = readerOf(site, request);
    const answersForm = request.method === "POST";
    const path = answersForm ? pageOfForm(request) : request.url;
    const view = createView(path, request.visitor, language ?? reader.language, reader.timeZone);
    const carried = request.visitor && !answersForm && this.statusCode === 200 ? takeCarried(site, this) : undefined;
    const named = request.visitor?.role === "admin" && view.url.searchParams.get("entry");
    const entry = named ? site.policy.entries.find(({ id }) => id === named) : undefined;
    const value = { ...view, carried, entry: entry && entryText(entry) };
    const html = renderToString(<ViewContext.Provider value={value}>{content}</ViewContext.Provider>);
    return this.type("text/html; charset=utf-8").send(`<!doctype html>${html}`);
  });

  // HSTS belongs to whoever ends TLS.
  await server.register(helmet, { contentSecurityPolicy: false, strictTransportSecurity: false });
  server.addHook("onRequest", async (_, reply) => {
    reply.headers({ "content-security-policy": `${OWN_CONTENT}; form-action 'self'`, "cache-control": "no-store" });
  });
  await server.register(formbody);
  await server.register(rateLimit, { global: false, errorResponseBuilder: () => new Refusal("tooMany") });
  await server.register(files, { root: installedPath("assets"), serve: false, maxAge: HOUR_MS });
  for (const name of ["style.css", "script.js", "icon.svg"])
    server.get(`/assets/${name}`, PUBLIC, (_, reply) => reply.sendFile(name));

  server.setNotFoundHandler(() => {
    throw new Refusal("missing");
  });
  server.setErrorHandler((error: Error & { statusCode?: number }, request, reply) => {
    const status = error instanceof UserError ? 400 : (error.statusCode ?? 500);
    if (status >= 500) site.logger.error({ err: error, route: request.routeOptions.url }, "a request failed");
    reply.code(status).removeHeader("content-disposition");
    if (status === 401) reply.header("www-authenticate", "Bearer");
    if (isApi(request))
      return reply.send({ error: status >= 500 ? "The request failed; the service's log says why." : error.message });
    return answerWithError(site, reply, status >= 500 ? undefined : error);
  });
  return server;
}

function readerOf(
  { config, policy }: WebParts,
  { visitor, headers }: FastifyRequest,
): { language: Language; timeZone: string } {
  if (!visitor)
    return { language: acceptedLanguage(headers["accept-language"]) ?? config.language, timeZone: config.timeZone };
  const { language, timeZone } = policy.settingsFor(visitor.holder);
  return { language: visitor.role === "user" ? language : "en", timeZone };
}
