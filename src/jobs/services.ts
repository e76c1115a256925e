// What jobs and the operations on held mail work with, and the few steps that several of them share.

import { createDeliver } from "../delivery/deliver.js";
import type { Rewriter } from "../edit/editor.js";
import { raiseMark } from "../store/marks.js";
import { type OwnMail, queueOwnMail } from "../store/outbox.js";
import type { Reader } from "./letters/held-card.js";
import type { Letter } from "./letters/letter.js";
import { Post, type PostParts } from "./post.js";
import { Retractor } from "./retraction/retractor.js";
import { rewriterOnDemand } from "./rewriter.js";

export interface ReportLinks {
  review(heldId?: string): string;
  readonly preferences: string;
}

export interface Services extends Omit<PostParts, "deliver" | "rewriter"> {
  readonly post: Post;
  readonly retractor: Retractor;
  /** Links to the pages, which sign `user` in if one is named. Absent where no pages are served. */
  readonly links?: ((user?: string) => Promise<ReportLinks>) | undefined;
}

/** The gateway passes its scanners as `rewriter`. */
export function createServices(
  parts: Omit<Services, "post" | "retractor">,
  rewriter: Rewriter = rewriterOnDemand(parts.config),
): Services {
  return {
    ...parts,
    retractor: new Retractor(parts),
    post: new Post({ ...parts, rewriter, deliver: createDeliver(parts.config) }),
  };
}

export type LetterWriter = (reader: Reader, links: ReportLinks | undefined) => Letter;

export function letterTo(
  { policy, post }: Services,
  address: string,
  write: LetterWriter,
  links: ReportLinks | undefined,
): Promise<OwnMail> {
  const { language, timeZone } = policy.settingsFor(address);
  return post.compose(address, write({ address, language, timeZone }, links));
}

/** For administrators. Their links sign nobody in: a mailed link could only make a user, who may not see their pages. */
export async function lettersTo(services: Services, to: readonly string[], write: LetterWriter): Promise<OwnMail[]> {
  const links = await services.links?.();
  return Promise.all(to.map((address) => letterTo(services, address, write, links)));
}

interface Occasion {
  readonly mark: string;
  readonly value: number;
  /** The occasion has been taken if the mark stands above this. */
  readonly ifAtMost: number;
}

/** Raises the mark and queues the letters in one transaction: of any number of nodes and restarts, one sends them. */
export function queueOnce(services: Services, occasion: Occasion, mails: readonly OwnMail[]): Promise<boolean> {
  return services.store.db.transaction().execute(async (db) => {
    if (!(await raiseMark(db, occasion.mark, occasion.value, occasion.ifAtMost))) return false;
    for (const mail of mails) await queueOwnMail(db, mail);
    return true;
  });
}
