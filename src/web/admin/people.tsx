// The settings that name people: exempt recipients, addresses that are never edited, reviewers and protected names.
// Each is a text of lines, as an administrator would paste it. Saving keeps the lines that others have changed meanwhile.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";
import type { Policy } from "../../live-policy/live-policy.js";
import { type SettingValues, SITE } from "../../policy/settings.js";
import { UserError } from "../../user-error.js";
import { visitorOf } from "../access/visitor.js";
import { changeSettings } from "../changes.js";
import { readInput, shownFields } from "../refusal.js";
import type { WebParts } from "../site.js";
import { Card, Notice } from "../ui/blocks.js";
import { Button, Form, TextArea } from "../ui/controls.js";
import { ListsPage } from "./lists-page.js";
import { Origin } from "./origin.js";

interface Lines {
  readonly title: string;
  readonly help: string;
  readonly example: string;
  write(settings: SettingValues): readonly string[];
  read(lines: readonly string[]): unknown;
}

const wordsOf = (line: string): string[] => line.split(/[\s,;:<>]+/).filter(Boolean);

const TEXTS = {
  protectedNames: {
    title: "Protected names",
    help: "People whom a phisher might pose as, one a line, each with any outside addresses that are really theirs.",
    example: "Dana Whitfield, dana@home.example",
    write: ({ protectedNames }) => protectedNames.map(({ name, addresses }) => [name, ...addresses].join(", ")),
    read: (lines) =>
      lines.map((line) => {
        const addresses = wordsOf(line).filter((word) => word.includes("@"));
        const name = addresses.reduce((rest, address) => rest.replace(address, ""), line);
        return { name: name.replace(/[\s,;:<>]+$/, ""), addresses };
      }),
  },
  exempt: {
    title: "Exempt recipients",
    help: "Addresses and domains whose mail is never changed or held.",
    example: "security@example.org",
    write: ({ exempt }) => exempt,
    read: (lines) => lines.flatMap(wordsOf),
  },
  reviewers: {
    title: "Reviewers of shared addresses",
    help: "A shared address, then the people who review its held mail. Otherwise the administrators do.",
    example: "sales@example.org: ana@example.org, ben@example.org",
    write: ({ reviewers }) => Object.entries(reviewers).map(([address, people]) => `${address}: ${people.join(", ")}`),
    read: (lines) => Object.fromEntries(lines.map(wordsOf).map(([address, ...people]) => [address, people])),
  },
  headersOnly: {
    title: "Lists and forwarders",
    help: "Their mail may be held, but is never edited, as an edit breaks its DKIM signature on the way on.",
    example: "announce@example.org",
    write: ({ headersOnly }) => headersOnly,
    read: (lines) => lines.flatMap(wordsOf),
  },
} satisfies Record<string, Lines>;
type Name = keyof typeof TEXTS;
const NAMES = Object.keys(TEXTS) as Name[];
const peopleForm = z.object({ name: z.enum(NAMES), reset: z.string().optional(), shown: shownFields });

const linesOf = (text: string): string[] => text.split(/[\r\n]/).flatMap((line) => line.trim() || []);

/** `current`, with the changes that turned `shown` into `typed`. */
function merged(current: readonly string[], shown: readonly string[], typed: readonly string[]): string[] {
  const [now, before] = [new Set(current), new Set(shown)];
  const added = current.filter((line) => !before.has(line));
  return [...new Set([...typed.filter((line) => now.has(line) || !before.has(line)), ...added])];
}

export function peopleRoutes(server: FastifyInstance, site: WebParts): void {
  const { policy } = site;
  server.get("/lists/people", (_, reply) => reply.page(<People policy={policy} />));

  server.post("/lists/people", async (request, reply) => {
    const { name, reset, shown } = readInput(peopleForm, request.body);
    const typed = linesOf(readInput(z.object({ [name]: z.string().optional() }), request.body)[name] ?? "");
    await policy.refreshStored();
    const current = TEXTS[name].write(policy.settingsFor(SITE));
    const lines = shown ? merged(current, linesOf(shown[name] ?? ""), typed) : typed;
    try {
      await changeSettings(site, visitorOf(request), SITE, { [name]: reset ? null : TEXTS[name].read(lines) });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const refused = { name, text: lines.join("\n"), problem: error.message };
      return reply.code(400).page(<People policy={policy} refused={refused} />);
    }
    return reply.redirect("/lists/people?done=saved", 303);
  });
}

function People({
  policy,
  refused,
}: {
  policy: Policy;
  refused?: { name: Name; text: string; problem: string };
}): VNode {
  return (
    <ListsPage>
      {refused && (
        <Notice tone="phishing" live>
          {refused.problem}
        </Notice>
      )}
      <div class="columns">
        {NAMES.map((name) => {
          const { title, help, example, write } = TEXTS[name];
          const saved = write(policy.settingsFor(SITE)).join("\n");
          const value = refused?.name === name ? refused.text : saved;
          return (
            <Card>
              <Form
                action="/lists/people"
                class="stack"
                values={{ name, shown: String(new URLSearchParams({ [name]: saved })) }}
              >
                <TextArea name={name} label={title} value={value} placeholder={example}>
                  {help}
                </TextArea>
                <div class="row spread">
                  <Button>Save</Button>
                  <Origin policy={policy} scope={SITE} name={name} />
                </div>
              </Form>
            </Card>
          );
        })}
      </div>
    </ListsPage>
  );
}
