// Finds the addresses that a client makes clickable in running text, with linkifyjs on the words that may hold one.
// A link needs a scheme, "www." or a path, so `setup.py` and the domain of a mail address are not links.
import { find } from "linkifyjs";
import { enforceLimit } from "../limits.js";

const HINT = /https?:[/\\]{2}|www\.|\.[a-z]{2,24}\//gi;
// Chinese and Japanese put no space after an address, so their punctuation ends a word, as do quotes and angle
// brackets. linkifyjs would read on, and would take Markdown's `[good](bad)` for one link to the good site.
const WORD_END = /[\s<>"`«»“”„‘’…\u3000-\u303f\uff01\uff08\uff09\uff0c\uff1a\uff1b\uff1f\uff61-\uff65]|\][([]|$/g;
const BEFORE_HINT = /[\w.@/\\-]/;
const TRAILING_MARKUP = /[*\\\u00ad]{1,8}$/;
/** A bracket that the word did not open belongs to the sentence, whatever follows it. */
const END_OF_ASIDE = /^([^()]*)\)(?!@)/;
const IPV6_HOST = /(?<=\/\/)\[[\da-f:.]{2,45}\]/gi;
/** A word that is an address and nothing else, as the long tracking links of newsletters are, needs no parser. */
const WHOLE_ADDRESS = /^https?:\/\/[\w.-]+\/(?:[\w.~%&=?#/+:@-]*[\w/=-])?$/i;
const CLICKABLE = /^(?:https?:\/\/|(?:[^/:]*\.)?www\.|[^/:?#]+(?::\d+)?\/)/i;
// These are country suffixes too, but before a slash they are nearly always file names. ASP.NET and its kin are no hosts.
const FILE_PATH =
  /^(?:(?!www\.)[^/:]+\.(?:py|cc|sh|md|rs|pl|pm|so|ac|am|mk|ml|mm|ps|tf|java|zip)|(?:asp|ado|vb)\.net)\//i;
/** Scripts that put no space between an address and the next word. */
const UNSPACED = "\\u0e00-\\u0e7f\\u3040-\\u9fff\\uac00-\\ud7af";
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`);
// After a Latin host, they are the sentence going on, unless more of a host follows.
const SENTENCE_AFTER_HOST = new RegExp(
  `^(?:https?://)?[a-z\\d.-]+\\.[a-z]{2,}(?=[${UNSPACED}][^./@]*(?:\\.?$|https?://|www\\.))`,
  "i",
);
// So they are after a Latin letter of the path, and after a slash if they begin with a particle.
const SENTENCE_START = new RegExp(
  `(?<=[\\w)])[${UNSPACED}]|を|(?<=/)(?:から|より|まで|[にでへの](?![ぁ-ゖ])|で[すし]|에서|으?로(?![가-힣])|[을를에](?![가-힣]))`,
);
/** As in `/2024年報告.pdf`. */
const PATH_GOES_ON = new RegExp(`^(?:(?!https?:|www\\.)[\\w${UNSPACED}-]){1,200}(?:[/=&%]|\\.[a-z]{2,5}\\b)`, "i");

export interface TextLink {
  /** As it is written; one without a scheme is meant for http. */
  readonly url: string;
  readonly start: number;
}

export function findTextLinks(text: string): string[] {
  return locateTextLinks(text).map(({ url }) => url);
}

export function locateTextLinks(text: string): TextLink[] {
  const found: TextLink[] = [];
  let end = 0;
  let wordEnd = 0;
  HINT.lastIndex = 0;
  for (let hint = HINT.exec(text); hint; hint = HINT.exec(text)) {
    let start = hint.index;
    if (!hint[0].includes(":")) while (start > end && BEFORE_HINT.test(text.charAt(start - 1))) start--;
    WORD_END.lastIndex = HINT.lastIndex;
    if (wordEnd < HINT.lastIndex) wordEnd = WORD_END.exec(text)?.index ?? text.length;
    const word = text.slice(start, wordEnd);
    const isWhole = WHOLE_ADDRESS.test(word);
    const address = isWhole ? word : beforeSentence(word);
    end = start + address.length;
    HINT.lastIndex = Math.max(end, HINT.lastIndex);
    if (isWhole) found.push({ url: word, start });
    else for (const link of addressesIn(address)) found.push({ url: link.url, start: start + link.start });
  }
  return found;
}

function beforeSentence(word: string): string {
  enforceLimit("characters in a word with an address", word.length);
  if (!HAS_UNSPACED.test(word)) return word;
  const host = SENTENCE_AFTER_HOST.exec(word)?.[0];
  if (host) return host;
  const path = word.search(/(?<![:/])\/|[?#]/);
  const sentence = path < 0 ? undefined : SENTENCE_START.exec(word.slice(path))?.index;
  return sentence === undefined || PATH_GOES_ON.test(word.slice(path + sentence))
    ? word
    : word.slice(0, path + sentence);
}

function addressesIn(word: string): TextLink[] {
  // linkifyjs knows neither backslashes for slashes nor IPv6 hosts, so it gets stand-ins of the same length.
  const legible = word
    .replace(TRAILING_MARKUP, "")
    .replace(END_OF_ASIDE, "$1 ")
    .replaceAll("\\", "/")
    .replace(IPV6_HOST, (host) => "x".repeat(host.length));
  return find(legible, "url")
    .filter(
      ({ value, start }) => CLICKABLE.test(value) && !FILE_PATH.test(value) && !/[@/]/.test(legible.charAt(start - 1)),
    )
    .map(({ start, end }) => ({ url: word.slice(start, end), start }));
}
