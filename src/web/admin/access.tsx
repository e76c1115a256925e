// Who has access: the browsers that are signed in and the API's tokens. Either stops working as soon as it is revoked.

import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";
import type { Pass } from "../../store/access/passes.js";
import { STAFF_ROLES, TOKEN_SCOPES } from "../../store/access/tables.js";
import { keyText } from "../../store/text.js";
import { issueLink } from "../access/links.js";
import { ROLE_NAMES, rightsText, SCOPE_TEXTS } from "../access/scopes.js";
import { createToken, revokePass, tokenOrder } from "../access/tokens.js";
import { visitorOf } from "../access/visitor.js";
import { carry } from "../forms/carried.js";
import { readInput } from "../refusal.js";
import type { WebParts } from "../site.js";
import { Card, Foreign, Notice, Table, Time } from "../ui/blocks.js";
import { Button, Checkbox, Form, Input, Select } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { useView } from "../ui/view.js";

const MAX_ROWS = 100;
const invitation = z.object({ person: tokenOrder.shape.name.toLowerCase(), role: z.enum(STAFF_ROLES) });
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
    const token = await createToken(site, visitorOf(request), readInput(tokenOrder, request.body));
    carry(site, reply, { page: "/access", token });
    return reply.redirect("/access", 303);
  });

  server.post("/access/links", async (request, reply) => {
    const { person, role } = readInput(invitation, request.body);
    const linkTo = await issueLink(passes, site.publicUrl(), person, "invitation", role);
    await site.audit.record(visitorOf(request), "create-link", `for ${person}, as ${role}`);
    carry(site, reply, { page: "/access", link: linkTo() });
    return reply.redirect("/access", 303);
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
}

function AccessPage({ holder, signIns, tokens }: Shown): VNode {
  const { token, link } = useView().carried ?? {};
  return (
    <Page title="Access">
      {token && (
        <Notice tone="clean" live>
          <p>Copy the new token now. It is not shown again.</p>
          <code>{token}</code>
        </Notice>
      )}
      {link && (
        <Notice tone="clean" live>
          <p>Hand this link over now. It works once, within an hour.</p>
          <code>{link}</code>
        </Notice>
      )}
      <Card title="API tokens" flush>
        <Form action="/access/tokens" class="strip stack">
          <fieldset>
            <legend class="label">It may</legend>
            {[...TOKEN_SCOPES, "admin" as const].map((scope) => (
              <div>
                <Checkbox name="scope" value={scope}>
                  {scope === "admin" ? "Do everything" : SCOPE_TEXTS[scope]} <code>{scope}</code>
                </Checkbox>
              </div>
            ))}
          </fieldset>
          <div class="fields">
            <Input name="name" label="Name" placeholder="What will use it" wide required />
            <Input name="days" label="Valid for (days)" type="number" value={tokenOrder.shape.days.parse(undefined)} />
            <Button look="primary">Create a token</Button>
          </div>
        </Form>
        <PassTable kind="token" passes={tokens} />
        <p class="strip small">
          <a href="/api/v1/openapi.json">The API's OpenAPI description</a>
        </p>
      </Card>
      <Card
        title="Staff"
        help="The help desk may search the log, and read and release held mail. Read-only staff see the log and the settings, but no mail's text."
      >
        <Form action="/access/links" class="fields">
          <Input name="person" label="Name or address" wide required />
          <Select
            name="role"
            label="Role"
            value="read-only"
            options={STAFF_ROLES.map((role) => [role, ROLE_NAMES[role]])}
          />
          <Button>Create a sign-in link</Button>
        </Form>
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
    <Table
      heads={[
        "Name",
        kind === "token" ? "Scopes" : "Role",
        "By",
        "Since",
        "Until",
        <span class="unseen">Actions</span>,
      ]}
    >
      {passes.map(({ id, holder, role, scopes, origin, createdAt, expiresAt }) => (
        <tr>
          <td>
            <strong>
              <Foreign text={holder} />
            </strong>
          </td>
          <td>{kind === "token" ? rightsText({ role, scopes }) : ROLE_NAMES[role]}</td>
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
