// Who has access: the browsers that are signed in and the API's tokens. Either stops working as soon as it is revoked.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";
import type { Pass } from "../../store/access/passes.js";
import { keyText } from "../../store/text.js";
import { createToken, revokePass, tokenOrder } from "../access/tokens.js";
import { visitorOf } from "../access/visitor.js";
import { readInput } from "../refusal.js";
import type { WebParts } from "../site.js";
import { Card, Foreign, Notice, Table, Time } from "../ui/blocks.js";
import { Button, Form, Input, Select } from "../ui/controls.js";
import { Page } from "../ui/frame.js";

const MAX_ROWS = 100;
const ROLES = { admin: "Administrator", user: "User", scanner: "Scanning only" } as const;
const revocation = z.object({ kind: z.enum(["cookie", "token"]), id: z.string() });

export function accessRoutes(server: FastifyInstance, site: WebParts): void {
  const { passes } = site;
  const shown = async (holder?: string): Promise<Shown> => ({
    holder,
    signIns: await passes.list("cookie", holder ? { holder } : {}, MAX_ROWS),
    tokens: await passes.list("token", {}, MAX_ROWS),
  });

  server.get("/access", async (request, reply) => {
    const { holder } = readInput(z.object({ holder: z.string().trim().transform(keyText).optional() }), request.query);
    return reply.page(<AccessPage {...(await shown(holder))} />);
  });

  server.post("/access/tokens", async (request, reply) => {
    const secret = await createToken(site, visitorOf(request), readInput(tokenOrder, request.body));
    return reply.page(<AccessPage {...(await shown())} secret={secret} />);
  });

  server.post("/access/revoke", async (request, reply) => {
    const { kind, id } = readInput(revocation, request.body);
    await revokePass(site, visitorOf(request), kind, id);
    return reply.redirect("/access?done=saved", 303);
  });
}

interface Shown {
  readonly holder: string | undefined;
  readonly signIns: readonly Pass[];
  readonly tokens: readonly Pass[];
  readonly secret?: string;
}

function AccessPage({ holder, signIns, tokens, secret }: Shown): VNode {
  return (
    <Page title="Access">
      {secret && (
        <Notice tone="clean" live>
          <p>Copy the new token now. It is not shown again.</p>
          <code>{secret}</code>
        </Notice>
      )}
      <Card title="API tokens" flush>
        <Form action="/access/tokens" class="strip fields">
          <Input name="name" label="Name" placeholder="What will use it" wide required />
          <Select
            name="role"
            label="May do"
            options={[
              ["scanner", ROLES.scanner],
              ["admin", "Everything"],
            ]}
          />
          <Input name="days" label="Valid for (days)" type="number" value={tokenOrder.shape.days.parse(undefined)} />
          <Button look="primary">Create a token</Button>
        </Form>
        <PassTable kind="token" passes={tokens} />
        <p class="strip small">
          <a href="/api/v1/openapi.json">The API's OpenAPI description</a>
        </p>
      </Card>
      <Card title="Signed in" help={`The newest ${MAX_ROWS} are shown.`} flush>
        <form action="/access" class="strip fields">
          <Input name="holder" label="Address" type="search" value={holder} wide />
          <Button icon="search">Find</Button>
        </form>
        <PassTable kind="cookie" passes={signIns} />
      </Card>
    </Page>
  );
}

function PassTable({ kind, passes }: { kind: "cookie" | "token"; passes: readonly Pass[] }): VNode | null {
  if (passes.length === 0) return null;
  return (
    <Table heads={["Name", "Role", "By", "Since", "Until", <span class="unseen">Actions</span>]}>
      {passes.map(({ id, holder, role, origin, createdAt, expiresAt }) => (
        <tr>
          <td>
            <strong>
              <Foreign text={holder} />
            </strong>
          </td>
          <td class="nowrap">{ROLES[role]}</td>
          <td data-label="By">
            <Foreign text={origin} />
          </td>
          <td class="nowrap" data-label="Since">
            <Time at={createdAt} />
          </td>
          <td class="nowrap" data-label="Until">
            <Time at={expiresAt} />
          </td>
          <td>
            <Form action="/access/revoke" values={{ kind, id }}>
              <Button look="quiet">Revoke</Button>
            </Form>
          </td>
        </tr>
      ))}
    </Table>
  );
}
