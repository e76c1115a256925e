// Finds the addresses that a client makes clickable in running text. A link needs a scheme, "www." or a path after
// a real suffix, so `setup.py` and the domain of a mail address are not links.
import { parse as parseHost } from "tldts";

const HINT = /https?:[/\\]{2}|www\.|\.[a-z]{2,24}\//gi;
// Chinese and Japanese put no space after an address, so their punctuation ends it, as do quotes and angle brackets.
const UP_TO_BRACKET = /[^()[\]{}\s<>"`«»“”„‘’…\u3000-\u303f\uff01\uff08\uff09\uff0c\uff1a\uff1b\uff1f\uff61-\uff65]*/y;
const HOST_LETTER = /[a-z\d.-]/i;
const MAX_HOST_CHARS = 253;
// Script that follows a Latin host without a slash is the sentence going on.
const SENTENCE_AFTER_HOST = /^((?:https?:\/\/)?[a-z\d.-]+\.[a-z]{2,})[\u3040-\u9fff\uac00-\ud7af][^./]*$/i;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };
// These are country suffixes too, but before a slash they are nearly always file names.
const FILE_ENDING = /\.(?:py|cc|sh|md|rs|pl|pm|so|ac|am|mk|ml|mm|ps|tf|java|zip)$/i;

/** Each as it is written; one without a scheme is meant for http. */
export function findTextLinks(text: string): string[] {
  const found: string[] = [];
  HINT.lastIndex = 0;
  for (let hint = HINT.exec(text); hint; hint = HINT.exec(text)) {
    const hasScheme = hint[0].includes(":");
    const start = hasScheme ? hint.index : startOfBareHost(text, hint.index, hint[0]);
    if (start === undefined) continue;
    const written = trimSentence(text.slice(start, endOfAddress(text, HINT.lastIndex)));
    if (hasScheme || isPublicHost(written.split(/[/:?#]/, 1)[0] ?? "")) found.push(written);
    HINT.lastIndex = Math.max(HINT.lastIndex, start + written.length);
  }
  return found;
}

function startOfBareHost(text: string, hintAt: number, hint: string): number | undefined {
  let start = hintAt;
  if (hint.startsWith(".")) {
    while (start > 0 && hintAt - start < MAX_HOST_CHARS && HOST_LETTER.test(text.charAt(start - 1))) start--;
    while (start < hintAt && /[.-]/.test(text.charAt(start))) start++;
    if (start === hintAt || FILE_ENDING.test(hint.slice(0, -1))) return undefined;
  }
  return /[\w@/\\]/.test(text.charAt(start - 1)) ? undefined : start;
}

function isPublicHost(host: string): boolean {
  const { isIcann, domain } = parseHost(host);
  return !host.includes("@") && isIcann === true && domain !== null;
}

/** An address may hold brackets, but one that it did not open ends it. */
function endOfAddress(text: string, from: number): number {
  const closers: string[] = [];
  for (let at = from; ; at++) {
    UP_TO_BRACKET.lastIndex = at;
    UP_TO_BRACKET.test(text);
    at = UP_TO_BRACKET.lastIndex;
    const closer = CLOSERS[text.charAt(at)];
    if (closer !== undefined) closers.push(closer);
    else if (closers.pop() !== text.charAt(at)) return at;
  }
}

/** Takes off what belongs to the sentence. */
function trimSentence(candidate: string): string {
  let end = candidate.length;
  while (end > 0 && ".,;:!?'*|([{".includes(candidate.charAt(end - 1))) end--;
  const address = candidate.slice(0, end);
  return SENTENCE_AFTER_HOST.exec(address)?.[1] ?? address;
}
