// The block lists that come from outside, with the age and state of each on this machine.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { DnsLists } from "../../feeds/dns-lists.js";
import { ageText, failureText, type ListStatus, listStatuses } from "../../feeds/list-status.js";
import type { WebParts } from "../site.js";
import { Badge, Card, Empty, Foreign, Table, Time } from "../ui/blocks.js";
import { useView } from "../ui/view.js";
import { ListsPage } from "./lists-page.js";

export function feedRoutes(server: FastifyInstance, { config }: WebParts): void {
  const dnsLists = new DnsLists(config.dns);
  server.get("/lists/feeds", async (_, reply) => {
    const [lists, probed] = [listStatuses(config), await dnsLists.probe()];
    return reply.page(
      <ListsPage>
        <Card title="Feeds and files" help="A list's age is the time since its entries last changed." flush>
          {lists.length === 0 ? (
            <Empty title="No feeds">Name URLs or files in plugins.blockLists.</Empty>
          ) : (
            <Table heads={["List", "Age", "Entries", "Last try", "State"]}>
              {lists.map((status) => (
                <ListRow status={status} />
              ))}
            </Table>
          )}
        </Card>
        <Card title="DNS block lists" flush>
          {probed.length === 0 ? (
            <Empty title="No DNS block lists">Name their zones in dns.blockLists.</Empty>
          ) : (
            <Table heads={["List", "State"]}>
              {probed.map(({ name, fault }) => (
                <tr>
                  <td>{name}</td>
                  <td class="lead">
                    <Badge tone={fault ? "phishing" : "clean"}>{fault ? "Failing" : "Answers"}</Badge> {fault}
                  </td>
                </tr>
              ))}
            </Table>
          )}
        </Card>
      </ListsPage>,
    );
  });
}

function StateBadge({ status: { ageMs, failure, isFeed, isStale } }: { status: ListStatus }): VNode {
  if (failure) return <Badge tone="phishing">Failing</Badge>;
  if (ageMs === undefined)
    return isFeed ? <Badge tone="info">Downloading</Badge> : <Badge tone="phishing">Missing</Badge>;
  return isStale ? <Badge tone="suspicious">Stale</Badge> : <Badge tone="clean">Fresh</Badge>;
}

function ListRow({ status }: { status: ListStatus }): VNode {
  const { name, ageMs, entries, triedAt, failure } = status;
  return (
    <tr>
      <td>
        <Foreign text={name} />
      </td>
      <td class="nowrap" data-label="Age">
        {ageMs !== undefined && ageText(ageMs)}
      </td>
      <td data-label="Entries">{entries !== undefined && useView().formats.number.format(entries)}</td>
      <td class="nowrap" data-label="Last try">
        {triedAt && <Time at={triedAt} />}
      </td>
      <td class="lead">
        <StateBadge status={status} /> {failure && <Foreign text={failureText(status, failure.cause)} />}
      </td>
    </tr>
  );
}
