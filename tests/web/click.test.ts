import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "vitest";
import { type Click, clickLink } from "../../src/edit/click-link.js";
import { ANY_PORT } from "../support/gateway.js";
import { link } from "../support/site.js";
import { until } from "../support/until.js";
import { WebClient } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

async function pathTo(
  site: Awaited<ReturnType<typeof openWeb>>,
  click: Partial<Click> & { url: string },
  key?: Buffer,
) {
  const link = clickLink(
    { message: "expired", ...click },
    { publicUrl: site.web.url, key: key ?? (await site.store.keys.secret("click")) },
  );
  return new URL(link ?? "").pathname;
}

test("the page shows the real address and the reasons in the reader's language, and a button leads on", async (t) => {
  const site = await openWeb(t);
  await site.policy.set("ann@example.org", { language: "es" }, "test");
  await site.receive();
  const [{ id }] = (await site.store.log.search()).items;
  const url = `https://www.google.com/url?q=https://paypa1-login.example/signin&pad=${"x".repeat(4000)}`;
  const path = await pathTo(site, { url, message: id, recipient: "ann@example.org" });
  const page = await site.stranger().get(path);
  assert.match(page.text, /Lleva apaypa1-login\.example.*A través de www\.google\.com.*pay\.odd\.example/s);
  assert.equal(page.headers.get("referrer-policy"), "no-referrer");
  assert.deepEqual((await site.store.clicks.search()).items, []);

  assert.equal((await site.stranger().post(path, { url: "https://other.example/" })).location, url);
  assert.match((await (await site.admin()).get("/clicks?search=paypa1-login.example")).text, /ann@example\.org/);
});

test("a link that we did not sign leads nowhere", async (t) => {
  const site = await openWeb(t);
  const url = "https://evil.example/";
  for (const path of [await pathTo(site, { url }, randomBytes(32)), (await pathTo(site, { url })).slice(0, -3)]) {
    for (const answer of [await site.stranger().get(path), await site.stranger().post(path)]) {
      assert.deepEqual([answer.status, answer.location, answer.body.includes("evil")], [404, "", false]);
    }
  }
});

test("a target that a file lists after delivery cannot be reached, nor can a user release mail with it", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
  t.onTestFinished(() => rmSync(folder, { recursive: true }));
  const list = join(folder, "blocked.txt");
  writeFileSync(list, "other.example\n");
  const site = await openWeb(t, { plugins: { blockLists: [list] } });
  const path = await pathTo(site, { url: "https://turned-bad.example/a" });
  assert.match((await site.stranger().get(path)).text, /Go to the site/);
  const { id } = await site.receive({ links: [link("https://turned-bad.example/a", 0.2), link("tel:1", 0)] });
  const other = await site.receive({ links: [link("https://shop.example/", 0.2)] });
  writeFileSync(list, "turned-bad.example\n");
  await until("the list to be read again", async () =>
    (await new Promise((go) => setTimeout(go, 200)).then(() => site.stranger().get(path))).text.includes(
      "This link is blocked",
    ),
  );
  const answer = await site.stranger().post(path);
  assert.deepEqual([answer.location, answer.text.includes("Go to the site")], ["", false]);

  const ann = await site.user("ann@example.org");
  assert.match((await ann.get(`/quarantine/${id}`)).text, /turned-bad\.example, and is on the block list blocked\.txt/);
  for (const each of [id, other.id]) await ann.submit("/quarantine", { action: "release", id: each });
  const states = await Promise.all([id, other.id].map(async (each) => (await site.store.quarantine.get(each)).state));
  assert.deepEqual(states, ["held", "released"]);
});

test("the click page's own listener serves nothing else, and its links outlive a restart", async (t) => {
  const site = await openWeb(t, { web: { click: { listen: ANY_PORT, publicUrl: "https://click.example.org" } } });
  const path = await pathTo(site, { url: "https://shop.example/" });
  const admin = await site.admin();
  await site.web.close();
  admin.url = (await site.serve(await site.node())).clickUrl ?? "";
  for (const open of [path, "/assets/style.css"]) assert.equal((await new WebClient(admin.url).get(open)).status, 200);
  for (const closed of ["/", "/sign-in", "/quarantine", "/api/v1/openapi.json"])
    assert.equal((await admin.get(closed)).status, 404);
});

test("an address that only rides in a link is not shown as where it leads", async (t) => {
  const site = await openWeb(t);
  const path = await pathTo(site, {
    url: "https://shop.example/?url=http://secure-login.bank.example/signin/verify.php",
  });
  assert.match((await site.stranger().get(path)).text, /It leads toshop\.example/);
});

test("a domain that an administrator blocks in the pages cannot be reached either", async (t) => {
  const site = await openWeb(t);
  const reached = async (url: string, recipient?: string) =>
    (await site.stranger().post(await pathTo(site, { url, recipient }))).status === 303;
  const admin = await site.admin();
  await admin.submit("/lists", { list: "block", sender: "bad.example" });
  await admin.submit("/lists", { list: "block", sender: "pest@mail.example" });
  await admin.submit("/lists", { list: "block", sender: "odd.example", for: "ann@example.org" });
  for (const url of ["https://www.bad.example./a", "https://www.google.com/url?q=https://bad.example/"])
    assert.equal(await reached(url), false, url);
  assert.equal(await reached("https://odd.example/", "ann@example.org"), false);
  for (const url of [
    "https://notbad.example/",
    "https://mail.example/",
    "https://odd.example/",
    "http://[2001:db8::1]/",
  ])
    assert.equal(await reached(url, "bob@example.org"), true, url);
});

test("a link that several recipients share is blocked if it is so for one of them", async (t) => {
  const site = await openWeb(t, { policy: { block: [{ sender: "odd.example", for: "bob@example.org" }] } });
  await site.receive({ to: ["ann@example.org", "bob@example.org"] });
  const [{ id }] = (await site.store.log.search()).items;
  const page = await site.stranger().get(await pathTo(site, { url: "https://odd.example/", message: id }));
  assert.match(page.text, /This link is blocked/);
});
