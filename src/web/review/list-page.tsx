// The list of held mail, with search, filters, paging and decisions on several messages at once.
import type { VNode } from "preact";
import type { z } from "zod";
import { lureName, reasonText } from "../../catalogue/catalogue.js";
import type { HeldCopy } from "../../store/held-mail.js";
import type { Page as Results } from "../../store/paging.js";
import { Badge, Card, Empty, Foreign, Paging, Table, Tabs, Time } from "../ui/blocks.js";
import { Button, Checkbox, Form, Hidden, Input } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { Risk, Sender } from "../ui/judgement.js";
import { useView, withQuery } from "../ui/view.js";
import type { Decision } from "./decisions.js";
import { DecisionButton, LureFilter, PeriodFilter, StateBadge, stateOf, VerdictFilter } from "./parts.js";
import { type heldQuery, STATES } from "./queries.js";

interface ListProps {
  readonly query: z.output<typeof heldQuery>;
  readonly page: Results<HeldCopy>;
  readonly counts: Readonly<Partial<Record<(typeof STATES)[number], number>>>;
  readonly retentionDays: number;
  /** Those that apply to some message on this page. */
  readonly decisions: readonly Decision[];
  needsAdministrator(copy: HeldCopy): boolean;
}

export function ListPage({ query, page, counts, retentionDays, decisions, needsAdministrator }: ListProps): VNode {
  const { words, formats, linkWith } = useView();
  const { list } = words;
  const tabs = STATES.map((state) => {
    const name = state === "any" ? list.any : words.states[state];
    const count = counts[state];
    return {
      href: linkWith({ state, cursor: undefined }),
      text: count ? `${name} (${formats.number.format(count)})` : name,
      current: state === query.state,
    };
  });
  const filtered = Boolean(query.search ?? query.verdict ?? query.lure ?? query.days);
  return (
    <Page title={list.title} intro={list.intro(retentionDays)}>
      <Tabs label={list.title} tabs={tabs} />
      <form action="/quarantine" class={filtered ? "fields" : "fields filters"}>
        <Hidden values={{ state: query.state }} />
        <Input
          name="search"
          label={list.search}
          type="search"
          value={query.search}
          placeholder={list.searchHint}
          wide
        />
        <VerdictFilter value={query.verdict} verdicts={["suspicious", "phishing"]} />
        <LureFilter value={query.lure} />
        <PeriodFilter days={query.days} />
        <Button icon="search">{list.filter}</Button>
      </form>
      <Card flush>
        {page.items.length === 0 ? (
          <Empty title={list.empty} page={page}>
            {!query.cursor && (filtered ? list.noMatch : query.state === "held" && list.emptyHelp)}
          </Empty>
        ) : (
          <Form action="/quarantine" values={{ back: linkWith({}) }} bulk decides>
            <div class="strip row bulk">
              <label class="tick" data-all>
                <input type="checkbox" />
                {list.chooseAll}
              </label>
              {decisions.map((decision) => (
                <DecisionButton decision={decision} risky={page.items.some(({ verdict }) => verdict === "phishing")} />
              ))}
            </div>
            <Table
              heads={[<span class="unseen">{list.chooseAll}</span>, list.message, list.reason, list.risk, list.period]}
            >
              {page.items.map((copy) => (
                <Row copy={copy} isBeyondUser={needsAdministrator(copy)} />
              ))}
            </Table>
          </Form>
        )}
        <Paging page={page} />
      </Card>
    </Page>
  );
}

function Row({ copy, isBeyondUser }: { copy: HeldCopy; isBeyondUser: boolean }): VNode {
  const { words, language, visitor, linkWith } = useView();
  const [reason] = copy.reasons;
  const list = linkWith({});
  return (
    <tr>
      <td class="pick">
        <Checkbox name="id" value={copy.id} labelledBy={`subject-${copy.id}`} />
      </td>
      <td class="lead">
        <a
          class="subject clamp"
          id={`subject-${copy.id}`}
          href={withQuery(`/quarantine/${copy.id}`, { back: list.includes("?") ? list : undefined })}
        >
          <Foreign text={copy.subject} fallback={words.list.noSubject} />
        </a>
        <div class="small muted clamp">
          <Sender from={copy.from} />
        </div>
        {copy.recipient !== visitor?.holder && (
          <div class="small muted">
            {words.message.to} <Foreign text={copy.recipient} />
          </div>
        )}
      </td>
      <td class="small">
        {copy.lure && copy.rule !== "blocked" && <strong>{lureName(copy.lure, language)}</strong>}
        <div class="muted clamp">{reason && reasonText(reason, language)}</div>
      </td>
      <td class="nowrap">
        <div class="badges">
          <Risk {...copy} />
          {stateOf(copy) !== "held" && <StateBadge copy={copy} />}
          {isBeyondUser && <Badge tone="neutral">{words.list.needsAdministrator}</Badge>}
        </div>
      </td>
      <td class="nowrap small muted">
        <Time at={copy.at} />
      </td>
    </tr>
  );
}
