import assert from "node:assert/strict";
import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type TestContext, test } from "vitest";
import { openWeb } from "../support/web-site.js";

const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const encoded = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");
const ANN = { email: "Ann@example.org", email_verified: true };

interface Habits {
  /** What its configuration says besides its addresses. */
  metadata?: (issuer: URL) => object;
  /** Whether it knows the client, by the decoded Basic credentials and the form. */
  knows?: (basic: string, form: URLSearchParams) => boolean;
}

/** A provider on loopback that checks the client's secret and PKCE, and vouches for whatever it is told to. */
async function siteWithProvider(t: TestContext, settings: object = {}, habits: Habits = {}, others: object = {}) {
  const client = { clientId: "mailweir", clientSecret: "s3cret", ...settings };
  const {
    knows = (basic) => basic.split(":").map(decodeURIComponent).join() === `${client.clientId},${client.clientSecret}`,
  } = habits;
  const now = {
    asked: new URLSearchParams(),
    claims: {},
    userInfo: {},
    down: false,
    graph: [] as string[] | undefined,
  };
  const server = createServer(async (request, response) => {
    const answer = (body: object, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (now.down) return answer({}, 503);
    if (request.url === "/keys") return answer({ keys: [publicKey.export({ format: "jwk" })] });
    if (request.url === "/userinfo") return answer({ sub: "1", ...now.userInfo });
    if (request.url === "/v1.0/me/getMemberObjects") {
      const isAsked = request.method === "POST" && "securityEnabledOnly" in JSON.parse(await text(request));
      const mayRead = request.headers.authorization === "Bearer a" && /\bUser\.Read\b/.test(now.asked.get("scope"));
      return isAsked && mayRead && now.graph ? answer({ value: now.graph }) : answer({ error: {} }, 403);
    }
    if (request.url !== "/token") {
      const at = {
        authorization_endpoint: "authorize",
        token_endpoint: "token",
        userinfo_endpoint: "userinfo",
        jwks_uri: "keys",
      };
      return answer({
        issuer,
        ...habits.metadata?.(new URL(issuer)),
        ...Object.fromEntries(Object.entries(at).map(([name, path]) => [name, `${issuer}/${path}`])),
      });
    }
    const form = new URLSearchParams(await text(request));
    const proven =
      createHash("sha256")
        .update(form.get("code_verifier") ?? "")
        .digest("base64url") === now.asked.get("code_challenge");
    if (!knows(atob(request.headers.authorization?.slice("Basic ".length) ?? ""), form))
      return answer({ error: "invalid_client" }, 401);
    if (!proven || form.get("redirect_uri") !== now.asked.get("redirect_uri"))
      return answer({ error: "invalid_grant" }, 400);
    const iat = Math.floor(Date.now() / 1000);
    const signed = `${encoded({ alg: "RS256" })}.${encoded({ iss: issuer, aud: client.clientId, sub: "1", iat, exp: iat + 600, nonce: now.asked.get("nonce"), ...now.claims })}`;
    return answer({
      access_token: "a",
      token_type: "Bearer",
      id_token: `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`,
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.onTestFinished(() => server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const site = await openWeb(t, {
    web: { oidc: { issuer, name: "Acme ID", ...client } },
    ...others,
  });

  /** Gives the role that the browser ends up with. */
  async function signIn(claims: object, { state = "", forget = false } = {}) {
    const browser = site.stranger();
    now.claims = claims;
    now.asked = new URL((await browser.get("/sign-in/oidc?next=/quarantine?state=any")).location).searchParams;
    if (forget) browser.cookies.clear();
    const answer = await browser.get(`/sign-in/oidc/return?code=c&state=${state || now.asked.get("state")}`);
    const role = { 200: "admin", 403: "user", 303: "nobody" }[(await browser.get("/overview")).status];
    assert.equal(answer.location, role === "nobody" ? "" : "/quarantine?state=any");
    return role;
  }
  return { ...site, now, issuer, signIn };
}

test("administrators are known by address or group, and everyone else with a mailbox is a user", async (t) => {
  const { signIn, ...site } = await siteWithProvider(t, { adminGroup: "mail-admins" });
  assert.match((await site.stranger().get("/sign-in")).text, /Sign in with Acme ID/);
  assert.equal(await signIn({ ...ANN, groups: ["staff"] }), "user");
  assert.equal(await signIn({ ...ANN, groups: ["mail-admins"] }), "admin");
  assert.equal(await signIn({ ...ANN, email: "admin@example.org" }), "admin");
  assert.deepEqual(await site.audited(), [
    "admin@example.org sign-in",
    "ann@example.org sign-in",
    "ann@example.org sign-in",
  ]);
  site.now.userInfo = ANN;
  assert.equal(await signIn({}), "user", "the address may come from UserInfo");
  site.now.userInfo = { email: "admin@example.org", groups: ["staff"] };
  assert.equal(await signIn(ANN), "user", "which does not replace that of the token");
  site.now.userInfo = { groups: ["mail-admins"] };
  assert.equal(await signIn(ANN), "admin", "and so may the groups");
});

test("a wrong state, nonce, audience, issuer or age, and an unverified or outside address, let nobody in", async (t) => {
  const { signIn, logged } = await siteWithProvider(t);
  const faults = [
    { nonce: "other" },
    { aud: "other" },
    { iss: "http://other.example" },
    { exp: 1 },
    { email_verified: false },
    { email_verified: undefined },
    { email: "eve@elsewhere.example" },
  ];
  for (const fault of faults) assert.equal(await signIn({ ...ANN, ...fault }), "nobody", JSON.stringify(fault));
  assert.equal(await signIn(ANN, { state: "other" }), "nobody");
  assert.equal(await signIn(ANN, { forget: true }), "nobody");
  assert.equal(logged.length, faults.length + 2, "each cause is in the log");
});

test("another claim can hold the address, and a provider that was down is asked again", async (t) => {
  const site = await siteWithProvider(t, { addressClaim: "upn" });
  site.now.down = true;
  assert.match((await site.stranger().get("/sign-in/oidc")).text, /did not succeed/);
  site.now.down = false;
  assert.equal(await site.signIn({ upn: "ann@example.org", email: "admin@example.org" }), "user");
});

const BOTH = { token_endpoint_auth_methods_supported: ["client_secret_post", "client_secret_basic"] };

test("Google, which does not decode Basic credentials, knows the client", async (t) => {
  const client = { clientId: "1234-abc_d.apps.googleusercontent.com", clientSecret: "GOCSPX-not_real" };
  const knows = (basic: string) => basic === `${client.clientId}:${client.clientSecret}`;
  const { signIn } = await siteWithProvider(t, client, { metadata: () => BOTH, knows });
  assert.equal(await signIn({ ...ANN, hd: "example.org", azp: client.clientId }), "user");
});

test("the secret goes by the one method that the provider takes, whatever its characters", async (t) => {
  const clientSecret = "a+b/c:d%e ü~";
  const knows = (basic: string, form: URLSearchParams) => !basic && form.get("client_secret") === clientSecret;
  for (const habits of [
    { metadata: () => BOTH },
    { metadata: () => BOTH, knows },
    { metadata: () => ({ token_endpoint_auth_methods_supported: ["client_secret_post"] }), knows },
  ]) {
    assert.equal(await (await siteWithProvider(t, { clientSecret }, habits)).signIn(ANN), "user");
  }
});

test("the help desk and read-only staff are known by address or group", async (t) => {
  const staff = { helpDesk: ["desk", "Bob@example.org"], readOnly: ["auditors"] };
  const { signIn, passes } = await siteWithProvider(t, staff);
  for (const [claims, role] of [
    [{ groups: ["auditors"] }, "read-only"],
    [{ groups: ["auditors", "desk"] }, "help-desk"],
    [{ email: "bob@example.org", groups: [] }, "help-desk"],
    [{ groups: ["Bob@example.org"] }, "user"],
  ]) {
    await signIn({ ...ANN, ...claims });
    assert.equal((await passes.list("cookie", {}, 1))[0].role, role);
  }
});

test("the directory's groups give roles, by a mailbox's own address", async (t) => {
  const roles = { admin: "admin", helpDesk: "help-desk", readOnly: "read-only" };
  const directory = { url: "ldap://127.0.0.1", base: "dc=example,dc=org", roles };
  const { signIn, passes, store, policy } = await siteWithProvider(t, {}, {}, { directory });
  const entries = Object.values(roles).flatMap((id) => [
    { id, dn: `cn=${id}`, name: id, addresses: [], groups: [] },
    { address: `${id}.1@example.org`, aliases: [`${id}.2@example.org`], name: "", nameKeys: [], groups: [id] },
  ]);
  await store.directory.replace([], entries);
  await policy.refresh();
  for (const role of Object.values(roles)) {
    for (const [number, expected] of [role, "user"].entries()) {
      await signIn({ ...ANN, email: `${role}.${number + 1}@example.org` });
      assert.equal((await passes.list("cookie", {}, 1))[0].role, expected);
    }
  }
});

test("Entra's administrators keep their role in more than 200 groups, and nobody else gains it", async (t) => {
  const adminGroup = "6f1c0a52-93de-4b7a-8a51-0c2f5d7e9b34";
  const metadata = ({ host }: URL) => ({ ...BOTH, msgraph_host: host });
  const { signIn, now, logged, issuer } = await siteWithProvider(t, { adminGroup }, { metadata });
  const ann = { email: ANN.email, xms_edov: true };
  // As with the retired Azure AD Graph, no groups can be had there.
  const retired = { src1: { endpoint: `${issuer}/tenant/users/1/getMemberObjects` } };
  const overage = { ...ann, _claim_names: { groups: "src1" }, _claim_sources: retired };
  assert.equal(await signIn({ ...ann, groups: [adminGroup] }), "admin");
  now.graph = Array.from({ length: 250 }, () => randomUUID());
  assert.equal(await signIn(overage), "user");
  now.graph.push(adminGroup);
  assert.equal(await signIn(overage), "admin");
  assert.equal(await signIn({ ...ann, hasgroups: true }), "admin");
  for (const xms_edov of [false, undefined]) assert.equal(await signIn({ ...overage, xms_edov }), "nobody");
  now.graph = undefined;
  assert.equal(await signIn(overage), "user");
  assert.match(logged.at(-1), /adminGroup cannot apply/);
});
