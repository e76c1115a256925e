// The directory, read from Debian's slapd.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { afterAll, test } from "vitest";
import { loadConfig } from "../../src/config/load-config.js";
import { withAllValues } from "../../src/directory/ldap.js";
import { readDirectory } from "../../src/directory/reading.js";
import { checkDirectory } from "../../src/setup/checks/directory.js";
import { DAY_MS, HOUR_MS } from "../../src/time.js";
import { compose } from "../support/compose.js";
import { freePort } from "../support/free-port.js";
import { Gateway, runCli } from "../support/gateway.js";
import { openSite, user } from "../support/site.js";
import { BASE, dnOf, entry, group, LIMITED, person, READER, startSlapd } from "../support/slapd.js";
import { until } from "../support/until.js";
import { openWeb } from "../support/web-site.js";

const [ANN, BOB, HELEN, EVE] = ["ann", "bob", "helen", "eve"].map((name) => `${name}@example.org`);
const CROWD = Array.from({ length: 600 }, (_, index) => person(`u${index}`, `Worker ${index}`));
const FIRM = [
  person("ann", "Ann Lee", { proxyAddresses: ["smtp:a.lee@example.org", "x500:/o=x", "smtp:ann@elsewhere.example"] }),
  person("bob", "Bob Ray", { mailLocalAddress: "desk@example.org" }),
  person("helen", "hmarsh", { displayName: "Marsh, Helen" }),
  person("eve", "Eve Low", { mailLocalAddress: [HELEN, "desk@example.org"] }),
  person("gone", "Gus Gone", { userAccountControl: "514" }),
  person("pat", "Pat Vendor", { objectClass: ["inetOrgPerson", "contact"] }),
  group("Payables", [`UID=ann, ${BASE}`, `cn=Finance,${BASE}`]),
  group("Finance", [`cn=Payables,${BASE}`], { mail: "finance@example.org" }),
  group("Operators", [dnOf("bob"), dnOf("gone")]),
  group("Mail Admins", [`cn=Operators,${BASE}`]),
  entry(`cn=support,${BASE}`, { objectClass: "posixGroup", cn: "support", gidNumber: "7", memberUid: "helen" }),
  group("Auditors", [dnOf("ann")]),
  group("Auditors", [dnOf("eve")], {}, dnOf("eve")),
];
const slapd = await startSlapd([...FIRM, ...CROWD]);
afterAll(() => slapd.remove());

const roles = { admin: "Mail Admins", helpDesk: `CN=Support, ${BASE}`, readOnly: "Auditors" };
const directory = { url: slapd.url, base: BASE, ...READER, roles };
const policy = { groups: { Finance: { actions: { suspicious: "quarantine" } } } };

async function openFirm(t, settings = {}) {
  const site = await openSite(t, { admins: [], directory, policy, ...settings });
  await site.run("directory");
  return site;
}

test("an alias's mail is its owner's, and nobody takes a mailbox by claiming its address", async (t) => {
  const site = await openFirm(t);
  const reviewers = (to) => site.policy.ownership.holderOf(site.policy.ownership.mailboxOf(to)).reviewers;
  assert.equal(site.policy.directory.size, 605, "more than a page, and no contact");
  assert.deepEqual(reviewers("A.Lee+news@example.org"), [ANN]);
  assert.equal(site.policy.ownership.reachedBy(["A.Lee+news@example.org"]).at(-1), ANN);
  assert.deepEqual(reviewers(HELEN), [HELEN]);
  for (const shared of ["finance@example.org", "desk@example.org", "ann@elsewhere.example"])
    assert.deepEqual(reviewers(shared), [BOB]);

  const { id } = await site.receive({ to: ["a.lee@example.org"] });
  assert.ok(await site.review.find(user(ANN), id));
  assert.equal(await site.review.find(user(EVE), id), undefined);
  assert.deepEqual(site.policy.ownership.addressesOf(ANN), [ANN, "a.lee@example.org"]);
});

test("a group has its own policy, through nested groups and aliases, below a user's own", async (t) => {
  const { policy, receive } = await openFirm(t);
  const actions = async () =>
    (await receive({ risk: 0.6, to: ["a.lee@example.org", BOB] })).outcomes.map(({ action }) => action);
  assert.deepEqual(await actions(), ["quarantine", "rewrite"]);
  assert.equal((await receive({ risk: 0.6, to: ["finance@example.org"] })).outcomes[0].action, "quarantine");
  await policy.set("group:Operators", { "actions.suspicious": "tag" }, "test");
  await policy.set(ANN, { "actions.suspicious": "deliver" }, "test");
  assert.deepEqual(await actions(), ["deliver", "tag"]);
  assert.throws(() => policy.requireRecipient("group:finanse"), /has no group "finanse"/);
});

test("a group gives a role, but not to a disabled account, nor by a name that anyone can give their own group", async (t) => {
  const site = await openFirm(t);
  const { ownership } = (await site.node()).policy;
  assert.deepEqual(ownership.admins, [BOB]);
  assert.deepEqual([HELEN, EVE, ANN].map(ownership.directoryRolesOf, ownership), [["helpDesk"], [], []]);
  const [finding] = await checkDirectory({ config: site.config });
  assert.match(finding.text, /several groups are called "auditors"/);
});

test("a link that is asked for gives the directory's role while it lasts, unless there is single sign-on", async (t) => {
  async function signIn(site, address) {
    site.hop.deliveries.length = 0;
    await site.stranger().post("/sign-in", { address });
    await until("the link", () => site.hop.deliveries.length > 0);
    return site.stranger().signIn(/https?:\S+token=\S+/.exec((await site.letters())[0].text)?.[0]);
  }
  const reach = (browser) => Promise.all(["/log", "/rules"].map(async (path) => (await browser.get(path)).status));
  const site = await openWeb(t, { admins: [ANN], directory });
  await site.run("directory");
  const bob = await signIn(site, BOB);
  assert.deepEqual(await reach(bob), [200, 200]);
  assert.deepEqual(await reach(await signIn(site, HELEN)), [200, 403]);
  assert.deepEqual(await reach(await signIn(site, ANN)), [403, 403]);
  assert.deepEqual(await reach(await site.user(BOB)), [403, 403], "not by a digest's link");
  const stored = await site.store.directory.entries();
  await site.store.directory.replace(
    stored,
    stored.filter(({ name }) => name !== "Operators"),
  );
  await site.policy.refresh();
  assert.deepEqual(await reach(bob), [303, 303]);

  const web = { oidc: { issuer: "https://id.example.org", clientId: "mailweir" } };
  for (const settings of [{ web }, { aliases: `${BOB} ${BOB}, ${EVE}\n` }]) {
    const other = await openWeb(t, { directory, ...settings });
    await other.run("directory");
    assert.deepEqual(await reach(await signIn(other, BOB)), [403, 403]);
  }
});

test("TLS is checked, the next server is tried, and each fault is named", async (t) => {
  const { configFile } = await openSite(t, { directory: { ...directory, names: [] } });
  const read = (settings) => readDirectory({ ...loadConfig(configFile, {}).directory, ...settings }, ["example.org"]);
  const away = `ldap://127.0.0.1:${await freePort()}`;
  for (const secured of [{ url: [slapd.secureUrl] }, { url: [away, slapd.url], tls: "verify" }]) {
    assert.equal((await read({ ...secured, ca: slapd.cert })).length, 612);
    await assert.rejects(read(secured), /certificate is not trusted/);
  }
  assert.ok((await read({})).every(({ nameKeys = [] }) => nameKeys.length === 0));
  await assert.rejects(read({ url: [away] }), /does not answer/);
  await assert.rejects(read({ password: "wrong" }), /refused the sign-in/);
  await assert.rejects(read(LIMITED), /size limit/);
  await assert.rejects(read({ base: ["dc=other"] }), /check directory\.base/);
  await assert.rejects(read({ people: "((" }), /directory\.people is no LDAP filter/);
});

test("the members that Active Directory gives in ranges are all read", async () => {
  const parts = {
    "member;range=2-*": { "member;range=2-3": ["c", "d"] },
    "member;range=4-*": { "member;range=4-*": "e" },
  };
  const search = async (dn, { attributes }) => ({ searchEntries: [{ dn, ...parts[attributes[0]] }] });
  const { values } = await withAllValues({ search }, { dn: "cn=all", member: [], "member;range=0-1": ["a", "b"] });
  assert.deepEqual(values.get("member"), [..."abcde"]);
});

test("the gateway knows a colleague's name before they have sent any mail", async (t) => {
  const gateway = await Gateway.start({ directory });
  t.onTestFinished(() => gateway.stop());
  await gateway.logged(({ people }) => people === 605);
  async function reasons(name) {
    const text = "Ann, I need you to buy five gift cards for a client today and send me the codes. Keep it quiet.";
    const raw = compose({ from: `${name} <office77@mail.example>`, subject: name, text });
    const file = `${gateway.folder}/message.eml`;
    writeFileSync(file, raw);
    const { stdout } = await gateway.cli("scan", "--history", "--json", "--explain", file);
    await gateway.send({ from: "office77@mail.example", to: [ANN], raw });
    return JSON.parse(stdout).contributions.map(({ code }) => code);
  }
  assert.ok((await reasons("Helen Marsh")).includes("colleague-name"));
  await gateway.logged((line) => JSON.stringify(line).includes("colleague-name"));
  assert.ok(!(await reasons("Gus Gone")).includes("colleague-name"), "someone who has left writes from elsewhere");
  const { stdout } = await gateway.cli("directory", "show", "a.lee@example.org");
  assert.match(stdout, /Mailbox +ann@example\.org.*Groups +Auditors, Finance, Payables/s);
});

test("a directory that is away, empty or mostly gone leaves the last copy in force, and alerts", async (t) => {
  const site = await openFirm(t);
  let now = Date.now();
  for (const [mishap, fault] of [
    [() => slapd.stop(), /does not answer/],
    [() => slapd.load([]), /has nobody/],
    [() => slapd.load(FIRM), /lost most of its people \(5 of 605/],
  ]) {
    await mishap();
    now += DAY_MS;
    for (const at of [now, now + HOUR_MS]) await site.run("directory", at);
    const letters = await site.letters();
    assert.deepEqual(
      letters.map(({ recipients }) => recipients),
      [[BOB]],
    );
    assert.match(letters[0].text.replace(/\s+/g, " "), fault);
    site.hop.deliveries.length = 0;
    assert.equal((await site.node()).policy.directory.size, 605);
  }
  assert.match((await runCli(["directory", "update", "--force", "--config", site.configFile])).stdout, /people: 5,/);
  await site.policy.refresh();
  assert.equal(site.policy.directory.size, 5);
});
