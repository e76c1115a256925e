// The audit log's page: who did what.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { readInput } from "../refusal.js";
import { pageQuery } from "../review/queries.js";
import type { WebParts } from "../site.js";
import { Badge, Card, Empty, Foreign, Paging, Table, Time } from "../ui/blocks.js";
import { SearchForm } from "../ui/controls.js";
import { Page } from "../ui/frame.js";

const SUMMARY_CHARACTERS = 300;

function Detail({ text }: { text: string }): VNode {
  if (text.length <= SUMMARY_CHARACTERS) return <Foreign text={text} />;
  return (
    <details>
      <summary>
        <Foreign text={`${text.slice(0, SUMMARY_CHARACTERS / 2)}…`} />
      </summary>
      <Foreign text={text} whole />
    </details>
  );
}

export function auditRoutes(server: FastifyInstance, { audit }: WebParts): void {
  server.get("/audit", async (request, reply) => {
    const query = readInput(pageQuery, request.query);
    const page = await audit.search(query);
    return reply.page(
      <Page title="Audit log" intro="Sign-ins, decisions on held mail, downloads and changes of settings.">
        <Card flush>
          <SearchForm action="/audit" value={query.search} placeholder="Person, action or detail" />
          {page.items.length === 0 ? (
            <Empty title="Nothing found" page={page} />
          ) : (
            <Table heads={["Time", "Who", "Action", "Detail"]}>
              {page.items.map(({ at, holder, client, action, detail }) => (
                <tr>
                  <td class="nowrap">
                    <Time at={at} />
                  </td>
                  <td>
                    <Foreign text={holder} />
                    <div class="small muted">{client}</div>
                  </td>
                  <td class="nowrap">
                    <Badge tone="neutral">{action}</Badge>
                  </td>
                  <td class="lead">
                    <Detail text={detail} />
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
