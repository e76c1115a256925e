// From one user's report to every copy gone, with Debian's Postfix and Dovecot, the files in config/, and Chromium.
import assert from "node:assert/strict";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, test } from "vitest";
import { type Session, withSession } from "../../src/cli/quarantine/session.js";
import { loadConfig } from "../../src/config/load-config.js";
import { JOBS } from "../../src/jobs/jobs.js";
import { Logins } from "../../src/jobs/retraction/logins.js";
import { markerIn } from "../../src/jobs/retraction/marker.js";
import { checkMailboxes } from "../../src/setup/checks/mailboxes.js";
import { Audit } from "../../src/store/access/audit.js";
import { Passes } from "../../src/store/access/passes.js";
import { HOUR_MS } from "../../src/time.js";
import { issueLink } from "../../src/web/access/links.js";
import { assertAccessible, launchBrowser } from "../support/browser.js";
import { compose } from "../support/compose.js";
import { Dovecot } from "../support/dovecot.js";
import { attaching } from "../support/forwards.js";
import { freePort } from "../support/free-port.js";
import { ImapRelay } from "../support/imap-relay.js";
import { type Installed, install, startZone } from "../support/installed.js";
import { sendMail } from "../support/smtp-client.js";
import { until } from "../support/until.js";
import { WebClient } from "../support/web-client.js";

const USERS = Array.from({ length: 40 }, (_, n) => `user${n}@example.org`);
const ADMIN = "admin@example.org";
const OFFICE = { address: "198.51.100.7", name: "office.example.org" };
const dns = await startZone();
const dovecot = await Dovecot.start([...USERS, ADMIN, "info", "user26"]);
const relay = await ImapRelay.before(dovecot);

let site: Installed;
let session: Session;
let endSession = () => {};
let sessionEnded: Promise<void>;
beforeAll(async () => {
  const parameters = [
    `virtual_transport = lmtp:inet:127.0.0.1:${dovecot.lmtpPort}`,
    "virtual_mailbox_maps = static:all",
    `virtual_alias_maps = inline:{ {phishing@example.org = ${ADMIN}} }`,
  ];
  const listen = `127.0.0.1:${await freePort()}`;
  site = await install("milter", dns.address, parameters, undefined, {
    web: { listen, publicUrl: `http://${listen}` },
    outgoingNetworks: [OFFICE.address],
    reportAddress: "phishing@example.org",
    mailboxes: { ...relay.access, retractListed: true },
    // The filter misses everything, and only warns one user.
    policy: {
      thresholds: { suspicious: 1, phishing: 1 },
      users: { [USERS[1]]: { thresholds: { suspicious: 0 } }, [USERS[39]]: { monitorOnly: true } },
    },
  });
  await new Promise<void>((opened) => {
    sessionEnded = withSession({ config: site.gateway.configFile }, (open) => {
      session = open;
      opened();
      return new Promise((resolve) => (endSession = resolve));
    });
  });
});
afterAll(async () => {
  endSession();
  await sessionEnded;
  await site?.stop();
  await Promise.all([dovecot.stop(), dns.close()]);
  relay.close();
});

async function deliver(to: string[], from: string, subject: string, text: string, more: string[] = []) {
  assert.match(await site.send({ from, to, raw: compose({ from, subject, text, more }) }), /^250 /);
  await site.postfix.settled();
}
const signInLink = async () =>
  (await issueLink(new Passes(session.store), site.gateway.addresses.web, "administrator", "command line"))();
const arrived = (user: string, text: string) => until(`"${text}" for ${user}`, () => dovecot.copies(user, text)[0]);
const loggedAs = (subject: string) =>
  until("the log", async () => (await session.store.log.search({ search: `"${subject}"` })).items[0]);
const retracted = async (search: string) =>
  (await session.store.quarantine.list({ state: "any", reason: "retracted", search, limit: 1000 })).items;

test("one report takes a campaign back from 40 mailboxes, although the gateway is killed halfway", async (t) => {
  const LINK = "payroll-desk.example";
  const letter = (n: number) =>
    `The new salary statement for this month is waiting for you. Please confirm your details before Friday at https://${LINK}/in/${n} or it will be delayed.`;
  const sameId = ["Message-ID: <statement@supplier.example>"];
  await deliver(USERS.slice(0, 3), "ana@supplier.example", "Lunch", "See you at noon.", sameId);
  for (let n = 0; n < 4; n++)
    await deliver(USERS.slice(10 * n, 10 * n + 10), `pay${n}@gmail.com`, `Statement ${n}`, letter(n), sameId);
  const lay = await Promise.all(USERS.map((user) => arrived(user, "Statement")));

  // One user files it away, one has marked other mail as deleted, one follows the link and one answers.
  await dovecot.as(USERS[0], async (imap) => {
    await imap.mailboxCreate("Bücher");
    await imap.messageFlagsAdd({ subject: "Statement" }, ["\\Flagged", "\\Seen"]);
    await imap.messageMove({ subject: "Statement" }, "Bücher");
  });
  await dovecot.as(USERS[2], (imap) => imap.messageFlagsAdd({ subject: "Lunch" }, ["\\Deleted"]));
  const click = /http:\S+\/click\/[\w.-]+/.exec(lay[1].mail.replaceAll("=\n", ""))?.[0] ?? "";
  assert.equal((await fetch(click, { method: "POST", redirect: "manual" })).status, 303);
  const inside = (from: string, to: string, raw: Buffer) => sendMail(site.postfix.port, { from, to: [to], raw });
  await inside(USERS[3], "pay0@gmail.com", compose({ from: USERS[3], subject: "Re: your mail", text: "Done." }));
  assert.match(await inside(USERS[35], "phishing@example.org", attaching(USERS[35], [lay[35].mail])), /^250 /);
  await arrived(USERS[35], "Thank you for your report");
  await arrived(ADMIN, "A user has reported phishing");
  await loggedAs("Re: your mail");
  assert.ok(USERS.every((user) => dovecot.copies(user, "Subject: ").some(({ mail }) => mail.includes("Statement"))));

  const browser = await launchBrowser();
  t.onTestFinished(() => browser.close());
  const context = await browser.newContext();
  let page = await context.newPage();
  await page.goto(await signInLink());
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("link", { name: "Reports waiting" }).click();
  await assertAccessible(page);
  await page.getByRole("link", { name: "Statement 3" }).click();
  await assertAccessible(page);
  const tiles = () => page.locator(".tile").allTextContents();
  assert.deepEqual(await tiles(), ["Delivered40"]);
  assert.match(await page.locator("#copies tr", { hasText: USERS[1] }).innerText(), /Clicked/);
  assert.match(await page.locator("#copies tr", { hasText: USERS[3] }).innerText(), /Answered/);
  await page.frameLocator("iframe").getByText("The new salary statement").waitFor();
  const address = page.url();

  // This copy is in the quarantine and still in its mailbox; seven others are at any point.
  let removals = 0;
  relay.intercept = (command) => /UID STORE/.test(command) && ++removals === 20 && site.gateway.process.kill("SIGKILL");
  await page.getByRole("button", { name: "Block and take back" }).click({ noWaitAfter: true });
  await site.gateway.exited;
  await page.close();
  const phishOf = (user: string) =>
    dovecot.copies(user, "statement@supplier.example").filter(({ mail }) => mail.includes("Statement"));
  const left = USERS.filter((user) => phishOf(user).length > 0);
  const kept = (await retracted(LINK)).map(({ recipient }) => recipient);
  assert.ok(left.length > 0 && left.some((user) => kept.includes(user)));
  assert.deepEqual(new Set([...left, ...kept]), new Set(USERS));

  await site.gateway.run();
  await until("the job", async () =>
    (await session.store.retractions.of(await idsOf(LINK))).every(({ state }) => state === "retracted"),
  );
  page = await context.newPage();
  await page.goto(address);
  assert.deepEqual(await tiles(), ["Taken back40"]);
  assert.deepEqual(USERS.flatMap(phishOf), []);
  const copies = await retracted(LINK);
  assert.deepEqual(copies.map(({ recipient }) => recipient).sort(), USERS.toSorted());
  assert.ok(copies.every(({ label }) => label === "phishing"));
  for (const user of USERS.slice(0, 3)) assert.equal(dovecot.copies(user, "See you at noon").length, 1);
  await arrived(USERS[35], "The message that you reported is phishing");
  const audited = (await new Audit(session.store).search({ limit: 1000 })).items.map(
    ({ holder, action }) => `${holder} ${action}`,
  );
  assert.ok(audited.includes(`${USERS[35]} report`) && audited.includes("administrator retract"));

  await deliver([USERS[5]], "new@gmail.com", "Second wave", letter(5));
  await deliver([USERS[5]], "friend@gmail.com", "Holiday", "Back on Monday.");
  assert.deepEqual(
    [dovecot.copies(USERS[5], "Second wave").length, dovecot.copies(USERS[5], "Holiday").length],
    [0, 1],
  );

  const { id } = copies.find(({ recipient }) => recipient === USERS[0]);
  assert.equal(
    (await session.review.release({ name: USERS[0], administrator: false }, id)).status,
    "needs-administrator",
  );
  assert.equal((await session.review.release(session.actor, id)).status, "delivered");
  const [back, ...others] = phishOf(USERS[0]);
  assert.deepEqual([back.mail, others], [lay[0].mail, []]);
  assert.match(back.file, /^\.B&APw-cher\/cur\/.*:2,FS$/);

  const undo = await site.cli("quarantine", "release", "--reason", "retracted", "--search", "pay1@gmail.com");
  assert.match(undo.stdout, /^10 messages released/m);
  assert.deepEqual(
    USERS.slice(10, 20).map((user) => phishOf(user).map(({ mail }) => mail)),
    lay.slice(10, 20).map(({ mail }) => [mail]),
  );
});

async function idsOf(host: string) {
  return (await session.store.log.search({ search: `link:${host}` })).items.map(({ id }) => id);
}

test("the command gives a result for each mailbox, and the gateway tries again where Dovecot was away", async () => {
  const users = USERS.slice(10, 13);
  await deliver(users, "desk@parcels.example", "Customs fee", "Pay the fee.");
  await loggedAs("Customs fee");
  await dovecot.as(users[2], (imap) => imap.messageDelete({ subject: "Customs fee" }));
  await dovecot.halt();
  const { code, stdout } = await site.cli("retract", "--search", "customs fee");
  await dovecot.run();
  assert.equal(code, 1);
  assert.match(
    stdout,
    /user10@example.org +Could not be taken back: The IMAP server .* cannot be used.*Could not be taken back: 3\./s,
  );

  await JOBS.retraction.run(session, Date.now() + 20_000);
  const again = await site.cli("retract", "--search", "from:desk@parcels.example", "--json");
  assert.equal(again.code, 0);
  assert.deepEqual(
    again.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).state),
    ["retracted", "retracted", "absent"],
  );
  assert.deepEqual(
    (await retracted("customs")).map(({ state }) => state),
    ["held", "held"],
  );
  assert.deepEqual(
    users.flatMap((user) => dovecot.copies(user, "Customs fee")),
    [],
  );
});

/** Delivers one message, and has this process take it back while `meanwhile` sees the dialogue. */
async function takeBack(user: string, subject: string, meanwhile: ImapRelay["intercept"] = () => false) {
  await deliver([user], "desk@parcels.example", subject, "Pay the fee.");
  const target = { log_id: (await loggedAs(subject)).id, account: user };
  relay.intercept = meanwhile;
  await session.retractor.request({ holder: "test", client: "" }, [target]);
  const row = async () => (await session.store.retractions.of([target.log_id]))[0];
  await session.retractor.runDue(Date.now());
  await until("the attempt", async () => (await row()).state !== "queued");
  return row;
}
const putBack = async (subject: string) =>
  session.review.release(session.actor, (await retracted(`"${subject}"`))[0].id);

test("a copy that was marked as deleted but not yet expunged survives its release", async () => {
  await takeBack(USERS[22], "Half gone", (command) => /UID EXPUNGE/.test(command));
  relay.intercept = () => false;
  assert.match(dovecot.copies(USERS[22], "Half gone")[0].file, /:2,T$/);
  assert.equal((await putBack("Half gone")).status, "delivered");
  await dovecot.as(USERS[22], (imap) => imap.mailboxClose());
  assert.equal(dovecot.copies(USERS[22], "Half gone").length, 1);
});

test.each([
  ["SELECT", USERS[23]],
  ["STORE", USERS[31]],
  ["EXPUNGE", USERS[32]],
])("an attempt that stalls at %s beyond its lease does not remove a copy that is released", async (step, user) => {
  const subject = `Stalled at ${step}`;
  const row = await takeBack(user, subject, async (command) => {
    if (!command.includes(` ${step} `)) return;
    relay.intercept = () => false;
    const lapsed = { lease_ends: 0, due_at: Date.now() + HOUR_MS };
    await session.store.db.updateTable("retractions").set(lapsed).where("account", "=", user).execute();
    await putBack(subject);
  });
  await session.retractor.runDue(Date.now() + HOUR_MS);
  await dovecot.as(user, (imap) => imap.mailboxClose());
  assert.deepEqual([dovecot.copies(user, subject).length, (await row()).state], [1, "restored"]);
});

test("a copy goes back into the inbox if its folder takes no mail", async () => {
  await dovecot.as(USERS[24], (imap) => imap.mailboxCreate("Closed"));
  await takeBack(USERS[24], "Nowhere to go");
  const place = JSON.stringify({ login: USERS[24], folder: "Closed", flags: [], arrivedAt: Date.now() });
  await session.store.db.updateTable("retracted_copies").set({ place }).where("account", "=", USERS[24]).execute();
  chmodSync(join(dovecot.folder, "mail", USERS[24], "Maildir/.Closed/tmp"), 0o500);
  assert.equal((await putBack("Nowhere to go")).reply, "Put back into INBOX");
  assert.equal(dovecot.copies(USERS[24], "Nowhere to go").length, 1);
});

test("a copy that is still in Postfix's queue after a long outage is taken when it comes", async () => {
  await deliver([USERS[25]], "desk@parcels.example", "Held up", "Pay the fee.");
  const [{ mail }, { id }] = [await arrived(USERS[25], "Held up"), await loggedAs("Held up")];
  await dovecot.as(USERS[25], (imap) => imap.messageDelete({ subject: "Held up" }));
  await session.retractor.request({ holder: "test", client: "" }, [{ log_id: id, account: USERS[25] }]);
  await session.retractor.runDue(Date.now() + 3 * HOUR_MS);
  await until("the look", async () => (await session.store.retractions.of([id]))[0].state === "absent");
  await dovecot.as(USERS[25], (imap) => imap.append("INBOX", mail));
  await session.retractor.runDue(Date.now() + 4 * HOUR_MS);
  assert.deepEqual([dovecot.copies(USERS[25], "Held up"), (await retracted('"Held up"')).length], [[], 1]);
});

test("a namesake's mailbox does not teach how the accounts of a domain are named", async () => {
  for (const user of ["info", "user26"]) await dovecot.as(user, (imap) => imap.append("INBOX", compose({})));
  const logins = new Logins(dovecot.access, []);
  await logins.inMailbox("info@example.org", async (mailbox) => {
    for await (const _ of mailbox.copiesIn("INBOX", [markerIn(Buffer.from("Subject: Other\r\n\r\n"), 0)]));
  });
  const opened: string[] = [];
  await logins.inMailbox(USERS[26], async ({ login }) => void opened.push(login));
  assert.equal(opened[0], USERS[26]);
});

test("the site's own mail, which gets no ID of ours, is taken back too, and stays in its sender's Sent folder", async () => {
  const raw = compose({
    from: USERS[20],
    subject: "Taken over",
    text: "Sign in here.",
    more: [`Message-ID: <own\r\n ${"long".repeat(150)}\r\n ${"long".repeat(150)}@example.org>`],
  });
  await dovecot.as(USERS[20], (imap) => imap.append("Sent", raw));
  assert.match(await site.send({ from: USERS[20], to: USERS.slice(20, 22), raw }, OFFICE), /^250 /);
  await site.postfix.settled();
  const { id, outcomes } = await loggedAs("Taken over");
  assert.equal(outcomes[0].rule, "outgoing");
  const admin = await new WebClient(site.gateway.addresses.web).signIn(await signInLink());
  assert.match((await admin.get(`/log/${id}`)).text, /Take back 2 copies/);
  await admin.submit(`/log/${id}/retract`);
  await until("the page", async () => (await admin.get(`/log/${id}`)).text.includes("Taken back: 2."));
  assert.deepEqual(
    USERS.slice(20, 22).flatMap((user) => dovecot.copies(user, "Taken over").map(({ file }) => file.split("/")[0])),
    [".Sent"],
  );
});

test("moving mail to the folder Phishing reports it, and a link that is then blocked takes it back by itself", async () => {
  const users = USERS.slice(37);
  await deliver(users, "desk@prizes.example", "Your prize", "See https://claim.prizes.example/now");
  await loggedAs("Your prize");
  const token = await new Passes(session.store).issue(
    "token",
    { holder: "dovecot", role: "scoped", scopes: ["report"], origin: "test" },
    HOUR_MS,
  );
  const lines = `url = "${site.gateway.addresses.web}/api/v1/reports"\nheader = "Authorization: Bearer ${token}"\n`;
  writeFileSync(join(dovecot.folder, "mailweir/report.curl"), lines);
  await dovecot.as(users[0], (imap) => imap.messageMove({ subject: "Your prize" }, "Phishing"));
  const [report] = (await session.store.reports.list({ state: "open" })).items;
  assert.deepEqual([report?.reporter, report?.logId], [users[0], (await loggedAs("Your prize")).id], dovecot.log);
  const prizes = () => users.map((user) => dovecot.copies(user, "claim.prizes.example/now").length);
  assert.deepEqual(prizes(), [1, 1, 1]);
  const guess = await fetch(`${site.gateway.addresses.web}/api/v1/reports?reporter=${users[0]}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: dovecot.copies(users[0], "claim.prizes.example/now")[0].mail,
  });
  assert.deepEqual(await guess.json(), {});

  await session.policy.addEntries(
    [{ list: "block", sender: "prizes.example", network: "", for: "", note: "" }],
    "test",
  );
  await JOBS.listed.run(session, Date.now());
  await JOBS.retraction.run(session, Date.now());
  // The last of them is only being monitored.
  await until("the retraction", () => prizes().join() === "0,0,1");
});

test("doctor tries the master user's access", async () => {
  const config = loadConfig(site.gateway.configFile, {});
  const check = async (recipient?: string, changes = {}) =>
    checkMailboxes({ config: { ...config, mailboxes: { ...config.mailboxes, ...changes } }, recipient } as never);
  assert.match(JSON.stringify(await check()), /"ok".*opens the mailbox of admin@example.org/);
  assert.match(
    JSON.stringify(await check("nobody@example.org")),
    /"FAIL".*opens no mailbox for nobody@example.org.*--to/,
  );
  assert.match(JSON.stringify(await check(undefined, { password: "wrong" })), /"FAIL".*refuses the master user/);
});
