// The little that the gateway reads of a message itself. It is bounded, as this process has no deadline over it.
import { parseSender } from "./address.js";
import { headerValue, splitHeaderBlock } from "./header-block.js";
import type { Header, Mailbox } from "./message.js";

const MAX_HEADER_BYTES = 128 * 1024;
const MAX_VALUE_CHARS = 2000;

export function headersOf(raw: Buffer): readonly Header[] {
  const { fields } = splitHeaderBlock(raw.subarray(0, MAX_HEADER_BYTES));
  return fields.map(({ name, value }) => ({ name, value: value.slice(0, MAX_VALUE_CHARS) }));
}

export function senderIn(headers: readonly Header[]): Mailbox {
  return parseSender(headerValue(headers, "from") ?? "");
}
