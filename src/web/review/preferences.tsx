// A user's own settings: report mails, language, the senders that they allowed or blocked, and where they are signed in.
// The scope is always the visitor's own address, never one from the request.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";
import type { ListEntry } from "../../policy/list-entry.js";
import { FREQUENCIES, SCOPED, type SettingName, type SettingValues, WEEKDAYS } from "../../policy/settings.js";
import type { Pass } from "../../store/access/passes.js";
import { FOR_USERS } from "../access/guard.js";
import { visitorOf } from "../access/visitor.js";
import { changeSettings, removalNotice, removeEntry } from "../changes.js";
import { readInput, shownFields } from "../refusal.js";
import type { WebParts } from "../site.js";
import { Badge, Card, Foreign, Time } from "../ui/blocks.js";
import { Button, Form, type Option, Select } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { useView, withQuery } from "../ui/view.js";
import { LANGUAGE_NAMES } from "../words/page-words.js";
import { zoneOptions } from "./time-zones.js";

const MAX_SIGN_INS = 20;
const HOURS = Array.from({ length: 24 }, (_, hour): Option => [String(hour), `${String(hour).padStart(2, "0")}:00`]);

const preferencesForm = z
  .object({
    "reports.frequency": SCOPED["reports.frequency"],
    "reports.hour": z.coerce.number().pipe(SCOPED["reports.hour"]),
    "reports.weekday": SCOPED["reports.weekday"],
    timeZone: SCOPED.timeZone,
    language: SCOPED.language,
  })
  .partial();

export function preferenceRoutes(server: FastifyInstance, site: WebParts): void {
  const { policy, passes } = site;
  const entriesOf = (user: string): ListEntry[] =>
    policy.entries.filter(({ scope, authority }) => authority === "user" && policy.ownership.reviews(user, scope));

  server.get("/preferences", FOR_USERS, async (request, reply) => {
    const { holder } = visitorOf(request);
    // An administrator who came in without an address has no mailbox.
    if (!holder.includes("@")) return reply.redirect("/settings", 303);
    const signIns = await passes.list("cookie", { holder }, MAX_SIGN_INS);
    return reply.page(
      <Preferences settings={policy.settingsFor(holder)} entries={entriesOf(holder)} signIns={signIns} />,
    );
  });

  server.post("/preferences", FOR_USERS, async (request, reply) => {
    const visitor = visitorOf(request);
    const { shown, ...values } = readInput(preferencesForm.extend({ shown: shownFields }), request.body);
    // A field that was left as shown is kept from now on too, unless it has been changed in another window.
    const changed = Object.entries(values).filter(
      ([name, value]) =>
        String(value) !== shown?.[name] || policy.stored(visitor.holder, name as SettingName) === undefined,
    );
    await changeSettings(site, visitor, visitor.holder, Object.fromEntries(changed));
    return reply.redirect("/preferences?done=saved", 303);
  });

  server.post("/preferences/remove", FOR_USERS, async (request, reply) => {
    const visitor = visitorOf(request);
    const { id } = readInput(z.object({ id: z.string() }), request.body);
    const removed = await removeEntry(site, visitor, id, entriesOf(visitor.holder));
    return reply.redirect(withQuery("/preferences", removalNotice(removed)), 303);
  });
}

function Preferences({
  settings,
  entries,
  signIns,
}: {
  settings: SettingValues;
  entries: readonly ListEntry[];
  signIns: readonly Pass[];
}): VNode {
  const {
    words: { preferences: words },
    visitor,
  } = useView();
  const choices: [keyof z.output<typeof preferencesForm>, string, Option[]][] = [
    ["reports.frequency", words.frequency, FREQUENCIES.map((frequency) => [frequency, words.frequencies[frequency]])],
    ["language", words.language, Object.entries(LANGUAGE_NAMES)],
    ["reports.hour", words.hour, HOURS],
    ["reports.weekday", words.weekday, WEEKDAYS.map((day, index) => [day, words.weekdays[index] ?? day])],
    ["timeZone", words.timeZone, zoneOptions(settings.timeZone)],
  ];
  const shown = new URLSearchParams(choices.map(([name]): [string, string] => [name, String(settings[name])]));
  return (
    <Page title={words.title}>
      <div class="columns">
        <Card title={words.reports} help={words.reportsHelp}>
          <Form action="/preferences" class="stack" values={{ shown: String(shown) }}>
            <div class="pairs">
              {choices.map(([name, label, options]) => (
                <Select name={name} label={label} options={options} value={settings[name]} />
              ))}
            </div>
            <div>
              <Button look="primary">{words.save}</Button>
            </div>
          </Form>
        </Card>
        <div class="stack">
          <Card title={words.senders} help={words.sendersHelp}>
            {entries.map(({ id, list, sender, scope }) => (
              <Form action="/preferences/remove" class="row spread" values={{ id }}>
                <span>
                  <Badge tone={list === "allow" ? "clean" : "phishing"}>
                    {list === "allow" ? words.allowed : words.blocked}
                  </Badge>{" "}
                  <Foreign text={scope === visitor?.holder ? sender : `${sender} → ${scope}`} />
                </span>
                <Button look="quiet">{words.remove}</Button>
              </Form>
            ))}
          </Card>
          <Card title={words.signIns}>
            {signIns.map(({ id, createdAt }) => (
              <p>
                <Time at={createdAt} /> {id === visitor?.id && <Badge tone="info">{words.thisBrowser}</Badge>}
              </p>
            ))}
            <Form action="/sign-out" values={{ everywhere: "yes" }}>
              <Button>{words.signOutAll}</Button>
            </Form>
          </Card>
        </div>
      </div>
    </Page>
  );
}
