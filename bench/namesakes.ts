// Counts the legitimate mail that would be flagged if every sender had a namesake in the site's directory, at a site with
// no history yet. How many do have one it cannot tell, as public mail has pseudonyms.
// Usage: node dist/bench/namesakes.js LEGITIMATE, which is a folder or an mbox.
import { ownNameKeys } from "../src/detect/targeted/person-names.js";
import { verdictOf } from "../src/detect/verdict.js";
import { History } from "../src/history/history.js";
import { loadScanner } from "../src/scan/load-scanner.js";
import { readMail } from "../src/sources/read-mail.js";

const scanner = await loadScanner();
const context = { ownDomains: ["site.example"] };
const verdicts = { clean: 0, suspicious: 0, phishing: 0 };
for await (const message of readMail(process.argv.slice(2))) {
  if (!("raw" in message)) continue;
  const scan = await scanner.scan(message.raw, context);
  const judged = async (colleagues: readonly string[]) => {
    const keys = ownNameKeys(scan.from.name);
    const history = new History(undefined, undefined, undefined, (key) => (keys.includes(key) ? colleagues : []));
    return (await history.scan({ scan: async () => scan }, message.raw, context)).assessment;
  };
  const [without, { risk, contributions }] = [await judged([]), await judged(["colleague@site.example"])];
  if (verdictOf(without.risk) === "clean" && contributions.some(({ code }) => code === "colleague-name")) {
    verdicts[verdictOf(risk)] += 1;
  }
}
await scanner.close();
console.log("Clean mail, once its sender's name is a colleague's:", verdicts);
