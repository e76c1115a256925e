// Times a gateway as it is, with many site rules, and with a large directory in Debian's slapd. Linux only.
// Usage: node dist/bench/site-policy.js MAIL [PEOPLE] [RULES]. MAIL is a folder or an mbox.
import { loadConfig } from "../src/config/load-config.js";
import { loadScanner } from "../src/scan/load-scanner.js";
import type { Scan } from "../src/scan/scanner.js";
import { SiteRules } from "../src/site-rules/site-rules.js";
import { readMail } from "../src/sources/read-mail.js";
import { Passes } from "../src/store/access/passes.js";
import { openStore } from "../src/store/store.js";
import { HOUR_MS } from "../src/time.js";
import { ANY_PORT, Gateway } from "../tests/support/gateway.js";
import { FakeNextHop } from "../tests/support/next-hop.js";
import { BASE, dnOf, group, person, READER, startSlapd } from "../tests/support/slapd.js";
import { cpuMsOf, cpuMsOfEndedChildren, megabytesOf } from "./speed/usage.js";

const [path = "", people = 50_000, rules = 200] = process.argv.slice(2);
const GROUP_SIZE = 50;
/** The messages before these are not timed. */
const WARM_UP = 0.2;
const [SAMPLE, ROUNDS] = [300, 5];

const mail: Buffer[] = [];
for await (const message of readMail([path])) if ("raw" in message) mail.push(message.raw);
const count = <T>(length: number | string, make: (index: number) => T): T[] =>
  Array.from({ length: Number(length) }, (_, index) => make(index));
const word = (index: number): string => index.toString(10).replace(/\d/g, (digit) => "bakiloputs"[Number(digit)] ?? "");

const CONDITIONS = [
  (name: string) => `attachments.exists(a, a.extension in ["${name}", "iso"])`,
  (name: string) => `links.exists(l, l.domain == "${name}.example")`,
  (name: string) => `from.domain.endsWith("${name}.example") && !auth.aligned`,
  (name: string) => `subject.matches("(invoice|order) ${name}[0-9]+") && !history.known`,
  (name: string) => `text.contains("your ${name} account")`,
  (name: string) => `text.matches("${name} (card|voucher)s?.{0,40}code") && "pay" in asks`,
];
const ruleOf = (index: number) => ({
  name: `Rule ${index}`,
  when: CONDITIONS[index % CONDITIONS.length]?.(word(index + 1000)) ?? "",
  says: "It is like a known lure.",
  weight: 3,
});

async function timed(what: string, roots: number[], work: () => Promise<unknown>, per = 1): Promise<void> {
  const used = (): number => (roots.length > 0 ? cpuMsOf(roots) : cpuMsOfEndedChildren());
  const before = used();
  await work();
  const memory = roots.length > 0 ? `, ${megabytesOf(roots).toFixed(0)} MB` : "";
  console.log(`  ${what}: ${((used() - before) / per).toFixed(2)} ms of CPU${memory}`);
}

const timedCommand = (gateway: Gateway, ...args: string[]): Promise<void> =>
  timed(`mailweir ${args.join(" ")}`, [], async () => {
    const { code, stderr } = await gateway.cli(...args);
    if (code !== 0) throw new Error(stderr);
  });

async function run(title: string, settings: object, more?: (gateway: Gateway) => Promise<void>): Promise<void> {
  console.log(title);
  const hop = await FakeNextHop.start();
  const gateway = await Gateway.start({ relay: { to: hop.address }, web: { listen: ANY_PORT }, ...settings });
  const roots = [gateway.process.pid ?? 0];
  async function send(messages: readonly Buffer[], first: number): Promise<void> {
    for (const [index, raw] of messages.entries()) {
      const to = [`alias${((first + index) * 31) % Number(people)}@example.org`];
      await gateway.send({ from: "sender@sender.example", to, raw });
      hop.reset();
    }
  }
  try {
    if ("directory" in settings) await timed("first reading", roots, () => gateway.logged(({ changed }) => changed));
    const first = Math.floor(mail.length * WARM_UP);
    await send(mail.slice(0, first), 0);
    await timed("a message", roots, () => send(mail.slice(first), first), mail.length - first);
    await more?.(gateway);
  } finally {
    await Promise.all([gateway.stop(), hop.stop()]);
  }
}

/** The rules' own share is smaller than the difference between two runs of a gateway. */
async function timeRulesAlone(): Promise<void> {
  const siteRules = new SiteRules(count(rules, ruleOf));
  const scanner = await loadScanner();
  const largest = count(2000, (id) => `Your ${word(id)} card has a code, see https://${word(id)}.example/order`);
  const sets = {
    "a message": mail.slice(0, SAMPLE),
    "2,000 lines with links": [Buffer.from(`\r\n${largest.join("\r\n")}`)],
  };
  console.log(`${rules} rules alone`);
  for (const [what, messages] of Object.entries(sets)) {
    const scans: Scan[] = [];
    for (const raw of messages) scans.push(await scanner.scan(raw, siteRules.context));
    const acquaintance = { known: false, writtenTo: false, days: 0 };
    const applyAll = async (): Promise<void> => {
      for (const scan of count(ROUNDS, () => scans).flat())
        await siteRules.apply({ ...scan, acquaintance }, { size: 0 });
    };
    await timed(what, [process.pid], applyAll, ROUNDS * scans.length);
  }
  await scanner.close();
}

await timeRulesAlone();
await run(`Neither, on ${mail.length} messages`, {});
await run(`${rules} rules`, { policy: { rules: count(rules, ruleOf) } }, async (gateway) => {
  const store = await openStore(loadConfig(gateway.configFile));
  const pass = await new Passes(store).issue(
    "cookie",
    { holder: "admin", role: "admin", origin: "benchmark" },
    HOUR_MS,
  );
  await store.close();
  await timed("the preview of one", [gateway.process.pid ?? 0], async () => {
    const headers = { cookie: `mailweir-sign-in=${pass}` };
    const page = await (await fetch(`${gateway.addresses.web}/rules/edit?name=Rule+1`, { headers })).text();
    if (!page.includes("It matches")) throw new Error("The page shows no preview");
  });
  await timedCommand(gateway, "rules");
});

const slapd = await startSlapd([
  ...count(people, (id) => person(`u${id}`, `Ann ${word(id)}son`, { mailLocalAddress: `alias${id}@example.org` })),
  ...count(Number(people) / GROUP_SIZE, (id) =>
    group(
      `Team ${id}`,
      count(GROUP_SIZE, (member) => dnOf(`u${id * GROUP_SIZE + member}`)),
    ),
  ),
]);
try {
  const directory = { url: slapd.url, base: BASE, ...READER, roles: { admin: "Team 1" } };
  const policy = { groups: Object.fromEntries(count(10, (id) => [`Team ${id}`, { userReleaseBelow: 0.9 }])) };
  await run(`${people} people`, { directory, policy }, async (gateway) => {
    await timedCommand(gateway, "directory", "update");
    await timedCommand(gateway, "directory", "show", "alias7@example.org");
  });
} finally {
  await slapd.remove();
}
