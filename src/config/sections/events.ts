// The stream of events for a SIEM, and the webhook that it is sent to.
import { z } from "zod";
import { isLoopback } from "../../net/networks.js";

/** Standard Webhooks asks for 24 bytes or more. */
const SECRET = /^(?:whsec_)?[A-Za-z\d+/]{32,}={0,2}$/;

function isPrivate(text: string): boolean {
  const url = URL.parse(text);
  return url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url.hostname.replace(/^\[|\]$/g, "")));
}

export const eventsSection = {
  events: z
    .strictObject({
      webhook: z
        .strictObject({
          url: z
            .string()
            .refine(isPrivate, "events name people and their mail, so write an https:// URL, or http:// on loopback")
            .describe("Where events are posted."),
          secret: z
            .string()
            .regex(SECRET, 'write what "openssl rand -base64 32" prints')
            .describe("The key of the signatures, in base64."),
          token: z
            .string()
            .regex(/^[!-~]+(?: [!-~]+)?$/, 'write the token, or a scheme and the token, such as "ApiKey abc"')
            .optional()
            .describe('For the Authorization header. Without a scheme of its own, it gets "Bearer".'),
        })
        .optional()
        .describe("Posts the events, signed, until the receiver has taken them."),
    })
    .optional()
    .describe("Keeps a stream of events in Elastic Common Schema, for the API and the webhook."),
};

export type WebhookSettings = NonNullable<NonNullable<z.output<typeof eventsSection.events>>["webhook"]>;
