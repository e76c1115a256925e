// Counts the legitimate mail that is flagged only because its sender has a namesake in the site's directory, at a site
// with no history yet. The directory's names are drawn from the given and family names of the senders in NAMES.
// Usage: node dist/bench/namesakes.js LEGITIMATE NAMES. Each is a folder or an mbox.
import { ownNameKeys } from "../src/detect/targeted/person-names.js";
import type { Colleagues } from "../src/history/colleagues.js";
import { isFlagged } from "../src/history/consult.js";
import { History } from "../src/history/history.js";
import { headersOf, senderIn } from "../src/mail/first-headers.js";
import { loadScanner } from "../src/scan/load-scanner.js";
import { readMail } from "../src/sources/read-mail.js";

const [legitimate = "", namesFrom = ""] = process.argv.slice(2);
const SIZES = [400, 5000, 50_000];
const COLLEAGUE = ["colleague@site.example"];

const senders = new Set<string>();
for await (const message of readMail([namesFrom])) {
  if ("raw" in message) senders.add(senderIn(headersOf(message.raw)).name);
}
const names = [...senders].filter((name) => /^\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+$/u.test(name)).map((name) => name.split(" "));
let seed = 1;
function drawn(part: number): string | undefined {
  seed = (seed * 48_271) % 2_147_483_647;
  return names[seed % names.length]?.[part];
}

function directoryOf(size: number): Colleagues {
  const keys = new Set(Array.from({ length: size }, () => ownNameKeys(`${drawn(0)} ${drawn(1)}`)).flat());
  return (key) => (keys.has(key) ? COLLEAGUE : []);
}

let sendersKeys: readonly string[] = [];
const directories: [string, Colleagues][] = [
  ...SIZES.map((size): [string, Colleagues] => [`${size} people`, directoryOf(size)]),
  ["a namesake of every sender", (key) => (sendersKeys.includes(key) ? COLLEAGUE : [])],
];
const sites = directories.map(([title, colleagues]) => {
  return { title, history: new History(undefined, undefined, undefined, colleagues), named: 0, flagged: 0 };
});

const scanner = await loadScanner();
const context = { ownDomains: ["site.example"] };
let messages = 0;
for await (const message of readMail([legitimate])) {
  if (!("raw" in message)) continue;
  messages += 1;
  const scan = await scanner.scan(message.raw, context);
  const scanned = { scan: async () => scan };
  if (isFlagged((await new History().scan(scanned, message.raw, context)).assessment)) continue;
  sendersKeys = ownNameKeys(scan.from.name);
  for (const site of sites) {
    const { assessment } = await site.history.scan(scanned, message.raw, context);
    site.named += Number(assessment.contributions.some(({ code }) => code === "colleague-name"));
    site.flagged += Number(isFlagged(assessment));
  }
}
await scanner.close();
console.log(`${messages} messages, and the parts of ${names.length} names`);
for (const { title, named, flagged } of sites)
  console.log(`${title}: ${named} taken for a namesake's, ${flagged} flagged`);
