// Sign-in by OpenID Connect: the code flow with PKCE, state and nonce. What a half-finished sign-in must remember
// is in a cookie, so any node can finish it.

import type { FastifyInstance } from "fastify";
import { plainAddress } from "../../policy/address.js";
import type { Grant } from "../../store/access/passes.js";
import type { StaffRole } from "../../store/access/tables.js";
import { MINUTE_MS, SECOND_MS } from "../../time.js";
import type { WebParts } from "../site.js";
import { directoryRoleOf } from "./directory-roles.js";
import { PUBLIC } from "./guard.js";
import { type Identity, isGroup, needsGroups, Provider, type ProviderSettings } from "./oidc-provider.js";
import { ATTEMPT_LIMIT, destinationOf } from "./sign-in.js";
import { SignInPage } from "./sign-in-pages.js";
import { cookieOf, signIn } from "./visitor.js";

const RETURN_PATH = "/sign-in/oidc/return";
const ATTEMPT_MS = 10 * MINUTE_MS;

async function groupsOf({ logger }: WebParts, identity: Identity, address: string): Promise<readonly unknown[]> {
  try {
    return await identity.groups();
  } catch (error) {
    // Everyone may still see their own mail.
    logger.warn({ address, cause: String(error) }, "the provider did not give the groups, so adminGroup cannot apply");
    return [];
  }
}

/** Of several, the one that may do most. */
async function staffRoleOf(
  site: WebParts,
  settings: ProviderSettings,
  identity: Identity,
  address: string,
): Promise<StaffRole | undefined> {
  if (site.policy.ownership.isAdministrator(address)) return "admin";
  const { adminGroup, helpDesk, readOnly } = settings;
  const groups = needsGroups(settings) ? await groupsOf(site, identity, address) : [];
  const isMeant = (name: string): boolean =>
    isGroup(name) ? groups.includes(name) : plainAddress(name) === plainAddress(address);
  if (adminGroup && groups.includes(adminGroup)) return "admin";
  if (helpDesk.some(isMeant)) return "help-desk";
  return directoryRoleOf(site.policy.ownership, address) ?? (readOnly.some(isMeant) ? "read-only" : undefined);
}

async function grantFor(site: WebParts, settings: ProviderSettings, identity: Identity): Promise<Grant> {
  const { addressClaim } = settings;
  const { claims } = identity;
  const { policy } = site;
  const address = claims[addressClaim];
  if (typeof address !== "string") throw new Error(`the provider sent no "${addressClaim}" claim`);
  // At some providers anyone can type any address into their profile. Entra has its own word for "verified".
  if (addressClaim === "email" && claims.email_verified !== true && claims.xms_edov !== true)
    throw new Error(`the provider has not verified ${address}`);
  const origin = "OpenID Connect";
  const role = await staffRoleOf(site, settings, identity, address);
  if (role) return { holder: address.toLowerCase(), role, origin };
  const holder = policy.ownership.userOf(address);
  if (!holder) throw new Error(`${address} has no mailbox of its own here`);
  return { holder, role: "user", origin };
}

export function oidcRoutes(server: FastifyInstance, site: WebParts, settings: ProviderSettings): void {
  const provider = new Provider(settings);

  server.setErrorHandler((error, _, reply) => {
    site.logger.warn({ cause: String(error) }, "a sign-in by OpenID Connect failed");
    return reply.code(403).page(<SignInPage provider={settings.name} problem="providerFailed" />);
  });

  server.get("/sign-in/oidc", { config: { access: "public", rateLimit: ATTEMPT_LIMIT } }, async (request, reply) => {
    const client = await import("openid-client");
    const [verifier, state, nonce] = [client.randomPKCECodeVerifier(), client.randomState(), client.randomNonce()];
    const start = await provider.signInUrl({
      redirect_uri: site.publicUrl() + RETURN_PATH,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      state,
      nonce,
    });
    const { name, options } = cookieOf(site, "oidc");
    const attempt = [verifier, state, nonce, destinationOf(request.query)].join(" ");
    return reply.setCookie(name, attempt, { ...options, maxAge: ATTEMPT_MS / SECOND_MS }).redirect(start.href, 303);
  });

  server.get(RETURN_PATH, PUBLIC, async (request, reply) => {
    const { name, options } = cookieOf(site, "oidc");
    const [pkceCodeVerifier, expectedState, expectedNonce, next] = request.cookies[name]?.split(" ") ?? [];
    reply.clearCookie(name, options);
    if (!expectedNonce) throw new Error("this browser began no sign-in, or took too long");

    const checks = { pkceCodeVerifier, expectedState, expectedNonce, idTokenExpected: true };
    const identity = await provider.identify(new URL(site.publicUrl() + request.url), checks);
    await signIn(site, reply, await grantFor(site, settings, identity));
    return reply.redirect(destinationOf({ next }), 303);
  });
}
