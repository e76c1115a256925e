// Gathers the URLs that the link model learns from, each as the product would meet it.
// Of the mail, only legitimate training messages are read: the message fusion is fitted on the rest.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { crc32 } from "node:zlib";
import { parse } from "csv-parse/sync";
import { type Place, placeOf } from "../../src/detect/links/place.js";
import { splitUrl } from "../../src/detect/links/url-parts.js";
import { readMessage } from "../../src/mail/read-message.js";
import { resolveLink } from "../../src/mail/resolve-link.js";
import { corpusMail } from "./corpus.js";
import type { Selection } from "./selection.js";

/** Training splits these again by 3 and by 4. */
const FOLDS = 12;

export interface Example {
  readonly target: string;
  readonly place: Place;
  readonly phishing: boolean;
  readonly source: string;
  /** An "invented" link has a made-up host: it is scored, and never learnt from. */
  readonly kind: "listed" | "mail" | "invented" | "grafted";
}

/** The registrable domain, or the tenant on a platform. */
export function ownerOf({ site, name, ending }: Place): string {
  return site.isIp ? site.host : `${name}.${ending}`;
}

export function foldOf(place: Place): number {
  return crc32(ownerOf(place)) % FOLDS;
}

function readTable(file: string): Record<string, string>[] {
  return parse(readFileSync(file), { columns: true, delimiter: "\t", quote: false, relaxColumnCount: true });
}

export function locate(example: Omit<Example, "place">, sites: Uint32Array): Example {
  return { ...example, place: placeOf(splitUrl(example.target).host, sites) };
}

export function gatherExamples(selection: Selection, sites: Uint32Array): Example[] {
  const { corpus, without } = selection;
  const listed: Example[] = [];
  for (const label of ["phishing", "legit"]) {
    for (const file of readdirSync(join(corpus, "links", label)).sort()) {
      const source = basename(file, ".tsv");
      if (without.includes(source)) continue;
      for (const { url = "" } of readTable(join(corpus, "links", label, file))) {
        const target = resolveLink(url);
        if (target) listed.push(locate({ target, phishing: label === "phishing", source, kind: "listed" }, sites));
      }
    }
  }

  const mail = new Map<string, Example>();
  for (const [{ label, kind }, raw] of corpusMail(selection)) {
    if (label !== "legit") continue;
    for (const { target } of readMessage(raw).links) {
      if (mail.get(target)?.kind === "mail") continue;
      const link = locate({ target, phishing: false, source: `${kind}-mail`, kind: "mail" }, sites);
      mail.set(target, kind === "generated" || link.place.site.isReserved ? { ...link, kind: "invented" } : link);
    }
  }

  return [...listed, ...mail.values()];
}
