// Runs `mailweir learn`: scans stored mail, replays it by its own dates, and adds what it teaches to the history.
// Nothing is written until all has been read.

import { chownSync, existsSync, statSync } from "node:fs";
import { relative } from "node:path";
import { trustedAuthentication } from "../auth/trusted-authentication.js";
import { loadSettings } from "../config/load-config.js";
import type { ScanContext } from "../detect/context.js";
import { openHistory } from "../history/open-history.js";
import { type PastMessage, pastMessage, type Replayed, replay } from "../history/replay.js";
import { siteContext } from "../judging/judge.js";
import { headersOf } from "../mail/first-headers.js";
import { headerValue } from "../mail/header-block.js";
import { modelsInUse } from "../models/choice.js";
import { loadScanner } from "../scan/load-scanner.js";
import type { Scanner } from "../scan/scanner.js";
import { UNWANTED_FOLDER } from "../setup/maildirs.js";
import { mailFiles, STANDARD_INPUT, totalBytes } from "../sources/mail-files.js";
import { readMail } from "../sources/read-mail.js";
import { storeFile } from "../store/sqlite.js";
import { openStore } from "../store/store.js";
import { Output } from "../terminal/output.js";
import { counted, safe } from "../terminal/text.js";
import { DAY_MS } from "../time.js";
import { UserError } from "../user-error.js";
import type { ConfigOption } from "./quarantine/options.js";

export interface LearnOptions extends ConfigOption {
  readonly sent?: readonly string[];
  readonly received?: readonly string[];
  readonly trustAuth?: string;
}

export async function learn({ sent = [], received = [], trustAuth, config: configFile }: LearnOptions): Promise<void> {
  const paths = [...sent, ...received];
  if (paths.length === 0) throw new UserError("there is nothing to learn from; name mail with --sent and --received");
  const missing = paths.find((path) => path !== STANDARD_INPUT && !existsSync(path));
  if (missing !== undefined) throw new UserError(`there is no file or folder ${safe(missing)}; check the path`);
  const config = loadSettings(configFile);
  const store = await openStore(config);
  try {
    const history = await openHistory(store);
    const scanner = await loadScanner({ models: modelsInUse(config), plugins: config.plugins });
    const reader = new Reader(scanner, new Output("message", () => totalBytes(paths)));
    // As for a known sender, so that no time goes into the text in pictures.
    const site = { ...(await siteContext(config)), knownSender: true };
    await reader.read(sent, () => ({ ...site, outgoingTo: [] }));
    await reader.read(received, (raw) => ({
      ...site,
      authentication: trustAuth ? trustedAuthentication(raw, trustAuth) : undefined,
    }));
    await scanner.close();
    const { messages, skipped } = reader;
    if (messages.length + skipped === 0)
      throw new UserError(`there is no mail in ${safe(paths.join(", "))}; name a folder that has some`);

    const replayed = replay(messages, history.hashed);
    process.stdout.write(summaryOf(replayed, skipped, await history.add(replayed.records)));
    if (trustAuth && received.length > 0 && !messages.some(({ context }) => context.authentication)) {
      process.stderr.write(
        `mailweir: no message has an Authentication-Results header of ${safe(trustAuth)}; check that name\n`,
      );
    }
  } finally {
    await store.close();
    // Reading everyone's Maildir takes root, and a store that root has made would be closed to the service.
    const file = storeFile(config.dataDir);
    if (process.getuid?.() === 0 && existsSync(file)) {
      const { uid, gid } = statSync(config.dataDir);
      chownSync(file, uid, gid);
    }
  }
}

class Reader {
  readonly messages: PastMessage[] = [];
  skipped = 0;
  /** A Maildir that is given as received holds its Sent folder too. */
  readonly #seen = new Set<string>();

  constructor(
    private readonly scanner: Scanner,
    private readonly output: Output,
  ) {}

  async read(paths: readonly string[], contextOf: (raw: Buffer) => ScanContext): Promise<void> {
    for await (const message of readMail(this.#filesIn(paths))) {
      const past = "raw" in message ? await this.#scan(message.raw, contextOf(message.raw)) : undefined;
      if (past) this.messages.push(past);
      else this.skipped++;
      if ("cause" in message && !message.opened) {
        await this.output.flush();
        process.stderr.write(`mailweir: cannot read ${safe(message.file)}: ${message.cause}\n`);
        process.exitCode = 1;
      }
      await this.output.add("", 1, message.bytes);
    }
    await this.output.flush();
  }

  #filesIn(paths: readonly string[]): string[] {
    return paths.flatMap((path) =>
      [...mailFiles([path])].filter((file) => {
        const absolute = relative("/", file);
        return !UNWANTED_FOLDER.test(relative(path, file)) && !this.#seen.has(absolute) && this.#seen.add(absolute);
      }),
    );
  }

  async #scan(raw: Buffer, context: ScanContext): Promise<PastMessage | undefined> {
    const at = Date.parse(headerValue(headersOf(raw), "date")?.replace(/\([^()]*\)\s*$/, "") ?? "");
    if (!(at > 0 && at < Date.now() + DAY_MS)) return undefined;
    return pastMessage(await this.scanner.scan(raw, context), context, at);
  }
}

function summaryOf({ counts }: Replayed, skipped: number, changed: number): string {
  const left = [
    [counts.unproven, "neither authenticated nor answered, or objected to"],
    [counts.flagged, "flagged"],
    [skipped, "unreadable, or with a date that is missing or still to come"],
  ] as const;
  return [
    `Learnt from ${counted(counts.sent, "sent message")} and ${counted(counts.received, "received message")}.`,
    ...left.flatMap(([count, why]) => (count > 0 ? `Left out ${counted(count, "message")}: ${why}.` : [])),
    changed > 0 ? `${counted(changed, "record")} of the history changed.\n` : "The history did not change.\n",
  ].join("\n");
}
