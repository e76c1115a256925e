// Lists the training messages of a corpus and a site, and the model-written ones that the project brings along.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { installedPath } from "../../src/installation.js";
import type { Selection } from "./selection.js";

/** A row of mail/index.tsv. */
export interface Entry {
  readonly id: string;
  readonly split: string;
  readonly label: string;
  readonly lure: string;
  readonly kind: string;
  readonly form: string;
  readonly source: string;
  readonly month: string;
  readonly group: string;
}

interface Written {
  readonly label: string;
  readonly lure: string;
  readonly subject: string;
  readonly text: string;
}

export function* corpusMail({ corpus, site, without }: Selection): Generator<[Entry, Buffer]> {
  for (const folder of [corpus, site]) {
    if (!folder) continue;
    const layout = { delimiter: "\t", columns: true, bom: true, skipEmptyLines: true } as const;
    for (const entry of parse<Entry>(readFileSync(join(folder, "mail/index.tsv")), layout)) {
      if (entry.split !== "train" || without.includes(entry.source)) continue;
      yield [entry, readFileSync(join(folder, "mail/train", entry.label, `${entry.id}.eml`))];
    }
  }
}

export function* writtenMail(): Generator<[Entry, Written]> {
  const folder = installedPath("training/data");
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".jsonl"))) {
    const lines = readFileSync(join(folder, file), "utf8").split("\n").filter(Boolean);
    for (const [index, line] of lines.entries()) {
      const written: Written = JSON.parse(line);
      const id = `${file}:${index + 1}`;
      const { label, lure } = written;
      yield [
        { id, split: "train", label, lure, kind: "written", form: "text", source: "written", month: "", group: id },
        written,
      ];
    }
  }
}

/** Endless threads of harmless mail, of a few hundred words each, to pad a lure with. */
export function* harmlessTexts(): Generator<string, never> {
  const texts = [...writtenMail()].filter(([entry]) => entry.label === "legit").map(([, { text }]) => text);
  for (let start = 0; ; start += 7) {
    yield Array.from({ length: 8 }, (_, place) => texts[(start + place) % texts.length]).join("\n\n");
  }
}
