// Copies a site's labelled mail into the layout of a corpus, so that all stages read the same messages even while a
// mailbox changes. Each is kept once, and one with both labels not at all: node site.js OUT --legit PATH --phishing PATH
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { sentencesOf, wordsOf } from "../../src/detect/wording/words.js";
import { UnreadableMessageError } from "../../src/mail/message.js";
import { readMessage } from "../../src/mail/read-message.js";
import { fingerprint } from "../../src/models/checksums.js";
import { readMail } from "../../src/sources/read-mail.js";
import { safe } from "../../src/terminal/text.js";
import type { Entry } from "./corpus.js";

const PATHS = { type: "string", multiple: true } as const;
const { positionals, values } = parseArgs({ allowPositionals: true, options: { legit: PATHS, phishing: PATHS } });
const [out = ""] = positionals;
const entries = new Map<string, Entry>();
const unreadable: string[] = [];
const disputed = new Set<string>();

function fileOf({ label, id }: Entry): string {
  return join(out, "mail/train", label, `${id}.eml`);
}

/** A campaign, a thread and a daily notice each repeat their subject, apart from its numbers. */
function groupOf(raw: Buffer): string | undefined {
  const words = wordsOf(sentencesOf(readMessage(raw).subject, "")[0] ?? "").filter((word) => /\p{L}/u.test(word));
  return words.length > 0 ? fingerprint(Buffer.from(words.join(" "))) : undefined;
}

function add(raw: Buffer, label: string): void {
  const id = fingerprint(raw);
  const earlier = entries.get(id);
  if (earlier) {
    if (earlier.label !== label) disputed.add(id);
    return;
  }
  const group = groupOf(raw) ?? id;
  const entry = { id, split: "train", label, lure: "", kind: "site", form: "raw", source: "site", month: "", group };
  entries.set(id, entry);
  writeFileSync(fileOf(entry), raw);
}

for (const label of ["legit", "phishing"] as const) {
  mkdirSync(join(out, "mail/train", label), { recursive: true });
  for await (const message of readMail(values[label] ?? [])) {
    try {
      if ("cause" in message) unreadable.push(safe(`${message.file}: ${message.cause}`));
      else add(message.raw, label);
    } catch (error) {
      if (!(error instanceof UnreadableMessageError)) throw error;
      unreadable.push(safe(`${message.file}: ${error.message}`));
    }
  }
}

for (const id of disputed) {
  rmSync(fileOf(entries.get(id) as Entry));
  entries.delete(id);
}
const rows = [...entries.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
const lines = [Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row))].map((cells) => cells.join("\t"));
writeFileSync(join(out, "mail/index.tsv"), `${lines.join("\n")}\n`);
writeFileSync(join(out, "left-out.json"), JSON.stringify({ unreadable, disputed: disputed.size }));
