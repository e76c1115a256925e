// Keeps the work of rules off the main thread. Ordinary mail shares one thread, and what is large or proves costly goes
// to another with a deadline, so that it holds up only its like.
import { pathToFileURL } from "node:url";
import { installedPath } from "../installation.js";
import { Thread } from "../plugins/thread.js";
import { type Contents, charsIn } from "../scan/contents.js";
import { SECOND_MS } from "../time.js";
import type { ScannedArrival } from "./facts.js";
import type { MatchJob, MatchNews } from "./matcher.js";
import { FACTS } from "./vocabulary.js";

export const MAX_MATCHING_MS = 10 * SECOND_MS;
const MAX_WAIT_MS = 20 * SECOND_MS;
const MAX_QUICK_CHARS = 500_000;

const MATCHER = pathToFileURL(installedPath("dist/src/site-rules/matcher.js")).href;
const quickThread = new Thread<MatchJob, MatchNews>(MATCHER);
const costlyThread = new Thread<MatchJob, MatchNews>(MATCHER);

const isOrdinary = (contents: Contents): boolean =>
  contents.links.length <= FACTS.links.most &&
  contents.files.length <= FACTS.attachments.most &&
  charsIn(contents) <= MAX_QUICK_CHARS;

/** Gives `trying` for the condition that ran out of time. Rejects if no thread took the message up. */
export async function matchAll(
  conditions: readonly string[],
  mail: ScannedArrival,
  limitMs: number,
): Promise<MatchNews> {
  const quickly = isOrdinary(mail.contents) && (await lastNews({ conditions, mail, quick: true }, limitMs));
  const news = quickly || (await lastNews({ conditions, mail, quick: false }, limitMs));
  if (!news) throw new Error("The thread of the site's rules gave no answer");
  return news;
}

async function lastNews(job: MatchJob, limitMs: number): Promise<MatchNews | undefined> {
  const stop = new AbortController();
  let timer = setTimeout(() => stop.abort(new Error("The site's rules have too much mail waiting")), MAX_WAIT_MS);
  let last: MatchNews | undefined;
  function hear(news: MatchNews): void {
    if (!last) {
      clearTimeout(timer);
      timer = setTimeout(() => stop.abort(), limitMs);
    }
    last = news;
  }
  try {
    await (job.quick ? quickThread : costlyThread).run(job, { signal: stop.signal, setUp: (start) => start }, hear);
  } catch (error) {
    if (!last) throw error;
  } finally {
    clearTimeout(timer);
  }
  return last;
}
