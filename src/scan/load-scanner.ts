// Loads the models and plugins, and joins reader, judges and fusion into a Scanner.

import { join } from "node:path";
import { type Assessment, notScanned } from "../detect/assessment.js";
import { buildCase, type Judges } from "../detect/case.js";
import { hasHistory, isForged, type ScanContext } from "../detect/context.js";
import { type FusionWeights, fuse, loadFusionWeights } from "../detect/fusion.js";
import { loadLinkModel } from "../detect/links/link-model.js";
import type { Case } from "../detect/signals/signal.js";
import { factsOf } from "../detect/targeted/facts.js";
import { loadWordingModel } from "../detect/wording/wording-model.js";
import { withoutQuotedWarnings } from "../edit/quoted-warnings.js";
import { installedPath } from "../installation.js";
import { headerValue } from "../mail/header-block.js";
import { type Message, UnreadableMessageError } from "../mail/message.js";
import { readMessage } from "../mail/read-message.js";
import { readManifest } from "../models/manifest.js";
import type { Effort, Inspected } from "../plugins/inspection.js";
import { loadPlugins } from "../plugins/load-plugins.js";
import type { PluginSettings } from "../plugins/settings.js";
import { UserError } from "../user-error.js";
import { notesOn } from "./attachments.js";
import { ContentsReader } from "./contents.js";
import { fingerprintOf } from "./fingerprint.js";
import type { Scan, Scanner } from "./scanner.js";
import { withUnread } from "./unread.js";
import { UrlCheck } from "./url-check.js";

/** Well past where mail is held, so that more findings change no outcome. */
const SETTLED_RISK = 0.95;

export interface ScanOptions {
  /** A folder of models; by default, those that ship. */
  readonly models?: string;
  readonly plugins?: PluginSettings;
}

async function loadModels(folder: string): Promise<Judges & { fusion: FusionWeights }> {
  readManifest(folder);
  try {
    return {
      links: loadLinkModel(join(folder, "links")),
      fusion: loadFusionWeights(join(folder, "fusion.json")),
      wording: await loadWordingModel(join(folder, "wording")),
    };
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = String(error instanceof Error ? error.message : error).split("\n", 1)[0];
    throw new UserError(
      `The models in ${folder} cannot be loaded (${cause}). Name a folder that training wrote, or reinstall.`,
    );
  }
}

export async function loadScanner(options: ScanOptions = {}): Promise<Scanner> {
  const models = await loadModels(options.models ?? installedPath("models"));
  const plugins = await loadPlugins(options.plugins);

  async function judge({ message, reasons }: Inspected, context: ScanContext): Promise<[Case, Assessment]> {
    const of = await buildCase(message, context, models);
    return [of, fuse(of, reasons, models.fusion, models.links)];
  }

  return {
    async scan(raw: Buffer, context: ScanContext = {}, effort: Effort = {}): Promise<Scan> {
      let read: Message | undefined;
      try {
        read = readMessage(raw);
        const forRules = context.forRules && new ContentsReader(context.forRules);
        const inspected = await plugins.inspect(withoutQuotedWarnings(read, context.clickPageUrl), {
          ...effort,
          onFile: forRules?.onFile,
          senderHasHistory: hasHistory(context),
          senderIsAuthenticated: context.authentication?.alignedDomain !== undefined && !isForged(context),
          isSettled: async (soFar) => (await judge(soFar, context))[1].risk >= SETTLED_RISK,
        });
        const [of, assessment] = await judge(inspected, context);
        return {
          ...heading(read),
          assessment: withUnread(assessment, inspected.unread),
          facts: factsOf(of, models.links, inspected.reasons),
          attachments: notesOn(read.attachments),
          contents: forRules?.contentsOf(inspected.message),
          fingerprint: fingerprintOf(inspected.message.text),
        };
      } catch (error) {
        if (!(error instanceof UnreadableMessageError)) throw error;
        return { ...heading(read), assessment: notScanned(error.message) };
      }
    },

    checkUrl: (url, context = {}) => new UrlCheck(url, models.links, plugins, context),
    faults: () => plugins.faults(),
    close: () => models.wording.close(),
  };
}

function heading(message: Message | undefined): Omit<Scan, "assessment"> {
  return {
    from: message?.from ?? { name: "", address: "" },
    subject: message?.subject ?? "",
    messageId: headerValue(message?.headers ?? [], "message-id") ?? "",
  };
}
