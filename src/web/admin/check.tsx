// Judges a pasted address or a dropped message as the gateway would. Nothing is stored, delivered or fetched.
import type { FastifyInstance } from "fastify";
import type { ComponentChildren, VNode } from "preact";
import { z } from "zod";
import { actionText, lureName } from "../../catalogue/catalogue.js";
import { verdictOf } from "../../detect/verdict.js";
import { pastedUrl } from "../../sources/read-urls.js";
import { UserError } from "../../user-error.js";
import { checkFile, checkUrl } from "../checks.js";
import { readInput } from "../refusal.js";
import { thresholdsOf, type WebParts } from "../site.js";
import { Card, Facts, Foreign, Notice } from "../ui/blocks.js";
import { Button, FileDrop, Form, Input } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { Links, Reasons, Risk, Sender, Sentences, WebAddress } from "../ui/judgement.js";

const checkForm = z.object({ url: z.string().trim().optional(), message: z.instanceof(Buffer).optional() });

export function checkRoutes(server: FastifyInstance, site: WebParts): void {
  server.get("/check", (_, reply) => reply.page(<CheckPage />));

  server.post("/check", async (request, reply) => {
    const { url, message } = readInput(checkForm, request.body);
    try {
      return reply.page(
        <CheckPage url={url}>{url ? await linkResult(site, url) : await messageResult(site, message)}</CheckPage>,
      );
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return reply.code(400).page(
        <CheckPage url={url}>
          <Notice tone="phishing" live>
            {error.message}
          </Notice>
        </CheckPage>,
      );
    }
  });
}

async function linkResult(site: WebParts, url: string): Promise<VNode> {
  const link = await checkUrl(site, pastedUrl(url));
  return (
    <div class="columns">
      <Card title="Result">
        <Facts
          facts={[
            ["Risk", <Risk {...link} verdict={verdictOf(link.risk, thresholdsOf(site))} />],
            ["Leads to", <WebAddress url={link.target} />],
          ]}
        />
      </Card>
      <Reasons {...link} />
    </div>
  );
}

async function messageResult(site: WebParts, raw: Buffer | undefined): Promise<VNode> {
  if (!raw?.length) throw new UserError("Paste a web address, or choose an .eml file that is not empty.");
  const { from, subject, assessment } = await checkFile(site, raw);
  return (
    <>
      <div class="columns">
        <div class="stack">
          <Card title="Result" help="A file has no client and no envelope, so SPF, DKIM and DMARC play no part.">
            <Facts
              facts={[
                ["Risk", <Risk {...assessment} verdict={verdictOf(assessment.risk, thresholdsOf(site))} />],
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

function CheckPage({ url, children }: { url?: string; children?: ComponentChildren }): VNode {
  return (
    <Page title="Check a link or a message" intro="Nothing is stored, and no link is opened.">
      {children}
      <div class="columns">
        <Card>
          <Form action="/check" class="stack">
            <Input name="url" label="Web address" value={url} placeholder="https://" required />
            <div>
              <Button look="primary">Check the link</Button>
            </div>
          </Form>
        </Card>
        <Card>
          <Form action="/check" class="stack" upload>
            <FileDrop name="message" label="Drop an .eml file here" accept=".eml,message/rfc822" />
            <div>
              <Button>Check the message</Button>
            </div>
          </Form>
        </Card>
      </div>
    </Page>
  );
}
