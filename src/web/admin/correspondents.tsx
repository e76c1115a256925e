// What the history remembers of one firm or mailbox. An administrator accepts its new bank details here, vouches for
// a domain that resembles another, or has it forgotten.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";
import { siteOf } from "../../detect/links/site.js";
import { type Correspondent, Correspondents, MAX_SHOWN_ADDRESSES } from "../../history/correspondents.js";
import { type Item, MAX_MAIL_DAYS } from "../../history/record.js";
import { addressOrDomain } from "../../policy/address.js";
import { DAY_MS } from "../../time.js";
import { UserError } from "../../user-error.js";
import { visitorOf } from "../access/visitor.js";
import { readInput } from "../refusal.js";
import type { WebParts } from "../site.js";
import { Badge, Card, Empty, Facts, Foreign, Notice, Table } from "../ui/blocks.js";
import { Button, Form, Input, SearchForm } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { withQuery } from "../ui/view.js";

const PATH = "/correspondents";
const change = z.object({
  party: z.string().min(1),
  step: z.enum(["accept", "accept-written", "drop", "vouch", "forget"]),
  /** An account's hash, the account as it was typed, or an address. */
  value: z.string().default(""),
});

export const correspondentPath = (addressOrParty: string): string => withQuery(PATH, { search: addressOrParty });

export function correspondentRoutes(server: FastifyInstance, { history, audit }: WebParts): void {
  const people = new Correspondents(history);

  async function page(search: string, fault?: { text: string; typed: string }): Promise<VNode> {
    const name = addressOrDomain.safeParse(search).data;
    const found = name === undefined ? undefined : await people.find(name);
    return (
      <Page title="Correspondents" intro="What the site remembers of the firms and people that it exchanges mail with.">
        <Card flush>
          <SearchForm action={PATH} label="Address or domain" value={search} placeholder="supplier.example" />
          {search && !found && (
            <Empty title={name ? "Nothing is remembered" : "That is neither an address nor a domain"}>
              {name &&
                "If its mail is tagged for resembling someone else's, and you have checked who it is, vouch for it."}
            </Empty>
          )}
          {name && !found && (
            <Form
              action={PATH}
              class="strip"
              values={{ party: name.includes("@") ? name : siteOf(name).domain, step: "vouch" }}
            >
              <Button>
                Vouch for <Foreign text={name.includes("@") ? name : siteOf(name).domain} />
              </Button>
            </Form>
          )}
        </Card>
        {fault && <Notice tone="suspicious">{fault.text}</Notice>}
        {found && <Details of={found} typed={fault?.typed} />}
      </Page>
    );
  }

  server.get(PATH, async (request, reply) => {
    const { search } = readInput(z.object({ search: z.string().trim().default("") }), request.query);
    return reply.page(await page(search));
  });

  server.post(PATH, async (request, reply) => {
    const { party, step, value } = readInput(change, request.body);
    const steps = {
      accept: () => people.accept(party, value),
      "accept-written": () => people.acceptWritten(party, value),
      drop: () => people.dropAccount(party, value),
      vouch: () => people.vouchFor(party),
      forget: () => people.forget(value || party),
    };
    try {
      await steps[step]();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return reply.code(400).page(await page(party, { text: error.message, typed: value }));
    }
    const action = { accept: "accept-account", "accept-written": "accept-account", drop: "drop-account" }[
      step as string
    ];
    await audit.record(visitorOf(request), action ?? `${step}-correspondent`, (step === "forget" && value) || party);
    return reply.redirect(withQuery(correspondentPath(party), { done: "saved" }), 303);
  });
}

const dateOf = (day: number | undefined): string => new Date((day ?? 0) * DAY_MS).toISOString().slice(0, 10);
const spanOf = (days: readonly number[]): string => [...new Set([dateOf(days[0]), dateOf(days.at(-1))])].join(" to ");

function howOften(days: readonly number[]): string {
  if (days.length === 0) return "Never";
  const count = days.length === 1 ? "1 day" : `${days.length}${days.length >= MAX_MAIL_DAYS ? " or more" : ""} days`;
  return `On ${count}, ${spanOf(days)}`;
}

function Details({ of, typed }: { of: Correspondent; typed: string | undefined }): VNode {
  const { party, dealings, addresses } = of;
  const Step = ({ step, value, children }: { step: string; value?: string; children: VNode }): VNode => (
    <Form action={PATH} values={{ party, step, value }}>
      {children}
    </Form>
  );
  const account = ([hash, days]: Item, isNew: boolean): VNode => (
    <tr>
      <td>{isNew ? <Badge tone="suspicious">New, not accepted</Badge> : <Badge tone="clean">Known</Badge>}</td>
      <td data-label="Seen">{spanOf(days)}</td>
      <td>
        <span class="row">
          {isNew && (
            <Step step="accept" value={hash}>
              <Button confirm="Has this account been confirmed by phone, on a number that you already had?">
                Accept
              </Button>
            </Step>
          )}
          <Step step="drop" value={hash}>
            <Button look="quiet">Remove</Button>
          </Step>
        </span>
      </td>
    </tr>
  );
  const actions = <span class="unseen">Actions</span>;
  return (
    <>
      <Card>
        <Facts
          facts={[
            ["Correspondent", <Foreign text={party} />],
            ["Mail from them", howOften(dealings.from)],
            ["Mail to them", howOften(dealings.to)],
            ["SPF or DKIM", dealings.from.length > 0 && (dealings.authenticates ? "Passes" : "Not known")],
            ["Vouched for", of.vouched && "By an administrator"],
            ["Usual Reply-To", of.replyTo.length > 0 && <Foreign text={of.replyTo.join(", ")} />],
            ["Usual links", of.links.length > 0 && <Foreign text={of.links.join(", ")} />],
          ]}
        />
        <Step step="forget">
          <Button look="danger" confirm="Forget all of this? Imitations of it will no longer be noticed.">
            Forget this correspondent
          </Button>
        </Step>
      </Card>
      <Card
        title="Bank accounts"
        help="Only a keyed hash of each is kept. If several are new, type the one that was confirmed."
        flush
      >
        {of.offered.length + of.accounts.length > 0 && (
          <Table heads={["Account", "Seen", actions]}>
            {of.offered.map((item) => account(item, true))}
            {of.accounts.map((item) => account(item, false))}
          </Table>
        )}
        <Form action={PATH} class="strip fields" values={{ party, step: "accept-written" }}>
          <Input
            name="value"
            label="IBAN, or sort code or routing number with account number"
            value={typed}
            required
            wide
          />
          <Button>Accept this account</Button>
        </Form>
      </Card>
      {addresses.length > 0 && (
        <Card
          title="Addresses"
          help={addresses.length === MAX_SHOWN_ADDRESSES ? `The first ${MAX_SHOWN_ADDRESSES}.` : undefined}
          flush
        >
          <Table heads={["Address", "Mail from", "Mail to", actions]}>
            {addresses.map(({ address, names, dealings: { from, to } }) => (
              <tr>
                <td class="lead">
                  <Foreign text={address} />
                  <div class="small muted">
                    <Foreign text={names.join(", ")} />
                  </div>
                </td>
                <td class="small" data-label="From">
                  {howOften(from)}
                </td>
                <td class="small" data-label="To">
                  {howOften(to)}
                </td>
                <td>
                  <Step step="forget" value={address}>
                    <Button look="quiet">Forget</Button>
                  </Step>
                </td>
              </tr>
            ))}
          </Table>
        </Card>
      )}
    </>
  );
}
