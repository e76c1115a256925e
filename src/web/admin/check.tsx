// Judges a pasted address or a dropped message as the gateway would. Nothing is stored, delivered or fetched.
import type { FastifyInstance } from "fastify";
import type { ComponentChildren, VNode } from "preact";
import { z } from "zod";
import { actionText, lureName } from "../../catalogue/catalogue.js";
import { verdictOf } from "../../detect/verdict.js";
import { mailAddress } from "../../policy/address.js";
import { SITE } from "../../policy/settings.js";
import { pastedUrl } from "../../sources/read-urls.js";
import { UserError } from "../../user-error.js";
import { checkFile, checkUrl } from "../checks.js";
import { readInput } from "../refusal.js";
import { thresholdsOf, type WebParts } from "../site.js";
import { Card, Facts, Foreign, Notice } from "../ui/blocks.js";
import { Button, FileDrop, Form, Input } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { Links, Reasons, Risk, Sender, Sentences, WebAddress } from "../ui/judgement.js";

const checkForm = z.object({
  url: z.string().trim().optional(),
  message: z.instanceof(Buffer).optional(),
  /** One field in each form, as a name is also an ID on the page. */
  recipient: z.string().trim().optional(),
  to: z.string().trim().optional(),
});

export function checkRoutes(server: FastifyInstance, site: WebParts): void {
  server.get("/check", (_, reply) => reply.page(<CheckPage />));

  server.post("/check", async (request, reply) => {
    const { url, message, to, ...form } = readInput(checkForm, request.body);
    const typed = { url, recipient: form.recipient ?? to };
    try {
      const recipient = typed.recipient ? mailAddress.safeParse(typed.recipient).data : SITE;
      if (recipient === undefined) throw new UserError('Write the recipient as an address, such as "ann@example.org".');
      const result = url ? linkResult(site, url, recipient) : messageResult(site, message, recipient);
      return reply.page(<CheckPage {...typed}>{await result}</CheckPage>);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return reply.code(400).page(
        <CheckPage {...typed}>
          <Notice tone="phishing" live>
            {error.message}
          </Notice>
        </CheckPage>,
      );
    }
  });
}

async function linkResult(site: WebParts, url: string, recipient: string): Promise<VNode> {
  const link = await checkUrl(site, pastedUrl(url), [recipient]);
  return (
    <div class="columns">
      <Card title="Result">
        <Facts
          facts={[
            ["Risk", <Risk {...link} verdict={verdictOf(link.risk, thresholdsOf(site, recipient))} />],
            ["Leads to", <WebAddress url={link.target} />],
          ]}
        />
      </Card>
      <Reasons {...link} />
    </div>
  );
}

async function messageResult(site: WebParts, raw: Buffer | undefined, recipient: string): Promise<VNode> {
  if (!raw?.length) throw new UserError("Paste a web address, or choose an .eml file that is not empty.");
  const { from, subject, assessment } = await checkFile(site, raw, recipient);
  return (
    <>
      <div class="columns">
        <div class="stack">
          <Card title="Result" help="A file has no client and no envelope, so SPF, DKIM and DMARC play no part.">
            <Facts
              facts={[
                ["Risk", <Risk {...assessment} verdict={verdictOf(assessment.risk, thresholdsOf(site, recipient))} />],
                ["Subject", <Foreign text={subject} />],
                ["From", <Sender from={from} />],
                ["Lure", assessment.lure && lureName(assessment.lure, "en")],
                ["Suggested action", actionText(assessment.action, "en")],
              ]}
            />
          </Card>
          <Sentences sentences={assessment.sentences} />
        </div>
        <Reasons {...assessment} />
      </div>
      <Links links={assessment.links} />
    </>
  );
}

function CheckPage({
  url,
  recipient,
  children,
}: {
  url?: string;
  recipient?: string;
  children?: ComponentChildren;
}): VNode {
  const forWhom = (name: string): VNode => (
    <Input name={name} label="Recipient, for their own blocks and thresholds (optional)" value={recipient} />
  );
  return (
    <Page title="Check a link or a message" intro="Nothing is stored, and no link is opened.">
      {children}
      <div class="columns">
        <Card>
          <Form action="/check" class="stack">
            <Input name="url" label="Web address" value={url} placeholder="https://" required />
            {forWhom("recipient")}
            <div>
              <Button look="primary">Check the link</Button>
            </div>
          </Form>
        </Card>
        <Card>
          <Form action="/check" class="stack" upload>
            <FileDrop name="message" label="Drop an .eml file here" accept=".eml,message/rfc822" />
            {forWhom("to")}
            <div>
              <Button>Check the message</Button>
            </div>
          </Form>
        </Card>
      </div>
    </Page>
  );
}
