// The process that draws previews. A message that it cannot read ends it, which its parent takes for an answer.
import { type PreviewOrder, previewPage } from "./preview-page.js";

process.on("message", async (order: PreviewOrder) => process.send?.(await previewPage(order)));
