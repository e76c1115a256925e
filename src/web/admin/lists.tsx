// The allow and block lists: search, adding and editing entries, and CSV in and out.

import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";
import { entriesFromCsv, entriesToCsv } from "../../live-policy/list-csv.js";
import { LIST_NAMES, type ListEntry, type NewEntry, readEntry } from "../../policy/list-entry.js";
import { hasVoidNetwork } from "../../policy/lists.js";
import type { Page } from "../../store/paging.js";
import { UserError } from "../../user-error.js";
import { isOffered } from "../access/scopes.js";
import { visitorOf } from "../access/visitor.js";
import { addEntries, removalNotice, removeEntry, saveEntries } from "../changes.js";
import { readInput } from "../refusal.js";
import { pageOf, pageQuery } from "../review/queries.js";
import type { WebParts } from "../site.js";
import { Badge, Card, Empty, Foreign, Notice, Paging, Table } from "../ui/blocks.js";
import { Button, FileDrop, Form, Input, type Option, SearchForm, Select } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { useView, withQuery } from "../ui/view.js";
import { ListsPage } from "./lists-page.js";
import { LISTS } from "./terms.js";

const LIST_OPTIONS: Option[] = Object.entries(LISTS);
const TONES = { allow: "clean", block: "phishing", simulation: "info" } as const;
const GONE = "That entry has been changed or removed meanwhile. Send the form again to add this one.";
const text = z.string().optional();
export const entryFields = z.object({
  list: z.enum(LIST_NAMES),
  sender: text,
  network: text,
  for: text,
  note: text,
});
const entryForm = entryFields.partial().extend({ id: text });
const importForm = z.object({
  unnamed: entryFields.shape.list.optional(),
  file: z.instanceof(Buffer, { error: "choose a CSV file" }),
});

export function entryFrom({ list, ...fields }: z.output<typeof entryFields>): NewEntry {
  const entry = readEntry(fields, list);
  if (typeof entry === "string") throw new UserError(`${entry}.`);
  return { ...entry, list };
}

export function listRoutes(server: FastifyInstance, site: WebParts): void {
  const { policy } = site;
  const found = (query: z.output<typeof pageQuery>): Page<ListEntry> =>
    pageOf(policy.entries.toReversed(), query, ({ list, sender, network, scope, note }) => [
      list,
      sender,
      network,
      scope,
      note,
    ]);

  const stored = (id: string | undefined): ListEntry | undefined =>
    policy.entries.find((entry) => entry.id === id && entry.origin === "store");

  server.get("/lists", (request, reply) => {
    const { edit, ...query } = readInput(pageQuery.extend({ edit: text }), request.query);
    const entry = stored(edit);
    return reply.page(
      <Lists page={found(query)} search={query.search} typed={entry && { ...entry, for: entry.scope }} />,
    );
  });

  server.post("/lists", async (request, reply) => {
    const { id, ...typed } = readInput(entryForm, request.body);
    const by = visitorOf(request);
    try {
      if (!typed.list) {
        const { file, unnamed } = readInput(importForm, request.body);
        const { added, changed } = await saveEntries(site, by, (take) => entriesFromCsv(file, unnamed, take));
        return reply.redirect(
          withQuery("/lists", { done: "added", count: String(added), changed: String(changed) }),
          303,
        );
      }
      await policy.refreshStored();
      const edited = stored(id);
      if (id && !edited) throw new UserError(GONE);
      const wanted = entryFrom(readInput(entryFields, typed));
      const { added, changed } = await addEntries(site, by, [{ ...wanted, id }]);
      const saved = policy.entryLike(wanted, edited?.authority ?? "administrator");
      const entry = saved && policy.overruling(saved)?.id;
      const told = edited ? { done: "saved" } : { done: "added", count: String(added), changed: String(changed) };
      return reply.redirect(withQuery("/lists", { ...told, note: entry && "overruled", entry }), 303);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return reply
        .code(400)
        .page(<Lists page={found({})} typed={{ ...typed, id: stored(id)?.id }} problem={error.message} />);
    }
  });

  server.post("/lists/remove", async (request, reply) => {
    const { id, page } = readInput(z.object({ id: z.string(), page: z.string().default("/lists") }), request.body);
    const removed = await removeEntry(site, visitorOf(request), id, policy.entries);
    return reply.redirect(withQuery(page, removalNotice(removed)), 303);
  });

  server.get("/lists/export", (_, reply) =>
    reply
      .type("text/csv; charset=utf-8")
      .header("content-disposition", 'attachment; filename="mailweir-lists.csv"')
      .send(entriesToCsv(policy.entries)),
  );
}

interface Shown {
  readonly page: Page<ListEntry>;
  readonly search?: string;
  readonly typed?: z.output<typeof entryForm>;
  readonly problem?: string;
}

function Lists({ page, search, typed = {}, problem }: Shown): VNode {
  return (
    <ListsPage>
      {problem && (
        <Notice tone="phishing" live>
          Nothing was saved.{" "}
          {problem.split("\n").map((line) => (
            <p>
              <Foreign text={line} />
            </p>
          ))}
        </Notice>
      )}
      <div class="columns">
        <Card
          title={typed.id ? "Edit this entry" : "Add an entry"}
          help="Anyone can forge a sender, so an allow entry counts only if SPF or DKIM vouches for the mail. For a scanner or a small supplier without them, add its network. It never excuses a risky attachment, a blocked link or changed bank details: only a simulation's network passes everything. Blocking a domain also blocks links to it, and a link’s whole address blocks that one page."
        >
          <Form action="/lists" class="fields" values={{ id: typed.id }}>
            <Select name="list" label="List" options={LIST_OPTIONS} value={typed.list} />
            <Input name="sender" label="Sender" placeholder="Address or domain" value={typed.sender} wide />
            <Input name="network" label="Network" placeholder="Any" value={typed.network} />
            <Input name="for" label="For" placeholder="Everyone" value={typed.for} />
            <Input name="note" label="Note" value={typed.note} />
            <Button look="primary">{typed.id ? "Save" : "Add"}</Button>
            {typed.id && (
              <a class="button" href="/lists">
                Cancel
              </a>
            )}
          </Form>
        </Card>
        <Card
          title="Import CSV"
          help="The columns are list, sender, network, for and note. For a plain list of addresses, choose its list here. An edited export changes its entries; a row that you delete from it removes nothing."
        >
          <Form action="/lists" class="stack" upload>
            <Select name="unnamed" label="Import into" options={[["", "Each row's list"], ...LIST_OPTIONS]} />
            <FileDrop name="file" label="CSV file" accept=".csv,.txt,.tsv" />
            <div>
              <Button>Import</Button>
            </div>
          </Form>
        </Card>
      </div>
      <Card flush>
        <SearchForm action="/lists" value={search}>
          <a class="button" href="/lists/export">
            <Icon name="download" />
            Export CSV
          </a>
        </SearchForm>
        {page.items.length === 0 ? (
          <Empty title="No entries" />
        ) : (
          <Table heads={["List", "Sender", "Network", "For", "Note", "From"]}>
            {page.items.map((entry) => (
              <Row {...entry} />
            ))}
          </Table>
        )}
        <Paging page={page} />
      </Card>
    </ListsPage>
  );
}

function Row(entry: ListEntry): VNode {
  const { id, list, sender, network, scope, note, origin, authority } = entry;
  const { visitor, linkWith } = useView();
  return (
    <tr>
      <td class="nowrap">
        <Badge tone={TONES[list]}>{LISTS[list]}</Badge>
      </td>
      <td>
        <strong>
          <Foreign text={sender} fallback="Anyone" />
        </strong>
      </td>
      <td data-label="Network">
        {network || "Any"} {hasVoidNetwork(entry) && <Badge tone="suspicious">Too wide, and ignored</Badge>}
      </td>
      <td data-label="For">
        <Foreign text={scope} fallback="Everyone" />
      </td>
      <td>
        <Foreign text={note} />
      </td>
      <td>
        {origin === "file" ? (
          <Badge tone="neutral">The file</Badge>
        ) : (
          <Form action="/lists/remove" class="row spread" values={{ id }}>
            <Badge tone="info">{authority === "user" ? "Set by the user" : "Set here"}</Badge>
            <span class="row">
              {isOffered(visitor, "POST", "/lists") && (
                <a class="button quiet" href={linkWith({ edit: id })}>
                  Edit
                </a>
              )}
              <Button look="quiet">Remove</Button>
            </span>
          </Form>
        )}
      </td>
    </tr>
  );
}
