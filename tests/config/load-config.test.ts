import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, test } from "vitest";
import { keysOf, variableOf } from "../../src/config/keys.js";
import { loadConfig } from "../../src/config/load-config.js";
import { configSchema } from "../../src/config/schema.js";
import { installedPath } from "../../src/installation.js";
import { inNetworks } from "../../src/net/networks.js";
import { duration, listenAddress, size } from "../../src/values.js";

const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
afterAll(() => rmSync(folder, { recursive: true }));

function load(text: string | Buffer, environment = {}) {
  writeFileSync(join(folder, "mailweir.yaml"), text);
  return loadConfig(join(folder, "mailweir.yaml"), environment);
}

const USUAL = `dataDir: /var/lib/mailweir
domains: [example.org]
smtp: { listen: "127.0.0.1:2525" }
milter: { listen: "127.0.0.1:8891" }
relay: { to: "127.0.0.1:10025" }
web: { listen: "127.0.0.1:8025", publicUrl: "https://mail-review.example.org" }
dns: { enabled: false }
`;

test("without a configuration, every front is on loopback and mail goes to a Maildir", () => {
  const { smtp, milter, web, maildir, domains } = loadConfig(undefined, {});
  const loopback = (port: number) => ({ host: "127.0.0.1", port });
  assert.deepEqual([smtp?.listen, milter?.listen, web?.listen], [2525, 8891, 8025].map(loopback));
  assert.deepEqual([maildir, domains], [resolve("data/Maildir"), []]);
});

test("a front runs only if its section is there, even an empty one", () => {
  const { smtp, milter, web } = load("milter:\nrelay: { reinject: 10026 }");
  assert.deepEqual([smtp, web, milter?.listen], [undefined, undefined, { host: "127.0.0.1", port: 8891 }]);
});

test("relative paths start from the file's folder", () => {
  const { dataDir, maildir } = load("maildir: mail/in");
  assert.deepEqual([dataDir, maildir], [join(folder, "data"), join(folder, "mail/in")]);
});

test("the way a file is saved makes no difference", () => {
  const saved = [`\uFEFF${USUAL}`, USUAL.replaceAll("\n", "\r\n"), USUAL.replaceAll("\n", "\r"), `---\n\n${USUAL}\n\n`];
  for (const text of [...saved, USUAL.replace("[example.org]", "Example.ORG.")])
    assert.deepEqual(load(text), load(USUAL));
});

test("a quoted number is a number, and no is false", () => {
  const { limits, dns } = load('maildir: m\nlimits: { recipients: "20" }\ndns: { enabled: no }');
  assert.deepEqual([limits.recipients, dns.enabled], [20, false]);
});

test("variables win over the file, and can stand in for it", () => {
  const environment = {
    MAILWEIR_DOMAINS: "a.example, bücher.example",
    MAILWEIR_RELAY_TO: "postfix:10025",
    MAILWEIR_DNS_ENABLED: "true",
    MAILWEIR_LIMITS_CONNECTIONS_PER_CLIENT: "7",
    MAILWEIR_POLICY_THRESHOLDS_PHISHING: "0.95",
    MAILWEIR_SERVICE_HOST: "set by Kubernetes",
  };
  for (const config of [load(USUAL, environment), loadConfig(undefined, environment)]) {
    assert.deepEqual(config.domains, ["a.example", "xn--bcher-kva.example"]);
    assert.deepEqual([config.relay?.to, config.maildir], [{ host: "postfix", port: 10025 }, undefined]);
    assert.deepEqual([config.dns.enabled, config.limits.connectionsPerClient], [true, 7]);
    assert.equal(config.policy.thresholds.phishing, 0.95);
  }
});

test("every key has a description, a variable of its own, and a row in the manual", () => {
  const keys = keysOf(configSchema);
  const manual = readFileSync(installedPath("docs/configuration.md"), "utf8");
  assert.equal(new Set(keys.map(variableOf)).size, keys.length);
  for (const { path, schema } of keys) {
    assert.ok(schema.description, path.join("."));
    if (path.length === 1) assert.match(manual, new RegExp(`\`${path[0]}[.\`]`));
  }
});

const SITE = "maildir: m\ndomains: [example.org]\npolicy: ";
for (const [text, environment, message] of [
  ["datadir: x", {}, /unknown key "datadir"; did you mean "dataDir"\?/],
  ["smtp: { lisen: 25 }", {}, /unknown key "smtp.lisen"; did you mean "smtp.listen"\?/],
  ["web:\npublicUrl: https://a.example", {}, /did you mean "web.publicUrl"/],
  ["limits: { banana: 1 }", {}, /the keys here are messageSize, /],
  ["policy: { domains: { a.example: { treshholds: {} } } }", {}, /did you mean "policy.domains.a.example.thresholds"/],
  ["smtp: { listen: 'localhost' }", {}, /smtp.listen cannot be "localhost"; write it as "host:port"/],
  ["smtp: { tls: { cert: a.pem } }", {}, /smtp.tls.key is missing/],
  ["smtp: { mode: behind }", {}, /write one of front, content_filter/],
  ["policy:\n  rules:\n    - when: !history.known && size > 1", {}, /rules\.0\.when begins with "!"/],
  ["policy:\n  rules:\n    - when: ! history.known", {}, /rules\.0\.when begins with "!"; put/],
  ["dns: { enabled: maybe }", {}, /write true or false/],
  ["scanners: { deadline: 20 }", {}, /write a time with its unit/],
  ["limits: { recipients: 0 }", {}, /it must be >0/],
  ["trustedRelays: [10.0.0.0/33]", {}, /write an IP address or a network/],
  ["smtp:\n\tlisten: 25", {}, /not valid YAML: .* line 2/],
  ["- smtp", {}, /holds no settings/],
  [Buffer.from(`\uFEFF${USUAL}`, "utf16le"), {}, /save it as UTF-8/],
  [`${SITE}{ domains: { exmaple.org: {} } }`, {}, /policy.domains names exmaple.org, .*; write example.org/],
  [`${SITE}{ users: { ann@example.ogr: {} } }`, {}, /policy.users names example.ogr, .*; write example.org/],
  [`${SITE}{ block: [{ sender: a.example, for: ann@exampl.org }] }`, {}, /policy.block names exampl.org/],
  ["smtp:", {}, /mail has nowhere to go/],
  ["maildir: m\nrelay: { to: 25 }", {}, /keep one of them/],
  ["smtp: { listen: 25 }\nrelay: { to: 25 }", {}, /mail would loop/],
  ["smtp: { listen: '0.0.0.0:25' }\nrelay: { to: 10025 }", {}, /would relay for any domain/],
  [USUAL, { MAILWEIR_SMTP_LISTN: "25" }, /did you mean MAILWEIR_SMTP_LISTEN\?/],
  [USUAL, { MAILWEIR_SMTP_LISTEN: "nowhere" }, /^MAILWEIR_SMTP_LISTEN: smtp.listen cannot be/],
] as const) {
  test(`one line says ${message.source}`, () => {
    assert.throws(() => load(text, environment), { name: "UserError", message });
    assert.throws(() => load(text, environment), { message: /^.*$/ });
  });
}

test("a missing file is named", () => {
  assert.throws(() => loadConfig("nowhere.yaml", {}), /nowhere.yaml does not exist/);
});

test("values are read as people and Postfix write them", () => {
  assert.deepEqual(
    ["500ms", "1.5 s", "2 Hours", "30d"].map((text) => duration.parse(text)),
    [500, 1500, 72e5, 2592e6],
  );
  assert.deepEqual(
    [10240000, "2 kb", "1MiB"].map((text) => size.parse(text)),
    [10240000, 2048, 1048576],
  );
  assert.deepEqual(
    ["inet:localhost:8891", "[127.0.0.1]:25", "[::1]:25", "unix:/run/m.sock"].map((text) => listenAddress.parse(text)),
    [
      { host: "localhost", port: 8891 },
      { host: "127.0.0.1", port: 25 },
      { host: "::1", port: 25 },
      { path: "/run/m.sock" },
    ],
  );
  const addresses = ["192.0.2.9", "::ffff:192.0.2.9", "2001:db8::1", "192.0.3.9", "unknown"];
  assert.deepEqual(addresses.map(inNetworks(["192.0.2.0/24", "2001:db8::/32"])), [true, true, true, false, false]);
});
