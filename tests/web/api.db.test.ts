import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "vitest";
import { z } from "zod";
import { runCli } from "../support/gateway.js";
import { sample } from "../support/samples.js";
import { WebClient } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

/** Every answer is held against the schema that the OpenAPI description gives for it. */
async function openApi(t: TestContext, settings?: Record<string, unknown>) {
  const site = await openWeb(t, settings);
  const program = await site.program();
  const { paths } = (await site.stranger().get("/api/v1/openapi.json")).json;
  async function call(method: string, path: string, body?: object | string) {
    const answer = await program.request(`/api/v1${path}`, {
      method,
      body: typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const { responses } = paths[path.replace(/\?.*/, "").replace(/^(\/\w+\/)[^/]+/, "$1{id}")][method.toLowerCase()];
    const schema = (responses[answer.status] ?? responses.default).content["application/json"]?.schema;
    if (schema) z.fromJSONSchema(schema).parse(answer.json);
    return answer;
  }
  return { ...site, call };
}

test("scan and check-url answer as the command line prints", async (t) => {
  const { call, folder } = await openApi(t);
  writeFileSync(join(folder, "a.eml"), sample("phishing"));
  const { file: _, ...printed } = JSON.parse((await runCli(["scan", "--json", join(folder, "a.eml")])).stdout);
  assert.deepEqual((await call("POST", "/scan", sample("phishing"))).json, printed);
  const url = "paypa1-login.example/signin";
  assert.deepEqual(
    (await call("POST", "/check-url?explain=true", { url })).json,
    JSON.parse((await runCli(["check-url", "--json", "--explain", url])).stdout),
  );
  const explained = (await call("POST", "/scan?explain=true&language=de", sample("phishing"))).json;
  assert.ok(explained.contributions.length > 0 && explained.action !== printed.action);
});

test("bad input gets one line that names the cause", async (t) => {
  const { call } = await openApi(t, { limits: { messageSize: "100KB" } });
  const faults: [string, string, string | object | undefined, number, RegExp][] = [
    ["POST", "/scan", undefined, 400, /body is empty/],
    ["POST", "/scan", Buffer.alloc(110_000), 413, /too large/],
    ["POST", "/check-url", "{", 400, /not JSON/],
    ["POST", "/check-url", "null", 400, /JSON object/],
    ["POST", "/check-url", { url: "no address" }, 400, /address/],
    ["PATCH", "/settings", { "thresholds.phishing": 90 }, 400, /from 0 to 1/],
    ["PATCH", "/settings", { treshold: 1 }, 400, /treshold/],
    ["POST", "/lists", { entries: [{ list: "allow", sender: "not an address" }] }, 400, /not an address/],
    ["GET", "/quarantine?limit=5000", undefined, 400, /limit/],
    ["GET", "/quarantine?recipent=ann@example.org", undefined, 400, /recipent/],
    ["GET", "/quarantine/none%00", undefined, 404, /nothing/],
  ];
  for (const [method, path, body, status, cause] of faults) {
    const answer = await call(method, path, body);
    assert.equal(answer.status, status, path);
    assert.match(answer.json.error, cause);
  }
});

test("held mail is listed, read, released once, confirmed and deleted, and each act is audited", async (t) => {
  const { call, ...site } = await openApi(t);
  const [first, second] = [
    await site.receive({ queueId: "AB12", aligned: true }),
    await site.receive({ to: ["bob+x@example.org"] }),
  ];
  const page = (await call("GET", "/quarantine?limit=1")).json;
  assert.deepEqual(
    [page.items[0].id, (await call("GET", `/quarantine?cursor=${page.next}`)).json.items[0].id],
    [second.id, first.id],
  );
  assert.equal((await call("GET", "/quarantine?recipient=Bob@example.org")).json.items.length, 1);
  assert.equal((await call("GET", `/quarantine/${first.id}`)).json.risk, 0.95);
  assert.deepEqual((await call("GET", `/quarantine/${first.id}/raw`)).bytes, first.raw);
  assert.equal((await call("GET", "/log?search=AB12")).json.items[0].outcomes[0].heldId, first.id);

  const released = (await call("POST", `/quarantine/${first.id}/release`, { notPhishing: true, recipientOnly: true }))
    .json;
  assert.deepEqual(
    [released.status, released.remembered, site.policy.releasedSenders[0].scope],
    ["delivered", true, "ann@example.org"],
  );
  const again = await call("POST", `/quarantine/${first.id}/release`);
  assert.deepEqual([again.status, again.json.status, site.hop.deliveries.length], [409, "already-released", 1]);
  for (const act of ["confirm", "block"])
    assert.equal((await call("POST", `/quarantine/${second.id}/${act}`)).status, 200);
  await call("DELETE", `/quarantine/${second.id}`);
  assert.deepEqual(
    await site.audited(),
    ["delete", "block", "confirm", "not-phishing", "download"].map((act) => `token test ${act}`),
  );
});

test("settings and lists change at once, and say where each value comes from", async (t) => {
  const { call, ...site } = await openApi(t);
  const changed = (await call("PATCH", "/settings?scope=example.org", { "actions.phishing": "tag" })).json;
  assert.deepEqual(changed["actions.phishing"], { value: "tag", origin: "store", scope: "example.org" });
  assert.equal((await site.receive()).outcomes[0].action, "tag");
  await call("PATCH", "/settings?scope=example.org", { "actions.phishing": null });
  assert.equal((await call("GET", "/settings?scope=example.org")).json["actions.phishing"].origin, "file");

  assert.deepEqual((await call("POST", "/lists", { entries: [{ list: "block", sender: "shop.example" }] })).json, {
    added: 1,
    changed: 0,
  });
  assert.equal((await site.receive({ risk: 0 })).outcomes[0].rule, "blocked");
  await call("DELETE", `/lists/${(await call("GET", "/lists")).json.items[0].id}`);
  assert.deepEqual(site.policy.entries, []);
});

test("the command line and the pages make tokens and sign-in links, and a revoked token stops at once", async (t) => {
  const site = await openWeb(t);
  const cli = (...args: string[]) => runCli([...args, "--config", site.configFile]);
  const statusWith = async (token: string) =>
    (await new WebClient(site.web.url, { authorization: `Bearer ${token.trim()}` }).get("/api/v1/lists")).status;
  const token = (await cli("token", "create", "siem")).stdout;
  assert.equal(await statusWith(token), 200);
  assert.equal(
    (await cli("token", "revoke", /^(\w{20}) +token siem/m.exec((await cli("token", "list")).stdout)?.[1] ?? "")).code,
    0,
  );
  assert.equal(await statusWith(token), 401);
  assert.match((await cli("token", "create", "x", "--days", "soon")).stderr, /^mailweir: days: write a number/);
  assert.match((await cli("token", "create", "x", "--scope", "log,all")).stderr, /^mailweir: scope: choose among/);

  const admin = await site.stranger().signIn((await cli("sign-in", "Dana")).stdout);
  const page = await admin.submit("/access/tokens", { name: "filter", scope: "scan" });
  assert.equal(await statusWith(/mailweir_[\da-f]{64}/.exec(page.text)?.[0] ?? ""), 403);
  assert.doesNotMatch((await admin.get("/access")).body, /mailweir_/);
  assert.equal((await site.audited())[0], "dana create-token");
});
