// Settings for the review pages, the API and the click page.
import { z } from "zod";
import { isLoopback, LOOPBACK } from "../../net/networks.js";
import { duration, networks, tcpAddress } from "../../values.js";

const webAddress = z.url({
  protocol: /^https?$/,
  abort: true,
  error: 'write an address such as "https://mail-review.example.org"',
});

/** Without a final slash. */
const siteAddress = webAddress
  .refine(
    (text) => new URL(text).href === `${new URL(text).origin}/`,
    "give the pages a host name of their own, without a path",
  )
  .transform((text) => new URL(text).origin);

const issuerAddress = webAddress.refine((text) => {
  const { protocol, hostname } = new URL(text);
  return protocol === "https:" || isLoopback(hostname);
}, "use https, as the provider's answers decide who may sign in");

export const webSettings = {
  web: z
    .strictObject({
      listen: tcpAddress.prefault("127.0.0.1:8025").describe("Where the pages and the API are served."),
      publicUrl: siteAddress
        .optional()
        .describe("The address at which people reach the pages. Links in mail start with it."),
      trustedProxies: networks
        .default(LOOPBACK)
        .describe("Reverse proxies whose X-Forwarded-For header names the browser's address."),
      adminSignIn: duration.prefault("12h").describe("How long an administrator or other staff stay signed in."),
      userSignIn: duration.prefault("14d").describe("How long a user stays signed in."),
      click: z
        .strictObject({
          listen: tcpAddress.prefault("127.0.0.1:8026").describe("Where the click page is served, and nothing else."),
          publicUrl: siteAddress.describe("The address at which readers reach it. Rewritten links start with it."),
        })
        .optional()
        .describe("Serves the click page on a listener of its own, so that it can be published without the others."),
      oidc: z
        .strictObject({
          issuer: issuerAddress.describe("The provider's issuer address, under which it publishes its configuration."),
          clientId: z.string().min(1).describe("The client ID that the provider gave."),
          clientSecret: z.string().optional().describe("The client's secret. A public client has none."),
          name: z.string().default("OpenID Connect").describe("The provider's name on the sign-in button."),
          addressClaim: z
            .string()
            .default("email")
            .describe('The claim that holds the mail address. "email" counts only if the provider has verified it.'),
          adminGroup: z
            .string()
            .optional()
            .describe('Members of this group, by the "groups" claim, are administrators, beside those in admins.'),
          helpDesk: z
            .array(z.string().min(1))
            .default([])
            .describe("Addresses and groups that may search the log, and read and release held mail."),
          readOnly: z
            .array(z.string().min(1))
            .default([])
            .describe("Addresses and groups that may see the log and the settings, but no mail's text."),
          scope: z.string().default("openid email profile").describe("The scopes to ask for."),
        })
        .optional()
        .describe("Lets people sign in with OpenID Connect. Register PUBLIC_URL/sign-in/oidc/return as the redirect."),
    })
    .optional()
    .describe("The review pages, the API and the click page."),
};

export function clickPageUrlOf({ web }: z.output<z.ZodObject<typeof webSettings>>): string | undefined {
  return web?.click?.publicUrl ?? web?.publicUrl;
}
