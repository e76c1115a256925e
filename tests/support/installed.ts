// Sets Mailweir up beside a real Postfix as an administrator does: with `mailweir init`, and the lines that it
// makes of the files in config/. Only the ports are changed, to free ones.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import type { Place } from "../../src/setup/places.js";
import { KEY_RECORD } from "./dkim-key.js";
import { startDnsStub } from "./dns-stub.js";
import { freePort } from "./free-port.js";
import { Gateway, runCli } from "./gateway.js";
import { POSER, Postfix } from "./postfix.js";
import { type Mail, SmtpClient } from "./smtp-client.js";

export const OUTSIDE = { address: "203.0.113.5", name: "out.supplier.example" };

/** The samples lie on either side of the site's thresholds, whatever their exact risk. */
const POLICY = {
  thresholds: { suspicious: 0.5, phishing: 0.5 },
  users: {
    "wary@example.org": { thresholds: { suspicious: 0, phishing: 1 } },
    "bold@example.org": { actions: { phishing: "tag" } },
  },
};

export const startZone = () =>
  startDnsStub({
    "s._domainkey.supplier.example": KEY_RECORD,
    "supplier.example": { TXT: [`v=spf1 ip4:${OUTSIDE.address} -all`] },
    "5.113.0.203.in-addr.arpa": { PTR: [OUTSIDE.name] },
    [OUTSIDE.name]: { A: [OUTSIDE.address] },
  });

export type Installed = Awaited<ReturnType<typeof install>>;

/** `parameters` are what main.cf had before, and `prepare` adds more of that. `more` replaces settings. */
export async function install(
  place: Place,
  dnsServer: string,
  parameters: string[] = [],
  prepare?: (postfix: Postfix) => Promise<void>,
  more: Record<string, unknown> = {},
) {
  const postfix = await Postfix.start(parameters);
  const gateway = new Gateway();
  const { env, port } = postfix;
  const cli = (...args: string[]) => runCli([...args, "--config", gateway.configFile], { env });
  const stop = () => Promise.all([postfix.stop(), gateway.process && gateway.stop()]);
  try {
    await prepare?.(postfix);
    const flags = ["--admin", "admin@example.org", "--place", place, "--port", `${port}`];
    const { stderr, code } = await cli("init", ...flags, "--data-dir", join(gateway.folder, "data"));
    assert.equal(code, 0, stderr);
    const [written, script] = await onFreePorts([gateway.configFile, join(gateway.folder, "postfix-setup.sh")], port);
    const settings = { ...parse(written), dns: { servers: [dnsServer] }, policy: POLICY, ...more };
    if (place === "front") settings.smtp.xclientFrom = [POSER];
    writeFileSync(gateway.configFile, stringify(settings));
    await postfix.reconfigure(script);
    await gateway.run();

    const connect = async ({ address, name } = OUTSIDE) => {
      const client = await SmtpClient.connect(port, { localAddress: POSER });
      await client.say(`XCLIENT ADDR=${address} NAME=${name}`);
      await client.hello(name);
      return client;
    };
    /** As a client from outside. */
    const send = async (mail: Mail, from = OUTSIDE) => {
      const client = await connect(from);
      return client.send(mail).finally(() => client.close());
    };
    const doctor = (...args: string[]) => cli("doctor", "--smtp", `${port}`, ...args);
    return { postfix, gateway, script, cli, connect, send, doctor, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function onFreePorts(files: string[], smtpPort: number): Promise<string[]> {
  const texts = files.map((file) => readFileSync(file, "utf8"));
  const ours = /(?<=127\.0\.0\.1\]?:)\d+/g;
  const free = new Map<string, number>();
  for (const port of texts[0].match(ours)) if (Number(port) !== smtpPort) free.set(port, await freePort());
  return texts.map((text) => text.replace(ours, (port) => `${free.get(port) ?? port}`));
}
