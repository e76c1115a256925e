// The page of a monitor-only trial: what enforcing would have done, that mail to mark as right or wrong, and the switch.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";
import { reasonText } from "../../catalogue/catalogue.js";
import { ACTIONS } from "../../policy/outcome.js";
import { readScope, type Scope, SITE } from "../../policy/settings.js";
import type { LogEntry } from "../../store/log.js";
import { trialKey } from "../../store/log-keys.js";
import { trialKeptMs } from "../../store/trial-mail.js";
import { DAY_MS } from "../../time.js";
import { visitorOf } from "../access/visitor.js";
import { changeSettings } from "../changes.js";
import { readInput } from "../refusal.js";
import { hasBeenEmptied, inLogTerms, pageQuery } from "../review/queries.js";
import type { WebParts } from "../site.js";
import { Card, Empty, Paging, Table, Tabs, Tiles, Time } from "../ui/blocks.js";
import { Button, Form, Hidden, Input, StaffLink } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { useView, withQuery } from "../ui/view.js";
import { EntryLead, EntryRisk } from "./fate.js";
import { Decisions } from "./log-decisions.js";
import { modeText, monitoredScopes } from "./modes.js";
import { ACTIONS_SPARED, RULES } from "./terms.js";

const SPARED = ACTIONS.filter((action) => action !== "deliver").toReversed();
const MAX_SWITCHES = 20;
const MARKS = { none: "To check", phishing: "Right", legitimate: "Wrong", any: "All" } as const;
const trialQuery = pageQuery.extend({
  mark: z.enum(["none", "phishing", "legitimate", "any"]).default("none"),
  spared: z.enum(SPARED).optional(),
});

export function trialRoutes(server: FastifyInstance, site: WebParts): void {
  const { store, policy, config } = site;

  server.get("/trial", async (request, reply) => {
    const { mark, spared, ...query } = readInput(trialQuery, request.query);
    const keptMs = trialKeptMs(config.retention);
    const since = Date.now() - keptMs;
    const keys = (spared ? [spared] : SPARED).map(trialKey);
    const label = mark === "any" ? undefined : mark;
    const page = await store.log.search({ ...inLogTerms(query, policy), since, keys, label });
    if (hasBeenEmptied(request.url, page)) return reply.redirect(withQuery(request.url, { cursor: undefined }), 303);
    const tiles: [string, number, string][] = [];
    for (const action of SPARED) {
      const count = await store.trial.count(action, since);
      const href = withQuery("/trial", { spared: action, mark: "any" });
      if (count > 0 || action === "quarantine") tiles.push([`Would have been ${ACTIONS_SPARED[action]}`, count, href]);
    }
    for (const given of ["phishing", "legitimate"] as const) {
      const { length } = await store.trial.labelled(given, since);
      tiles.push([`Marked as ${MARKS[given].toLowerCase()}`, length, withQuery("/trial", { mark: given })]);
    }
    return reply.page(
      <Page
        title="Trial"
        intro={`Mail that would have been tagged or held, but for monitor-only mode. A copy is kept for ${Math.floor(keptMs / DAY_MS)} days, and no user sees it here.`}
      >
        <Tiles tiles={tiles} />
        <Switches mode={modeText(policy)} scopes={monitoredScopes(policy)} />
        <MarkTabs mark={mark} />
        <Card flush>
          <form action="/trial" class="strip fields filters">
            <Hidden values={{ mark, spared }} />
            <Input
              name="search"
              label={spared ? `Search what would have been ${ACTIONS_SPARED[spared]}` : "Search"}
              type="search"
              value={query.search}
              wide
            />
            <Button icon="search">Search</Button>
          </form>
          {page.items.length === 0 ? (
            <Empty title="Nothing here" page={page} />
          ) : (
            <Table heads={["Message", "If enforced", "Risk", "That is"]}>
              {page.items.map((entry) => (
                <Row entry={entry} />
              ))}
            </Table>
          )}
          <Paging page={page} />
        </Card>
      </Page>,
    );
  });

  server.post("/trial/enforce", async (request, reply) => {
    const { scope } = readInput(z.object({ scope: z.string().default(SITE).transform(readScope) }), request.body);
    await changeSettings(site, visitorOf(request), scope, { monitorOnly: false });
    return reply.redirect("/trial?done=saved", 303);
  });
}

function Switches({ mode, scopes }: { mode: string | undefined; scopes: readonly Scope[] }): VNode {
  return (
    <Card
      title={mode ?? "Monitor-only mode is off: risky mail is acted on."}
      help="“Wrong” also lets similar mail of a verified sender through. Marked mail can be exported, to measure thresholds on it or to train."
    >
      <div class="row">
        {scopes.slice(0, MAX_SWITCHES).map((scope) => (
          <Form action="/trial/enforce" values={{ scope }}>
            <Button
              look="primary"
              icon="shield"
              confirm={`Act on risky mail for ${scope || "the whole site"} from now on?`}
            >
              Start enforcing{scope && ` for ${scope}`}
            </Button>
          </Form>
        ))}
        <Form action="/lists/feedback/export">
          <Button icon="download">Export marked mail</Button>
        </Form>
        <StaffLink href="/settings">Thresholds and mode</StaffLink>
      </div>
    </Card>
  );
}

function MarkTabs({ mark: current }: { mark: string }): VNode {
  const { linkWith } = useView();
  const tabs = Object.entries(MARKS).map(([mark, text]) => ({
    href: linkWith({ mark, cursor: undefined }),
    text,
    current: mark === current,
  }));
  return <Tabs label="Marks" tabs={tabs} />;
}

function Row({ entry }: { entry: LogEntry }): VNode {
  const spared = entry.outcomes.flatMap(({ recipient, enforced }) => (enforced ? { recipient, ...enforced } : []));
  const [strictest] = spared.toSorted((a, b) => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action));
  const [reason] = entry.reasons;
  return (
    <tr>
      <EntryLead entry={entry} to={spared.map(({ recipient }) => recipient)} />
      <td class="small">
        {strictest && (
          <>
            <strong>Would have been {ACTIONS_SPARED[strictest.action]}</strong>
            <div class="muted clamp">
              {strictest.rule === "threshold" && reason ? reasonText(reason, "en") : RULES[strictest.rule]}
            </div>
          </>
        )}
      </td>
      <td class="nowrap">
        <div class="badges">
          <EntryRisk entry={entry} />
          <span class="small muted">
            <Time at={entry.at} />
          </span>
        </div>
      </td>
      <td>
        <Decisions entry={entry} inTrial inRow />
      </td>
    </tr>
  );
}
