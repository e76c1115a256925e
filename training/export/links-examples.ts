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

/** Training splits these again by 3 and by 4. */
const FOLDS = 12;
const GRAFTS_PER_OWNER = 8;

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

export function gatherExamples(corpus: string, sites: Uint32Array): Example[] {
  const located = (target: string) => ({ target, place: placeOf(splitUrl(target).host, sites) });

  const listed: Example[] = [];
  for (const label of ["phishing", "legit"]) {
    for (const file of readdirSync(join(corpus, "links", label)).sort()) {
      const source = basename(file, ".tsv");
      for (const { url = "" } of readTable(join(corpus, "links", label, file))) {
        const target = resolveLink(url);
        if (target) listed.push({ ...located(target), phishing: label === "phishing", source, kind: "listed" });
      }
    }
  }

  const mail = new Map<string, Example>();
  for (const { id, split, label, kind } of readTable(join(corpus, "mail", "index.tsv"))) {
    if (split !== "train" || label !== "legit") continue;
    for (const { target } of readMessage(readFileSync(join(corpus, "mail", split, label, `${id}.eml`))).links) {
      if (mail.get(target)?.kind === "mail") continue;
      const link = located(target);
      const invented = kind === "generated" || link.place.site.isReserved;
      mail.set(target, { ...link, phishing: false, source: `${kind}-mail`, kind: invented ? "invented" : "mail" });
    }
  }

  const grafted = graft([...mail.values()], listed).map((example) => ({ ...example, ...located(example.target) }));
  return [...listed, ...mail.values(), ...grafted];
}

/**
 * The real mail comes from a few hundred large senders. Moving its trackers' and account pages' subdomains and paths
 * to ordinary small sites teaches that those may have them too. Both halves are of one fold, so no fold leaks.
 */
function graft(mail: readonly Example[], listed: readonly Example[]): Example[] {
  const small: Example[][] = Array.from({ length: FOLDS }, () => []);
  for (const example of listed) {
    const { popularity, isTenant, site, services } = example.place;
    if (!example.phishing && popularity + services === 0 && !isTenant && !site.isIp) {
      small[foldOf(example.place)]?.push(example);
    }
  }
  const used = new Map<string, number>();
  return mail.flatMap(({ target, place, source }): Example[] => {
    const { rest } = splitUrl(target);
    if (rest === "" || source === "personal-mail") return [];
    const count = used.get(ownerOf(place)) ?? 0;
    used.set(ownerOf(place), count + 1);
    const choices = small[foldOf(place)] ?? [];
    const stock = choices[crc32(target) % choices.length];
    if (count >= GRAFTS_PER_OWNER || stock === undefined) return [];
    const host = [place.subdomain, ownerOf(stock.place)].filter(Boolean).join(".");
    return [{ ...stock, target: `https://${host}/${rest}`, kind: "grafted" }];
  });
}
