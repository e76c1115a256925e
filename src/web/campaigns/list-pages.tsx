// The two ways into a campaign: from a user's report, and from mail that the filter has flagged.
import type { VNode } from "preact";
import type { Lead } from "../../review/campaigns/recent.js";
import { REPORT_STATES, type ReportState, type Specimen } from "../../store/after-delivery.js";
import type { Page as Paged } from "../../store/paging.js";
import type { Report } from "../../store/phishing-reports.js";
import { Badge, Card, Empty, Foreign, Notice, Paging, Table, Tabs, Time } from "../ui/blocks.js";
import { Page } from "../ui/frame.js";
import { Sender } from "../ui/judgement.js";

export const REPORT_NAMES: Readonly<Record<ReportState, string>> = {
  open: "Waiting",
  phishing: "Phishing",
  harmless: "Not phishing",
  simulation: "Simulation",
};

export function MailCell({ mail, href }: { mail: Specimen; href: string }): VNode {
  return (
    <td class="lead">
      <a class="subject clamp" href={href}>
        <Foreign text={mail.subject} fallback="(no subject)" />
      </a>
      <div class="small muted clamp">
        <Sender from={mail.from} />
      </div>
    </td>
  );
}

export function ReportsPage({
  page,
  state,
  address,
}: {
  page: Paged<Report>;
  state: ReportState | "any";
  address: string | undefined;
}): VNode {
  const tabs = ([...REPORT_STATES, "any"] as const).map((each) => ({
    href: `/reports?state=${each}`,
    text: each === "any" ? "All" : REPORT_NAMES[each],
    current: each === state,
  }));
  return (
    <Page title="Reports" intro="Mail that users have reported as phishing. A report alone removes nothing.">
      {!address && (
        <Notice tone="info">
          Set <code>reportAddress</code> in the configuration, and users can report mail by forwarding it.
        </Notice>
      )}
      <Tabs label="Reports" tabs={tabs} />
      <Card flush>
        {page.items.length === 0 ? (
          <Empty title="No reports here">{address && `Users forward mail that they doubt to ${address}.`}</Empty>
        ) : (
          <Table heads={["Message", "Reported by", "Original", "Reported"]}>
            {page.items.map((report) => (
              <tr>
                <MailCell mail={report} href={`/campaigns/${report.id}`} />
                <td class="small" data-label="Reported by">
                  <Foreign text={report.reporter} />
                </td>
                <td class="nowrap small">
                  {report.logId ? <a href={`/log/${report.logId}`}>In the log</a> : "Not found"}
                </td>
                <td class="nowrap small muted">
                  <Time at={report.at} />
                </td>
              </tr>
            ))}
          </Table>
        )}
        <Paging page={page} />
      </Card>
    </Page>
  );
}

export function CampaignsPage({ leads }: { leads: readonly Lead[] }): VNode {
  return (
    <Page
      title="Campaigns"
      intro="The newest flagged and reported mail, grouped by sender, link, file and text. Open one to find all of its copies, also those that passed as clean."
    >
      <Card flush>
        {leads.length === 0 ? (
          <Empty title="No campaigns">Any entry of the message log can be traced too.</Empty>
        ) : (
          <Table heads={["Message", "Lately flagged", "Reports", "Seen"]}>
            {leads.map(({ mail, flagged, reports, open }) => (
              <tr>
                <MailCell mail={mail} href={`/campaigns/${mail.id}`} />
                <td data-label="Lately flagged">{flagged}</td>
                <td data-label="Reports">
                  {reports} {open > 0 && <Badge tone="suspicious">{`${open} waiting`}</Badge>}
                </td>
                <td class="nowrap small muted">
                  <Time at={mail.at} />
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Card>
    </Page>
  );
}
