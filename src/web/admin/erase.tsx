// Shows, exports and erases what is stored about one person. The address travels in forms only, so that no browser's
// history or proxy's log keeps it.
import { Readable } from "node:stream";
import type { FastifyInstance, FastifyRequest } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";
import { erase, keepsSome, personAt, STEP_TEXTS, type Survey, survey } from "../../erasure/erase.js";
import { exportLines } from "../../erasure/export.js";
import type { Person } from "../../erasure/person.js";
import { UserError } from "../../user-error.js";
import { visitorOf } from "../access/visitor.js";
import { readInput } from "../refusal.js";
import type { WebParts } from "../site.js";
import { Card, Empty, Foreign, Notice, Table } from "../ui/blocks.js";
import { Button, Form, Input } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { useView } from "../ui/view.js";

interface Shown {
  readonly person: Person;
  readonly found: Survey;
  readonly isDone: boolean;
}

export function eraseRoutes(server: FastifyInstance, site: WebParts): void {
  async function personIn(request: FastifyRequest): Promise<Person> {
    const person = personAt(site, readInput(z.object({ address: z.string().default("") }), request.body).address);
    await site.history.flush();
    return person;
  }

  server.get("/erase", (_, reply) => reply.page(<ErasePage />));

  server.post("/erase", async (request, reply) => {
    const person = await personIn(request);
    return reply.page(<ErasePage shown={{ person, found: await survey(site, person), isDone: false }} />);
  });

  server.post("/erase/export", async (request, reply) => {
    const person = await personIn(request);
    await site.audit.record(visitorOf(request), "export-person", person.addresses.join(", "));
    return reply
      .type("application/x-ndjson")
      .header("content-disposition", 'attachment; filename="mailweir-person.jsonl"')
      .send(Readable.from(exportLines(site.store, person)));
  });

  server.post("/erase/confirm", async (request, reply) => {
    const [person, visitor] = [await personIn(request), visitorOf(request)];
    // It would take their name off all that they have done.
    if (person.is(visitor.holder)) throw new UserError("You cannot erase yourself. Ask another administrator.");
    const found = await survey(site, person);
    await erase(site, found, visitor);
    return reply.page(<ErasePage shown={{ person, found, isDone: true }} />);
  });
}

function ErasePage({ shown }: { shown?: Shown }): VNode {
  return (
    <Page title="Personal data" intro="See, export and erase what is stored about a user or a correspondent.">
      {shown?.isDone && (
        <Notice tone={keepsSome(shown.found) ? "suspicious" : "clean"} live>
          {keepsSome(shown.found) ? "Erased, except what is kept." : "Erased."}
        </Notice>
      )}
      <Card>
        <Form action="/erase" class="fields">
          <Input name="address" label="Address" value={shown?.person.addresses[0]} wide required />
          <Button icon="search">Show</Button>
        </Form>
      </Card>
      {shown && <Findings {...shown} />}
    </Page>
  );
}

function Findings({ person, found: { findings, notes }, isDone }: Shown): VNode {
  const { format } = useView().formats.number;
  const [address] = person.addresses;
  return (
    <Card title={person.addresses.join(", ")} flush>
      {findings.length === 0 ? (
        <Empty title="No record names this person" />
      ) : (
        <Table heads={["What", "Number", "Step"]}>
          {findings.map(({ kind, count, step }) => (
            <tr>
              <td class="lead">{kind}</td>
              <td data-label="Number">{format(count)}</td>
              <td class="nowrap">{STEP_TEXTS[step][isDone ? 1 : 0]}</td>
            </tr>
          ))}
        </Table>
      )}
      <div class="strip stack">
        {notes.map((note) => (
          <p class="small muted">
            <Foreign text={note} />
          </p>
        ))}
      </div>
      {!isDone && (
        <Form action="/erase/export" class="strip row" values={{ address }}>
          <Button icon="download">Export</Button>
          <Button icon="trash" look="danger" to="/erase/confirm" confirm={`Erase ${address} for good, with held mail?`}>
            Erase
          </Button>
        </Form>
      )}
    </Card>
  );
}
