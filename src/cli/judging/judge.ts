// A scanner in this process, set up from a command's options. It uses no network and no store, and the
// configuration's libraries are loaded only if there is one, as they would double the time to start.
import type { Telling } from "../../catalogue/assessment-json.js";
import type { Config } from "../../config/schema.js";
import { notScanned, type UrlAssessment } from "../../detect/assessment.js";
import type { ScanContext } from "../../detect/context.js";
import { DEFAULT_THRESHOLDS } from "../../detect/verdict.js";
import { loadScanner } from "../../scan/load-scanner.js";
import type { Scan } from "../../scan/scanner.js";
import type { StoredMessage } from "../../sources/read-mail.js";
import type { JudgingOptions } from "../judging-options.js";

export interface Judge {
  readonly telling: Required<Telling>;
  /** Never rejects: one message must not end a run over thousands. */
  scan(message: StoredMessage): Promise<Scan>;
  checkUrl(url: string): UrlAssessment;
}

export async function withJudge<T>(options: JudgingOptions, work: (judge: Judge) => Promise<T>): Promise<T> {
  const config = options.config
    ? (await import("../../config/load-config.js")).loadSettings(options.config)
    : undefined;
  const site: ScanContext = config ? await siteContext(config) : {};
  const contextOf = await contextReader(site, options.trustAuth);
  const models = options.models ?? (config && (await import("../../models/choice.js")).modelsInUse(config));
  const scanner = await loadScanner({ models, plugins: config?.plugins });

  const scan = async (message: StoredMessage): Promise<Scan> => {
    if ("cause" in message) return unscanned(message.cause);
    try {
      return await scanner.scan(message.raw, contextOf(message.raw));
    } catch (error) {
      process.exitCode = 1;
      return unscanned(`the scanner failed (${error instanceof Error ? error.message : error})`);
    }
  };
  const telling = {
    language: options.language ?? config?.language ?? "en",
    thresholds: config?.policy.thresholds ?? DEFAULT_THRESHOLDS,
    explain: options.explain === true,
  };
  try {
    return await work({ telling, scan, checkUrl: (url) => scanner.checkUrl(url, site) });
  } finally {
    await scanner.close();
  }
}

export async function siteContext(config: Config): Promise<ScanContext> {
  // Delivered mail may hold links that the gateway rewrote.
  const clickPageUrl = config.web && (await import("../../gateway/editor.js")).clickPageUrlOf(config);
  return { ownDomains: config.domains, protectedNames: config.policy.protectedNames, clickPageUrl };
}

async function contextReader(site: ScanContext, authservId: string | undefined): Promise<(raw: Buffer) => ScanContext> {
  if (!authservId) return () => site;
  const { trustedAuthentication } = await import("../../auth/trusted-authentication.js");
  return (raw) => ({ ...site, authentication: trustedAuthentication(raw, authservId) });
}

function unscanned(cause: string): Scan {
  return { from: { name: "", address: "" }, subject: "", messageId: "", assessment: notScanned(cause) };
}
