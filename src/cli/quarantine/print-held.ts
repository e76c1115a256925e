// Prints held mail for `quarantine list` and `quarantine show`.

import { DateTime } from "luxon";
import { assessmentJson } from "../../catalogue/assessment-json.js";
import { reasonText } from "../../catalogue/catalogue.js";
import { defang } from "../../catalogue/evidence.js";
import type { Language } from "../../catalogue/words.js";
import { riskText } from "../../detect/verdict.js";
import type { Miss } from "../../policy/lists.js";
import { everyCopy } from "../../review/bulk-release.js";
import { described } from "../../review/review.js";
import { aboutCopy } from "../../store/events.js";
import type { HeldCopy, HeldMessage } from "../../store/held-mail.js";
import type { HeldState } from "../../store/tables.js";
import { messageText } from "../../terminal/judgement.js";
import { Output } from "../../terminal/output.js";
import { inVerdictColour, jsonLine, safe, styled, table } from "../../terminal/text.js";
import { UserError } from "../../user-error.js";
import { filterOf } from "./filter.js";
import type { ConfigOption, FilterOptions } from "./options.js";
import { type Session, withSession } from "./session.js";

const DEFAULT_TABLE_ROWS = 100;
const ADDRESS_COLUMNS = 32;
const SUBJECT_COLUMNS = 50;

const MISSES: Readonly<Record<Miss, string>> = {
  "not-checked": "SPF and DKIM could not be checked; add the sender's network to the entry",
  "not-authenticated": "neither SPF nor DKIM vouches for the From address; add the sender's network to the entry",
  "other-network": "the mail came from another network, and neither SPF nor DKIM vouches for it",
  "wide-network": "its network is too wide to count, and neither SPF nor DKIM vouches for the mail",
  "envelope-only": "it names the envelope sender, and the From address is another",
};

export const noSuchCopy = (id: string): string =>
  `there is no copy ${safe(id)}; "mailweir quarantine list" shows the IDs`;

const clock = (at: number, zone: string): string => DateTime.fromMillis(at, { zone }).toFormat("yyyy-MM-dd HH:mm");

function copyJson(copy: HeldCopy, language: Language): object {
  const { id, recipient, subject, risk, verdict, lure, rule, state, sender, from, size, reply } = copy;
  const reasons = copy.reasons.map((reason) => ({
    code: reason.code,
    text: reasonText(reason, language),
    weight: reason.weight,
  }));
  const heldAt = new Date(copy.at).toISOString();
  const releaseRequested = copy.requestedAt !== null;
  return {
    id,
    recipient,
    subject,
    risk,
    verdict,
    lure,
    reasons,
    rule,
    state,
    heldAt,
    sender,
    from,
    size,
    releaseRequested,
    reply,
  };
}

export async function printCopies(
  copies: AsyncIterable<HeldCopy>,
  session: Session,
  json?: boolean,
  limit = Number.POSITIVE_INFINITY,
): Promise<void> {
  const { language, timeZone } = session.policy.settingsFor("");
  const output = new Output("message");
  const rows: string[][] = [];
  let count = 0;
  for await (const copy of copies) {
    if (++count > limit) break;
    if (json) await output.add(jsonLine(copyJson(copy, language)), 1);
    else {
      const note = copy.state === "held" ? (copy.reply ? "refused" : copy.requestedAt && "requested") : copy.state;
      rows.push([
        copy.id,
        clock(copy.at, timeZone),
        inVerdictColour(copy.verdict, riskText(copy.risk)),
        safe(copy.recipient, ADDRESS_COLUMNS),
        safe(copy.from.address || copy.sender, ADDRESS_COLUMNS),
        (note ? styled("yellow", `(${note}) `) : "") + safe(copy.subject, SUBJECT_COLUMNS),
      ]);
    }
  }
  if (!json) {
    await output.add(
      count === 0 ? "No held mail was found.\n" : table(["ID", "Held", "Risk", "To", "From", "Subject"], rows),
      0,
    );
    if (count > limit) await output.add(styled("dim", `These are the newest ${limit}; raise --limit for more.\n`), 0);
  }
  await output.flush();
}

export function printList(options: FilterOptions & { state: HeldState | "any"; limit?: string }): Promise<void> {
  if (options.limit !== undefined && !/^[1-9]\d*$/.test(options.limit))
    throw new UserError("--limit takes a whole number from 1");
  const limit = options.limit ? Number(options.limit) : options.json ? undefined : DEFAULT_TABLE_ROWS;
  return withSession(options, async (session) => {
    const filter = { ...(await filterOf(options, session)), state: options.state };
    await printCopies(everyCopy(session.store.quarantine, filter), session, options.json, limit);
  });
}

function facts(copy: HeldMessage, { policy }: Session): string {
  const { client, queueId } = copy.envelope;
  const checks = copy.authentication;
  const lines: [string, string | undefined | null][] = [
    ["To", copy.recipient],
    ["Held", `${clock(copy.at, policy.settingsFor("").timeZone)}, by the rule "${copy.rule}"`],
    ["State", `${copy.state}${copy.changedBy ? `, last handled by ${copy.changedBy}` : ""}`],
    ["Next hop", copy.reply],
    ["Sender", `<${copy.sender}>`],
    ["Client", client && `${client.name ?? "unknown"} [${client.address}]`],
    ["Checks", checks && `SPF ${checks.spf}, DKIM ${checks.dkim}, DMARC ${checks.dmarc}`],
    ["Message-ID", copy.messageId],
    ["Queue ID", queueId],
    ...policy
      .missedEntries(copy)
      .map(({ entry, why }): [string, string] => ["Allow list", `${entry.sender} did not count: ${MISSES[why]}`]),
    ...copy.assessment.links.map(({ risk, target }): [string, string] => [
      "Link",
      `${riskText(risk)} ${defang(target)}`,
    ]),
  ];
  return lines
    .map(([label, value]) => (value ? `    ${styled("dim", label.padEnd(11))} ${safe(value, 300)}\n` : ""))
    .join("");
}

export function printCopy(id: string, options: ConfigOption & { json?: boolean; raw?: boolean }): Promise<void> {
  return withSession(options, async (session) => {
    const copy = await session.review.find(session.actor, id);
    if (!copy) throw new UserError(noSuchCopy(id));
    if (options.raw) {
      if (process.stdout.isTTY)
        throw new UserError("a message can carry terminal commands; send --raw to a file or to less");
      await session.record("download", described(copy), aboutCopy(copy));
      process.stdout.write((await session.store.quarantine.raw(id)) ?? "");
      return;
    }
    const { language } = session.policy.settingsFor("");
    const told = assessmentJson(copy.assessment, { language, explain: true }, copy.verdict);
    const { messageId, envelope, authentication } = copy;
    process.stdout.write(
      options.json
        ? jsonLine({
            ...copyJson(copy, language),
            ...told,
            messageId,
            client: envelope.client,
            queueId: envelope.queueId,
            authentication,
          })
        : messageText(copy.id, copy, told, language) + facts(copy, session),
    );
  });
}
