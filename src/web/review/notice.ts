// The query from which the page after a decision tells what was done.
import { type Decision, OBSTACLES, type Result, succeeded } from "./decisions.js";

const NOTED: readonly Result["status"][] = ["refused", "looped", "queued", ...OBSTACLES, "no-sender"];

export function noticeOf(
  action: Decision,
  results: readonly Result[],
  chosen: number,
): Record<string, string | undefined> {
  const done = results.filter(succeeded);
  const waiting = done.filter(({ status }) => status === "queued").length;
  const isHindered = results.some(({ status }) => OBSTACLES.includes(status));
  // Many messages may lead to one entry, and one sender to an entry for each recipient.
  const listed = new Set(done.flatMap(({ saved }) => (isHindered ? saved?.id : saved?.sender) ?? []));
  const noted = results.find(({ status }) => NOTED.includes(status));
  const notLearnt = action === "not-phishing" && results.some(({ remembered }) => remembered === false);
  const replaced = results.some((result) => result.replaced?.length);
  return {
    done: isHindered ? "entered" : action,
    count: String(listed.size || done.length - waiting),
    waiting: waiting > 0 ? String(waiting) : undefined,
    skipped: String(chosen - done.length),
    note: noted?.status ?? (notLearnt ? "notLearnt" : replaced ? "replaced" : undefined),
    entry: noted?.entry?.id,
  };
}
