// The sandboxed frame in which a page shows a message, and the answer that fills it.
import type { FastifyReply } from "fastify";
import type { VNode } from "preact";
import type { Assessment } from "../../detect/assessment.js";
import type { WebParts } from "../site.js";
import { Card } from "../ui/blocks.js";
import { useView } from "../ui/view.js";

const PREVIEW_POLICY =
  "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'";

const UNREAD = { sentences: [], links: [], action: "not-scanned" } as const;

export function PreviewCard({ of }: { of: string }): VNode {
  const words = useView().words.message;
  return (
    <Card title={words.preview} help={words.previewHelp}>
      <iframe class="preview" title={words.preview} sandbox="" src={`${of}/preview`} />
    </Card>
  );
}

export async function sendPreview(
  { previews }: WebParts,
  reply: FastifyReply,
  bytes: () => Promise<Buffer>,
  { sentences, links, action }: Pick<Assessment, "sentences" | "links" | "action"> = UNREAD,
): Promise<FastifyReply> {
  reply.header("content-security-policy", PREVIEW_POLICY);
  // A QR code on the screen is a live link, and mail that was not scanned may hold one.
  const pictures = action !== "not-scanned" && !links.some(({ foundIn }) => foundIn === "qr");
  const page = await previews.draw(async () => ({
    raw: await bytes(),
    sentences: sentences.map(({ text }) => text),
    pictures,
  }));
  return page === undefined ? reply.page(<NoPreview />) : reply.type("text/html; charset=utf-8").send(page);
}

function NoPreview(): VNode {
  return <p>{useView().words.message.noPreview}</p>;
}
