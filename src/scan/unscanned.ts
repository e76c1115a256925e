// Stands in for the scan of a message that could not be read, with enough to recognise it in the quarantine.
import { notScanned } from "../detect/assessment.js";
import { decodeHeaderText } from "../mail/address.js";
import { headersOf, senderIn } from "../mail/first-headers.js";
import { headerValue } from "../mail/header-block.js";
import type { Scan } from "./scanner.js";

export function unscanned(raw: Buffer, cause: string): Scan {
  const headers = headersOf(raw);
  return {
    from: senderIn(headers),
    subject: decodeHeaderText(headerValue(headers, "subject") ?? ""),
    messageId: headerValue(headers, "message-id") ?? "",
    assessment: notScanned(cause),
  };
}
