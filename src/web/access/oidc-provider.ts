// Talks to the OpenID Connect provider, and allows for the ways in which Google and Microsoft Entra differ from the rest.
// The library is loaded, and the provider asked, at the first sign-in.
import type { AuthorizationCodeGrantChecks, ClientAuth, Configuration } from "openid-client";
import type { WebParts } from "../site.js";

const PROVIDER_TIMEOUT_S = 10;

export type ProviderSettings = NonNullable<WebParts["web"]["oidc"]>;
export type Claims = Readonly<Record<string, unknown>>;
type Method = "client_secret_basic" | "client_secret_post";

export interface Identity {
  readonly claims: Claims;
  /** Rejects if the provider keeps them elsewhere, and does not give them. */
  groups(): Promise<readonly unknown[]>;
}

/** The lists of staff hold addresses and groups. */
export const isGroup = (name: string): boolean => !name.includes("@");

export const needsGroups = ({ adminGroup, helpDesk, readOnly }: ProviderSettings): boolean =>
  adminGroup !== undefined || [...helpDesk, ...readOnly].some(isGroup);

/** RFC 6749 2.3.1. The library also encodes the "-", "." and "_" of an ID, and Google does not decode them. */
function basic(secret: string): ClientAuth {
  return (_server, { client_id: id }, _body, headers) =>
    headers.set("authorization", `Basic ${btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`)}`);
}

function refusesClient(error: unknown): boolean {
  const { status, error: code } = error as { status?: number; error?: string };
  return status === 401 || code === "invalid_client" || code === "unauthorized_client";
}

export class Provider {
  readonly #discovered = new Map<Method, Configuration>();

  constructor(private readonly settings: ProviderSettings) {}

  async signInUrl(parameters: Readonly<Record<string, string>>): Promise<URL> {
    const client = await import("openid-client");
    const configuration = await this.#configuration();
    const { scope } = this.settings;
    // Entra takes the scopes of only one API at a time, and all such scopes have a dot or a slash.
    const needsGraph =
      needsGroups(this.settings) && "msgraph_host" in configuration.serverMetadata() && !/[./]/.test(scope);
    return client.buildAuthorizationUrl(configuration, {
      ...parameters,
      scope: needsGraph ? `${scope} User.Read` : scope,
    });
  }

  /** `returned` is the address to which the provider sent the browser back. */
  async identify(returned: URL, checks: AuthorizationCodeGrantChecks): Promise<Identity> {
    const client = await import("openid-client");
    const configuration = await this.#configuration();
    const redeem = async (method: Method): ReturnType<typeof client.authorizationCodeGrant> =>
      client.authorizationCodeGrant(await this.#configuration(method), returned, checks);
    const { token_endpoint_auth_methods_supported: methods, userinfo_endpoint } = configuration.serverMetadata();
    const mayPost = this.settings.clientSecret && methods?.includes("client_secret_post");
    const first = mayPost && !methods?.includes("client_secret_basic") ? "client_secret_post" : "client_secret_basic";
    // A provider may list both methods, and take only the one that is registered for this client.
    const tokens = await redeem(first).catch((error: unknown) => {
      if (mayPost && first === "client_secret_basic" && refusesClient(error)) return redeem("client_secret_post");
      throw error;
    });
    const token = tokens.claims();
    if (!token) throw new Error("the provider sent no ID token");

    // A provider may keep the address or the groups for its UserInfo endpoint (OpenID Connect Core 5.4).
    const userInfo = (): Promise<Claims> => client.fetchUserInfo(configuration, tokens.access_token, token.sub);
    const more = this.settings.addressClaim in token ? undefined : await userInfo();
    const claims: Claims = { ...token, ...more };
    return {
      claims,
      groups: async () => {
        if ("groups" in claims) return [claims.groups].flat();
        const graph = this.#graphUrl(configuration, claims);
        if (graph) return groupsFromGraph(configuration, tokens.access_token, graph);
        return more || !userinfo_endpoint ? [] : [(await userInfo()).groups].flat();
      },
    };
  }

  /** For someone in more than 200 groups, Entra says only that they can be had from Microsoft Graph. */
  #graphUrl(configuration: Configuration, claims: Claims): URL | undefined {
    const source = (claims._claim_names as Record<string, string> | undefined)?.groups;
    if (!source && !claims.hasgroups) return undefined;
    const host = configuration.serverMetadata().msgraph_host;
    // The address in the token may be that of the retired Azure AD Graph, which does not take our access token.
    if (typeof host === "string") return new URL(`//${host}/v1.0/me/getMemberObjects`, this.settings.issuer);
    const sources = claims._claim_sources as Record<string, { endpoint?: string } | undefined> | undefined;
    const endpoint = sources?.[source ?? ""]?.endpoint;
    if (!endpoint) throw new Error("it does not say where they are");
    return new URL(endpoint);
  }

  async #configuration(method: Method = "client_secret_basic"): Promise<Configuration> {
    const known = this.#discovered.get(method);
    if (known) return known;
    const client = await import("openid-client");
    const { issuer, clientId, clientSecret } = this.settings;
    // The configuration allows plain http on loopback only.
    const execute = issuer.startsWith("http:") ? [client.allowInsecureRequests] : [];
    const withSecret = method === "client_secret_basic" ? basic : client.ClientSecretPost;
    const authentication = clientSecret ? withSecret(clientSecret) : client.None();
    const options = { execute, timeout: PROVIDER_TIMEOUT_S };
    const found = await client.discovery(new URL(issuer), clientId, undefined, authentication, options);
    this.#discovered.set(method, found);
    return found;
  }
}

async function groupsFromGraph(configuration: Configuration, accessToken: string, url: URL): Promise<unknown[]> {
  const client = await import("openid-client");
  const body = JSON.stringify({ securityEnabledOnly: false });
  const headers = new Headers({ "content-type": "application/json" });
  const response = await client.fetchProtectedResource(configuration, accessToken, url, "POST", body, headers);
  if (!response.ok) throw new Error(`${url.host} answered ${response.status}; the application needs User.Read`);
  return [((await response.json()) as { value: unknown }).value].flat();
}
