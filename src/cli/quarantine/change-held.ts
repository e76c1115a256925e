// Releases, deletes and confirms held mail for the CLI. It goes on past a copy that fails, and then exits with 1.
import { everyCopy, everyReleasable, releaseAll } from "../../review/bulk-release.js";
import { described, type Release, type ReleaseOptions } from "../../review/review.js";
import { aboutCopy } from "../../store/events.js";
import type { HeldCopy } from "../../store/held-mail.js";
import { counted, jsonLine, safe } from "../../terminal/text.js";
import { UserError } from "../../user-error.js";
import { filterOf } from "./filter.js";
import type { FilterOptions } from "./options.js";
import { noSuchCopy, printCopies } from "./print-held.js";
import { type Session, withSession } from "./session.js";

type Options = FilterOptions & { readonly dryRun?: boolean };

interface Step {
  readonly copy: HeldCopy;
  /** Its name in the audit log. */
  readonly action: string;
  readonly result: { readonly status: string };
  readonly text: string;
  readonly done: boolean;
}

async function* named(ids: readonly string[], { store }: Session): AsyncGenerator<HeldCopy> {
  for (const id of ids) {
    const copy = await store.quarantine.get(id);
    if (copy) yield copy;
    else {
      process.stderr.write(`mailweir: ${noSuchCopy(id)}\n`);
      process.exitCode = 1;
    }
  }
}

function change(
  ids: readonly string[],
  options: Options,
  verb: string,
  work: (copies: AsyncIterable<HeldCopy>, session: Session) => AsyncIterable<Step>,
  matching = everyCopy,
): Promise<void> {
  return withSession(options, async (session) => {
    const filter = await filterOf(options, session);
    if (Boolean(filter) === ids.length > 0)
      throw new UserError("name copies either by ID or by a filter such as --reason and --since");
    const copies = filter ? matching(session.store.quarantine, filter) : named(ids, session);
    if (options.dryRun) return printCopies(copies, session, options.json);

    let count = 0;
    for await (const { copy, action, result, text, done } of work(copies, session)) {
      const { status } = result;
      const about = { ...aboutCopy(copy), status, failed: !done && status !== "queued" };
      await session.record(action, `${status}: ${described(copy)}`, about);
      if (options.json) process.stdout.write(jsonLine({ id: copy.id, ...result }));
      else if (done) process.stdout.write(`${copy.id} ${text}\n`);
      else process.stderr.write(`mailweir: ${copy.id} ${text}\n`);
      if (done) count += 1;
      else process.exitCode = 1;
    }
    if (filter && !options.json) process.stdout.write(`${counted(count, "message")} ${verb}.\n`);
  });
}

function releaseText({ status, reply = "", remembered }: Release, { notPhishing }: ReleaseOptions): string {
  const feedback = remembered
    ? "; similar mail from this sender will pass"
    : "; nothing was learnt, as that needs an authenticated sender who is not blocked, and mail that an allow entry would excuse";
  const texts: Record<Release["status"], string> = {
    delivered: `released${notPhishing ? feedback : ""}`,
    "already-released": "was released before, and is not sent again",
    queued: `is not delivered yet (${safe(reply)}); a running gateway keeps trying, or release it again`,
    refused: `was refused (${safe(reply)}), and is back in the quarantine`,
    looped: "passed the filter again and was held anew; mailweir doctor names the fix",
    "needs-administrator": "can only be released by an administrator",
    "not-found": "has just been deleted",
  };
  return texts[status];
}

export function release(ids: readonly string[], options: Options & ReleaseOptions): Promise<void> {
  async function* work(copies: AsyncIterable<HeldCopy>, { review, actor }: Session): AsyncGenerator<Step> {
    for await (const { copy, release: result } of releaseAll(review, actor, copies, options)) {
      yield {
        copy,
        action: options.notPhishing ? "not-phishing" : "release",
        result,
        text: releaseText(result, options),
        done: ["delivered", "already-released"].includes(result.status),
      };
    }
  }
  return change(ids, options, "released", work, everyReleasable);
}

function changeEach(
  operation: "delete" | "confirm",
  verb: string,
  ids: readonly string[],
  options: Options,
): Promise<void> {
  return change(ids, options, verb, async function* (copies, { review, actor }) {
    for await (const copy of copies) {
      const done = await review[operation](actor, copy.id);
      yield {
        copy,
        action: operation,
        result: { status: done ? verb : "unchanged" },
        text: done ? verb : `was not ${verb}: it is ${copy.state}`,
        done,
      };
    }
  });
}

export const remove = (ids: readonly string[], options: Options): Promise<void> =>
  changeEach("delete", "deleted", ids, options);
export const confirm = (ids: readonly string[], options: Options): Promise<void> =>
  changeEach("confirm", "confirmed", ids, options);
