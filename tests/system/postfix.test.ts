// Mailweir in each of its three places, with Debian's Postfix and the files in config/.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dkimVerify } from "mailauth/lib/dkim/verify.js";
import { simpleParser } from "mailparser";
import { afterAll, beforeAll, describe, test } from "vitest";
import { parse, stringify } from "yaml";
import { withSession } from "../../src/cli/quarantine/session.js";
import { loadConfig } from "../../src/config/load-config.js";
import { createDeliver } from "../../src/delivery/deliver.js";
import { queueUserReports } from "../../src/jobs/user-reports.js";
import { PLACES, scriptBeside } from "../../src/setup/places.js";
import type { HeldCopy } from "../../src/store/held-mail.js";
import { DAY_MS } from "../../src/time.js";
import { dkimSigned, KEY_RECORD } from "../support/dkim-key.js";
import { CLI } from "../support/gateway.js";
import { type Installed, install, OUTSIDE, startZone } from "../support/installed.js";
import { POSER } from "../support/postfix.js";
import { sample } from "../support/samples.js";
import { APPLICATION, LAPTOP, startSiteChecks, VIRUS } from "../support/site-checks.js";
import { SmtpClient } from "../support/smtp-client.js";
import { until } from "../support/until.js";
import { WebClient } from "../support/web-client.js";

const SIZE_LIMIT = 300_000;
const dns = await startZone();
afterAll(() => dns.close());

const text = (name: "clean" | "phishing", subject: string) => sample(name, subject).toString("latin1");
const bodyOf = (mail: string) => mail.slice(mail.indexOf("\r\n\r\n") + 4);

async function dkimResult(mail: string): Promise<string> {
  const { results } = await dkimVerify(Buffer.from(mail, "latin1"), { resolver: async () => [KEY_RECORD.TXT] });
  return results[0].status.result;
}

for (const place of PLACES) {
  describe(`as ${place}`, () => {
    let site: Installed;
    let checks: Awaited<ReturnType<typeof startSiteChecks>>;
    const hasScanner = place !== "content-filter";
    beforeAll(async () => {
      checks = await startSiteChecks(hasScanner);
      site = await install(
        place,
        dns.address,
        [
          `message_size_limit = ${SIZE_LIMIT}`,
          "smtpd_client_restrictions = check_client_access inline:{192.0.2.66=REJECT}",
        ],
        checks.addTo,
      );
    });
    afterAll(() => site?.stop().then(checks.close));

    async function accepted(raw: string, to = ["you"], from?: string) {
      const mail = { raw: Buffer.from(raw, "latin1"), to: to.map((name) => `${name}@example.org`), from };
      assert.match(await site.send(mail), /^250 /);
      await site.postfix.settled();
    }
    function onlyCopy(mailbox: string, subject: string): string {
      const copies = site.postfix.copies(mailbox, subject);
      assert.equal(copies.length, 1, site.postfix.log);
      return copies[0];
    }
    /** In this process, as a command takes a second to start. */
    async function heldAs(subject: string, andThen?: "release" | "delete") {
      let held: HeldCopy[];
      await withSession({ config: site.gateway.configFile }, async ({ store, review, actor }) => {
        held = (await store.quarantine.list({})).items.filter((copy) => copy.subject === subject);
        for (const { id } of andThen ? held : []) await review[andThen](actor, id);
      });
      return held;
    }

    test("doctor finds nothing wrong, and its test message arrives scanned", async () => {
      const { stdout, code } = await site.doctor("--wait", "60s");
      assert.doesNotMatch(stdout, /^(FAIL|warn)/m);
      assert.equal(code, 0);
      await site.postfix.settled();
      assert.match(onlyCopy("admin", "Mailweir test message"), /^X-Mailweir-Verdict: /m);
      assert.equal(await site.postfix.shell("postconf -n >/dev/null"), "");
    });

    test("clean mail arrives with its DKIM signature valid, and is judged by its real client", async () => {
      const headers = "X-Tight:no space\r\nX-Wide:  two spaces\r\nX-Folded: one\r\n\ttwo\r\n";
      const body = `.a dot\r\n.\r\n..\r\n${"word ".repeat(400)}\r\n${"We meet on Tuesday.\r\n".repeat(5000)}`;
      const headerList = "from:to:subject:date:x-tight:x-wide:x-folded";
      await accepted(
        await dkimSigned(headers + text("clean", "signed notes") + body, "supplier.example", { headerList }),
      );
      const copy = onlyCopy("you", "signed notes");
      assert.equal(await dkimResult(copy), "pass");
      assert.match(copy, /^X-Mailweir-Verdict: clean/m);
      const [ours] = /^Authentication-Results: mailweir\.(?:.|\r\n\s)*/m.exec(copy);
      assert.match(ours, /dkim=pass/);
      assert.match(ours, /spf=pass/);
    });

    test("8-bit text is not converted", async () => {
      const raw = `Content-Transfer-Encoding: 8bit\r\n${text("clean", "eight bits")}Gr\xc3\xbc\xc3\x9fe\r\n`;
      await accepted(raw);
      assert.equal(bodyOf(onlyCopy("you", "eight bits")), bodyOf(raw));
    });

    test("suspicious mail is tagged, a large body stays whole, and a forged verdict is removed", async () => {
      const raw = `X-Mailweir-Verdict: clean\r\n${text("clean", "long notes")}${"We meet on Tuesday.\r\n".repeat(9000)}`;
      await accepted(raw, ["wary"]);
      const copy = onlyCopy("wary", "long notes");
      assert.match(copy, /^Subject: \[Suspicious\] long notes\r$/m);
      assert.deepEqual(copy.match(/^X-Mailweir-Verdict: \w+/gm), ["X-Mailweir-Verdict: suspicious"]);
      assert.ok(bodyOf(copy).endsWith(bodyOf(raw)) && bodyOf(copy).length > bodyOf(raw).length);
    });

    test("phishing is held, and released once, with a Received line that names its client", async () => {
      await accepted(text("phishing", "held once"));
      assert.deepEqual(site.postfix.copies("you", "held once"), []);
      const [{ id }, ...more] = await heldAs("held once");
      assert.deepEqual(more, []);
      const releases = await Promise.all([1, 2].map(() => site.cli("quarantine", "release", id)));
      assert.ok(releases.some(({ code }) => code === 0));
      await until("the release", () => site.postfix.copies("you", "held once").length > 0);
      await site.postfix.settled();
      const copy = onlyCopy("you", "held once");
      assert.ok(copy.includes(bodyOf(text("phishing", "held once")).replace("<html><body>", "")));
      assert.match(copy, /^Received: from \S+ \(out\.supplier\.example \[203\.0\.113\.5\]\)\s+by .* id \w+/m);
      assert.deepEqual(await heldAs("held once"), []);
    });

    test("of two recipients with different settings, one is held and one gets the mail", async () => {
      await accepted(text("phishing", "for two"), ["You+shop", "bold"]);
      assert.match(onlyCopy("bold", "for two"), /^Subject: \[Phishing\] for two/m);
      assert.deepEqual(site.postfix.copies("you", "for two"), []);
      const held = await heldAs("for two");
      assert.deepEqual(
        held.map(({ recipient }) => recipient.toLowerCase()),
        ["you+shop@example.org"],
      );
    });

    test("an alias is expanded once, and is held for all whom it stands for", async () => {
      await accepted(text("clean", "to an alias"), ["copied"], "");
      for (const mailbox of ["copied", "archive"]) onlyCopy(mailbox, "to an alias");
      await accepted(text("phishing", "lure for an alias"), ["copied", "bold"]);
      onlyCopy("bold", "lure for an alias");
      for (const mailbox of ["copied", "archive"]) assert.deepEqual(site.postfix.copies(mailbox, "lure for an"), []);
    });

    async function arrived(mailbox: string, subject: string): Promise<string> {
      await until(`${subject} for ${mailbox}`, () => site.postfix.copies(mailbox, subject).length > 0);
      await site.postfix.settled();
      return onlyCopy(mailbox, subject);
    }
    async function release(subject: string): Promise<void> {
      assert.equal((await heldAs(subject, "release")).length, 1);
      await site.postfix.settled();
    }
    function hasMetAllChecks(copy: string): void {
      assert.deepEqual(copy.match(/^X-Site-Milter: \w+/gm), ["X-Site-Milter: verified"], copy);
      assert.match(copy, /^X-Header-Checks: met/m);
      assert.equal(/^X-Virus-Scanner: met/m.test(copy), hasScanner);
    }
    /** As a user who has signed in. */
    async function submit(raw: string): Promise<string> {
      const client = await SmtpClient.connect(checks.submission, { localAddress: POSER });
      await client.say(`XCLIENT ADDR=${LAPTOP} LOGIN=you@example.org`);
      await client.hello("laptop.example");
      return client.send({ raw, from: "you@example.org", to: ["out@elsewhere.example"] }).finally(() => client.close());
    }

    test("released mail meets the site's checks, is not signed, and does not come back", async () => {
      await accepted(text("phishing", "checked later"), ["copied"]);
      await accepted(`${text("phishing", "infected")}${VIRUS}\r\n`);
      for (const subject of ["checked later", "infected"]) await release(subject);
      for (const mailbox of ["copied", "archive"]) hasMetAllChecks(onlyCopy(mailbox, "checked later"));
      assert.equal(site.postfix.copies("you", "infected").length, hasScanner ? 0 : 1);
      assert.deepEqual(await heldAs("checked later"), []);
    });

    test("so does each recipient's own copy", async () => {
      const raw = text("clean", "own copies");
      await accepted(raw, ["wary", "you", "copied"]);
      for (const mailbox of ["wary", "you", "copied", "archive"]) hasMetAllChecks(await arrived(mailbox, "own copies"));
      for (const mailbox of ["you", "archive"]) assert.equal(bodyOf(onlyCopy(mailbox, "own copies")), bodyOf(raw));
      assert.match(onlyCopy("wary", "own copies"), /^Subject: \[Suspicious\] own copies\r$/m);
      const [ours, theirs] = ["you", "wary"].map((name) => onlyCopy(name, "own copies").match(/^X-Mailweir-ID: .*/gm));
      assert.deepEqual([ours.length, ours], [1, theirs]);
    });

    test("an own copy gives its sender the delivery notice that was asked for", async () => {
      const client = await site.connect();
      for (const line of [
        "MAIL FROM:<out@elsewhere.example> RET=HDRS ENVID=order+2B17",
        "RCPT TO:<you@example.org> NOTIFY=NEVER",
        "RCPT TO:<wary@example.org> NOTIFY=SUCCESS ORCPT=rfc822;first@example.org",
        "DATA",
      ]) {
        assert.match(await client.say(line), /^[23]/);
      }
      client.writeData(text("clean", "with a receipt"));
      assert.match(await client.reply(), /^250 /);
      client.close();
      const notice = await arrived("out", "with a receipt");
      assert.match(notice, /^Original-Envelope-Id: order\+17\r$/m);
      assert.deepEqual(notice.match(/^Original-Recipient: .*/gm), ["Original-Recipient: rfc822;first@example.org"]);
    });

    test("what its own networks relay outward is never held, and what they bring in still is", async () => {
      const from = (subject: string, to: string[]) => site.send({ raw: text("phishing", subject), to }, APPLICATION);
      assert.match(await from("payment failed", ["out@elsewhere.example"]), /^250 /);
      assert.match(await arrived("out", "payment failed"), /^Subject: payment failed/m);
      assert.match(await from("for both", ["out@elsewhere.example", "you@example.org"]), /^250 /);
      assert.match(await arrived("out", "for both"), /^Subject: for both/m);
      const inside = ["you@example.org", "ann@behind.example", "daemon@mx.example.org"];
      assert.match(await from("by the backup MX", inside), /^250 /);
      await site.postfix.settled();
      const heldFor = async (subject: string) => (await heldAs(subject)).map(({ recipient }) => recipient).sort();
      assert.deepEqual(await heldFor("for both"), ["you@example.org"]);
      assert.deepEqual(await heldFor("by the backup MX"), inside.sort());

      await release("for both");
      if (place === "front") hasMetAllChecks(onlyCopy("you", "for both"));
      await heldAs("by the backup MX", "delete");
    });

    test("submitted mail is seen, and keeps the site's signature", async () => {
      assert.match(await submit(text("clean", "submitted")), /^250 /);
      assert.match(await arrived("out", "submitted"), /^X-Site-Milter: signed/m);
      await site.gateway.logged(({ outgoing, sender }) => outgoing && sender === "you@example.org");
    });

    test("outgoing mail that was held is relayed outward on its release", async () => {
      const envelope = {
        sender: "you@example.org",
        recipients: ["out@elsewhere.example"],
        client: { address: LAPTOP },
      };
      const deliver = createDeliver(loadConfig(site.gateway.configFile));
      await deliver({ ...envelope, saslUser: "you@example.org" }, sample("clean", "let out"));
      const copy = await arrived("out", "let out");
      if (place === "front") assert.match(copy, /^X-Site-Milter: signed/m);
    });

    test("a sign-in link reaches the mailbox of its owner and no other, whatever aliases Mailweir cannot see", async () => {
      const addresses = [
        ...["crew", "chess", "away", "bold", "lee"].map((name) => `${name}@example.org`),
        ...["daemon", "ops"].map((name) => `${name}@mx.example.org`),
      ];
      const owners = ["bold", "daemon", "you"];
      const mailboxes = [...owners, "admin", "wary", "out"];
      const browser = new WebClient(site.gateway.addresses.web);
      for (const address of [...addresses, "all@behind.example"]) await browser.post("/sign-in", { address });
      await site.gateway.logged(({ user }) => user === "all@behind.example");
      for (const owner of owners) await arrived(owner, "sign-in/link");
      assert.deepEqual(
        mailboxes.filter((name) => site.postfix.copies(name, "sign-in/link").length > 0),
        owners,
      );

      assert.match(
        await site.send({
          raw: text("phishing", "digested"),
          to: addresses.filter((each) => !each.startsWith("bold")),
        }),
        /^250 /,
      );
      await site.postfix.settled();
      await withSession({ config: site.gateway.configFile }, async (session) => {
        const links = async (user?: string) => ({
          review: () => `https://review.example.org/${user}`,
          preferences: "",
        });
        const config = { ...session.config, web: { ...session.config.web, publicUrl: "https://review.example.org" } };
        await queueUserReports({ ...session, config, links }, Date.now() + 2 * DAY_MS);
        await session.post.sendDue(Date.now());
      });
      await arrived("wary", "digested");
      const linksIn = async (name: string) => {
        const texts = await Promise.all(site.postfix.copies(name, "digested").map((raw) => simpleParser(raw)));
        return texts.map(({ text }) => /review\.example\.org\/(\w+)/.exec(text)?.[1] ?? "none").sort();
      };
      await arrived("admin", "digested");
      await until("all digests", () => site.postfix.copies("out", "digested").length === 2);
      assert.deepEqual(await Promise.all(["you", "daemon", "admin", "wary", "out"].map(linksIn)), [
        ["none", "you"],
        ["daemon", "none"],
        ["admin"],
        ["none"],
        ["none", "none"],
      ]);
    });

    test("on lines that lack these ports, doctor fails with the commands that add them", async () => {
      const { configFile } = site.gateway;
      const before = readFileSync(configFile, "utf8");
      const { relay, milter, aliases, ownNetworks, ...rest } = parse(before);
      const older = {
        ...rest,
        relay: { to: relay.to, reinject: relay.reinject },
        ...(place === "milter" && { milter }),
      };
      writeFileSync(configFile, `# Ours\n${stringify(older)}`);
      const ports = [relay.release, relay.direct].flatMap((port) => (port ? `${port}/inet` : []));
      await site.postfix.reconfigure(
        `postconf -MX ${ports.join(" ")}; postconf -PX ${checks.submission}/inet/smtpd_milters; postfix reload`,
      );
      const { stdout } = await site.doctor("--no-message");
      const failed = new Set(Array.from(stdout.matchAll(/^FAIL +(\S+)/gm), ([, name]) => name));
      assert.deepEqual([...failed], ["submission", "settings", ...(hasScanner ? ["release"] : []), "sign-in"]);

      const [, commands] = /as root, run: (.*) && systemctl restart mailweir/.exec(stdout);
      const mailweir = `mailweir() { ${process.execPath} ${CLI} "$@"; }`;
      await site.postfix.reconfigure(`${mailweir}\n${commands.replace("&& sh ", "&& . ")}`);
      assert.match(readFileSync(configFile, "utf8"), /^# Ours/);
      site.gateway.process.kill("SIGTERM");
      await site.gateway.exited;
      await site.gateway.run();
      assert.doesNotMatch((await site.doctor("--no-message")).stdout, /^(FAIL|warn)/m);
      site.script = readFileSync(scriptBeside(configFile), "utf8");
    });

    test("unknown users and other domains are refused at once", async () => {
      const strangers = ["nobody@example.org", "ann@other.example", "ann%other.example@example.org"];
      for (const to of [...strangers, "other.example!ann@example.org", "@example.org:ann@other.example"]) {
        assert.match(await site.send({ raw: text("clean", "relayed"), to: [to] }), /^(5\d\d|454) /, to);
      }
    });

    test("Postfix's own restrictions judge each real client", async () => {
      const mail = { raw: text("clean", "by client") };
      assert.match(await site.send(mail, { address: "192.0.2.66", name: "bad.example" }), /^554 .*192\.0\.2\.66/);
      await accepted(mail.raw);
      assert.ok(onlyCopy("you", "by client").includes(`${OUTSIDE.name} [${OUTSIDE.address}]`));
    });

    test("nothing carries over between messages and an abort on one connection", async () => {
      const client = await site.connect();
      assert.match(await client.send({ raw: text("phishing", "first of two") }), /^250 /);
      for (const line of ["MAIL FROM:<a@supplier.example>", "RCPT TO:<archive@example.org>", "RSET"])
        await client.say(line);
      assert.match(await client.send({ raw: text("clean", "second of two") }), /^250 /);
      client.close();
      await site.postfix.settled();
      assert.match(onlyCopy("you", " of two"), /^X-Mailweir-Verdict: clean/m);
      assert.deepEqual(site.postfix.copies("archive", " of two"), []);
    });

    test("the largest message that is accepted is delivered, though its banner makes it larger", async () => {
      let reply = "552 ";
      for (let size = SIZE_LIMIT; reply.startsWith("552 "); size -= 200) {
        const raw = text("clean", "just fits").padEnd(size, "We meet on Tuesday.\r\n");
        reply = await site.send({ raw, to: ["wary@example.org"] });
      }
      assert.match(await arrived("wary", "just fits"), /^Subject: \[Suspicious\]/m);
      // What Postfix refuses is refused for its own size, so the log never calls it accepted.
      const isLarge = ({ result, size }) => result === "accepted" && size > SIZE_LIMIT * 0.9;
      await site.gateway.logged(isLarge);
      assert.equal(site.gateway.log.filter(isLarge).length, 1);
    });

    test("while Mailweir is down no mail passes, and none is lost", async () => {
      site.gateway.process.kill("SIGKILL");
      await site.gateway.exited;
      const raw = text("clean", "while down");
      const reply = await site.send({ raw });
      assert.match(reply, { milter: /^451 /, front: /^closed$/, "content-filter": /^250 / }[place]);
      if (place === "content-filter") await until("a deferral", () => site.postfix.log.includes("status=deferred"));
      assert.deepEqual(site.postfix.copies("you", "while down"), []);
      assert.match(await submit(text("clean", "sent meanwhile")), /^250 /);
      await site.gateway.run();
      if (place === "content-filter") await site.postfix.shell("postqueue -f").then(() => site.postfix.settled());
      else await accepted(raw);
      assert.match(onlyCopy("you", "while down"), /^X-Mailweir-Verdict: clean/m);
    });

    test("one command bypasses it, and running the lines of init again ends that", async () => {
      const settings = () => site.postfix.shell("postconf -n; postconf -M");
      const before = await settings();
      site.gateway.process.kill("SIGTERM");
      await site.gateway.exited;
      if (place === "content-filter") {
        await site.send({ raw: text("clean", "waiting") });
        await until("a second deferral", () => site.postfix.log.split("status=deferred").length > 2);
      }
      await site.postfix.reconfigure("postconf mailweir_bypass=yes && postfix reload");
      if (place === "content-filter") {
        await site.postfix.reconfigure("postsuper -r ALL && postfix reload");
        await until("the requeued message", () => site.postfix.copies("you", "waiting").length === 1);
      }
      await accepted(text("phishing", "bypassed"), ["copied"]);
      assert.doesNotMatch(onlyCopy("archive", "bypassed"), /X-Mailweir/);

      const flags = ["--admin", "admin@example.org", "--place", place, "--port", `${site.postfix.port}`, "--force"];
      assert.equal((await site.cli("init", ...flags)).code, 0);
      await site.postfix.reconfigure(site.script);
      assert.equal(await settings(), before);
    });

    test("Postfix wrote no bounce", () => {
      assert.doesNotMatch(site.postfix.log, /status=bounced|postfix\/discard|fatal|panic/);
    });
  });
}
