// What jobs and the operations on held mail work with, and the few steps that several of them share.
import { createDeliver } from "../delivery/deliver.js";
import { raiseMark } from "../store/marks.js";
import { queueOwnMail } from "../store/outbox.js";
import type { Reader } from "./letters/held-card.js";
import type { Letter } from "./letters/letter.js";
import { Post, type PostParts } from "./post.js";

export interface ReportLinks {
  review(heldId?: string): string;
  readonly preferences: string;
}

export interface Services extends Omit<PostParts, "deliver"> {
  readonly post: Post;
  /** Links that take this user to the pages. Absent where no pages are served. */
  readonly links?: ((user: string) => Promise<ReportLinks>) | undefined;
}

export function createServices(parts: Omit<Services, "post">): Services {
  return { ...parts, post: new Post({ ...parts, deliver: createDeliver(parts.config) }) };
}

export type LetterWriter = (reader: Reader, links: ReportLinks | undefined) => Letter;

export async function letterFor({ policy, links }: Services, address: string, write: LetterWriter): Promise<Letter> {
  const { language, timeZone } = policy.settingsFor(address);
  return write({ address, language, timeZone }, await links?.(address));
}

export interface Occasion {
  readonly mark: string;
  readonly value: number;
  /** The occasion has been taken if the mark stands above this. */
  readonly ifAtMost: number;
}

/** Raises the mark and queues the letters in one transaction: of any number of nodes and restarts, one sends them. */
export async function queueOnce(
  services: Services,
  occasion: Occasion,
  to: readonly string[],
  write: LetterWriter,
): Promise<boolean> {
  const mails = await Promise.all(
    to.map(async (address) => services.post.compose(address, await letterFor(services, address, write))),
  );
  return services.store.db.transaction().execute(async (db) => {
    if (!(await raiseMark(db, occasion.mark, occasion.value, occasion.ifAtMost))) return false;
    for (const mail of mails) await queueOwnMail(db, mail);
    return true;
  });
}
