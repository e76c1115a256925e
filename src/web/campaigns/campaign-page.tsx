// One campaign: where its copies are, what one action would do about it, who reported it, and who fell for it.
import type { VNode } from "preact";
import { NO_ACCESS } from "../../jobs/retraction/retractor.js";
import { countsOf, FATE_NAMES, FATES, type Fate, type Whereabouts } from "../../jobs/retraction/whereabouts.js";
import type { Ownership } from "../../policy/ownership.js";
import type { Reaction } from "../../review/campaigns/reactions.js";
import type { Report } from "../../store/phishing-reports.js";
import { isOffered } from "../access/scopes.js";
import { PreviewCard } from "../preview/frame.js";
import { Badge, Card, Foreign, Notice, Paging, Table, Tiles, Time, type Tone } from "../ui/blocks.js";
import { Page } from "../ui/frame.js";
import { Sender } from "../ui/judgement.js";
import { useView } from "../ui/view.js";
import { REPORT_NAMES } from "./list-pages.js";
import { StopForm } from "./stop-form.js";
import type { Survey } from "./survey.js";

const PAGE_ROWS = 100;
const TONES: Readonly<Partial<Record<Fate, Tone>>> = {
  failed: "phishing",
  delivered: "suspicious",
  restored: "suspicious",
  beyond: "suspicious",
  queued: "info",
  retracted: "clean",
};

interface Props {
  readonly survey: Survey;
  readonly copies: readonly Whereabouts[];
  readonly reactions: readonly Reaction[];
  readonly reports: readonly Report[];
  readonly ownership: Ownership;
  readonly retracts: boolean;
}

export function CampaignPage(props: Props): VNode {
  const { survey, copies, reactions, reports, retracts } = props;
  const { seed, report, original } = survey;
  const { linkWith, visitor } = useView();
  const shown = report ?? reports[0];
  return (
    <Page
      title="Campaign"
      heading={<Foreign text={seed.subject} fallback="(no subject)" />}
      intro={
        <>
          <Sender from={seed.from} /> <Time at={seed.at} /> {original && <a href={`/log/${original.id}`}>Log entry</a>}
        </>
      }
      back={report ? ["/reports", "Reports"] : ["/campaigns", "Campaigns"]}
    >
      {!original && (
        <Notice tone="info">The reported message was not found in the log. The mail below is what resembles it.</Notice>
      )}
      {!retracts && <Notice tone="info">{NO_ACCESS}</Notice>}
      {survey.isCutShort && (
        <Notice tone="info">
          Its sender or a link stands in so much mail that not all of it was compared. Search the message log for the
          rest.
        </Notice>
      )}
      <Tiles
        tiles={countsOf(copies).map(([fate, count]) => [
          FATE_NAMES[fate],
          count,
          `${linkWith({ fate, cursor: undefined })}#copies`,
        ])}
      />
      <StopForm {...{ survey, reports, retracts }} />
      {reactions.length > 0 && <Reactions reactions={reactions} />}
      {reports.length > 0 && (
        <div class="columns">
          <Reports reports={reports} />
          {shown && isOffered(visitor, "GET", `/reports/${shown.id}/preview`) && (
            <PreviewCard of={`/reports/${shown.id}`} />
          )}
        </div>
      )}
      {copies.length > 0 && <Copies {...props} />}
    </Page>
  );
}

function Rest({ of }: { of: readonly unknown[] }): VNode | null {
  return of.length > PAGE_ROWS ? <p class="strip muted">And {of.length - PAGE_ROWS} more.</p> : null;
}

function Reactions({ reactions }: { reactions: readonly Reaction[] }): VNode {
  return (
    <Card title="Clicks and answers" help="Speak to these people first." flush>
      <Table heads={["Who", "What", "When"]}>
        {reactions.slice(0, PAGE_ROWS).map(({ kind, recipient, logId, at }) => (
          <tr>
            <td>
              <Foreign text={recipient} fallback="One of its recipients" />
            </td>
            <td>
              <a href={`/log/${logId}`}>{kind === "clicked" ? "Followed a link" : "Wrote to the sender"}</a>
            </td>
            <td class="nowrap small muted">
              <Time at={at} />
            </td>
          </tr>
        ))}
      </Table>
      <Rest of={reactions} />
    </Card>
  );
}

function Reports({ reports }: { reports: readonly Report[] }): VNode {
  return (
    <Card title="Reports" flush>
      <Table heads={["Reported by", "Result"]}>
        {reports.slice(0, PAGE_ROWS).map(({ reporter, note, state, at }) => (
          <tr>
            <td>
              <Foreign text={reporter} />
              <div class="small muted">
                <Time at={at} /> <Foreign text={note} whole />
              </div>
            </td>
            <td class="nowrap">{REPORT_NAMES[state]}</td>
          </tr>
        ))}
      </Table>
      <Rest of={reports} />
    </Card>
  );
}

/** Those that need attention come first. */
function Copies({ copies, reactions, ownership }: Props): VNode {
  const { url, linkWith } = useView();
  const only = FATES.find((fate) => fate === url.searchParams.get("fate"));
  const start = Math.max(0, Number.parseInt(url.searchParams.get("cursor") ?? "", 10) || 0);
  const all = copies
    .filter(({ fate }) => fate === (only ?? fate))
    .sort((a, b) => FATES.indexOf(a.fate) - FATES.indexOf(b.fate) || (a.account < b.account ? -1 : 1));
  const items = all.slice(start, start + PAGE_ROWS);
  const acted = new Set(
    reactions.flatMap(({ kind, recipient }) =>
      ownership.accountsOf(ownership.mailboxOf(recipient)).map((each) => `${kind} ${each}`),
    ),
  );
  return (
    <div id="copies">
      <Card
        title="Copies"
        help="Clicks are seen only where links were rewritten, and answers only where outgoing mail is scanned."
        flush
      >
        {only && (
          <p class="strip">
            Only “{FATE_NAMES[only]}”. <a href={linkWith({ fate: undefined, cursor: undefined })}>Show all</a>
          </p>
        )}
        <Table heads={["Mailbox", "Message", "Now"]}>
          {items.map(({ entry, account, fate, held, retraction }) => (
            <tr>
              <td>
                <Foreign text={account} /> {acted.has(`clicked ${account}`) && <Badge tone="phishing">Clicked</Badge>}{" "}
                {acted.has(`answered ${account}`) && <Badge tone="phishing">Answered</Badge>}
              </td>
              <td class="small">
                <a class="clamp" href={`/log/${entry.id}`}>
                  <Foreign text={entry.subject} fallback="(no subject)" />
                </a>
                <div class="muted clamp">
                  <Foreign text={entry.from.address} />
                </div>
              </td>
              <td>
                <Badge tone={TONES[fate] ?? "neutral"}>{FATE_NAMES[fate]}</Badge>{" "}
                {held && <a href={`/quarantine/${held.id}`}>Review</a>}
                <div class="small muted">
                  <Foreign text={retraction?.reply ?? ""} />{" "}
                  {retraction?.due_at && fate !== "queued" ? (
                    <>
                      Next try: <Time at={retraction.due_at} />
                    </>
                  ) : undefined}
                </div>
              </td>
            </tr>
          ))}
        </Table>
        <Paging
          page={{ items, next: start + PAGE_ROWS < all.length ? `${start + PAGE_ROWS}` : undefined }}
          ends={["First", "Next"]}
        />
      </Card>
    </div>
  );
}
