// Cuts text into the sentences and words that the wording model reads, in training and in use alike.
// Web addresses, digits, letter case and decoration are taken out: they tell who collected a message, not what it asks.

/** In characters. Longer runs, as in Chinese or Japanese, are cut, which keeps the tokenizer linear. */
const WORD = /[\p{L}\p{M}]{1,24}|0{1,10}|([.,!?:%#*&'。、\p{Sc}\p{Extended_Pictographic}])\1*/gu;
/** A line that goes on in lower case was wrapped, not ended. */
const SENTENCE_END = /(?<=[.!?]) (?=[^a-z])|(?<=[。！？])|\n(?![a-z])/;
const SUBJECT_PREFIXES = /^(?:\s*(?:\[[^\]]{0,40}\]|(?:re|fwd?|aw|wg|res?|enc|tr|rv|sv)\s?:))+/i;

/** The subject without reply marks and list tags, then the sentences of the text, each as it stands in the message. */
export function sentencesOf(subject: string, text: string): string[] {
  return [subject.replace(SUBJECT_PREFIXES, "").trim(), ...text.split(SENTENCE_END)];
}

/** The stretches between white space. */
export function chunksOf(sentence: string): string[] {
  return sentence.split(/\s+/);
}

export function wordsOf(chunk: string): string[] {
  const plain = chunk.toLowerCase();
  const address = plain.search(/https?:\/\/|www\./);
  const prose = address < 0 ? plain : plain.slice(0, address);
  if (/\w@[\w-]+\.\w/.test(prose)) return ["@"];
  const uniform = prose.replace(/\d/g, "0").replaceAll("’", "'");
  return Array.from(uniform.matchAll(WORD), ([word, symbol]) => symbol ?? word);
}
