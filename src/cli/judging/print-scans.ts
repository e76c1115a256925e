// Runs `mailweir scan`: every message gets a result, also one that could not be read.

import type { JudgingOptions } from "../../judging/judge.js";
import { withJudge } from "../../judging/judge.js";
import { closingOfScan, complaintOf, emptyTally, messageResult } from "../../judging/results.js";
import { totalBytes } from "../../sources/mail-files.js";
import { readMail } from "../../sources/read-mail.js";
import { Output } from "../../terminal/output.js";

export function printScans(paths: readonly string[], options: JudgingOptions): Promise<void> {
  return withJudge(options, async (judge) => {
    const output = new Output("message", () => totalBytes(paths));
    const tally = emptyTally();
    for await (const message of readMail(paths)) {
      const { text, counts } = await messageResult(judge, message, options.json);
      tally[counts]++;
      const complaint = complaintOf(message);
      if (complaint) {
        await output.flush();
        process.stderr.write(complaint);
        process.exitCode = 1;
      }
      await output.add(text, 1, message.bytes);
    }
    await output.add(closingOfScan(tally, paths, options.json), 0);
    await output.flush();
  });
}
