// A part of a sweep, which carries its input and terms with it, so that a worker needs no disk in common with the
// command. The same input is always cut into the same batches.
import { createReadStream } from "node:fs";
import { judgeWith, type Terms } from "../judging/judge.js";
import { complaintOf, emptyTally, messageResult, type Result, type Tally, urlResult } from "../judging/results.js";
import type { Scanner } from "../scan/scanner.js";
import { STANDARD_INPUT } from "../sources/mail-files.js";
import { readMail, type StoredMessage } from "../sources/read-mail.js";
import { lineBatches } from "../sources/read-urls.js";
import { safe } from "../terminal/text.js";
import { UserError } from "../user-error.js";

/** Each is a fraction of a second's work: enough to make the queue's cost small, and little to do again. */
const BATCH_ITEMS = { mail: 200, urls: 2000 } as const;
const BATCH_BYTES = 2 * 2 ** 20;

export type Kind = keyof typeof BATCH_ITEMS;
export type Item = string | StoredMessage;

export interface Batch {
  readonly terms: Terms;
  readonly json: boolean;
  readonly items: readonly Item[];
}

export interface BatchResult {
  /** The results, as they are written. */
  readonly raw: Buffer;
  readonly tally: Tally;
  /** For standard error. */
  readonly complaints: string;
  /** `scan` would end with status 1. */
  readonly failed: boolean;
}

const bytesOf = (item: Item): number => (typeof item === "string" ? item.length + 1 : item.bytes);

async function* urlsIn(paths: readonly string[]): AsyncGenerator<readonly Item[]> {
  for (const path of paths) {
    try {
      yield* lineBatches(path === STANDARD_INPUT ? process.stdin : createReadStream(path));
    } catch (error) {
      if (error instanceof UserError) throw error;
      const { code } = error as NodeJS.ErrnoException;
      throw new UserError(`cannot read ${safe(path)} (${code}); name a file with one web address a line`);
    }
  }
}

async function* mailIn(paths: readonly string[]): AsyncGenerator<readonly Item[]> {
  for await (const message of readMail(paths)) yield [message];
}

export async function* cut(kind: Kind, paths: readonly string[]): AsyncGenerator<{ items: Item[]; bytes: number }> {
  let batch = { items: [] as Item[], bytes: 0 };
  for await (const some of kind === "mail" ? mailIn(paths) : urlsIn(paths)) {
    for (const item of some) {
      const full = batch.items.length >= BATCH_ITEMS[kind] || batch.bytes + bytesOf(item) > BATCH_BYTES;
      if (full && batch.items.length > 0) {
        yield batch;
        batch = { items: [], bytes: 0 };
      }
      batch.items.push(item);
      batch.bytes += bytesOf(item);
    }
  }
  if (batch.items.length > 0) yield batch;
}

export async function judgeBatch(scanner: Scanner, { terms, json, items }: Batch): Promise<BatchResult> {
  let text = "";
  const judged = { tally: emptyTally(), complaints: "", failed: false };
  const judge = await judgeWith(scanner, terms, () => {
    judged.failed = true;
  });
  for (const item of items) {
    let result: Result;
    if (typeof item === "string") result = urlResult(judge, item, json);
    else {
      result = await messageResult(judge, item, json);
      judged.complaints += complaintOf(item) ?? "";
    }
    text += result.text;
    judged.tally[result.counts]++;
  }
  return { ...judged, raw: Buffer.from(text), failed: judged.failed || judged.complaints !== "" };
}
