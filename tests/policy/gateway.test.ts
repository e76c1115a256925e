// What a page says of a list or a setting is tried with the next message through the built gateway.
// No case rests on a score: all mail to strict.example is phishing, and none to example.org.
import assert from "node:assert/strict";
import { simpleParser } from "mailparser";
import { afterAll, beforeAll, test } from "vitest";
import { withSession } from "../../src/cli/quarantine/session.js";
import { Passes } from "../../src/store/access/passes.js";
import { reportLinks } from "../../src/web/access/links.js";
import { startDnsStub } from "../support/dns-stub.js";
import { formsOn } from "../support/forms.js";
import { freePort } from "../support/free-port.js";
import { ANY_PORT } from "../support/gateway.js";
import { attachment, multipart, plainPart } from "../support/mime.js";
import { relaying } from "../support/relaying.js";
import { WebClient } from "../support/web-client.js";

const [ANN, BOB, LAX, WARNED] = ["ann@strict.example", "bob@strict.example", "cy@example.org", "di@example.org"];
const dns = await startDnsStub();
afterAll(() => dns.close());
const publicUrl = `http://127.0.0.1:${await freePort()}`;
const site = relaying({
  domains: ["example.org", "strict.example", "quiet.example"],
  smtp: { listen: ANY_PORT, proxyFrom: ["127.0.0.1"] },
  dns: { servers: [dns.address] },
  web: { listen: new URL(publicUrl).host, publicUrl },
  policy: {
    thresholds: { suspicious: 1, phishing: 1 },
    userReleaseBelow: 1,
    domains: { "strict.example": { thresholds: { suspicious: 0, phishing: 0 } } },
    users: { [WARNED]: { thresholds: { suspicious: 0 } } },
    allow: ["news@filed.example"],
  },
});

let admin: WebClient;
let ann: WebClient;
let program: WebClient;
beforeAll(async () => {
  admin = await new WebClient(publicUrl).signIn((await site.gateway.cli("sign-in")).stdout.trim());
  await withSession({ config: site.gateway.configFile }, async ({ store }) => {
    const passes = new Passes(store);
    ann = await new WebClient(publicUrl).signIn((await reportLinks(passes, publicUrl, ANN)).review());
    const token = await passes.issue("token", { holder: "token test", role: "admin", origin: "test" }, 3_600_000);
    program = new WebClient(publicUrl, { authorization: `Bearer ${token}` });
  });
});

const api = (path: string, body: Buffer | object) =>
  program.request(`/api/v1${path}`, { method: "POST", body: Buffer.isBuffer(body) ? body : JSON.stringify(body) });

let serial = 0;
const letter = (from: string, content = plainPart("See you on Monday."), subject = "Notes") =>
  Buffer.from(`From: <${from}>\r\nSubject: ${subject}\r\nMIME-Version: 1.0\r\n${content}\r\n`);
const linking = (url: string) => plainPart(`The notes are at ${url} now.`);
const carrying = (filename: string) => multipart("mixed", plainPart("As agreed."), attachment(filename, "run()"));

/** Sends mail that SPF vouches for, and tells each recipient's fate. */
async function send(from: string, to: string[], { content = undefined, client = "192.0.2.1", sender = from } = {}) {
  dns.zone[sender.split("@")[1]] = { TXT: ["v=spf1 ip4:192.0.2.0/24 -all"] };
  const subject = `notes${++serial}z`;
  const smtp = await site.gateway.connect({ first: `PROXY TCP4 ${client} 192.0.2.25 4000 25` });
  const reply = await smtp.send({ from: sender, to, raw: letter(from, content, subject) }).finally(() => smtp.close());
  assert.match(reply, /^250/);
  const [{ outcomes }] = (await program.get(`/api/v1/log?search=${subject}`)).json.items;
  const passed = site.hop.deliveries.filter(({ raw }) => raw.includes(subject));
  for (const { recipient, action } of outcomes)
    if (action === "quarantine") assert.ok(!passed.some(({ recipients }) => recipients.includes(recipient)));
  return { fate: outcomes.map(({ action, rule }) => `${action} ${rule}`).join(", "), id: outcomes[0].heldId, subject };
}
const fateOf = async (...args: Parameters<typeof send>) => (await send(...args)).fate;
const list = (name: string, fields: Record<string, string>) => admin.submit("/lists", { list: name, ...fields });
const press = (visitor: WebClient, action: string, id: string) =>
  visitor.submit("/quarantine", { action, id, single: "true" });

async function clickLinkTo(url: string): Promise<string> {
  const { subject } = await send("pat@plain.example", [WARNED], { content: linking(url) });
  const { text = "" } = await simpleParser(site.hop.deliveries.find(({ raw }) => raw.includes(subject)).raw);
  return /http\S+\/click\/\S+/.exec(text)[0];
}

test("an allow entry excuses wording, and neither a program nor a blocked link", async () => {
  const from = "billing@supplier.example";
  await list("allow", { sender: "supplier.example" });
  await list("block", { sender: "trap.example" });
  assert.equal(await fateOf(from, [ANN]), "deliver allowed");
  assert.equal(await fateOf(from, [ANN], { content: carrying("invoice.pdf.js") }), "quarantine threshold");
  assert.equal(await fateOf(from, [ANN], { content: linking("https://trap.example/") }), "quarantine blocked-link");
});

test("a simulation's network passes everything, and its sender from elsewhere nothing", async () => {
  await list("block", { sender: "drill.example" });
  assert.match((await admin.post("/lists", { list: "simulation", sender: "drill.example" })).text, /name the network/);
  await list("simulation", { network: "198.51.100.9" });
  const content = multipart("mixed", linking("https://drill.example/"), attachment("bonus.exe", "MZ"));
  assert.equal(await fateOf("hr@drill.example", [ANN], { content, client: "198.51.100.9" }), "deliver simulation");
  assert.equal(await fateOf("hr@drill.example", [ANN], { content }), "quarantine blocked");
});

test("a network that takes in everyone is refused", async () => {
  const { status, text } = await admin.post("/lists", { list: "allow", network: "0.0.0.0/0" });
  assert.deepEqual([status, /much of the internet/.test(text)], [400, true]);
  assert.equal(await fateOf("pat@plain.example", [ANN]), "quarantine threshold");
});

test("only an administrator releases a risky attachment, and teaches nothing by it", async () => {
  const order = () => send("orders@buyer.example", [ANN], { content: carrying("PO-4471.exe") });
  const { id } = await order();
  for (const action of ["release", "not-phishing", "allow"]) await press(ann, action, id);
  assert.equal((await ann.post(`/quarantine/${id}/download`)).status, 403);
  assert.deepEqual(site.hop.deliveries, []);
  assert.match((await ann.get(`/quarantine/${id}`)).text, /Ask for release.*Only an administrator/s);
  assert.match((await press(admin, "not-phishing", id)).text, /Released as not phishing: 1.*may be held again/s);
  assert.equal((await order()).fate, "quarantine threshold");
});

test("a domain blocked under Lists is blocked in new mail, held mail, checks, clicks and the sweep", async () => {
  const url = "https://www.turned.example/a";
  const content = linking(url);
  const held = await send("pat@plain.example", [ANN], { content });
  const click = await clickLinkTo(url);
  await list("block", { sender: "turned.example" });
  const reason = /www\.turned\.example, which your administrator has blocked/;

  const next = await send("pat@plain.example", [LAX], { content });
  assert.equal(next.fate, "quarantine blocked-link");
  assert.match((await admin.get(`/quarantine/${next.id}`)).text, reason);
  assert.equal(await fateOf("pat@plain.example", [LAX], { content: linking(click) }), "quarantine blocked-link");

  assert.match((await ann.get(`/quarantine/${held.id}`)).text, reason);
  assert.match((await press(ann, "release", held.id)).text, /Left unchanged: 1/);
  const copy = (await program.get(`/api/v1/quarantine/${held.id}`)).json;
  assert.deepEqual([copy.state, copy.reasons[0].code], ["held", "blocked-link"]);

  for (const link of [url, click]) {
    assert.match((await admin.post("/check", { url: link })).text, /Phishing · 100%/);
    assert.match((await api("/check-url", { url: link })).json.reasons[0].text, reason);
  }
  const file = letter("pat@plain.example", content);
  assert.match((await admin.post("/check", { message: new Blob([file]) })).text, reason);
  assert.equal((await api("/scan", file)).json.verdict, "phishing");
  assert.equal((await api("/scan", letter("pat@turned.example"))).json.reasons[0].code, "blocked-sender");

  const visit = await new WebClient("").post(click);
  assert.deepEqual([visit.location, /This link is blocked/.test(visit.text)], ["", true]);
  const swept = JSON.parse(
    (await site.gateway.cli("sweep", "log", "--json", "--since", "1h")).stdout.trim().split("\n").at(-1),
  );
  assert.deepEqual([swept.links, swept.recipients], [[url], [WARNED]]);
});

test("a block for one recipient holds their copy alone", async () => {
  await list("block", { sender: "odd.example", for: LAX });
  const content = linking("https://odd.example/");
  assert.equal(
    await fateOf("pat@plain.example", [LAX, "ed@example.org"], { content }),
    "quarantine blocked-link, deliver threshold",
  );
  const url = "https://odd.example/";
  const file = Buffer.from(`From: pat@plain.example\r\nSubject: Notes\r\n\r\nSee ${url}\r\n`);
  for (const [recipient, isBlocked] of [
    [LAX, true],
    ["ed@example.org", false],
  ] as const) {
    const answers = [
      await api(`/check-url?recipient=${recipient}`, { url }),
      await api(`/scan?recipient=${recipient}`, file),
    ];
    assert.deepEqual(
      answers.map(({ json }) => json.reasons[0]?.code === "blocked-link"),
      [isBlocked, isBlocked],
    );
    assert.equal(/administrator has blocked/.test((await admin.post("/check", { url, recipient })).text), isBlocked);
  }
  assert.equal((await admin.post("/check", { url, recipient: "cy at example" })).status, 400);
});

test("Block sender and Allow sender replace the recipient's contrary entry, or name what overrules them", async () => {
  const from = "pest@mail.example";
  const { id } = await send(from, [ANN]);
  await list("allow", { sender: from, for: ANN });
  assert.match((await press(admin, "block", id)).text, /Senders blocked: 1.*earlier entry.*was removed/s);
  assert.equal(await fateOf(from, [ANN]), "quarantine blocked");

  await press(ann, "block", id);
  assert.match(
    (await press(admin, "allow", id)).text,
    /Entries saved: 1.*takes precedence.*Block: pest@mail\.example, for ann@strict\.example, set by the user/s,
  );
  assert.equal(await fateOf(from, [ANN, BOB]), "quarantine blocked, deliver allowed");
  assert.deepEqual((await api(`/quarantine/${id}/allow`, {})).json.entry.for, ANN);
  assert.match(
    (await list("block", { sender: "filed.example" })).text,
    /Allow: news@filed\.example.*configuration file/s,
  );
});

test("Allow sender says so when mail like this one stays held", async () => {
  const order = () => send("tools@maker.example", [ANN], { content: carrying("setup.exe") });
  assert.match((await press(admin, "allow", (await order()).id)).text, /will still be held.*risky attachment/s);
  assert.equal((await order()).fate, "quarantine threshold");
});

test("Block sender takes an address however it is quoted", async () => {
  const sender = "bounce@relay.example";
  for (const from of ['"95480593@shop.example"', '"jo doe"@shop.example', ".jo@shop.example", "*@shop.example"]) {
    const { id } = await send(from, [ANN], { sender });
    assert.match((await press(admin, "block", id)).text, /Senders blocked: 1/, from);
    assert.equal(await fateOf(from, [LAX], { sender }), "quarantine blocked", from);
  }
  assert.equal(await fateOf("jo@shop.example", [LAX], { sender }), "deliver threshold");
  await list("block", { sender: "hidden.example" });
  assert.equal(await fateOf('"a@hidden.example"', [LAX], { sender }), "quarantine blocked");
});

test("Forget undoes every release of that sender", async () => {
  const from = "news@club.example";
  const held = [await send(from, [ANN]), await send(from, [ANN]), await send(from, [ANN])];
  for (const [index, { id }] of held.entries()) await press(index === 0 ? ann : admin, "not-phishing", id);
  assert.equal(await fateOf(from, [ANN]), "deliver released-before");
  await admin.submit(
    "/lists/feedback/forget",
    formsOn((await admin.get("/lists/feedback")).body, "/lists/feedback/forget")[0],
  );
  assert.equal(await fateOf(from, [ANN]), "quarantine threshold");
});

const thresholds = async (scope: string) =>
  formsOn((await admin.get(`/settings?${new URLSearchParams({ scope })}`)).body, "/settings")[0];
const save = (form: object, changes: Record<string, string>) =>
  admin.post("/settings", { ...form, ...changes, save: "yes" });

test("a form that was open in another tab keeps a colleague's change, and does not overwrite it unasked", async () => {
  const to = ["tabs@strict.example"];
  const form = await thresholds(to[0]);
  await save(form, { "actions.phishing": "tag" });
  assert.equal((await save(form, { userReleaseBelow: "70" })).status, 303);
  assert.equal(await fateOf("pat@plain.example", to), "tag threshold");

  const clash = await save(form, { "actions.phishing": "deliver" });
  assert.deepEqual([clash.status, await fateOf("pat@plain.example", to)], [409, "tag threshold"]);
  await save(formsOn(clash.body, "/settings")[0], {});
  assert.equal(await fateOf("pat@plain.example", to), "deliver threshold");
});

test("a value that equals the inherited one is stored, and outlasts a change of that", async () => {
  await save(await thresholds("kept@quiet.example"), { "thresholds.suspicious": "100" });
  await save(await thresholds("quiet.example"), { "thresholds.suspicious": "0", "actions.suspicious": "tag" });
  assert.equal(
    await fateOf("pat@plain.example", ["kept@quiet.example", "other@quiet.example"]),
    "deliver threshold, tag threshold",
  );
});

test("a scope with an extension applies, and one at a misspelt domain is refused", async () => {
  await save(await thresholds("bob+news@strict.example"), { "actions.phishing": "deliver" });
  assert.equal(
    await fateOf("pat@plain.example", [BOB, "Bob+News@strict.example"]),
    "quarantine threshold, deliver threshold",
  );
  const answers = [
    await admin.get("/settings?scope=exmaple.org"),
    await save(await thresholds(LAX), { scope: "cy@exmaple.org", monitorOnly: "true" }),
    await admin.post("/lists", { list: "block", sender: "a.example", for: "exmaple.org" }),
    await admin.post("/lists/people", { name: "exempt", exempt: "cy@exmaple.org" }),
    await program.request("/api/v1/settings?scope=exmaple.org", { method: "PATCH", body: '{"monitorOnly":true}' }),
  ];
  for (const { status, text } of answers)
    assert.deepEqual([status, /exmaple\.org is not one of/.test(text)], [400, true]);
});

test("Reset does not leave suspicious above phishing", async () => {
  const scope = "order@strict.example";
  await save(await thresholds(scope), { "thresholds.suspicious": "100", "thresholds.phishing": "100" });
  const refused = await admin.post("/settings", { ...(await thresholds(scope)), reset: "thresholds.phishing" });
  assert.deepEqual([refused.status, /above the phishing one/.test(refused.text)], [400, true]);
  assert.equal(await fateOf("pat@plain.example", [scope]), "deliver threshold");
});

test("a file that is no mail is not called clean", async () => {
  const file = Buffer.from("PK\x03\x04\0\0 an archive", "latin1");
  assert.match((await admin.post("/check", { message: new Blob([file]) })).text, /no mail headers/);
  const { risk, reasons } = (await api("/scan", file)).json;
  assert.deepEqual([risk, reasons[0].code], [1, "not-scanned"]);
  const stored = `From a@b.example Mon Jan  4 09:10:00 2027\r\n${letter("a@b.example")}\r\n`;
  assert.equal((await api("/scan", Buffer.from(stored))).json.verdict, "clean");
  assert.match((await api("/scan", Buffer.from(stored + stored))).json.error, /several messages/);
});

test("a click link of ours is judged as its target, and its like on another site as no less than itself", async () => {
  const url = "https://fine.example/notes";
  const click = await clickLinkTo(url);
  const checked = async (link: string) => (await api("/check-url", { url: link })).json;
  const [direct, wrapped] = [await checked(url), await checked(click)];
  assert.deepEqual([wrapped.target, wrapped.risk], [url, direct.risk]);
  assert.match((await admin.post("/check", { url: click })).text, /Leads tohttps:\/\/fine\.example\/notes/);
  assert.equal(JSON.parse((await site.gateway.cli("check-url", "--json", click)).stdout).target, url);

  await list("block", { sender: "mimic.example" });
  assert.equal((await checked(click.replace(publicUrl, "https://mimic.example"))).verdict, "phishing");
});
