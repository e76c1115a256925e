// Says how the copies of a logged message are known in a mailbox. The Message-ID alone will not do, as its sender chooses
// it, and could so have anyone's mail removed. The gateway takes X-Mailweir-ID out of all that it is sent.
import { headersOf } from "../../mail/first-headers.js";
import { headerValue } from "../../mail/header-block.js";
import { columnText } from "../../store/column-text.js";
import type { LogEntry } from "../../store/log.js";

export const ID_HEADER = "x-mailweir-id";

export interface Marker {
  readonly at: number;
  /** What the server searches for. It finds parts of values too, so `isOn` has the last word. */
  readonly header: string;
  readonly value: string;
  isOn(raw: Buffer): boolean;
}

/** Undefined for mail whose copies cannot be told from others. */
export function markerOf({ id, at, outcomes, envelope, reply, messageId }: LogEntry): Marker | undefined {
  if (!outcomes.some(({ rule }) => rule === "outgoing")) {
    const isOn = (raw: Buffer): boolean => headersOf(raw).some(({ name, value }) => name === ID_HEADER && value === id);
    return { at, header: ID_HEADER, value: id, isOn };
  }
  // Mail from the site's own accounts is never edited, so Postfix's queue ID stands in. Short ones are used again.
  const queueId = envelope.queueId ?? /queued as (\w+)/.exec(reply)?.[1];
  if (!queueId) return undefined;
  function isOn(raw: Buffer): boolean {
    const headers = headersOf(raw);
    return (
      (messageId === "" || columnText(headerValue(headers, "message-id") ?? "") === messageId) &&
      headerValue(headers, ID_HEADER) === undefined &&
      headers.some(({ name, value }) => name === "received" && value.split(/[\s;]+/).includes(queueId ?? ""))
    );
  }
  return { at, header: "received", value: queueId, isOn };
}

/** Finds these very bytes. */
export function markerIn(raw: Buffer, at: number): Marker {
  const id = headerValue(headersOf(raw), ID_HEADER);
  return { at, header: id ? ID_HEADER : "received", value: id ?? "", isOn: (other) => other.equals(raw) };
}
