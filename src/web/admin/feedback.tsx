// What people's decisions have taught the gateway: the senders whose similar mail is let through, and the
// decisions themselves as a labelled folder.
import { pipeline } from "node:stream";
import { createGzip } from "node:zlib";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { lureName } from "../../catalogue/catalogue.js";
import type { Lure } from "../../detect/lure.js";
import { namesOf } from "../../policy/lists.js";
import { type Scope, SITE } from "../../policy/settings.js";
import type { ReleasedSender } from "../../policy/similar-mail.js";
import { decisions } from "../../review/decisions.js";
import { timeOf } from "../../store/ids.js";
import type { Store } from "../../store/store.js";
import { visitorOf } from "../access/visitor.js";
import { removalNotice } from "../changes.js";
import { readInput } from "../refusal.js";
import { pageOf, pageQuery } from "../review/queries.js";
import type { WebParts } from "../site.js";
import { Card, Empty, Foreign, Paging, Table, Time } from "../ui/blocks.js";
import { Button, Form } from "../ui/controls.js";
import { withQuery } from "../ui/view.js";
import { ListsPage } from "./lists-page.js";

/** One message is in memory at a time, and the packing is done off the event loop. */
async function archiveOf(store: Store): Promise<NodeJS.ReadableStream> {
  const archive = (await import("tar-stream")).pack();
  async function fill(): Promise<void> {
    for await (const { label, filename, raw } of decisions(store)) {
      const header = { name: `decisions/${label === "phishing" ? "phishing" : "legit"}/${filename}`, mode: 0o600 };
      await new Promise<void>((resolve, reject) =>
        archive.entry(header, raw, (error) => (error ? reject(error) : resolve())).on("error", reject),
      );
    }
    archive.finalize();
  }
  fill().catch((error: Error) => archive.destroy(error));
  // A failure destroys the last stream, which breaks off the download.
  return pipeline(archive, createGzip(), () => {});
}

/** One row a sender, however many of their messages were released. */
interface Row {
  /** Of the first release. */
  readonly id: string;
  readonly sender: string;
  readonly scopes: Set<Scope>;
  readonly lures: Set<Lure>;
}

function rowsOf(releases: readonly ReleasedSender[]): Row[] {
  const rows = new Map<string, Row>();
  for (const { id, sender, scope, lure } of releases) {
    const row: Row = rows.get(sender) ?? { id, sender, scopes: new Set(), lures: new Set() };
    rows.set(sender, row);
    row.scopes.add(scope);
    if (lure) row.lures.add(lure);
  }
  return [...rows.values()].sort((a, b) => (a.id < b.id ? 1 : -1));
}

export function feedbackRoutes(server: FastifyInstance, { policy, store, audit }: WebParts): void {
  server.get("/lists/feedback", (request, reply) => {
    const newest = rowsOf(policy.releasedSenders);
    const page = pageOf(newest, readInput(pageQuery, request.query), ({ sender, scopes }) => [sender, ...scopes]);
    return reply.page(
      <ListsPage>
        <Card
          title="Export decisions"
          help='Mail that was confirmed as phishing or released as not phishing, or marked in a trial, in the folders that "mailweir evaluate" and training read.'
        >
          <Form action="/lists/feedback/export">
            <Button icon="download">Download the labelled folder</Button>
          </Form>
        </Card>
        <Card
          title="Released as not phishing"
          help="Similar mail from these senders is delivered, as long as SPF or DKIM vouches for it."
          flush
        >
          {page.items.length === 0 ? (
            <Empty title="No senders" />
          ) : (
            <Table heads={["Sender", "Mistaken for", "For", "Since", <span class="unseen">Actions</span>]}>
              {page.items.map(({ id, sender, scopes, lures }) => (
                <tr>
                  <td>
                    <strong>
                      <Foreign text={sender} />
                    </strong>
                  </td>
                  <td>{[...lures].map((lure) => lureName(lure, "en")).join(", ")}</td>
                  <td data-label="For">
                    <Foreign text={scopes.has(SITE) ? "" : [...scopes].join(", ")} fallback="Everyone" />
                  </td>
                  <td class="nowrap">
                    <Time at={timeOf(id)} />
                  </td>
                  <td>
                    <Form action="/lists/feedback/forget" values={{ id }}>
                      <Button look="quiet">Forget</Button>
                    </Form>
                  </td>
                </tr>
              ))}
            </Table>
          )}
          <Paging page={page} />
        </Card>
      </ListsPage>,
    );
  });

  server.post("/lists/feedback/forget", async (request, reply) => {
    const { id } = readInput(z.object({ id: z.string() }), request.body);
    const sender = policy.releasedSenders.find((candidate) => candidate.id === id)?.sender;
    if (sender === undefined) return reply.redirect(withQuery("/lists/feedback", removalNotice(false)), 303);
    await policy.forgetReleased(sender);
    await audit.record(visitorOf(request), "forget-sender", sender);
    const names = namesOf(sender);
    const entry = policy.entries.find((other) => other.list === "allow" && names.includes(other.sender))?.id;
    return reply.redirect(withQuery("/lists/feedback", { done: "saved", note: entry && "overruled", entry }), 303);
  });

  server.post("/lists/feedback/export", async (request, reply) => {
    await audit.record(visitorOf(request), "export-decisions");
    return reply
      .type("application/gzip")
      .header("content-disposition", 'attachment; filename="mailweir-decisions.tar.gz"')
      .send(await archiveOf(store));
  });
}
