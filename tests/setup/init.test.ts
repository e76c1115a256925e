// `mailweir init` as a command, with a postconf that prints what a test gives it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type TestContext, test } from "vitest";
import { loadConfig } from "../../src/config/load-config.js";
import { installedPath } from "../../src/installation.js";
import { UNWANTED_FOLDER } from "../../src/setup/maildirs.js";
import { CLI, runCli } from "../support/gateway.js";

const MAIN = "myhostname = mx.example.org\nrecipient_delimiter = +\ninet_interfaces = all\ninet_protocols = ipv4\n";
const MASTER = "smtp inet n - y - - smtpd\nsubmission inet n - y - - smtpd\n";

/** In `main`, HERE stands for its folder. */
function machine(t: TestContext, main = "", master = MASTER) {
  const folder = mkdtempSync(join(tmpdir(), "mailweir-init-"));
  chmodSync(folder, 0o755);
  t.onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "postconf-x"), MAIN + main.replaceAll("HERE", folder));
  writeFileSync(join(folder, "postconf-Mx"), master);
  writeFileSync(join(folder, "postconf"), '#!/bin/sh\ncat "$0$1"\n', { mode: 0o755 });
  const file = join(folder, "etc/mailweir.yaml");
  const env = { ...process.env, PATH: `${folder}:${process.env.PATH}` };
  const run = (...args: string[]) => runCli(["init", "--config", file, ...args], { env });
  return { folder, file, env, run, init: (...args: string[]) => run("--admin", "Ann@Example.org", ...args) };
}

test("the example configuration loads, also with its commented keys in use", (t) => {
  const example = installedPath("config/mailweir.yaml");
  assert.equal(loadConfig(example, {}).policy.monitorOnly, true);
  const file = join(machine(t).folder, "all.yaml");
  writeFileSync(file, readFileSync(example, "utf8").replace(/# (?=[a-z]\w+: \S)(?!suspicious)/g, ""));
  const { web, monitoring, policy } = loadConfig(file, {});
  assert.ok(web.publicUrl && monitoring && policy.protectedNames.length > 0);
});

test("it keeps the milters that are there, in the right order, and avoids their ports", async (t) => {
  const milters = "unix:/run/openarc/openarc.sock inet:localhost:8891, { inet:127.0.0.1:11332, default_action=accept }";
  const { init, file } = machine(t, `smtpd_milters = ${milters}\nmessage_size_limit = 104857600\n`);
  const { stdout } = await init();
  const { milter, domains, admins, policy, hostname, limits } = loadConfig(file, {});
  assert.deepEqual([domains, admins, policy.monitorOnly], [["example.org"], ["ann@example.org"], true]);
  assert.equal(hostname, "mx.example.org");
  assert.ok(limits.messageSize > 104857600);
  assert.ok("port" in milter.listen && milter.listen.port > 8891);
  assert.ok(stdout.includes(`{inet:127.0.0.1:${milter.listen.port}, `));
  const order = "inet:localhost:8891, { inet:127.0.0.1:11332, default_action=accept }, $mailweir_milter";
  assert.ok(stdout.includes(`'mailweir_smtpd_milters = ${order}, $mailweir_later_milters'`), stdout);
  assert.ok(stdout.includes("'mailweir_later_milters = unix:/run/openarc/openarc.sock'"));
  assert.ok(stdout.includes(`'mailweir_submission_milters = ${order.replace("_milter", "_outgoing_milter")}, unix:`));
  assert.equal(milter.messageSizeLimit, 104857600);
});

test("behind postscreen, it changes the smtpd that gets the mail", async (t) => {
  const master =
    "smtp inet n - y - 1 postscreen\nsmtpd pass - - y - - smtpd -o { smtpd_milters = inet:a:1 inet:b:2 }\n";
  const { stdout } = await machine(t, "smtpd_service_name = smtpd\n", master).init();
  assert.ok(stdout.includes("'smtpd/pass/smtpd_milters=$mailweir_smtpd_milters'"));
  assert.ok(stdout.includes("= inet:a:1, inet:b:2, $mailweir_milter, "));
});

test("in front, it takes over the port's certificate, and the next hop gets its options and chroot", async (t) => {
  const main = "smtpd_tls_cert_file = /tls/cert.pem\nsmtpd_tls_key_file = /tls/key.pem\n";
  const master = "25 inet n - y - - smtpd -o smtpd_helo_required=yes -o {smtpd_banner=it's us}\n";
  const { init, file } = machine(t, main, master);
  const { stdout } = await init("--place", "Front", "--domains", "example.org, EXAMPLE.net");
  const { smtp, domains, relay } = loadConfig(file, {});
  assert.deepEqual(domains, ["example.org", "example.net"]);
  assert.deepEqual(smtp.listen, { host: "0.0.0.0", port: 25 });
  assert.deepEqual(smtp.tls, { cert: "/tls/cert.pem", key: "/tls/key.pem" });
  assert.ok(stdout.includes(`${relay.to.port} inet n - y - - smtpd -o {smtpd_banner=it'\\''s us}'`), stdout);
  assert.ok(stdout.includes(`${relay.to.port}/inet/smtpd_helo_required=yes`) && stdout.includes("{25/inet}"));
});

test("a port that had milters turned off gets only Mailweir's, and a list manager's addresses are no mailboxes", async (t) => {
  const main = `smtpd_milters = inet:dkim:1
milter_header_checks = pcre:/late
cleanup_service_name = cleanup
transport_maps = hash:/lists
virtual_mailbox_maps = hash:/people, hash:/lists
`;
  const master = `${MASTER.trim()} -o receive_override_options=no_milters,no_header_body_checks\ncleanup unix n - y - 0 cleanup\n`;
  const { stdout } = await machine(t, main, master).init();
  for (const line of [
    "'mailweir_milters_of_submission = $mailweir_outgoing_milter'",
    "'submission/inet/receive_override_options=no_header_body_checks'",
    "/inet/virtual_mailbox_maps=hash:/people'",
    "'mailweir-cleanup/unix/header_checks=pcre:/late'",
  ])
    assert.ok(stdout.includes(line), line);
});

test("it takes over the domains, networks and aliases that it can read, and the service will be able to", async (t) => {
  const { init, file, folder } = machine(
    t,
    `mydestination = mx.example.org, localhost, example.net
myorigin = HERE/mailname
local_transport = local:mx.example.org
relay_domains = HERE/relayed, ldap:/etc/ldap.cf
virtual_alias_domains = hash:HERE/virtual
virtual_alias_maps = proxy:hash:HERE/virtual, inline:{ {a@example.org = b, c} }, mysql:/x, hash:HERE/closed, hash:HERE/all
alias_maps = hash:HERE/aliases, nis:mail.aliases
mynetworks = 127.0.0.0/8 [::1]/128 !10.0.0.9 cidr:HERE/networks
`,
  );
  const files = {
    mailname: "mx.example.org",
    relayed: "# Exchange\nbehind.example",
    virtual: "Old.example anything\nann.lee ann\nann@old.example ann",
    closed: "b@example.org c",
    all: "@example.org ann",
    aliases: "root: ann",
    networks: "10.0.0.0/16 OK",
  };
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(folder, name), text);
    chmodSync(join(folder, name), name === "closed" ? 0o640 : 0o644);
  }
  const { stdout } = await init();
  const config = loadConfig(file, {});
  assert.deepEqual(config.domains, ["example.org", "example.net", "old.example", "behind.example"]);
  assert.deepEqual(
    [config.origin, ...config.localDomains],
    ["mx.example.org", "mx.example.org", "localhost", "example.net"],
  );
  assert.deepEqual(config.ownNetworks, ["127.0.0.0/8", "::1/128", "10.0.0.0/16"]);
  assert.deepEqual(config.aliases, [join(folder, "virtual"), "inline:{ {a@example.org = b, c} }"]);
  assert.deepEqual(config.localAliases, [join(folder, "aliases")]);
  assert.ok(stdout.includes("{example.net = FILTER mailweir-local:}"));
});

test("--update keeps the site's settings, comments, socket and own ports, and a second run changes nothing", async (t) => {
  const socket = "{unix:/run/mailweir/milter.sock, default_action=accept}";
  const main = `mailweir_bypass = no\nmailweir_milter = ${socket}\nsmtpd_milters = ${socket}\nmynetworks = 10.0.0.0/8\n`;
  const master = `${MASTER}465 inet n - y - - smtpd -o smtpd_milters=inet:dkim:1\n10026 inet n - y - - smtpd\n`;
  const { run, file, folder, env } = machine(t, main, master);
  mkdirSync(join(folder, "etc"));
  const own =
    "\uFEFF# Ours\r\ndomains: example.org\r\nmilter: { listen: /run/mailweir/milter.sock }\r\nrelay: { reinject: 10026 }\r\n";
  writeFileSync(file, own, { mode: 0o600 });
  const { stdout, stderr } = await run("--update");
  const { relay, ownNetworks, policy } = loadConfig(file, {});
  assert.deepEqual([stderr, ownNetworks, policy.monitorOnly], ["", ["10.0.0.0/8"], false]);
  assert.equal(new Set([10026, relay.reinject.port, relay.release.port, relay.direct.port]).size, 4);
  assert.doesNotMatch(stdout, /'mailweir_milter =/);
  assert.match(stdout, /'mailweir_outgoing_milter = .*unix:\/run\/mailweir\/milter.sock, .*default_action=accept/);
  assert.ok(stdout.includes("'mailweir_milters_of_465 = inet:dkim:1, $mailweir_outgoing_milter'"));
  const updated = readFileSync(file, "utf8");
  assert.match(updated, /^\uFEFF?# Ours/);
  assert.equal((await runCli(["init", "--update"], { env: { ...env, MAILWEIR_CONFIG: file } })).code, 0);
  assert.deepEqual([readFileSync(file, "utf8"), statSync(file).mode & 0o777], [updated, 0o600]);
  assert.equal(readdirSync(join(folder, "etc")).filter((name) => name.endsWith(".old")).length, 1);
});

test("it offers to learn from the Maildirs, with Sent folders as sent", async (t) => {
  const { init, file, folder } = machine(t, "virtual_mailbox_base = HERE/mail\n");
  const ann = join(folder, "mail/example.org/ann/Maildir");
  const bob = join(folder, "mail/bob");
  const sent = [`${bob}/.Gesendete Objekte`, `${ann}/.INBOX.&AMk-l&AOk-ments envoy&AOk-s`, `${ann}/.Sent`];
  for (const maildir of [ann, bob, ...sent, `${ann}/.Junk`, `${ann}/.Trash.Sent`, `${ann}/.Consent`]) {
    for (const name of ["cur", "new"]) mkdirSync(join(maildir, name), { recursive: true });
  }
  const [command] = /mailweir learn .*/s.exec((await init()).stdout);
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" })
    .trim()
    .split("\n");
  assert.deepEqual(words, ["mailweir", "learn", "--config", file, "--sent", ...sent, "--received", bob, ann]);
  for (const name of [".Junk/cur/1", ".INBOX.Papierkorb/cur/1", "Courrier ind&AOk-sirable/new/1", ".Deleted Items"])
    assert.match(name, UNWANTED_FOLDER);
});

test("it replaces a file only with --force, and keeps the old one", async (t) => {
  const { init, file, folder } = machine(t);
  await init();
  writeFileSync(file, "mine");
  assert.match((await init()).stderr, /mailweir\.yaml exists; .*--force/);
  assert.equal(readFileSync(file, "utf8"), "mine");
  await init("--force");
  const old = readdirSync(join(folder, "etc")).find((name) => /^mailweir\.yaml\..*old$/.test(name));
  assert.equal(readFileSync(join(folder, "etc", old), "utf8"), "mine");
});

test("what it cannot do gives one line with the fix, and no file", async (t) => {
  const { run, init, file } = machine(t, "content_filter = amavis:[127.0.0.1]:10024\n");
  const cases = [
    [run(), /give it with --admin/],
    [run("--admin", "ann"), /--admin cannot be "ann"; write an address/],
    [init("--place", "behind"), /write one of milter, front, content-filter/],
    [init("--place", "content_filter"), /has the content_filter amavis.*use --place milter/],
    ...["milter", "content-filter"].map(
      (place) =>
        [
          machine(t, "smtpd_proxy_filter = 127.0.0.1:10024\n").init("--place", place),
          /smtpd_proxy_filter 127.0.0.1:10024, so no milter .* use --place front/,
        ] as const,
    ),
    [run("--update"), /mailweir.yaml does not exist/],
    [init("--port", "26"), /no smtpd for port 26/],
  ] as const;
  for (const [result, expected] of cases) {
    const { stderr, code } = await result;
    assert.match(stderr, expected);
    assert.deepEqual([code, stderr.split("\n").length], [1, 2]);
  }
  assert.ok(!existsSync(file));
});

test("on a terminal it asks, and asks again after a wrong answer", async (t) => {
  const { file, env } = machine(t);
  const asTerminal = "data:text/javascript,process.stdin.isTTY=true";
  const child = spawn(process.execPath, ["--import", asTerminal, CLI, "init", "--config", file], { env });
  const answers = ["ann", " Ann <ann@example.org> ", "", "content filter"];
  child.stdout.on("data", (said) => {
    if (String(said).endsWith(": ")) child.stdin.write(`${answers.shift()}\n`);
  });
  await once(child, "exit");
  const { admins, domains, smtp } = loadConfig(file, {});
  assert.deepEqual([admins, domains, smtp.mode], [["ann@example.org"], ["example.org"], "content_filter"]);
});
