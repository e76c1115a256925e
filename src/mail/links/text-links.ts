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
// These are country suffixes too, but before a slash they are nearly always file names.
const FILE_PATH = /^(?!www\.)[^/:]+\.(?:py|cc|sh|md|rs|pl|pm|so|ac|am|mk|ml|mm|ps|tf|java|zip)\//i;
// Script that follows a Latin host without a slash is the sentence going on.
const SENTENCE_AFTER_HOST = /^((?:https?:\/\/)?[a-z\d.-]+\.[a-z]{2,})[\u3040-\u9fff\uac00-\ud7af][^./]*$/i;

/** Each as it is written; one without a scheme is meant for http. */
export function findTextLinks(text: string): string[] {
  const found: string[] = [];
  let end = 0;
  HINT.lastIndex = 0;
  for (let hint = HINT.exec(text); hint; hint = HINT.exec(text)) {
    let start = hint.index;
    if (!hint[0].includes(":")) while (start > end && BEFORE_HINT.test(text.charAt(start - 1))) start--;
    WORD_END.lastIndex = HINT.lastIndex;
    end = WORD_END.exec(text)?.index ?? text.length;
    HINT.lastIndex = end;
    const word = text.slice(start, end);
    if (WHOLE_ADDRESS.test(word)) found.push(word);
    else for (const address of addressesIn(word)) found.push(address);
  }
  return found;
}

function addressesIn(word: string): string[] {
  enforceLimit("characters in a word with an address", word.length);
  // linkifyjs knows neither backslashes for slashes nor IPv6 hosts, so it gets stand-ins of the same length.
  const legible = (SENTENCE_AFTER_HOST.exec(word)?.[1] ?? word)
    .replace(TRAILING_MARKUP, "")
    .replace(END_OF_ASIDE, "$1 ")
    .replaceAll("\\", "/")
    .replace(IPV6_HOST, (host) => "x".repeat(host.length));
  return find(legible, "url")
    .filter(
      ({ value, start }) => CLICKABLE.test(value) && !FILE_PATH.test(value) && !/[@/]/.test(legible.charAt(start - 1)),
    )
    .map(({ start, end }) => word.slice(start, end));
}
