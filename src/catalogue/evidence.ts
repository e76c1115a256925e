// Makes text from a message fit to stand in a sentence of ours: one line, of bounded length, that cannot
// reorder or hide the words around it. Escaping for HTML or a header is left to whoever writes those.

const MAX_CHARACTERS = 120;
/** A plugin's own sentence and the cause of a failed scan are whole explanations. */
const MAX_SENTENCE_CHARACTERS = 300;
const SENTENCES = new Set(["text", "cause"]);
/** These tell the truth at their end: `paypal.com.<padding>.evil.example` must not be cut down to its bait. */
const READ_FROM_END = new Set(["host", "domain", "address", "filename"]);

/** Without control, direction and invisible characters. The two joiners stay: Persian and emoji need them. */
export function oneLine(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text.trim();
  return text
    .replace(/[\t-\r\u0085]/g, " ")
    .replace(/(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}]/gu, "")
    .replace(/(\p{M}{4})\p{M}+/gu, "$1")
    .replace(/\s+/g, " ")
    .trim();
}

export function cleanEvidence(key: string, value: string): string {
  const limit = SENTENCES.has(key) ? MAX_SENTENCE_CHARACTERS : MAX_CHARACTERS;
  const line = oneLine(value);
  if (line.length <= limit) return line;
  return oneLine(READ_FROM_END.has(key) ? `…${line.slice(1 - limit)}` : `${line.slice(0, limit - 1).trimEnd()}…`);
}

/** Breaks up hosts, URLs and addresses, so that no mail client turns them into live links. */
export function defang(text: string): string {
  return text
    .replace(/:\/\//g, "[:]//")
    .replace(/(?<=\b(?:mailto|tel|sms|callto)):(?=\S)/gi, "[:]")
    .replace(/\b\d{1,3}(?:\.\d{1,3}){3}\b/g, (address) => address.replaceAll(".", "[.]"))
    .replace(/(?<=[\p{L}\p{M}\p{N}_-])\.(?=\p{L}[\p{L}\p{M}\p{N}-])|(?<=\bwww)\./giu, "[.]");
}
