// What administrators are told about how a message arrived, on the pages of the quarantine and the log.
import type { ComponentChildren, VNode } from "preact";
import type { Policy } from "../../live-policy/live-policy.js";
import type { Envelope } from "../../mail/envelope.js";
import { Foreign, Notice } from "../ui/blocks.js";
import { StaffLink } from "../ui/controls.js";
import { MISSES } from "./terms.js";

export const sizeText = (bytes: number): string => `${Math.ceil(bytes / 1024).toLocaleString("en")} KB`;

export function envelopeFacts({
  envelope,
  messageId,
  size,
}: {
  envelope: Envelope;
  messageId: string;
  size: number;
}): [string, ComponentChildren][] {
  const { sender, client, queueId } = envelope;
  return [
    ["Envelope sender", <Foreign text={sender} fallback="<>" />],
    ["Client", client && <Foreign text={client.name ? `${client.address} (${client.name})` : client.address} />],
    ["Message-ID", messageId && <Foreign text={messageId} />],
    ["Queue ID", queueId && <Foreign text={queueId} />],
    ["Size", sizeText(size)],
  ];
}

export function MissedEntries({ missed }: { missed: ReturnType<Policy["missedEntries"]> }): VNode {
  return (
    <>
      {missed.map(({ entry, why }) => (
        <Notice tone="info">
          The allow entry for{" "}
          <StaffLink href={`/lists?${new URLSearchParams({ search: entry.sender })}`} otherwise={entry.sender}>
            {entry.sender}
          </StaffLink>{" "}
          does not match this message: {MISSES[why]}
        </Notice>
      ))}
    </>
  );
}
