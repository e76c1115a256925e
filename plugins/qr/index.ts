// Reports the web addresses in QR codes. A code that holds anything else, as a ticket's or a payment slip's does,
// counts for nothing. A picture that comes again, as logos do, is not decoded again.
import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import {
  type CreatePlugin,
  decodeText,
  findTextLinks,
  type Message,
  type Report,
  resolveLink,
} from "../../src/plugins/api.js";
import { decodeQrCodes } from "./decode.js";
import { planSearch } from "./search.js";
import { mayHoldTypesetCode, typesetCodes } from "./typeset.js";

/** No picture this small holds a code with an address. */
const MIN_PICTURE_BYTES = 120;
const SHAPES = /<(?:path|rect|image|poly)/;
const REMEMBERED_PICTURES = 5000;
/** Logos and banners come again. Photographs and scans do not, and their hash would add a tenth to their cost. */
const MAX_REMEMBERED_BYTES = 600_000;
/** Ten times a code in cells with a style each. More is a table of figures. */
const MAX_TYPESET_CHARS = 2_000_000;
const TYPESET_CHARS_PER_MS = 10_000;
/** The link is judged on its own; this is for moving the reader to a phone, where no filter or preview helps. */
const ELSEWHERE_WEIGHT = 2;
/** It leads to the sender, or where a link in plain sight leads too, as on a bill. */
const OPEN_WEIGHT = 0.5;
/** Phishing kits put the victim's mail address in the link, to fill in their sign-in page. */
const NAMES_READER_WEIGHT = 4.5;
const MAIL_ADDRESS = /\w(?:@|%40)[\w-]+\.[a-z]{2}/i;

const create: CreatePlugin = () => {
  const remembered = new LRUCache<string, string[]>({ max: REMEMBERED_PICTURES });
  return {
    inspectMessage(report) {
      for (const source of report.message.markup) searchTypeset(source, report);
    },

    async inspectFile({ content, kind }, report) {
      const bytes = content();
      if (kind === "html") return searchTypeset(decodeText(bytes, undefined, true), report);
      if (bytes.length < MIN_PICTURE_BYTES || (kind === "svg" && !SHAPES.test(bytes.toString()))) return;
      const key =
        bytes.length <= MAX_REMEMBERED_BYTES ? createHash("sha256").update(bytes).digest("base64") : undefined;
      const known = key && remembered.get(key);
      if (known) return reportCodes(known, report);
      const search = await planSearch(bytes, report);
      if (!search) return;
      if (search.partial) report.unread("length");
      const work = async (report: Report): Promise<void> => {
        // A letterhead is on every page.
        const texts = (key && remembered.get(key)) || (await search.run(report));
        if (key && !search.partial) remembered.set(key, texts);
        reportCodes(texts, report);
      };
      report.later(search.cost, work, { unlessSettled: true });
    },
  };
};
export default create;

function searchTypeset(source: string, report: Report): void {
  if (source.length > MAX_TYPESET_CHARS || !mayHoldTypesetCode(source)) return;
  report.later(source.length / TYPESET_CHARS_PER_MS, async (report) => {
    for (const code of typesetCodes(source)) reportCodes(await decodeQrCodes(code, report), report);
  });
}

function reportCodes(texts: readonly string[], report: Report): void {
  for (const url of texts.flatMap(addressesIn)) {
    const target = resolveLink(url);
    if (target === undefined) continue;
    const link = new URL(target);
    report.link({ url }, "qr");
    const weight = weigh(link, report.message);
    report.reason({ code: "qr-code", evidence: { host: link.hostname }, weight });
  }
}

function addressesIn(text: string): string[] {
  // A phone offers to open a code that is only a host name.
  const written = /^[a-z][\w-]*(?:\.[\w-]+)*\.[a-z]{2,}$/i.test(text) ? findTextLinks(`${text}/`) : findTextLinks(text);
  return written.map((url) => (/^https?:/i.test(url) ? url : `http://${url}`));
}

function weigh({ href, hostname, pathname, search, hash }: URL, { from, links }: Message): number {
  const domain = from.address.slice(from.address.lastIndexOf("@") + 1);
  const site = hostname.replace(/^www\./, "");
  if (`.${site}`.endsWith(`.${domain}`) || domain.endsWith(`.${site}`)) return OPEN_WEIGHT;
  const tail = pathname + search + hash;
  const decoded = tail.split(/[^\w+]/).map((piece) => Buffer.from(piece, "base64").toString("latin1"));
  if ([tail, ...decoded].some((text) => MAIL_ADDRESS.test(text))) return NAMES_READER_WEIGHT;
  return links.some(({ target, hidden }) => target === href && !hidden) ? OPEN_WEIGHT : ELSEWHERE_WEIGHT;
}
