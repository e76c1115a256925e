// Reports the web addresses in QR codes. A code that holds anything else, as a ticket's or a payment slip's does,
// counts for nothing. A picture that comes again, as logos do, is not decoded again.
import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { type CreatePlugin, findTextLinks, resolveLink } from "../../src/plugins/api.js";
import { decodeQrCodes } from "./decode.js";

/** No picture this small holds a code with an address. */
const MIN_PICTURE_BYTES = 120;
const REMEMBERED_PICTURES = 5000;
/** The link is judged on its own; this is for moving the reader to a phone, where no filter or preview helps. */
const ELSEWHERE_WEIGHT = 2;
const AT_SENDER_WEIGHT = 0.5;
/** Phishing kits put the victim's mail address in the link, to fill in their sign-in page. */
const NAMES_READER_WEIGHT = 4.5;
const MAIL_ADDRESS = /\w(?:@|%40)[\w-]+\.[a-z]{2}/i;

const create: CreatePlugin = () => {
  const remembered = new LRUCache<string, string[]>({ max: REMEMBERED_PICTURES });
  return {
    async inspectFile({ content, kind }, report) {
      const picture = content();
      if (
        picture.length < MIN_PICTURE_BYTES ||
        (kind === "svg" && !/<(?:path|rect|image|poly)/.test(picture.toString()))
      )
        return;
      const key = createHash("sha256").update(picture).digest("base64");
      let addresses = remembered.get(key);
      if (!addresses) {
        report.checkTime();
        addresses = (await decodeQrCodes(picture, kind === "svg")).flatMap(addressesIn);
        remembered.set(key, addresses);
      }
      for (const url of addresses) {
        const target = resolveLink(url);
        if (target === undefined) continue;
        const link = new URL(target);
        report.link({ url }, "qr");
        report.reason({
          code: "qr-code",
          evidence: { host: link.hostname },
          weight: weigh(link, report.message.from.address),
        });
      }
    },
  };
};
export default create;

function addressesIn(text: string): string[] {
  // A phone offers to open a code that is only a host name.
  const written = /^[a-z][\w-]*(?:\.[\w-]+)*\.[a-z]{2,}$/i.test(text) ? findTextLinks(`${text}/`) : findTextLinks(text);
  return written.map((url) => (/^https?:/i.test(url) ? url : `http://${url}`));
}

function weigh({ hostname, pathname, search, hash }: URL, sender: string): number {
  const domain = sender.slice(sender.lastIndexOf("@") + 1);
  const site = hostname.replace(/^www\./, "");
  if (`.${site}`.endsWith(`.${domain}`) || domain.endsWith(`.${site}`)) return AT_SENDER_WEIGHT;
  const tail = pathname + search + hash;
  const decoded = tail.split(/[^\w+]/).map((piece) => Buffer.from(piece, "base64").toString("latin1"));
  return [tail, ...decoded].some((text) => MAIL_ADDRESS.test(text)) ? NAMES_READER_WEIGHT : ELSEWHERE_WEIGHT;
}
