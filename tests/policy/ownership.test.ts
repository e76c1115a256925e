import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { type AliasFormat, parseAliases } from "../../src/policy/aliases.js";
import { NO_DIRECTORY } from "../../src/policy/directory.js";
import { Ownership } from "../../src/policy/ownership.js";
import { openSite, user } from "../support/site.js";
import { until } from "../support/until.js";

const aliases = `# people
example.org            anything
Ann.Lee@Example.org    ann@example.org
boss@example.org       ann.lee@example.org
webmaster              ann
ann+sales@example.org  bob@example.org
team@example.org       ann@example.org,
    bob@example.org
away@example.org       me@elsewhere.example
cy@example.org         cy@example.org, cy@elsewhere.example
ping@example.org       pong@example.org
pong@example.org       ping@example.org
@old.example           @example.org
`;
const settings = {
  aliases,
  policy: { reviewers: { "sales@example.org": ["bob@example.org"] }, headersOnly: ["all@example.org"] },
};

test("a site rule sees every mailbox behind an alias, also behind one with several", async (t) => {
  const { ownership } = (await openSite(t, settings)).policy;
  const reached = (name: string) => ownership.reachedBy([`${name}@example.org`]).map((each) => each.split("@")[0]);
  assert.deepEqual(reached("boss"), ["boss", "ann"]);
  assert.deepEqual(reached("Team+x"), ["team+x", "team", "ann", "bob"]);
  assert.deepEqual(reached("away"), ["away"]);
});

test("aliases, plus-addresses and letter case: the owner sees all of their held mail, and no one else's", async (t) => {
  const site = await openSite(t, settings);
  const anns = [
    "ANN@Example.ORG",
    '"ann"@example.org',
    "ann+shop@example.org",
    "boss+x@example.org",
    "webmaster@example.org",
    "ann@old.example",
  ];
  const bobs = ["ann+sales@example.org", "sales@example.org"];
  await site.receive({ to: [...anns, ...bobs, "team@example.org", "anna@example.org"] });
  for (const [name, expected] of [
    ["ann@example.org", anns],
    ["bob@example.org", bobs],
  ] as const) {
    const { items } = await site.store.quarantine.list({ mailboxes: await site.review.mailboxesOf(user(name)) });
    assert.deepEqual(items.map(({ recipient }) => recipient).reverse(), expected);
  }
});

test("lists and shared addresses get no sign-in link, and go to their reviewers", async (t) => {
  const { ownership } = (await openSite(t, settings)).policy;
  for (const local of ["team", "all", "away", "postmaster", "ping"]) {
    assert.equal(ownership.userOf(`${local}@example.org`), undefined, local);
    assert.deepEqual(ownership.holderOf(`${local}@example.org`).reviewers, ["admin@example.org"]);
  }
  for (const typed of ["sales@example.org", "me@elsewhere.example", "ann", ""])
    assert.equal(ownership.userOf(typed), undefined, typed);
  assert.equal(ownership.userOf(" Boss+x@example.org "), "ann@example.org");
  assert.deepEqual(ownership.holderOf("cy@example.org"), {
    owner: "cy@example.org",
    reviewers: ["cy@example.org"],
    passedOn: true,
    accounts: ["cy@example.org"],
  });
});

test("a changed aliases file is taken up, and a broken one is reported while the last stays", async (t) => {
  const site = await openSite(t, { aliases: "info@example.org ann@example.org" });
  const owner = () => site.policy.ownership.userOf("info@example.org");
  writeFileSync(join(site.folder, "virtual"), "info@example.org bob@example.org\n");
  await until("the new alias", () => owner() === "bob@example.org");
  writeFileSync(join(site.folder, "virtual"), "\ninfo@example.org\n");
  await until("the report", () => site.errors.some((error) => /virtual, line 2/.test(String(error))));
  assert.equal(owner(), "bob@example.org");
});

test("the file reads the same however it was saved, and another format is named", () => {
  const read = (text: string, encoding?: BufferEncoding) => parseAliases(Buffer.from(text, encoding), "virtual");
  for (const saved of [
    `\uFEFF${aliases}`,
    aliases.replaceAll("\n", "\r\n"),
    aliases.toUpperCase(),
    aliases.replace(/ +/g, "\t"),
  ]) {
    assert.deepEqual(read(saved), read(aliases));
  }
  assert.throws(() => read("root: ann"), /line 1: only the format of virtual/);
  assert.throws(() => read(aliases, "utf16le"), /not UTF-8/);
});

test("local aliases count for local domains only, and an account keeps the name that people know", () => {
  const table = (text: string, format: AliasFormat) => parseAliases(Buffer.from(text), "table", format);
  const ownership = new Ownership({
    directory: NO_DIRECTORY,
    domains: ["example.org", "hosted.example"],
    localDomains: ["mx.example.org", "localhost"],
    origin: "mx.example.org",
    admins: ["admin@example.org"],
    recipientDelimiter: "+",
    aliases: table(
      "ann.lee@example.org ann\ncy@example.org cy\ncrew@example.org crew\nsame@mx.example.org same",
      "aliases",
    ),
    localAliases: table(
      `root:ann
crew : ann, bob
same: ann, bob
bob: \\bob, "|/usr/bin/vacation bob"
tickets: "|/opt/desk --queue a,b"
chess: :include:/etc/lists/chess
away: me@elsewhere.example`,
      "localAliases",
    ),
    reviewers: {},
    headersOnly: [],
  });
  const anns = ["ann@mx.example.org", "ann.lee@example.org", "root@mx.example.org"];
  for (const address of anns) assert.equal(ownership.userOf(address), "ann@mx.example.org", address);
  assert.deepEqual(ownership.addressesOf("ann@mx.example.org"), anns);
  assert.equal(ownership.userOf("bob@localhost"), "bob@localhost");
  assert.deepEqual(ownership.addressesOf("cy@example.org"), ["cy@example.org", "cy@mx.example.org"]);
  assert.equal(ownership.finalAddressOf("cy@example.org"), "cy@mx.example.org");
  for (const name of ["crew", "same", "tickets", "chess", "away"]) {
    assert.equal(ownership.userOf(`${name}@mx.example.org`), undefined, name);
    assert.equal(ownership.holderOf(`${name}@mx.example.org`).passedOn, name === "away", name);
  }
  assert.equal(ownership.userOf("crew@example.org"), undefined);
  for (const name of ["root", "crew", "sales"])
    assert.equal(ownership.userOf(`${name}@hosted.example`), `${name}@hosted.example`);
});
