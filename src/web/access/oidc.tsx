// Sign-in by OpenID Connect: the code flow with PKCE, state and nonce. What a half-finished sign-in must remember
// is in a cookie, so any node can finish it. The library is loaded, and the provider asked, at the first sign-in.
import type { FastifyInstance } from "fastify";
import type { Configuration } from "openid-client";
import type { Grant } from "../../store/access/passes.js";
import { MINUTE_MS, SECOND_MS } from "../../time.js";
import type { WebParts } from "../site.js";
import { PUBLIC } from "./guard.js";
import { ATTEMPT_LIMIT, destinationOf } from "./sign-in.js";
import { SignInPage } from "./sign-in-pages.js";
import { cookieOf, signIn } from "./visitor.js";

const RETURN_PATH = "/sign-in/oidc/return";
const ATTEMPT_MS = 10 * MINUTE_MS;
const PROVIDER_TIMEOUT_S = 10;

type Provider = NonNullable<WebParts["web"]["oidc"]>;
type Claims = Readonly<Record<string, unknown>>;

async function discover({ issuer, clientId, clientSecret }: Provider): Promise<Configuration> {
  const client = await import("openid-client");
  // The configuration allows plain http on loopback only.
  const execute = issuer.startsWith("http:") ? [client.allowInsecureRequests] : [];
  const options = { execute, timeout: PROVIDER_TIMEOUT_S };
  // Basic is the method that every provider must support (RFC 6749 2.3.1).
  const authentication = clientSecret ? client.ClientSecretBasic(clientSecret) : client.None();
  return client.discovery(new URL(issuer), clientId, undefined, authentication, options);
}

function grantFor({ policy }: WebParts, { addressClaim, adminGroup }: Provider, claims: Claims): Grant {
  const address = claims[addressClaim];
  if (typeof address !== "string") throw new Error(`the provider sent no "${addressClaim}" claim`);
  // At some providers anyone can type any address into their profile.
  if (addressClaim === "email" && claims.email_verified !== true)
    throw new Error(`the provider has not verified ${address}`);
  const origin = "OpenID Connect";
  const inGroup = adminGroup !== undefined && [claims.groups].flat().includes(adminGroup);
  if (inGroup || policy.ownership.isAdministrator(address))
    return { holder: address.toLowerCase(), role: "admin", origin };
  const holder = policy.ownership.userOf(address);
  if (!holder) throw new Error(`${address} has no mailbox of its own here`);
  return { holder, role: "user", origin };
}

export function oidcRoutes(server: FastifyInstance, site: WebParts, provider: Provider): void {
  let discovered: Configuration | undefined;
  const configuration = async (): Promise<Configuration> => (discovered ??= await discover(provider));

  server.setErrorHandler((error, _, reply) => {
    site.logger.warn({ cause: String(error) }, "a sign-in by OpenID Connect failed");
    return reply.code(403).page(<SignInPage provider={provider.name} problem="providerFailed" />);
  });

  server.get("/sign-in/oidc", { config: { access: "public", rateLimit: ATTEMPT_LIMIT } }, async (request, reply) => {
    const client = await import("openid-client");
    const [verifier, state, nonce] = [client.randomPKCECodeVerifier(), client.randomState(), client.randomNonce()];
    const start = client.buildAuthorizationUrl(await configuration(), {
      redirect_uri: site.publicUrl() + RETURN_PATH,
      scope: provider.scope,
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

    const client = await import("openid-client");
    const checks = { pkceCodeVerifier, expectedState, expectedNonce, idTokenExpected: true };
    const tokens = await client.authorizationCodeGrant(
      await configuration(),
      new URL(site.publicUrl() + request.url),
      checks,
    );
    const identity = tokens.claims();
    if (!identity) throw new Error("the provider sent no ID token");
    // A provider may keep the address for its UserInfo endpoint (OpenID Connect Core 5.4).
    const more =
      provider.addressClaim in identity
        ? {}
        : await client.fetchUserInfo(await configuration(), tokens.access_token, identity.sub);
    await signIn(site, request, reply, grantFor(site, provider, { ...identity, ...more }));
    return reply.redirect(destinationOf({ next }), 303);
  });
}
