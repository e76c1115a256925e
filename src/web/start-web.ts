// Starts the pages, the API and the click page. The click page's own listener, if it has one, knows no other route.

import type { AddressInfo } from "node:net";
import cookie from "@fastify/cookie";
import multipart from "@fastify/multipart";
import type { FastifyInstance } from "fastify";
import type { ReportLinks } from "../jobs/services.js";
import { listenError } from "../net/listen.js";
import { Review } from "../review/review.js";
import { Audit } from "../store/access/audit.js";
import { Passes } from "../store/access/passes.js";
import { formatEndpoint } from "../values.js";
import { guardRoutes } from "./access/guard.js";
import { ADMINISTRATOR, issueLink, localUrlOf, reportLinks, type WebSettings } from "./access/links.js";
import { oidcRoutes } from "./access/oidc.js";
import { signInRoutes } from "./access/sign-in.js";
import { accessRoutes } from "./admin/access.js";
import { auditRoutes } from "./admin/audit.js";
import { checkRoutes } from "./admin/check.js";
import { clickLogRoutes } from "./admin/clicks.js";
import { correspondentRoutes } from "./admin/correspondents.js";
import { eraseRoutes } from "./admin/erase.js";
import { feedbackRoutes } from "./admin/feedback.js";
import { feedRoutes } from "./admin/feeds.js";
import { jobRoutes } from "./admin/jobs.js";
import { listRoutes } from "./admin/lists.js";
import { logRoutes } from "./admin/log.js";
import { logDecisionRoutes } from "./admin/log-decisions.js";
import { logEntryRoutes } from "./admin/log-entry.js";
import { overviewRoutes } from "./admin/overview.js";
import { peopleRoutes } from "./admin/people.js";
import { ruleRoutes } from "./admin/rules.js";
import { thresholdRoutes } from "./admin/thresholds.js";
import { trialRoutes } from "./admin/trial.js";
import { apiRoutes } from "./api/routes.js";
import { campaignRoutes } from "./campaigns/routes.js";
import { listedOnFile } from "./checks.js";
import { clickRoutes } from "./click-page.js";
import { Previews } from "./preview/previews.js";
import { preferenceRoutes } from "./review/preferences.js";
import { reviewRoutes } from "./review/routes.js";
import { createServer } from "./server.js";
import type { WebDependencies, WebParts } from "./site.js";

const PAGES = [
  signInRoutes,
  reviewRoutes,
  preferenceRoutes,
  overviewRoutes,
  logRoutes,
  logEntryRoutes,
  logDecisionRoutes,
  trialRoutes,
  campaignRoutes,
  clickLogRoutes,
  thresholdRoutes,
  ruleRoutes,
  peopleRoutes,
  feedbackRoutes,
  feedRoutes,
  correspondentRoutes,
  accessRoutes,
  jobRoutes,
  auditRoutes,
  eraseRoutes,
];
const MAX_UPLOAD_FIELDS = 10;

export interface Web {
  /** Where the listeners are. */
  readonly url: string;
  readonly clickUrl: string | undefined;
  /** A one-time link for an administrator. */
  signInLink(): Promise<string>;
  links(user?: string): Promise<ReportLinks>;
  close(): Promise<void>;
}

async function addPages(server: FastifyInstance, site: WebParts): Promise<void> {
  await server.register(cookie);
  guardRoutes(server, site);
  for (const addRoutes of PAGES) addRoutes(server, site);
  // Each scope has ways of its own to read a body or answer an error.
  await server.register(async (scope) => apiRoutes(scope, site));
  await server.register(async (scope) => {
    const limits = { fileSize: site.config.limits.messageSize, files: 1, fields: MAX_UPLOAD_FIELDS };
    await scope.register(multipart, { attachFieldsToBody: "keyValues", limits });
    checkRoutes(scope, site);
    listRoutes(scope, site);
  });
  const { oidc } = site.web;
  if (oidc) await server.register(async (scope) => oidcRoutes(scope, site, oidc));
}

export async function startWeb(dependencies: WebDependencies): Promise<Web> {
  const { web, services, scanner, history, jobs } = dependencies;
  const { store } = services;
  let url = "";
  const publicUrl = (): string => web.publicUrl ?? url;
  const passes = new Passes(store);
  const links: Web["links"] = (user) => reportLinks(passes, publicUrl(), user);
  const site: WebParts = {
    ...services,
    web,
    scanner,
    history,
    jobs,
    review: new Review({ ...services, links }, (urls) => listedOnFile(site, urls)),
    passes,
    audit: new Audit(store),
    previews: new Previews(),
    publicUrl,
  };
  const servers: FastifyInstance[] = [];

  async function serve(endpoint: WebSettings["listen"], setting: string, addRoutes?: typeof addPages): Promise<string> {
    const server = await createServer(site);
    servers.push(server);
    await addRoutes?.(server, site);
    // Also beside the pages, where links in mail from before the click page had its own address still lead.
    await clickRoutes(server, site);
    await server.ready();
    await server.listen({ ...endpoint }).catch((error: unknown) => {
      throw listenError(error, endpoint, setting);
    });
    return localUrlOf(formatEndpoint({ ...endpoint, port: (server.server.address() as AddressInfo).port }));
  }

  async function close(): Promise<void> {
    await Promise.all(servers.map((server) => server.close()));
    site.previews.close();
  }

  try {
    url = await serve(web.listen, "web.listen", addPages);
    return {
      url,
      clickUrl: web.click && (await serve(web.click.listen, "web.click.listen")),
      signInLink: async () => (await issueLink(passes, publicUrl(), ADMINISTRATOR, "command line"))(),
      links,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
