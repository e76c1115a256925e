// Reads web addresses as people paste them: without a scheme, defanged, in quotes, with any line ends.
import type { Readable } from "node:stream";
import { UserError } from "../user-error.js";

/** Browsers refuse anything longer. The rest of such a line is dropped, which keeps memory constant. */
const MAX_LINE_CHARACTERS = 2 * 1024 * 1024;

/** The lines that are not blank, trimmed, in batches as they arrive. */
export async function* lineBatches(input: Readable): AsyncGenerator<string[]> {
  const filled = (lines: string[]): string[] => lines.map((line) => line.trim()).filter(Boolean);
  let unfinished = "";
  let isFirst = true;
  for await (const chunk of input.setEncoding("utf8") as AsyncIterable<string>) {
    // Every address has Latin letters or dots, and UTF-16 puts a zero byte beside each.
    if (isFirst && /\0[^\0]\0/.test(chunk.slice(0, 100)))
      throw new UserError('The list of addresses is in UTF-16 ("Unicode" in Windows). Save it as UTF-8.');
    isFirst = false;
    const lines = chunk.split(/[\r\n]/);
    lines[0] = unfinished.length < MAX_LINE_CHARACTERS ? unfinished + lines[0] : unfinished;
    unfinished = lines.pop() ?? "";
    yield filled(lines);
  }
  yield filled([unfinished]);
}

/** The address that was meant. Text that is none comes back for the scanner to refuse. */
export function pastedUrl(pasted: string): string {
  const url = pasted
    .trim()
    .replace(/^["'<](.*)["'>]$/, "$1")
    .replace(/ ?(?:\[(?:\.|dot)\]|\((?:\.|dot)\)|\{\.\}) ?/gi, ".")
    .replace(/\[(:|:\/\/|\/)\]/g, "$1")
    .replace(/^h(?:xx|\*\*)p(?=s?:)/i, "http");
  // "shop.example:8080" has a port, not a scheme; "anna@shop.example" and "hello" are no web addresses.
  const bareHost = /^(?:\/\/)?(?:[^\s/:@?#.]+(?:\.[^\s/:@?#.]+)+\.?|\[[\da-f:]+\])(?::\d+)?(?:[/?#]|$)/i.test(url);
  return bareHost ? `http://${url.replace(/^\/\//, "")}` : url;
}
