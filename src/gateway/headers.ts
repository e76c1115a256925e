// The little that the gateway reads of a message itself. It is bounded, as this process has no deadline over it.
import { notScanned } from "../detect/assessment.js";
import { decodeHeaderText, parseSender } from "../mail/address.js";
import { headerValue, splitHeaderBlock } from "../mail/header-block.js";
import type { Header, Mailbox } from "../mail/message.js";
import type { Scan } from "../scan/scanner.js";

const MAX_HEADER_BYTES = 128 * 1024;
const MAX_VALUE_CHARS = 2000;

export function headersOf(raw: Buffer): readonly Header[] {
  const { fields } = splitHeaderBlock(raw.subarray(0, MAX_HEADER_BYTES));
  return fields.map(({ name, value }) => ({ name, value: value.slice(0, MAX_VALUE_CHARS) }));
}

export function senderIn(headers: readonly Header[]): Mailbox {
  return parseSender(headerValue(headers, "from") ?? "");
}

/** Stands in for the scan of a message that ended its scanner, with enough to recognise it in the quarantine. */
export function unscanned(raw: Buffer, cause: string): Scan {
  const headers = headersOf(raw);
  return {
    from: senderIn(headers),
    subject: decodeHeaderText(headerValue(headers, "subject") ?? ""),
    messageId: headerValue(headers, "message-id") ?? "",
    assessment: notScanned(cause),
  };
}
