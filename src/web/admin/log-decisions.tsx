// The buttons with which an administrator marks a logged message or blocks its sender, and the route behind them.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";
import { blockSender, labelEntry } from "../../review/logged-mail.js";
import type { LogEntry } from "../../store/log.js";
import { visitorOf } from "../access/visitor.js";
import { Refusal, readInput } from "../refusal.js";
import { noticeOf } from "../review/notice.js";
import type { WebParts } from "../site.js";
import { Button, Form } from "../ui/controls.js";
import { withQuery } from "../ui/view.js";
import { entryText } from "./terms.js";

const decisionForm = z.object({
  action: z.enum(["phishing", "legitimate", "unmark", "block"]),
  page: z.string().optional(),
});

export async function entryFor({ store }: WebParts, params: unknown): Promise<LogEntry> {
  const entry = await store.log.get((params as { id: string }).id);
  if (!entry) throw new Refusal("missing");
  return entry;
}

export function logDecisionRoutes(server: FastifyInstance, site: WebParts): void {
  server.post("/log/:id", async (request, reply) => {
    const [visitor, entry] = [visitorOf(request), await entryFor(site, request.params)];
    const { action, page = `/log/${entry.id}` } = readInput(decisionForm, request.body);
    const named = `log entry ${entry.id} from ${entry.from.address}: ${entry.subject}`;
    if (action === "block") {
      const result = await blockSender(site, visitor.holder, entry);
      if ("saved" in result && result.saved) {
        await site.audit.record(visitor, "block", `${entryText(result.saved)} From ${named}`, { logId: entry.id });
        for (const old of result.replaced) await site.audit.record(visitor, "remove-entry", entryText(old));
      }
      return reply.redirect(withQuery(page, noticeOf("block", [result], 1)), 303);
    }
    const result = await labelEntry(site, visitor.holder, entry, action === "unmark" ? null : action);
    if (result)
      await site.audit.record(visitor, action === "unmark" ? action : `mark-${action}`, named, { logId: entry.id });
    const told = action === "phishing" ? { done: "confirm", count: "1" } : { done: "saved" };
    return reply.redirect(
      withQuery(page, { ...told, note: result?.remembered === false ? "notLearnt" : undefined }),
      303,
    );
  });
}

/** Of mail in a trial, the question is whether the verdict was right. */
export function Decisions({ entry, inTrial, inRow }: { entry: LogEntry; inTrial: boolean; inRow?: boolean }): VNode {
  const button = { name: "action", look: inRow ? "quiet" : undefined } as const;
  const [right, wrong] = inRow ? ["Right", "Wrong"] : ["Right: it is phishing", "Wrong: it is legitimate"];
  return (
    <Form action={`/log/${entry.id}`} class={inRow ? "row unwrapped" : "row decide"}>
      {entry.label ? (
        <Button {...button} value="unmark" icon="back">
          {inRow ? "Undo" : "Undo the mark"}
        </Button>
      ) : (
        <Button {...button} value="phishing" icon={inTrial ? "check" : "flag"}>
          {inTrial ? right : "Mark as phishing"}
        </Button>
      )}
      {inTrial && !entry.label && (
        <Button {...button} value="legitimate" icon="ban">
          {wrong}
        </Button>
      )}
      {!inRow && !entry.outgoing && (
        <Button {...button} value="block" icon="ban">
          Block sender
        </Button>
      )}
    </Form>
  );
}
