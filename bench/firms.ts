// Measures the defence against targeted attacks: each written firm's past mail goes through `mailweir learn`, and
// its tests through a gateway with default settings, in order. Usage: node dist/bench/firms.js FOLDER...
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { domainOf } from "../src/mail/address.js";
import { table } from "../src/terminal/text.js";
import { startDnsStub } from "../tests/support/dns-stub.js";
import { ANY_PORT, Gateway } from "../tests/support/gateway.js";
import { MilterClient } from "../tests/support/milter-client.js";
import { AUTHOR_OF_RESULTS, type FirmMail, readFirm, withResults } from "./firms/compose.js";

const CLIENTS = { pass: "192.0.2.1", none: "192.0.2.1", fail: "198.51.100.1", submitted: "10.0.0.1" };
const tallies = new Map<string, { all: number; flagged: number; held: number }>();

async function measure(file: string): Promise<void> {
  const { domains, mail } = await readFirm(file);
  const dns = await startDnsStub();
  for (const { sender, line } of mail) {
    if (line.auth === "none") continue;
    dns.zone[domainOf(sender)] = { TXT: [`v=spf1 ip4:${CLIENTS.pass} -all`] };
    dns.zone[`_dmarc.${domainOf(sender)}`] = { TXT: ["v=DMARC1; p=none"] };
  }
  const gateway = await Gateway.start({
    domains,
    milter: { listen: ANY_PORT },
    dns: { servers: [dns.address] },
    outgoingNetworks: [CLIENTS.submitted],
  });
  const [sent, received] = [join(gateway.folder, "sent"), join(gateway.folder, "received")];
  for (const folder of [sent, received]) mkdirSync(folder);
  for (const [index, each] of mail.filter(({ line }) => line.role === "history").entries()) {
    writeFileSync(join(each.line.auth === "submitted" ? sent : received, `${index}.eml`), withResults(each));
  }
  const { code, stderr } = await gateway.cli(
    "learn",
    "--trust-auth",
    AUTHOR_OF_RESULTS,
    "--sent",
    sent,
    "--received",
    received,
  );
  if (code !== 0) throw new Error(stderr);

  for (const each of mail.filter(({ line }) => line.role !== "history")) {
    const risk = await riskOf(gateway, each, domains);
    for (const name of [`${each.line.role}: ${each.line.kind}`, `${each.line.role}s, all`]) {
      const { all = 0, flagged = 0, held = 0 } = tallies.get(name) ?? {};
      tallies.set(name, { all: all + 1, flagged: flagged + Number(risk.flagged), held: held + Number(risk.held) });
    }
  }
  await Promise.all([gateway.stop(), dns.close()]);
}

async function riskOf(
  gateway: Gateway,
  { line, sender, recipients, raw }: FirmMail,
  domains: string[],
): Promise<{ flagged: boolean; held: boolean }> {
  const client = await MilterClient.connect(gateway.addresses.milter ?? "", { client: CLIENTS[line.auth ?? "pass"] });
  const before = gateway.log.length;
  // Only the recipients at the firm reach its gateway.
  const ours = recipients.filter((address) => domains.includes(domainOf(address)));
  const to = line.auth === "submitted" ? recipients : ours;
  const { answer } = await client.send({ from: sender, to: to.length > 0 ? to : [`info@${domains[0]}`], raw });
  client.socket.end();
  if (/^\d/.test(answer)) throw new Error(`${line.subject}: ${answer}`);
  const { verdict, action } = await gateway.logged(
    (entry) => entry.msg === "message" && gateway.log.indexOf(entry) >= before,
  );
  return { flagged: verdict !== "clean", held: action === "quarantine" };
}

for (const folder of process.argv.slice(2)) for (const name of readdirSync(folder)) await measure(join(folder, name));
const share = (count: number, all: number): string => `${count} (${((100 * count) / all).toFixed(1)}%)`;
const rows = [...tallies]
  .sort()
  .map(([name, { all, flagged, held }]) => [name, `${all}`, share(flagged, all), share(held, all)]);
process.stdout.write(table(["Mail", "Messages", "Flagged", "Held"], rows));
