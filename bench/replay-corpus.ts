// Measures what the history adds to false alarms: legitimate mail is replayed in the order of its dates as one site's,
// all of it counted as authenticated and so learnt. Usage: node dist/bench/replay-corpus.js PATH...

import { consult, isFlagged } from "../src/history/consult.js";
import { HashedKeys } from "../src/history/keys.js";
import { Recall } from "../src/history/recall.js";
import { mergeInto, type Records } from "../src/history/record.js";
import { type PastMessage, pastMessage } from "../src/history/replay.js";
import { domainOf } from "../src/mail/address.js";
import { headersOf, senderIn } from "../src/mail/first-headers.js";
import { headerValue } from "../src/mail/header-block.js";
import { loadScanner } from "../src/scan/load-scanner.js";
import { readMail } from "../src/sources/read-mail.js";

const scanner = await loadScanner();
const messages: (PastMessage & { file: string })[] = [];
for await (const message of readMail(process.argv.slice(2))) {
  if (!("raw" in message)) continue;
  const headers = headersOf(message.raw);
  const alignedDomain = domainOf(senderIn(headers).address);
  const context = { authentication: { spf: "pass", dkim: "pass", dmarc: "pass", arc: "none", alignedDomain } } as const;
  const past = pastMessage(
    await scanner.scan(message.raw, context),
    context,
    Date.parse(headerValue(headers, "date") ?? "") || 0,
  );
  if (past) messages.push({ ...past, file: message.file });
}
await scanner.close();

const records: Records = new Map();
const hashed = new HashedKeys(Buffer.from("bench"));
let [gained, lost] = [0, 0];
for (const { scan, context, day, file } of messages.sort((a, b) => a.at - b.at)) {
  const { assessment, lesson } = consult(scan, context, new Recall(records, scan, hashed, day));
  mergeInto(records, lesson().records);
  if (isFlagged(assessment) === isFlagged(scan.assessment)) continue;
  if (isFlagged(scan.assessment)) lost++;
  else {
    gained++;
    process.stderr.write(`${file} ${scan.from.address} ${JSON.stringify(assessment.reasons[0])}\n`);
  }
}
process.stdout.write(`${messages.length} messages: ${gained} gain a flag, and ${lost} lose one\n`);
