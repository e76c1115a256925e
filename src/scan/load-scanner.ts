// Loads the models and plugins, and joins reader, judges and fusion into a Scanner.

import { join } from "node:path";
import { notScanned } from "../detect/assessment.js";
import { buildCase, type Judges } from "../detect/case.js";
import { hasHistory, isForged, type ScanContext } from "../detect/context.js";
import { type FusionWeights, fuse, loadFusionWeights } from "../detect/fusion.js";
import { loadLinkModel } from "../detect/links/link-model.js";
import { factsOf } from "../detect/targeted/facts.js";
import { loadWordingModel } from "../detect/wording/wording-model.js";
import { withoutQuotedWarnings } from "../edit/quoted-warnings.js";
import { installedPath } from "../installation.js";
import { headerValue } from "../mail/header-block.js";
import { type Message, UnreadableMessageError } from "../mail/message.js";
import { readMessage } from "../mail/read-message.js";
import { readManifest } from "../models/manifest.js";
import { loadPlugins } from "../plugins/load-plugins.js";
import type { PluginSettings } from "../plugins/settings.js";
import { UserError } from "../user-error.js";
import type { Scan, Scanner } from "./scanner.js";
import { withUnread } from "./unread.js";
import { UrlCheck } from "./url-check.js";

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

  return {
    async scan(raw: Buffer, context: ScanContext = {}): Promise<Scan> {
      let read: Message | undefined;
      try {
        read = readMessage(raw);
        const terms = {
          senderHasHistory: hasHistory(context),
          senderIsAuthenticated: context.authentication?.alignedDomain !== undefined && !isForged(context),
        };
        const { message, reasons, unread } = await plugins.inspect(
          withoutQuotedWarnings(read, context.clickPageUrl),
          terms,
        );
        const of = await buildCase(message, context, models);
        const assessment = withUnread(fuse(of, reasons, models.fusion, models.links), unread);
        return { ...heading(read), assessment, facts: factsOf(of) };
      } catch (error) {
        if (!(error instanceof UnreadableMessageError)) throw error;
        return { ...heading(read), assessment: notScanned(error.message) };
      }
    },

    checkUrl: (url, context = {}) => new UrlCheck(url, models.links, plugins, context),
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
