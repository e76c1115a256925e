// Reads a download as the scanners will, and prints its number of entries or its fault.
// A long list takes seconds, for which the gateway's own process would serve no mail.
import { readFileSync } from "node:fs";
import { listIn } from "../../plugins/block-list/list-file.js";
import { decodeText } from "../mail/mime/content.js";

/** Only these mean that there is nothing to block. A header alone, or an API's refusal with no data, may not. */
const isMeantEmpty = (text: string): boolean =>
  /^\s*\[\s*\]\s*$/.test(text) || (/^[#!]/m.test(text) && !/^[^\S\r\n]*[^\s#!]/m.test(text));

/** A line of words, as in a refusal that names the provider's own page. */
const PROSE = /^[^\S\r\n]*\p{L}+[,:]? \p{L}+[,:]? \p{L}/gmu;

function count(bytes: Buffer): { entries: number } | { fault: string } {
  try {
    const [{ size }, text] = [listIn(bytes), decodeText(bytes)];
    if (size > 0 && (text.match(PROSE)?.length ?? 0) >= size) return { fault: "it is a message, and not a list" };
    // "404: Not Found" has a number, which a URL may have for a host.
    if ((size > 0 && /\S\.\S/.test(text)) || isMeantEmpty(text)) return { entries: size };
    return { fault: "it is empty of addresses and hosts; a list without entries holds only # comments" };
  } catch (error) {
    return { fault: (error as Error).message };
  }
}

process.stdout.write(JSON.stringify(count(readFileSync(process.argv[2] ?? ""))));
