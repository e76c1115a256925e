import assert from "node:assert/strict";
import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { test } from "vitest";
import { DAY_MS } from "../../src/time.js";
import { localPath } from "../../src/web/ui/view.js";
import { until } from "../support/until.js";
import { WebClient } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

const linkIn = (text = "") => /https?:\S+token=\S+/.exec(text)?.[0] ?? "";
const pathOf = (link: string) => link.slice(new URL(link).origin.length);

test("a mailed link survives a link scanner, works once, and is not in the store", async (t) => {
  const site = await openWeb(t);
  const browser = site.stranger();
  await browser.post("/sign-in", { address: "Ann+shop@Example.org", next: "/preferences" });
  const [letter] =
    (await until("the link", async () => site.hop.deliveries.length > 0 && (await site.letters()))) || [];
  assert.deepEqual(letter.recipients, ["ann@example.org"]);
  const link = linkIn(letter.text);
  const token = new URL(link).searchParams.get("token") ?? "";
  for (const _ of [1, 2]) assert.match((await site.stranger().get(pathOf(link))).text, /Continue as ann@example.org/);

  const answers = await Promise.all(
    [browser, site.stranger()].map((client) => client.post("/sign-in/link", { token, next: "/preferences" })),
  );
  assert.deepEqual(answers.map(({ status }) => status).sort(), [303, 410]);
  const won = answers.find(({ status }) => status === 303);
  assert.equal(won?.location, "/preferences");
  const [cookie] = won.headers.getSetCookie();
  assert.match(cookie, /Max-Age=1209600; Path=\/; HttpOnly; SameSite=Lax/);
  assert.doesNotMatch(await site.dump(), new RegExp(`${token}|${/=(\w+)/.exec(cookie)?.[1]}`));
  assert.deepEqual(await site.audited(), ["ann@example.org sign-in"]);
});

test("every address gets the same answer; lists, shared and outside addresses get no link, and a mailbox only three", async (t) => {
  const site = await openWeb(t, { aliases: "team@example.org ann@example.org, bob@example.org\n" });
  const addresses = [
    "team@example.org",
    "postmaster@example.org",
    "eve@elsewhere.example",
    "eve%elsewhere.example@example.org",
    "elsewhere.example!eve@example.org",
    '"eve@elsewhere.example"@example.org',
    "eve@elsewhere.example,x@example.org",
    "nonsense",
    "",
    ...Array(6).fill("ann@example.org"),
  ];
  const answers = await Promise.all(addresses.map((address) => site.stranger().post("/sign-in", { address })));
  assert.equal(new Set(answers.map(({ status, body }) => status + body)).size, 1);
  await site.web.close();
  await site.post.idle();
  assert.deepEqual(
    site.hop.deliveries.flatMap(({ recipients }) => recipients),
    Array(3).fill("ann@example.org"),
  );
});

test("one browser address is slowed down, and others behind the same proxy are not", async (t) => {
  const site = await openWeb(t);
  const ask = (client: string) => site.stranger({ "x-forwarded-for": client }).post("/sign-in", { address: "x" });
  for (let attempt = 0; attempt < 30; attempt++)
    assert.equal((await ask(`203.0.113.${attempt}, 192.0.2.1`)).status, 200);
  const refused = await ask("192.0.2.1");
  assert.deepEqual([refused.status, /Too many attempts/.test(refused.text)], [429, true]);
  assert.equal((await ask("192.0.2.2")).status, 200);
});

test("links start with publicUrl whatever the request says, and https makes the cookie secure", async (t) => {
  const site = await openWeb(t, { web: { publicUrl: "https://review.example.org/" } });
  await site.stranger({ "x-forwarded-host": "evil.example" }).post("/sign-in", { address: "admin@example.org" });
  await until("the link", () => site.hop.deliveries.length);
  const link = linkIn((await site.letters())[0].text);
  assert.equal(new URL(link).origin, "https://review.example.org");
  const browser = await site.stranger().signIn(link);
  assert.deepEqual([...browser.cookies.keys()], ["__Host-mailweir-sign-in"]);
  assert.equal((await browser.get("/overview")).status, 403, "a mailed link never makes an administrator");
  const location = await new Promise((resolve) =>
    get(site.web.url, { headers: { host: "evil.example" } }, (answer) => resolve(answer.resume().headers.location)),
  );
  assert.equal(location, "/sign-in?next=%2F");
});

test("signing in never leads to another site", () => {
  const pieces = fc.constantFrom(
    "/",
    "\\",
    ".",
    "..",
    "\t",
    "\n",
    "evil.example",
    "https:",
    "javascript:",
    "@",
    "%2f",
    "?",
    "#",
    " ",
  );
  fc.assert(
    fc.property(
      fc.array(pieces, { maxLength: 8 }),
      (parts) => new URL(localPath(parts.join("")), "https://ours.example/a").origin === "https://ours.example",
    ),
    { seed: 1, numRuns: 5000 },
  );
  assert.equal(localPath("/quarantine?state=any"), "/quarantine?state=any");
});

test("a cookie works on every node, and ends by signing out, revocation or age", async (t) => {
  const site = await openWeb(t, { web: { adminSignIn: "1d" } });
  const signedIn = async (client: WebClient) => (await client.get("/quarantine")).status === 200;
  const [phone, desk, bob, admin] = [
    await site.user("ann@example.org"),
    await site.user("ann@example.org"),
    await site.user("bob@example.org"),
    await site.admin(),
  ];
  desk.url = (await site.serve(await site.node())).url;
  assert.ok(await signedIn(desk));

  await phone.post("/sign-out", { everywhere: "yes" });
  assert.deepEqual([await signedIn(desk), await signedIn(bob)], [false, true]);
  const [{ id }] = await site.passes.list("cookie", { holder: "bob@example.org" }, 1);
  await admin.submit("/access/revoke", { kind: "cookie", id });
  assert.equal(await signedIn(bob), false);

  await site.run("retention", Date.now() + 2 * DAY_MS);
  assert.equal(await signedIn(admin), false);
  const brief = new WebClient(site.web.url);
  brief.cookies.set(
    "mailweir-sign-in",
    await site.passes.issue("cookie", { holder: "ann@example.org", role: "user", origin: "test" }, 1),
  );
  await sleep(5);
  assert.equal(await signedIn(brief), false);
});

test("a report's other links work once one has signed in, and a spent one offers a new link in the browser's language", async (t) => {
  const site = await openWeb(t);
  const links = await site.web.links("ann@example.org");
  const ann = await site.stranger().signIn(links.review("abc"));
  assert.equal((await ann.get(pathOf(links.preferences))).location, "/preferences");
  const elsewhere = await site
    .stranger({ "accept-language": "nl, fr-CA;q=0.8, en;q=0.5" })
    .get(pathOf(links.preferences));
  assert.equal(elsewhere.status, 410);
  assert.match(elsewhere.body, /lang="fr".*Ce lien a expiré.*name="next" value="\/preferences"/s);
});

test("a site that lists no domains mails links only to those for whom it holds mail", async (t) => {
  const site = await openWeb(t, { domains: [] });
  await site.receive({ to: ["ann+shop@example.org"] });
  for (const address of ["eve@elsewhere.example", "ann@example.org"])
    await site.stranger().post("/sign-in", { address });
  await site.web.close();
  await site.post.idle();
  assert.deepEqual(
    site.hop.deliveries.flatMap(({ recipients }) => recipients),
    ["ann@example.org"],
  );
});
