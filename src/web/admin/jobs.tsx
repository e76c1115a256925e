// Recurring jobs that have failed, with a button to run each again.
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import type { JOBS } from "../../jobs/jobs.js";
import { visitorOf } from "../access/visitor.js";
import { readInput } from "../refusal.js";
import type { WebParts } from "../site.js";
import { Card, Empty, Foreign, Table, Time } from "../ui/blocks.js";
import { Button, Form } from "../ui/controls.js";
import { Page } from "../ui/frame.js";

const TITLES: Readonly<Record<string, string>> = {
  outbox: "Sending copies, releases and reports",
  reports: "Users' reports",
  summary: "The administrators' summary",
  jump: "Watching the share of held mail",
  loop: "Watching for mail loops",
  directory: "Reading the directory",
  refusals: "Telling users of refused releases",
  retraction: "Taking mail back from the mailboxes",
  listed: "Looking for newly listed links in delivered mail",
  events: "Sending events to the webhook",
  retention: "Deleting old mail and records",
} satisfies Record<keyof typeof JOBS, string>;

export function jobRoutes(server: FastifyInstance, { jobs, audit }: WebParts): void {
  server.get("/jobs", async (_, reply) => {
    const failed = (await jobs?.()?.failed()) ?? [];
    return reply.page(
      <Page title="Jobs" intro="Work in the background that has failed. Each job also runs again at its next turn.">
        <Card flush>
          {failed.length === 0 ? (
            <Empty title="No failed jobs" />
          ) : (
            <Table heads={["Job", "Cause", "Time", "Action"]}>
              {failed.map(({ id, name, at, cause }) => (
                <tr>
                  <td>{TITLES[name] ?? name}</td>
                  <td class="lead">
                    <Foreign text={cause} />
                  </td>
                  <td class="nowrap small muted">
                    <Time at={at} />
                  </td>
                  <td>
                    <Form action="/jobs/retry" values={{ id }}>
                      <Button>Retry</Button>
                    </Form>
                  </td>
                </tr>
              ))}
            </Table>
          )}
        </Card>
      </Page>,
    );
  });

  server.post("/jobs/retry", async (request, reply) => {
    const { id } = readInput(z.object({ id: z.string().regex(/^[\w:-]{1,200}$/) }), request.body);
    await jobs?.()?.retry(id);
    await audit.record(visitorOf(request), "retry-job", id);
    return reply.redirect("/jobs", 303);
  });
}
