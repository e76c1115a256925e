// What `scan` and `check-url` write for one message or address, and their last words. `sweep` writes the same.
import { assessmentJson, urlAssessmentJson } from "../catalogue/assessment-json.js";
import type { Verdict } from "../detect/verdict.js";
import type { StoredMessage } from "../sources/read-mail.js";
import { pastedUrl } from "../sources/read-urls.js";
import { messageText, urlText } from "../terminal/judgement.js";
import { counted, jsonLine, safe } from "../terminal/text.js";
import { UserError } from "../user-error.js";
import type { Judge } from "./judge.js";

const MAX_ERROR_CHARACTERS = 300;

export interface Result {
  readonly text: string;
  readonly counts: Verdict | "not checked";
}

export type Tally = Record<Result["counts"], number>;

export const emptyTally = (): Tally => ({ clean: 0, suspicious: 0, phishing: 0, "not checked": 0 });
export const totalOf = (tally: Tally): number => Object.values(tally).reduce((sum, count) => sum + count);

/** The line for standard error, if the message's file could not be opened. */
export function complaintOf(message: StoredMessage): string | undefined {
  if (!("cause" in message) || message.opened) return undefined;
  return `mailweir: cannot read ${safe(message.file)}: ${message.cause}\n`;
}

export async function messageResult({ scan, telling }: Judge, message: StoredMessage, json?: boolean): Promise<Result> {
  const { file } = message;
  const result = await scan(message);
  const told = assessmentJson(result.assessment, telling);
  const counts = result.assessment.action === "not-scanned" ? "not checked" : told.verdict;
  if (json) return { counts, text: jsonLine({ file, ...told }) };
  return { counts, text: complaintOf(message) ? "" : messageText(file, result, told, telling.language) };
}

export function urlResult({ checkUrl, telling }: Judge, url: string, json?: boolean): Result {
  try {
    const told = { ...urlAssessmentJson(checkUrl(pastedUrl(url)), telling), url };
    return { counts: told.verdict, text: json ? jsonLine(told) : urlText(told, telling.language) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const cause = safe(error.message, MAX_ERROR_CHARACTERS);
    const text = json
      ? jsonLine({ url, risk: null, verdict: null, reasons: [], error: cause })
      : `${safe(url, MAX_ERROR_CHARACTERS)}: ${cause}\n`;
    return { counts: "not checked", text };
  }
}

export function tallyLine(tally: Tally, noun: string): string {
  const parts = Object.entries(tally).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  return `${counted(totalOf(tally), noun)}${parts.length > 0 ? ": " : ""}${parts.join(", ")}\n`;
}

/** What follows the last message. Refuses a run that found none. */
export function closingOfScan(tally: Tally, paths: readonly string[], json?: boolean): string {
  const total = totalOf(tally);
  if (total === 0) throw new UserError(`there is no mail in ${safe(paths.join(", "))}; name a folder that has some`);
  return total > 1 && !json ? tallyLine(tally, "message") : "";
}
