// Walks every route that the server registers, so a new route is covered without being named here.
import assert from "node:assert/strict";
import { subscribe } from "node:diagnostics_channel";
import type { FastifyInstance } from "fastify";
import { type TestContext, test } from "vitest";
import { clickLink } from "../../src/edit/click-link.js";
import { TOKEN_SCOPES } from "../../src/store/access/tables.js";
import { DAY_MS } from "../../src/time.js";
import { ROUTES_OF_SCOPE } from "../../src/web/access/scopes.js";
import { DECISIONS } from "../../src/web/review/decisions.js";
import { link } from "../support/site.js";
import { elementsOf, WebClient } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

const routes = new Map<string, { method: string; url: string; access?: string }>();
subscribe("fastify.initialization", (message) => {
  (message as { fastify: FastifyInstance }).fastify.addHook("onRoute", ({ method, url, config }) => {
    for (const one of [method].flat()) routes.set(`${one} ${url}`, { method: one, url, access: config?.access });
  });
});

/** Ann's mail, entry and sign-in, with `mark` in every text that a sender or a user can choose. */
async function siteWith(t: TestContext, mark: string) {
  const site = await openWeb(t);
  const target = `https://odd.example/${mark}`;
  const { id } = await site.receive({
    ...{ risk: 0.7, subject: mark, name: mark, sender: `${mark}@odd.example`, messageId: mark, queueId: mark },
    to: [`ann+${mark}@example.org`],
    reasons: [{ code: "wording-payment", evidence: { quote: mark }, weight: 2 }],
    links: [{ ...link(target, 0.9), text: mark, foundIn: mark }],
    raw: Buffer.from(`Subject: ${mark}\r\n\r\n${mark}`),
  });
  await site.policy.addEntries(
    [{ list: "block", sender: "x.example", network: "", for: "ann@example.org", note: mark }],
    mark,
    "user",
  );
  await site.policy.set("", { protectedNames: [mark] }, mark);
  await site.policy.rememberReleased({
    sender: mark,
    scope: "",
    authority: "administrator",
    lure: null,
    hosts: [],
    codes: [],
  });
  const [{ id: logId }] = (await site.store.log.search()).items;
  await site.store.clicks.record({ target, logId, recipient: mark, client: "192.0.2.1", risk: 0.9, step: "continued" });
  await site.passes.issue("token", { holder: mark, role: "scanner", origin: mark }, DAY_MS);
  const reported = {
    from: { name: mark, address: mark },
    subject: mark,
    links: [target],
    attachments: [],
    fingerprint: "",
    note: mark,
  };
  const report = await site.store.reports.add(
    { reporter: mark, logId, state: "open", mail: reported, raw: Buffer.from(`Subject: ${mark}\r\n\r\n${mark}`) },
    { sender: "", recipient: mark, messageId: "", raw: Buffer.from(mark) },
  );
  const ann = await site.user("ann@example.org");
  await ann.post(`/quarantine/${id}/download`);
  const [cookie] = await site.passes.list("cookie", {}, 1);
  const ids = [id, logId, report.id, site.policy.entries[0].id, cookie.id];
  const click = clickLink(
    { url: target, message: logId },
    { publicUrl: site.web.url, key: await site.store.keys.secret("click") },
  );
  return { ...site, ann, ids, clickToken: click?.split("/").at(-1) ?? "" };
}

/** Asks for each route with each ID, and sends each form with all the fields that any form takes. */
async function* walk(client: WebClient, ids: string[], { methods = /./, token = "x", search = "" } = {}) {
  for (const route of [...routes.values()].filter(({ method, url }) => methods.test(method) && url !== "/sign-out")) {
    for (const id of ids) {
      const aim = { id, scope: "ann@example.org", holder: "ann@example.org", state: "any", search };
      const path = `${route.url.replace(":id", id).replace(":token", token)}?${new URLSearchParams(aim)}`;
      for (const action of route.method === "POST" && route.url === "/quarantine" ? DECISIONS : ["release"]) {
        const fields = {
          ...aim,
          action,
          kind: "cookie",
          name: "exempt",
          exempt: "ann@example.org",
          role: "admin",
          list: "allow",
          sender: "a.example",
        };
        yield {
          route,
          answer: await (route.method === "POST"
            ? client.post(path, fields)
            : client.request(path, { method: route.method })),
        };
      }
    }
  }
}

test("only the ways in, the click page, the assets and the API's description are public", async (t) => {
  await openWeb(t, { web: { oidc: { issuer: "http://127.0.0.1:1", clientId: "unused" } } });
  const open = [...routes.values()].filter(({ access }) => access === "public").map(({ url }) => url);
  assert.deepEqual([...new Set(open)].sort(), [
    ...["/api/v1/openapi.json", "/assets/icon.svg", "/assets/script.js", "/assets/style.css", "/click/:token"],
    ...["/sign-in", "/sign-in/link", "/sign-in/oidc", "/sign-in/oidc/return"],
  ]);
  routes.clear();
});

test("a stranger, another user and a token for scanning get nothing and change nothing on any route", async (t) => {
  const site = await siteWith(t, "secret7");
  const outsiders = {
    stranger: site.stranger(),
    bob: await site.user("bob@example.org"),
    scanner: await site.program("scanner"),
  };
  const before = await site.dump();
  assert.ok(routes.size > 50);
  for (const [who, client] of Object.entries(outsiders)) {
    for await (const { route, answer } of walk(client, site.ids)) {
      const what = `${who}: ${route.method} ${route.url} gave ${answer.status}`;
      assert.doesNotMatch(answer.body, /secret7|shop\.example|x\.example/, what);
      assert.ok(answer.status < 500, what);
      if (route.access === "public" || (who === "bob" && route.access === "user")) continue;
      if (who === "scanner" && /^\/api\/v1\/(scan|check-url)$/.test(route.url)) continue;
      assert.ok([401, 403].includes(answer.status) || answer.location.startsWith("/sign-in"), what);
    }
  }
  assert.equal(await site.dump(), before);
  assert.deepEqual(site.hop.deliveries, []);
});

test("staff and tokens reach the routes of their scopes and no other, and only a release changes anything", async (t) => {
  const site = await siteWith(t, "secret7");
  for (const route of Object.values(ROUTES_OF_SCOPE).flat()) assert.ok(routes.has(route), `there is no ${route}`);
  const admin = await site.admin();
  const shownBy = async (path: string, fields: object) =>
    /Copy the new token.*?<code>(.*?)<|Hand this link.*?<code>(.*?)</.exec((await admin.submit(path, fields)).body);
  const visitors = [];
  for (const scope of TOKEN_SCOPES) {
    const [, token] = await shownBy("/access/tokens", { name: scope, scope });
    visitors.push({ client: site.stranger({ authorization: `Bearer ${token}` }), scopes: [scope], api: true });
  }
  const roles = { "read-only": ["scan", "log", "events", "settings"], "help-desk": ["scan", "log", "mail", "release"] };
  for (const [role, scopes] of Object.entries(roles)) {
    const [, , link] = await shownBy("/access/links", { person: role, role });
    visitors.push({ client: await new WebClient(site.web.url).signIn(link), scopes: ["any", ...scopes], api: false });
  }

  const policyOf = () =>
    JSON.stringify([site.policy.entries, site.policy.releasedSenders, site.policy.settingsFor("")]);
  const policy = policyOf();
  for (const { client, scopes, api } of visitors) {
    const before = await site.dump();
    const open = scopes.flatMap((scope) => ROUTES_OF_SCOPE[scope]);
    for await (const { route, answer } of walk(client, site.ids.slice(0, 1))) {
      const name = `${route.method.replace("HEAD", "GET")} ${route.url}`;
      const what = `${scopes}: ${name} gave ${answer.status}`;
      assert.ok(answer.status < 500, what);
      if (route.access === "public") continue;
      const refused = [401, 403].includes(answer.status) || answer.location.startsWith("/sign-in");
      if (!open.includes(name) || route.url.startsWith("/api/") !== api) assert.ok(refused, what);
      else if (name !== "POST /quarantine") assert.ok(!refused, what);
    }
    for (const page of api
      ? []
      : ["/trial", `/quarantine/${site.ids[0]}`, `/log/${site.ids[1]}`, `/campaigns/${site.ids[2]}`]) {
      const links = elementsOf((await client.get(page)).body).flatMap(({ name, attribs }) =>
        name === "a" ? attribs.href : [],
      );
      for (const href of new Set(links.filter((each) => each.startsWith("/"))))
        assert.notEqual((await client.request(href, { method: "HEAD" })).status, 403, `${page} offers ${href}`);
    }
    if (!scopes.includes("release") && !scopes.includes("mail")) assert.equal(await site.dump(), before, `${scopes}`);
  }
  assert.equal(policyOf(), policy);
  assert.ok(await site.store.quarantine.get(site.ids[0]), "it was not deleted");
});

test("no form works without its token, with another's, or from another site", async (t) => {
  const site = await siteWith(t, "secret7");
  const admin = await site.admin();
  const [before, own] = [await site.dump(), admin.csrf];
  const forms = [...routes.values()].filter(
    ({ method, url, access }) => method === "POST" && access !== "public" && !url.startsWith("/api/"),
  );
  assert.ok(forms.length > 10);
  for (const { url } of forms) {
    const path = url.replace(":id", site.ids[0]);
    for (const csrf of ["", site.ann.csrf]) assert.equal((await admin.post(path, { csrf })).status, 403, url);
    const forged = {
      method: "POST",
      body: new URLSearchParams({ csrf: own }),
      headers: { "sec-fetch-site": "same-site" },
    };
    assert.equal((await admin.request(path, forged)).status, 403, url);
  }
  assert.equal((await admin.get("/api/v1/quarantine")).status, 401, "a cookie does not open the API");
  assert.equal(await site.dump(), before);
});

test("GET changes nothing, and hostile text stays text on every page", async (t) => {
  const hostile = `"'></title></textarea><evil evil=1>\u202e`;
  const site = await siteWith(t, hostile);
  const clients = [await site.admin(), site.ann];
  const before = await site.dump();
  const showing = new Set<string>();
  for (const client of clients) {
    for (const search of ["", hostile.slice(0, -1)]) {
      for await (const { route, answer } of walk(client, site.ids.slice(0, 3), {
        methods: /GET/,
        token: site.clickToken,
        search,
      })) {
        assert.ok(answer.status < 500, route.url);
        if (!answer.headers.get("content-type")?.startsWith("text/html")) continue;
        assert.match(answer.headers.get("content-security-policy") ?? "", /default-src 'none'/);
        assert.deepEqual(
          elementsOf(answer.body).filter(({ name, attribs }) => name === "evil" || "evil" in attribs),
          [],
          route.url,
        );
        if (route.url !== "/lists/people" && !route.url.endsWith("/preview"))
          assert.doesNotMatch(answer.body, /\u202e/, route.url);
        if (answer.text.includes("<evil evil=1>")) showing.add(route.url);
      }
    }
  }
  assert.deepEqual([...showing].sort(), [
    ...[
      "/access",
      "/audit",
      "/campaigns",
      "/campaigns/:id",
      "/click/:token",
      "/clicks",
      "/lists",
      "/lists/feedback",
      "/lists/people",
      "/log",
      "/log/:id",
    ],
    ...["/quarantine", "/quarantine/:id", "/quarantine/:id/preview", "/reports", "/reports/:id/preview"],
  ]);
  assert.equal(await site.dump(), before);
});
