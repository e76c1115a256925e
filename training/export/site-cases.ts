// Writes what a model folder makes of the site's mail, as the gateway would judge it, and of the written mail.
// With FOLDS, each message's wording is judged by the model of its fold: node site-cases.js "" MODELS OUT [FOLDS]
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { configFile, loadSettings } from "../../src/config/load-config.js";
import { buildCase } from "../../src/detect/case.js";
import { CONSTANTS } from "../../src/detect/constants.js";
import { reasonedPart } from "../../src/detect/fusion.js";
import { loadLinkModel } from "../../src/detect/links/link-model.js";
import { signalsOf } from "../../src/detect/signals/signals-of.js";
import { loadTextLayout } from "../../src/detect/wording/text-layout.js";
import { loadWordingModel } from "../../src/detect/wording/wording-model.js";
import { withoutQuotedWarnings } from "../../src/edit/quoted-warnings.js";
import { siteContext } from "../../src/judging/judge.js";
import { type Message, UnreadableMessageError } from "../../src/mail/message.js";
import { readMessage } from "../../src/mail/read-message.js";
import type { Inspected } from "../../src/plugins/inspection.js";
import { loadPlugins } from "../../src/plugins/load-plugins.js";
import { UserError } from "../../src/user-error.js";
import { corpusMail, type Entry } from "./corpus.js";
import { loadFolds } from "./folds.js";
import { readCommandLine } from "./selection.js";
import { composed, writtenMail } from "./written.js";

process.on("uncaughtException", (error) => {
  process.stderr.write(`train: ${error instanceof UserError ? error.message : error.stack}\n`);
  process.exit(1);
});

const { selection, paths } = readCommandLine();
const [models = "", out = "", foldsFolder] = paths;
const config = configFile(undefined) ? loadSettings() : undefined;
const context = config ? await siteContext(config) : {};
const plugins = await loadPlugins(config?.plugins);
const links = loadLinkModel(join(models, "links"));
const layOut = loadTextLayout(join(models, "wording"));
const whole = await loadWordingModel(join(models, "wording"));
const foldOf = foldsFolder ? await loadFolds(foldsFolder) : () => ({ fold: undefined, wording: whole });

async function* allMail(): AsyncGenerator<[Entry, Buffer]> {
  yield* corpusMail(selection);
  for (const [entry, written] of writtenMail()) yield [entry, await composed(written)];
}

/** An attachment that is past a limit leaves the message itself to learn from. */
async function inspect(message: Message): Promise<Inspected> {
  try {
    return await plugins.inspect(message);
  } catch (error) {
    if (error instanceof UnreadableMessageError) return { message, reasons: [] };
    throw error;
  }
}

const records: object[] = [];
for await (const [entry, raw] of allMail()) {
  const { fold, wording } = foldOf(entry.id);
  const { message, reasons } = await inspect(withoutQuotedWarnings(readMessage(raw), context.clickPageUrl));
  const of = await buildCase(message, context, { links, wording });
  const signals = Object.fromEntries(signalsOf(of, links).map(({ name, value }) => [name, value]));
  const reasoned = reasonedPart(of, reasons).reduce((sum, { weight }) => sum + weight, 0);
  const tokens = layOut(message.subject, message.text).tokens.slice(0, CONSTANTS.skim.tokens);
  records.push({ ...entry, fold, tokens, wording: of.wording.logOdds, signals, reasoned });
}
writeFileSync(out, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
