// A scanner in this process, set up from a command's options. It uses no network, and a store only if asked. The
// configuration's libraries are loaded only if there is one, as they would double the time to start.

import type { Telling } from "../catalogue/assessment-json.js";
import type { Language } from "../catalogue/words.js";
import type { Config } from "../config/schema.js";
import type { UrlAssessment } from "../detect/assessment.js";
import type { ScanContext } from "../detect/context.js";
import { DEFAULT_THRESHOLDS } from "../detect/verdict.js";
import { History } from "../history/history.js";
import type { ListEntry } from "../policy/list-entry.js";
import type { SiteRule } from "../policy/site-rule.js";
import { loadScanner } from "../scan/load-scanner.js";
import type { Scan, Scanner } from "../scan/scanner.js";
import { unscanned } from "../scan/unscanned.js";
import type { StoredMessage } from "../sources/read-mail.js";
import { UserError } from "../user-error.js";

export interface JudgingOptions {
  readonly json?: boolean;
  readonly explain?: boolean;
  readonly config?: string;
  readonly language?: Language;
  readonly trustAuth?: string;
  /** Holds each message against the history in the configuration's store. */
  readonly history?: boolean;
  /** A folder to judge with, in place of the models in use. */
  readonly models?: string;
}

export interface Judge {
  readonly telling: Required<Telling>;
  /** Never rejects: one message must not end a run over thousands. */
  scan(message: StoredMessage): Promise<Scan>;
  checkUrl(url: string): UrlAssessment;
}

/** All that decides a result besides the scanner's models and plugins. It is plain JSON, so it can go to a worker. */
export interface Terms {
  readonly site: ScanContext;
  readonly telling: Required<Telling>;
  readonly trustAuth: string | undefined;
  /** The configuration's lists, if they block anything. */
  readonly entries?: readonly ListEntry[] | undefined;
  readonly rules?: readonly SiteRule[] | undefined;
}

export async function withJudge<T>(options: JudgingOptions, work: (judge: Judge) => Promise<T>): Promise<T> {
  const config = options.config ? (await import("../config/load-config.js")).loadSettings(options.config) : undefined;
  const terms = await termsOf(options, config);
  const models = options.models ?? (config && (await import("../models/choice.js")).modelsInUse(config));
  const stored = options.history ? await storedHistory(config) : undefined;
  const scanner = await loadScanner({ models, plugins: config?.plugins });
  try {
    const onFault = (): void => {
      process.exitCode = 1;
    };
    return await work(await judgeWith(scanner, terms, onFault, stored?.history));
  } finally {
    await scanner.close();
    await stored?.close();
  }
}

async function storedHistory(config: Config | undefined): Promise<{ history: History; close(): Promise<void> }> {
  if (!config) throw new UserError("--history needs the gateway's configuration; add --config FILE");
  (await import("../store/backup.js")).requireStore(config);
  const store = await (await import("../store/store.js")).openStore(config);
  const { openHistory } = await import("../history/open-history.js");
  const directory = config.directory && (await store.directory.load());
  return {
    history: await openHistory(store, undefined, directory && ((name) => directory.bearersOf(name))),
    close: store.close,
  };
}

export async function termsOf(options: JudgingOptions, config: Config | undefined): Promise<Terms> {
  const telling = {
    language: options.language ?? config?.language ?? "en",
    thresholds: config?.policy.thresholds ?? DEFAULT_THRESHOLDS,
    explain: options.explain === true,
  };
  const entries = config?.policy.block.length
    ? (await import("../policy/list-entry.js")).fileEntries(config.policy)
    : undefined;
  const site = config ? await siteContext(config) : {};
  return { site, telling, trustAuth: options.trustAuth, entries, rules: config?.policy.rules };
}

/** `onFault` hears of a scan that failed through a fault of ours. */
export async function judgeWith(
  scanner: Scanner,
  { site, telling, trustAuth, entries, rules = [] }: Terms,
  onFault: () => void,
  history: History = new History(),
): Promise<Judge> {
  const siteRules = rules.length > 0 ? new (await import("../site-rules/site-rules.js")).SiteRules(rules) : undefined;
  const contextOf = await contextReader({ ...site, ...siteRules?.context }, trustAuth);
  const scan = async (message: StoredMessage): Promise<Scan> => {
    if ("cause" in message) return unscanned(Buffer.alloc(0), message.cause);
    try {
      const context = contextOf(message.raw);
      const scanned = await history.scan(scanner, message.raw, context);
      const arrival = { authentication: context.authentication, size: message.raw.length };
      return (await siteRules?.applyToFile(scanned, arrival, telling.thresholds)) ?? scanned;
    } catch (error) {
      onFault();
      return unscanned(message.raw, `the scanner failed (${error instanceof Error ? error.message : error})`);
    }
  };
  const judge: Judge = { telling, scan, checkUrl: (url) => scanner.checkUrl(url, site) };
  return entries ? (await import("./under-blocks.js")).underBlocks(judge, entries, site) : judge;
}

export async function siteContext(config: Config): Promise<ScanContext> {
  // Delivered mail may hold links that the gateway rewrote.
  const clickPageUrl = config.web && (await import("../config/sections/web.js")).clickPageUrlOf(config);
  return { ownDomains: config.domains, protectedNames: config.policy.protectedNames, clickPageUrl };
}

async function contextReader(site: ScanContext, authservId: string | undefined): Promise<(raw: Buffer) => ScanContext> {
  if (!authservId) return () => site;
  const { trustedAuthentication } = await import("../auth/trusted-authentication.js");
  return (raw) => ({ ...site, authentication: trustedAuthentication(raw, authservId) });
}
