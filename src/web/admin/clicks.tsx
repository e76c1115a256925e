// Who went on from the click page, so that an administrator knows whom to call when a link turns out to be bad.
import type { FastifyInstance } from "fastify";
import { verdictOf } from "../../detect/verdict.js";
import { mailboxesOf } from "../../review/own-addresses.js";
import { readInput } from "../refusal.js";
import { pageQuery } from "../review/queries.js";
import type { WebParts } from "../site.js";
import { Card, Empty, Foreign, Paging, Table, Time } from "../ui/blocks.js";
import { SearchForm } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { Risk, WebAddress } from "../ui/judgement.js";

export function clickLogRoutes(server: FastifyInstance, { store, policy }: WebParts): void {
  server.get("/clicks", async (request, reply) => {
    const query = readInput(pageQuery, request.query);
    const page = await store.clicks.search({ ...query, mailboxesOf: mailboxesOf(policy) });
    return reply.page(
      <Page title="Clicks" intro="Each time that a reader saw the warning about a link and went on.">
        <Card flush>
          <SearchForm action="/clicks" value={query.search} placeholder="Reader, URL or domain" />
          {page.items.length === 0 ? (
            <Empty title="Nothing found" page={page} />
          ) : (
            <Table heads={["Link", "Risk", "Reader", "Time"]}>
              {page.items.map(({ target, risk, logId, recipient, client, at }) => (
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
          <Paging page={page} />
        </Card>
      </Page>,
    );
  });
}
