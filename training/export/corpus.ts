// Lists the training messages of a corpus and a site.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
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
