// Lists the model-written messages that the project brings along, and makes mail of them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { escapeUTF8 } from "entities";
import MailComposer from "nodemailer/lib/mail-composer";
import { installedPath } from "../../src/installation.js";
import type { Entry } from "./corpus.js";

/** A line of a file in training/data. */
export interface Written {
  readonly label: string;
  readonly lure: string;
  readonly from: string;
  readonly subject: string;
  readonly text: string;
  /** For each thing that it asks for, the words that do. Without this field, its asks are unknown. */
  readonly asks?: Readonly<Record<string, string>>;
  /** Only a message that has an address has the fields below. */
  readonly address?: string;
  readonly replyTo?: string;
  readonly isReply?: boolean;
  readonly links?: readonly { text: string; url: string }[];
  readonly attachments?: readonly string[];
}

export function* writtenMail(): Generator<[Entry, Written]> {
  const folder = installedPath("training/data");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  for (const file of files.filter((name) => name.endsWith(".jsonl")).sort()) {
    const lines = readFileSync(join(folder, file), "utf8").split("\n").filter(Boolean);
    for (const [index, line] of lines.entries()) {
      const written: Written = JSON.parse(line);
      const id = `${file}:${index + 1}`;
      const { label, lure } = written;
      const form = written.address ? "raw" : "text";
      yield [
        { id, split: "train", label, lure, kind: "written", form, source: "written", month: "", group: id },
        written,
      ];
    }
  }
}

/** Without an address, a message gets a sender that says nothing, so its risk rests on its wording. */
export function composed(written: Written): Promise<Buffer> {
  const { from, subject, text, address, replyTo, isReply, links = [], attachments = [] } = written;
  const anchor = (url: string, shown: string): string => `<a href="${escapeUTF8(url)}">${shown}</a>`;
  const unplaced = new Set(links);
  const lines = text.split("\n").map((line) => {
    const link = links.find((each) => each.text === line && unplaced.delete(each));
    return link ? anchor(link.url, escapeUTF8(line)) : escapeUTF8(line);
  });
  for (const link of unplaced) lines.push(anchor(link.url, escapeUTF8(link.text || link.url)));
  const mail = {
    from: address ? { name: from, address } : "sender@mail.example",
    replyTo,
    inReplyTo: isReply ? "<earlier@mail.example>" : undefined,
    subject,
    html: lines.join("<br>"),
    attachments: attachments.map((filename) => ({ filename, content: " ", contentType: "application/octet-stream" })),
  };
  return new MailComposer(mail).compile().build();
}

/** Endless threads of harmless mail, of a few hundred words each, to pad a lure with. */
export function* harmlessTexts(): Generator<string, never> {
  const texts = [...writtenMail()]
    .filter(([entry]) => entry.label === "legit" && entry.form === "text")
    .map(([, { text }]) => text);
  for (let start = 0; ; start += 7) {
    yield Array.from({ length: 8 }, (_, place) => texts[(start + place) % texts.length]).join("\n\n");
  }
}
