// Who went on from the click page, so that an administrator knows whom to call when a link turns out to be bad.
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { verdictOf } from "../../detect/verdict.js";
import { readInput } from "../refusal.js";
import type { WebParts } from "../site.js";
import { Card, Empty, Foreign, Table, Time } from "../ui/blocks.js";
import { Button, Input } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { Risk, WebAddress } from "../ui/judgement.js";

const MAX_ROWS = 100;

export function clickLogRoutes(server: FastifyInstance, { store }: WebParts): void {
  server.get("/clicks", async (request, reply) => {
    const { host } = readInput(z.object({ host: z.string().trim().optional() }), request.query);
    const clicks = await store.clicks.recent(MAX_ROWS, host);
    return reply.page(
      <Page title="Clicks" intro={`The last ${MAX_ROWS} times that a reader saw the warning about a link and went on.`}>
        <Card flush>
          <form action="/clicks" class="strip fields">
            <Input name="host" label="Host" type="search" value={host} placeholder="login.example.com" wide />
            <Button icon="search">Search</Button>
          </form>
          {clicks.length === 0 ? (
            <Empty title="Nothing found" />
          ) : (
            <Table heads={["Link", "Risk", "Reader", "Time"]}>
              {clicks.map(({ target, risk, logId, recipient, client, at }) => (
                <tr>
                  <td class="lead">
                    <WebAddress url={target} />
                  </td>
                  <td class="nowrap">
                    <Risk risk={risk} verdict={verdictOf(risk)} reasons={[]} />
                  </td>
                  <td>
                    <a href={`/log/${encodeURIComponent(logId)}`}>
                      <Foreign text={recipient} fallback="One of several recipients" />
                    </a>
                    <div class="small muted">{client}</div>
                  </td>
                  <td class="nowrap small muted">
                    <Time at={at} />
                  </td>
                </tr>
              ))}
            </Table>
          )}
        </Card>
      </Page>,
    );
  });
}
