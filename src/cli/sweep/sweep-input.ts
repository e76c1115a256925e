// Runs `mailweir sweep mail` and `sweep urls`. A bounded number of batches is under way, and results are written in
// the order of the input. A resumed sweep reads past what is done, and checks by a digest that it is the same.
import { createHash } from "node:crypto";
import { loadSettings } from "../../config/load-config.js";
import { termsOf } from "../../judging/judge.js";
import { closingOfScan, emptyTally, type Tally, tallyLine, totalOf } from "../../judging/results.js";
import { totalBytes } from "../../sources/mail-files.js";
import { type Batch, type BatchResult, cut, type Kind } from "../../sweep/batch.js";
import { openJudges } from "../../sweep/judges.js";
import { pack } from "../../sweep/packing.js";
import { SweepOutput } from "../../sweep/sweep-output.js";
import { Output } from "../../terminal/output.js";
import { counted, safe } from "../../terminal/text.js";
import type { SweepOptions } from "../commands/sweep.js";

/** Enough to keep about thirty processes busy. */
const UNDER_WAY = { batches: 64, characters: 96 * 2 ** 20 };

interface Progress {
  readonly batches: number;
  /** Of all those batches. */
  readonly digest: string;
  readonly tally: Tally;
  readonly failed: boolean;
}

interface Started {
  readonly bytes: number;
  readonly characters: number;
  readonly digest: string;
  result(): Promise<BatchResult>;
}

function advanced(progress: Progress, digest: string, judged: BatchResult): Progress {
  const tally = { ...progress.tally };
  for (const name of Object.keys(tally) as (keyof Tally)[]) tally[name] += judged.tally[name];
  return { batches: progress.batches + 1, digest, tally, failed: progress.failed || judged.failed };
}

export async function sweepInput(kind: Kind, paths: readonly string[], options: SweepOptions): Promise<void> {
  const config = loadSettings(options.config);
  const terms = await termsOf(options, options.config ? config : undefined);
  const json = options.json === true;
  const noun = kind === "mail" ? "message" : "link";
  let skippedBytes = 0;
  const screen = new Output(noun, () => (totalBytes(paths) ?? skippedBytes) - skippedBytes);
  const start: Progress = { batches: 0, digest: "", tally: emptyTally(), failed: false };
  const output = new SweepOutput(options.output, JSON.stringify([kind, paths, terms, json]), start, screen);
  const earlier = output.state;
  if (earlier.batches > 0) await output.tell(`mailweir: going on after ${counted(totalOf(earlier.tally), noun)}\n`);

  let progress = earlier;
  const underWay: Started[] = [];
  const isFull = (): boolean =>
    underWay.length >= UNDER_WAY.batches ||
    underWay.reduce((sum, { characters }) => sum + characters, 0) >= UNDER_WAY.characters;
  async function write({ result, digest, bytes }: Started): Promise<void> {
    const judged = await result();
    if (judged.complaints) await output.tell(judged.complaints);
    progress = advanced(progress, digest, judged);
    await output.add(judged.raw, progress, totalOf(judged.tally), bytes);
  }

  const judges = await openJudges(config, (note) => void output.tell(`mailweir: ${safe(note)}\n`));
  try {
    let digest = "";
    let number = 0;
    for await (const { items, bytes } of cut(kind, paths)) {
      const packed = pack({ terms, json, items } satisfies Batch);
      digest = createHash("sha256").update(digest).update(packed, "latin1").digest("hex");
      if (++number <= earlier.batches) {
        if (number === earlier.batches && digest !== earlier.digest) throw output.mismatch();
        skippedBytes += bytes;
        continue;
      }
      underWay.push({ bytes, digest, characters: packed.length, result: await judges.start(packed) });
      while (underWay[0] && (!judges.parallel || isFull())) await write(underWay.shift() as Started);
    }
    if (number < earlier.batches) throw output.mismatch();
    for (const started of underWay) await write(started);
  } finally {
    await judges.close();
  }

  await output.finish(kind === "mail" ? closingOfScan(progress.tally, paths, json) : "");
  if (options.output !== undefined) await output.tell(tallyLine(progress.tally, noun));
  // The Redis client's parser keeps a timer running for seconds after it has been closed.
  process.stderr.write("", () => process.exit(progress.failed ? 1 : 0));
}
