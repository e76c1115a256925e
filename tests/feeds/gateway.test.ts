// A running gateway with a feed and a DNS block list: the next message proves them, and the page and metrics show them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "vitest";
import { installedPath } from "../../src/installation.js";
import { startDnsStub } from "../support/dns-stub.js";
import { ANY_PORT, Gateway } from "../support/gateway.js";
import { startHttpStub } from "../support/http-stub.js";
import { until } from "../support/until.js";
import { WebClient } from "../support/web-client.js";

test("mail with a listed link is held, and mail about which the list refuses to speak is not", async (t) => {
  const feed = await startHttpStub(t);
  feed.answer = (response) => response.end("https://fed.example/plan\n");
  const dns = await startDnsStub({
    "dbltest.com.dbl.example": { A: ["127.0.1.2"] },
    "listed.example.dbl.example": { A: ["127.0.1.4"] },
    "refused.example.dbl.example": { A: ["127.255.255.254"] },
  });
  const gateway = await Gateway.start({
    plugins: { blockLists: [`${feed.url}/urls.txt`] },
    dns: { enabled: false, servers: [dns.address], blockLists: ["dbl.example"], timeout: "20s" },
    web: { listen: ANY_PORT },
    monitoring: { listen: ANY_PORT },
  });
  t.onTestFinished(() => gateway.stop().then(dns.close));
  const clean = readFileSync(installedPath("test-fixtures/samples/clean.eml"), "utf8");
  async function actionOn(host: string) {
    const seen = gateway.log.length;
    await gateway.send({ raw: `${clean}https://${host}/plan\n`.replace(/\r?\n/g, "\r\n"), to: ["ann@example.org"] });
    return (await until("its line", () => gateway.log.slice(seen).find(({ msg }) => msg === "message"))).action;
  }

  await gateway.logged(({ msg }) => msg === "block list downloaded");
  await until("the scanner to read the feed", async () => (await actionOn("fed.example")) === "quarantine");
  assert.equal(await actionOn("listed.example"), "quarantine");
  assert.equal(await actionOn("refused.example"), "deliver");
  await gateway.logged(({ fault }) => /DBL .*the resolver is a public one/.test(fault));

  const metrics = await (await fetch(`http://${gateway.addresses.monitoring}/metrics`)).text();
  assert.match(metrics, /^mailweir_block_list_age_seconds\{list="127.0.0.1\/urls.txt"\} \d+$/m);
  const admin = await new WebClient(gateway.addresses.web).signIn((await gateway.cli("sign-in")).stdout.trim());
  assert.match((await admin.get("/lists/feeds")).text, /127.0.0.1\/urls.txt\d+ minutes?1.*Fresh.*Spamhaus DBLAnswers/s);
});
