import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "vitest";
import { formsOn } from "../support/forms.js";
import { elementsOf, WebClient } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

const FROM_OUR_PAGE = { "sec-fetch-site": "same-origin" };
const formOn = async (client: WebClient, page: string, action: string) =>
  formsOn((await client.get(page)).body, action)[0];
const ticked = (html: string) => elementsOf(html).flatMap(({ attribs }) => ("checked" in attribs ? attribs.value : []));

test("a double tap on a sign-in link signs in once, and the spent link helps nobody else", async (t) => {
  const site = await openWeb(t);
  const link = (await site.web.signInLink()).slice(site.web.url.length);
  const [scanned, form] = [
    await formOn(site.stranger(), link, "/sign-in/link"),
    await formOn(site.stranger(), link, "/sign-in/link"),
  ];
  const taps = [site.stranger(), site.stranger(), site.stranger()];
  await Promise.all(taps.slice(0, 2).map((tap) => tap.post("/sign-in/link", form)));
  await taps[2].post("/sign-in/link", form);
  for (const tap of taps) assert.equal((await tap.get("/overview")).status, 200);
  assert.deepEqual(await site.audited(), ["administrator sign-in"]);

  for (const other of [scanned, { token: form.token }, { ...form, token: randomUUID() }])
    assert.equal((await site.stranger().post("/sign-in/link", other)).status, 410);
  await taps[0].post("/sign-out");
  assert.equal((await taps[1].post("/sign-out")).location, "/sign-in");
  assert.equal((await site.stranger().post("/sign-in/link", form)).status, 410);
});

test("every form that is sent twice is carried out once, and says so both times", async (t) => {
  const site = await openWeb(t);
  const [{ id }, admin] = [await site.receive(), await site.admin()];
  const forms = [
    ["/quarantine", "/quarantine", { action: "release", id }, /Messages released: 1\./],
    ["/lists", "/lists", { list: "block", sender: "a.example" }, /New entries: 1\./],
    ["/lists", "/lists/remove", {}, /Saved\./],
    ["/lists/people", "/lists/people", { protectedNames: "Li Wei" }, /Saved\./],
    ["/settings", "/settings", { "thresholds.phishing": "99", save: "yes" }, /Saved\./],
    ["/access", "/access/tokens", { name: "filter", scope: "scan" }, /mailweir_\w{64}/],
    ["/access", "/access/links", { person: "Li" }, /sign-in\/link\?token=/],
    ["/access", "/access/revoke", {}, /Saved\./],
  ] as const;
  for (const [page, action, typed, told] of forms) {
    const form = { ...(await formOn(admin, page, action)), ...typed };
    const before = (await site.audited()).length;
    await Promise.all([admin.post(action, form), admin.post(action, form)]);
    admin.cookies.delete("mailweir-carried");
    assert.match((await admin.submit(action, form)).text, told, action);
    assert.equal((await site.audited()).length, before + 1, action);
    assert.doesNotMatch((await admin.get(page)).text, told, `${action}, reloaded`);
  }
  assert.match((await admin.submit("/lists/remove", { id: "gone" })).text, /Left unchanged: 1/);
});

test("a bad value comes back in its form, under the cause", async (t) => {
  const site = await openWeb(t);
  const admin = await site.admin();
  const settings = await formOn(admin, "/settings?scope=ann@example.org", "/settings");
  const typed = { "thresholds.suspicious": "40", "thresholds.phishing": "150" };
  const refused = await admin.post("/settings", { ...settings, ...typed, save: "yes" });
  assert.match(refused.text, /Nothing was saved\. Phishing from a risk of \(%\): write a risk from 0 to 100/);
  assert.deepEqual({ ...formsOn(refused.body, "/settings")[0], once: settings.once }, { ...settings, ...typed });

  const order = { name: "filter", scope: ["scan", "log"], days: "0" };
  const again = await admin.submit("/access/tokens", {
    ...(await formOn(admin, "/access", "/access/tokens")),
    ...order,
  });
  assert.match(again.text, /write a number of days/);
  const [{ name, days }] = formsOn(again.body, "/access/tokens");
  assert.deepEqual([name, days, ticked(again.body)], ["filter", "0", ["scan", "log"]]);
});

test("after a sign-in that had ended, the form is back as it was, and nothing has been done", async (t) => {
  const site = await openWeb(t);
  const [{ id }] = [await site.receive(), await site.receive()];
  const admin = await new WebClient(site.web.url, FROM_OUR_PAGE).signIn(await site.web.signInLink());
  const page = "/quarantine?search=invoice";
  const form = { ...(await formOn(admin, page, "/quarantine")), action: "release", id };
  await site.passes.revoke("cookie", { holder: "administrator" });
  assert.match((await admin.submit("/quarantine", form)).text, /nothing was changed/);

  const token = new URL(await site.web.signInLink()).searchParams.get("token") ?? "";
  const { location } = await admin.post("/sign-in/link", { token });
  assert.equal(location, page);
  assert.deepEqual(ticked((await admin.get(location)).body), [id]);
  assert.deepEqual(ticked((await admin.submit("/quarantine", form)).body), [id], "from a tab of the old sign-in");
  assert.deepEqual(site.hop.deliveries, []);
});

test("another site cannot fill in a form for an administrator", async (t) => {
  const site = await openWeb(t);
  const planted = { once: "1", page: "/lists", list: "allow", sender: "evil.example", csrf: "" };
  for (const signedIn of [true, false]) {
    for (const headers of [{}, { "sec-fetch-site": "cross-site" }] as Record<string, string>[]) {
      const browser = signedIn ? await site.admin() : site.stranger();
      await browser.request("/lists", { method: "POST", body: new URLSearchParams(planted), headers });
      await browser.signIn(await site.web.signInLink());
      assert.doesNotMatch((await browser.get("/lists")).body, /evil\.example/);
    }
  }
  const away = await site.stranger().post("/lists", { ...planted, page: "//evil.example/" });
  assert.doesNotMatch(away.location, /evil/);
});

test("an administrator who is in as a user is told so, and their own link leads on to the message", async (t) => {
  const site = await openWeb(t);
  const { id } = await site.receive();
  const browser = await site.user("admin@example.org");
  const { text } = await browser.get(`/quarantine/${id}`);
  assert.match(text, /Sign in as an administrator/);
  assert.doesNotMatch(text, /does not exist/);
  const token = new URL(await site.web.signInLink()).searchParams.get("token") ?? "";
  assert.match((await browser.submit("/sign-in/link", { token })).text, /billing@shop\.example/);
});

test("time zones have today's names, and a saved old one stays chosen", async (t) => {
  const site = await openWeb(t, { timeZone: "Europe/Kiev" });
  const ann = await site.user("ann@example.org");
  const { text, body } = await ann.get("/preferences");
  assert.deepEqual(text.match(/Kolkata|Calcutta|Kyiv|Kiev/g), ["Kolkata", "Kyiv"]);
  const [form] = formsOn(body, "/preferences");
  assert.equal(form.timeZone, "Europe/Kiev");
  await ann.submit("/preferences", { ...form, timeZone: "Asia/Kolkata" });
  assert.equal(site.policy.settingsFor("ann@example.org").timeZone, "Asia/Kolkata");
});
