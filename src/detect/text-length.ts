// How much a text says, whatever its script.

/** Chinese, Japanese and Korean take about a third of the characters. */
const DENSE = /[\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3]/g;
/** In characters. No rule tells longer texts apart. */
const LONG = 1000;

/** In Latin letters. */
export function lengthOf(text: string): number {
  return text.length + (text.length < LONG ? 2 * (text.match(DENSE)?.length ?? 0) : 0);
}
