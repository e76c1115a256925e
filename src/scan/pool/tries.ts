// Gets one message scanned, however often a process must end over it. A file that kills a scanner is left unread and
// reported, and the rest is judged. Only a message that itself passes a limit, or alone makes the scanner fail, comes
// back as not scanned; a fault of ours rejects.
import { readFileSync } from "node:fs";
import type { Logger } from "pino";
import { MailError } from "../../delivery/mail-error.js";
import type { ScanContext } from "../../detect/context.js";
import { LARGE_MESSAGE_SIZE } from "../../mail/limits.js";
import type { FatalPlace } from "../../plugins/inspection.js";
import { ATTACHMENTS_SAMPLE } from "../check-plugins.js";
import type { Scan } from "../scanner.js";
import { unscanned } from "../unscanned.js";
import type { Result } from "./frames.js";
import { type Lane, noScanner } from "./lanes.js";
import { type Request, scanIn, TOO_COSTLY } from "./requests.js";
import { ScannerEnded } from "./scanner-process.js";

export interface Runner {
  run(lane: Lane, request: Request, raw: Buffer): Promise<Result>;
  onFault(text: string): void;
  readonly logger: Logger;
}

/** Each may have taken a whole deadline. More such files are no accident. */
const MAX_FATAL_PLACES = 2;
/** It has text and a link, so it goes through both models and the plugins' hooks. */
const CONTROL_MESSAGE = Buffer.from(
  "From: check@mailweir.invalid\r\nSubject: Scanner check\r\n\r\nThe agenda is at https://mailweir.invalid/agenda\r\n",
);

/** Merely to read this much costs more than the quick lane allows. */
export function laneBySize(raw: Buffer): Lane {
  return raw.length > LARGE_MESSAGE_SIZE ? "costly" : "quick";
}

export async function scanWithRetries(runner: Runner, raw: Buffer, context: ScanContext): Promise<Scan> {
  const fatal: FatalPlace[] = [];
  let lane = laneBySize(raw);
  let failures = 0;
  for (;;) {
    try {
      const result = await runner.run(lane, { kind: "scan", context, quick: lane === "quick", fatal }, raw);
      if (result.value !== TOO_COSTLY) return scanIn(result);
      lane = "costly";
    } catch (error) {
      if (error instanceof MailError) throw error;
      const { why, place } = error instanceof ScannerEnded ? error : { why: "thrown", place: undefined };
      const passedLimit = why === "time" || why === "memory";
      // A process that was killed from outside or stalled says nothing about the message.
      const tryAgain = passedLimit ? lane === "quick" : ++failures === 1;
      if (tryAgain) {
        if (passedLimit) lane = "costly";
      } else if (why === "lost" && lane === "quick") {
        // Only there does a process tell which file it is reading.
        lane = "costly";
      } else if (place && fatal.length < MAX_FATAL_PLACES) {
        const isOurs = !passedLimit && (await failsOnGoodFiles(runner, place.plugin));
        fatal.push({ ...place, cause: isOurs ? "fault" : "limit" });
      } else if (passedLimit) {
        return unscanned(raw, why === "memory" ? "it needs too much memory" : "it takes too long to read");
      } else if (why === "stall") throw noScanner();
      else return blamed(runner, raw, error);
    }
  }
}

async function failsOnGoodFiles(runner: Runner, plugin: string): Promise<boolean> {
  try {
    await runner.run("costly", { kind: "scan", context: {} }, readFileSync(ATTACHMENTS_SAMPLE));
    return false;
  } catch (error) {
    if (!(error instanceof ScannerEnded)) throw error;
    runner.onFault(`The plugin ${plugin} ends the scanner on any file. ${error.message}`);
    return true;
  }
}

/**
 * If ordinary mail fails too, the fault is ours, and this rejects. If it passes, the message is to blame,
 * and deferring it would only repeat the failure until its sender gives up.
 */
async function blamed(runner: Runner, raw: Buffer, err: unknown): Promise<Scan> {
  await runner.run("quick", { kind: "scan", context: {} }, CONTROL_MESSAGE);
  runner.logger.error({ err }, "A message makes the scanner fail, and counts as not scanned");
  return unscanned(raw, "it makes the scanner fail");
}
