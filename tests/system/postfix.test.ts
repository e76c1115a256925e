// Mailweir in each of its three places, with Debian's Postfix and the files in config/.
import assert from "node:assert/strict";
import { dkimVerify } from "mailauth/lib/dkim/verify.js";
import { afterAll, beforeAll, describe, test } from "vitest";
import { PLACES } from "../../src/setup/places.js";
import { dkimSigned, KEY_RECORD } from "../support/dkim-key.js";
import { type Installed, install, OUTSIDE, startZone } from "../support/installed.js";
import { sample } from "../support/samples.js";
import { until } from "../support/until.js";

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
    beforeAll(async () => {
      site = await install(place, dns.address, [
        `message_size_limit = ${SIZE_LIMIT}`,
        "smtpd_client_restrictions = check_client_access inline:{192.0.2.66=REJECT}",
      ]);
    });
    afterAll(() => site?.stop());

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
    const heldAs = async (subject: string) => (await site.gateway.held()).filter((copy) => copy.subject === subject);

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
      assert.equal(bodyOf(copy), bodyOf(text("phishing", "held once")));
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
      await site.postfix.settled();
      assert.match(onlyCopy("wary", "just fits"), /^Subject: \[Suspicious\]/m);
    });

    test("while Mailweir is down no mail passes, and none is lost", async () => {
      site.gateway.process.kill("SIGKILL");
      await site.gateway.exited;
      const raw = text("clean", "while down");
      const reply = await site.send({ raw });
      assert.match(reply, { milter: /^451 /, front: /^closed$/, "content-filter": /^250 / }[place]);
      if (place === "content-filter") await until("a deferral", () => site.postfix.log.includes("status=deferred"));
      assert.deepEqual(site.postfix.copies("you", "while down"), []);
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
