// Each of doctor's checks in a state in which it fails, and the fix that it then names.
import assert from "node:assert/strict";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach, test, vi } from "vitest";
import { configSchema } from "../../src/config/schema.js";
import { type Check, findingsOf } from "../../src/setup/checks/check.js";
import { checkFollowing } from "../../src/setup/checks/following.js";
import { checkCertificate, checkDns, checkModels, checkStore } from "../../src/setup/checks/machine.js";
import { checkMilterOrder } from "../../src/setup/checks/milter-order.js";
import { checkNextHop, checkService } from "../../src/setup/checks/ports.js";
import { checkPostfix } from "../../src/setup/checks/postfix-settings.js";
import { checkSubmission } from "../../src/setup/checks/submission.js";
import { checkTestMessage } from "../../src/setup/checks/test-message.js";
import { checkDirect, checkReinjection, checkRelease } from "../../src/setup/checks/ways-back.js";
import { Postfix } from "../../src/setup/postfix.js";
import { readParameters, readServices } from "../../src/setup/postfix-files.js";
import { openStore } from "../../src/store/store.js";
import { DAY_MS } from "../../src/time.js";
import { makeCertificate } from "../support/certificate.js";
import { startDnsStub } from "../support/dns-stub.js";
import { freePort } from "../support/free-port.js";
import { runCli } from "../support/gateway.js";
import { FakeNextHop } from "../support/next-hop.js";

const folder = mkdtempSync(join(tmpdir(), "mailweir-doctor-"));
const dataDir = join(folder, "data");
await (await openStore({ dataDir })).close();
const hop = await FakeNextHop.start();
const closed = `127.0.0.1:${await freePort()}`;
beforeEach(() => hop.reset());
afterAll(() => hop.stop().then(() => rmSync(folder, { recursive: true })));

const USUAL_MAIN = "message_size_limit = 10240000\nmilter_default_action = tempfail\n";
const smtpd = (options = "") => `${hop.port} inet n - n - - smtpd ${options}\n`;

/** The fake next hop stands for Postfix's port 25. Gives the findings, one a line. */
async function examine(check: Check, settings: object, main = "", master = smtpd()): Promise<string> {
  const findings = await findingsOf(check, {
    config: configSchema.parse({ dataDir, domains: ["example.org"], ...settings }),
    postfix: new Postfix(readParameters(USUAL_MAIN + main), readServices(master)),
    entrance: { host: "127.0.0.1", port: hop.port },
    recipient: undefined,
    waitMs: 1,
  });
  return findings.map(({ status, text, fix = "" }) => `${status} ${text} | ${fix}`).join("\n");
}

test("service", async () => {
  assert.match(
    await examine(checkService, { milter: { listen: closed } }),
    /^FAIL there is no milter.*systemctl restart/,
  );
  assert.match(await examine(checkService, {}), /^FAIL neither.*add a "milter:"/);
});

test("models", async () => {
  assert.match(await examine(checkModels, { models: folder }), /^FAIL .*model.*cannot be.*reinstall/i);
});

test("store", async () => {
  assert.match(await examine(checkStore, { dataDir: join(folder, "none") }), /^FAIL There is no store.*gateway's user/);
  writeFileSync(join(folder, "mailweir.sqlite"), "This is no database, though it has the name of one.");
  assert.match(await examine(checkStore, { dataDir: folder }), /^FAIL Cannot open the store.*Check dataDir/);
  chmodSync(dataDir, 0o755);
  assert.match(await examine(checkStore, {}), /^warn other users.*chmod 700/m);
});

test("DNS", async (t) => {
  const stub = await startDnsStub();
  t.onTestFinished(() => stub.close());
  const dns = { servers: [stub.address], timeout: "20s" };
  assert.match(await examine(checkDns, { dns }), /^ok/);
  stub.zone["_dmarc.example.org"] = "servfail";
  assert.match(await examine(checkDns, { dns }), /^FAIL the lookup .*name a working resolver in dns.servers/);
});

test("certificate", async (_t) => {
  const [tls, other] = ["one", "other"].map((name) => makeCertificate(folder, name));
  assert.match(
    await examine(checkCertificate, { smtp: { listen: "0.0.0.0:25" } }),
    /^warn .*no STARTTLS.*smtp.tls.cert/,
  );
  assert.match(await examine(checkCertificate, { smtp: { tls: { ...tls, key: other.key } } }), /^FAIL .*and its key/);
  assert.match(await examine(checkCertificate, { smtp: { tls } }), /^warn .*valid until.*renew/);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3 * DAY_MS });
  assert.match(await examine(checkCertificate, { smtp: { tls } }), /^FAIL .*expired on.*renew/);
});

test("Postfix", async () => {
  const milter = { milter: {} };
  const called = "smtpd_milters = inet:localhost:8891\n";
  assert.match(await examine(checkPostfix, milter, called), /^ok/);
  assert.match(await examine(checkPostfix, milter), /^FAIL .*does not call Mailweir.*postfix-setup.sh/);
  assert.match(
    await examine(checkPostfix, milter, `${called}smtpd_proxy_filter = a:1`),
    /^FAIL .*no message.*--place front/,
  );
  assert.match(
    await examine(checkPostfix, milter, `${called}enable_original_recipient = no`),
    /^FAIL .*drops.*init --update/,
  );
  assert.match(await examine(checkPostfix, milter, called, ""), /^FAIL .*no smtpd.*--smtp/);
  assert.match(await examine(checkPostfix, milter, "mailweir_bypass = yes"), /^FAIL .*postconf mailweir_bypass=no/);
  assert.match(await examine(checkPostfix, milter, `${called}message_size_limit = 0`), /^warn .*limits.messageSize/);
  assert.match(await examine(checkPostfix, { smtp: { listen: hop.address } }), /^FAIL .*also wants port/);
  const inFront = (enabled: boolean) =>
    examine(
      checkPostfix,
      { smtp: { listen: hop.address }, relay: { to: "127.0.0.1:10025" }, dns: { enabled } },
      "smtpd_client_restrictions = permit_mynetworks, reject_unknown_client_hostname",
      "127.0.0.1:10025 inet n - n - - smtpd",
    );
  assert.match(await inFront(false), /^FAIL reject_unknown_client_hostname .*dns.enabled: true/);
  assert.match(await inFront(true), /^ok/);
  const findings = await examine(
    checkPostfix,
    { ...milter, smtp: {} },
    `${called}content_filter = smtp:[127.0.0.1]:2525`,
  );
  for (const fault of [/remove one of the two/, /set smtp.mode/, /expanded twice/, /mime_output/])
    assert.match(findings, fault);
});

test("milter order", async () => {
  const order = (list: string, master?: string) =>
    examine(checkMilterOrder, { milter: { listen: 8892 } }, `smtpd_milters = ${list}`, master);
  const ours = "inet:127.0.0.1:8892";
  assert.match(await order(`inet:localhost:11332 ${ours} unix:openarc/openarc.sock`), /^ok/);
  assert.match(await order(`${ours}, inet:localhost:11332`), /^FAIL .*verifies.*move it before Mailweir/);
  assert.match(await order(`${ours}, unix:opendmarc/opendmarc.sock`), /^FAIL .*verifies/);
  assert.match(await order(`unix:openarc/openarc.sock, ${ours}`), /^FAIL .*seals.*move it after Mailweir/);
  assert.match(await order(`{ ${ours}, default_action=accept }`), /^warn .*default_action=tempfail/);
  assert.match(await order("inet:new:1", smtpd(`-o smtpd_milters=${ours}`)), /^warn inet:new:1 .*lacks it/);
});

test("next hop", async () => {
  assert.match(
    await examine(checkNextHop, { smtp: {}, relay: { to: closed } }),
    /^FAIL .*ECONNREFUSED.*correct relay.to/,
  );
  hop.extensions = [];
  const relay = { to: hop.address };
  assert.match(await examine(checkNextHop, { smtp: {}, relay }), /^FAIL .*no XCLIENT.*smtpd_authorized_xclient_hosts/);
  assert.match(await examine(checkNextHop, { smtp: { mode: "content_filter" }, relay }), /^warn .*no XFORWARD/);
});

test("re-injection port", async () => {
  const relay = { reinject: hop.address };
  assert.match(await examine(checkReinjection, { relay: { reinject: closed } }), /^FAIL .*start Postfix/);
  assert.match(await examine(checkReinjection, { relay, smtp: { listen: hop.address } }), /^FAIL .*own proxy/);
  for (const main of ["smtpd_milters = inet:a:1", "content_filter = smtp:a:1"]) {
    assert.match(await examine(checkReinjection, { relay }, main), /^FAIL .*mail to \w+:a:1.*init --update/);
    assert.match(
      await examine(checkReinjection, { relay }, main, smtpd("-o smtpd_milters= -o content_filter=")),
      /^ok/,
    );
  }
});

test("release port", async (t) => {
  const other = await FakeNextHop.start();
  t.onTestFinished(() => other.stop());
  const main =
    "smtpd_milters = inet:a:1 inet:localhost:8891 inet:b:2\ncontent_filter = scan:c:3\nheader_checks = pcre:/h\n";
  const port = (options: string, release = other.address) =>
    examine(
      checkRelease,
      { milter: {}, relay: { reinject: closed, release: release || undefined } },
      main,
      `${smtpd()}${other.port} inet n - n - - smtpd ${options}`,
    );
  assert.match(await port("", ""), /^FAIL .*skip inet:b:2, scan:c:3, pcre:\/h \| .*init --update/);
  assert.match(await port(""), /^FAIL .*to Mailweir again/);
  assert.match(await port("-o smtpd_milters=inet:b:2 -o content_filter="), /^FAIL .*skip scan:c:3 \|/);
  assert.match(await port("-o smtpd_milters=inet:b:2"), /^ok/);
  other.extensions = [];
  assert.match(await port("-o smtpd_milters=inet:b:2"), /^FAIL .*no XCLIENT/);
});

test("sign-in port", async () => {
  const direct = { web: {}, relay: { reinject: closed, direct: hop.address } };
  const unmapped = smtpd("-o receive_override_options=no_address_mappings");
  assert.match(await examine(checkDirect, direct, "", unmapped), /^ok/);
  assert.match(await examine(checkDirect, direct), /^FAIL .*expands aliases/);
  const accounts = "mydestination = example.org\nlocal_transport = local:mx";
  assert.match(await examine(checkDirect, direct, accounts, unmapped), /^FAIL .*expands aliases/);
  hop.script = (command) => (command === "" ? "220 mx ESMTP Postfix" : undefined);
  assert.match(
    await examine(checkDirect, { web: {}, relay: { reinject: hop.address } }),
    /^FAIL .*no sign-in links.*init --update/,
  );
});

test("submission ports", async () => {
  const port = (options: string, main = "milter_mail_macros = i {auth_authen}") =>
    examine(checkSubmission, { milter: {} }, main, `${smtpd()}smtps inet n - n - - smtpd ${options}`);
  const open = "-o smtpd_milters=inet:localhost:8891 -o milter_default_action=accept";
  assert.match(await port(open), /^ok/);
  assert.match(await port(""), /^FAIL smtps.*does not call Mailweir.*init --update/);
  assert.match(await port("-o smtpd_milters=inet:localhost:8891"), /^FAIL while Mailweir is down/);
  assert.match(await port(open, "milter_mail_macros = i"), /^FAIL .*who signed in/);
  assert.match(await port(open, "smtpd_milters = inet:dkim:1\nmailweir_submission_milters ="), /^warn inet:dkim:1/m);
});

test("settings that follow Postfix", async () => {
  const main = "mynetworks = 10.1.0.0/16\nrelay_domains = example.org example.net";
  assert.match(
    await examine(checkFollowing, { ownNetworks: ["10.1.0.0/24"] }, main),
    /^FAIL domains lacks example.net.*\nFAIL ownNetworks lacks 10.1.0.0\/16/,
  );
  assert.match(
    await examine(checkFollowing, { domains: ["example.org", "example.net"], ownNetworks: ["10.0.0.0/8"] }, main),
    /^ok/,
  );
  assert.match(
    await examine(checkFollowing, { policy: { exempt: ["ann@example.org", "ann@example.com"] } }),
    /^FAIL policy.exempt names example.com, which is not in domains/,
  );
});

test("test message", async () => {
  assert.match(
    await examine(checkTestMessage, { admins: ["ann@elsewhere.example"] }),
    /^FAIL .*has not scanned it.*mailq/,
  );
  assert.deepEqual(
    hop.deliveries.map(({ sender, recipients }) => [sender, recipients]),
    [["", ["postmaster@example.org"]]],
  );
  hop.script = (command) => (command.startsWith("RCPT") ? "550 5.1.1 User unknown" : undefined);
  assert.match(await examine(checkTestMessage, {}), /^FAIL .*User unknown.*--to/);
});

test("the command goes on after a failure, and exits with 1", async () => {
  const file = join(folder, "mailweir.yaml");
  writeFileSync(file, `milter: { listen: "${closed}" }\nmaildir: Maildir\ndns: { enabled: false }\n`);
  const { stdout, code } = await runCli(["doctor", "--config", file, "--smtp", closed, "--wait", "1ms"]);
  assert.match(stdout, /^FAIL +service .*\n +Fix: .*\nok +models [\s\S]*\nFAIL +test message/);
  assert.equal(code, 1);
});
