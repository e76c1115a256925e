// Serves the JSON API and its description.

import type { FastifyInstance } from "fastify";
import { PUBLIC } from "../access/guard.js";
import type { WebParts } from "../site.js";
import { CAMPAIGN_OPERATIONS } from "./campaigns.js";
import { EVENT_OPERATIONS } from "./events.js";
import { MAIL_OPERATIONS } from "./mail.js";
import { openApiOf } from "./openapi.js";
import { API_PATH, RAW_MESSAGE } from "./operation.js";
import { SCAN_OPERATIONS } from "./scanning.js";
import { SETTINGS_OPERATIONS } from "./settings.js";

const OPERATIONS = [
  ...SCAN_OPERATIONS,
  ...MAIL_OPERATIONS,
  ...CAMPAIGN_OPERATIONS,
  ...SETTINGS_OPERATIONS,
  ...EVENT_OPERATIONS,
];

export function apiRoutes(server: FastifyInstance, site: WebParts): void {
  server.removeAllContentTypeParsers();
  server.addContentTypeParser("*", { parseAs: "buffer" }, (_, body, done) => done(null, body));
  for (const { method, path, body, handle } of OPERATIONS) {
    server.route({
      method,
      url: API_PATH + path,
      bodyLimit: body === RAW_MESSAGE ? site.config.limits.messageSize : undefined,
      handler: async (request, reply) => handle(site, request, reply),
    });
  }
  server.get(`${API_PATH}/openapi.json`, PUBLIC, async () => openApiOf(OPERATIONS, site.publicUrl()));
}
