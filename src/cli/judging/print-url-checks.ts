// Runs `mailweir check-url`: one result for each address, in order. Text that is no address does not stop the rest.

import type { JudgingOptions } from "../../judging/judge.js";
import { withJudge } from "../../judging/judge.js";
import { urlResult } from "../../judging/results.js";
import { STANDARD_INPUT } from "../../sources/mail-files.js";
import { lineBatches } from "../../sources/read-urls.js";
import { Output } from "../../terminal/output.js";
import { counted } from "../../terminal/text.js";

export function printUrlChecks(urls: readonly string[], options: JudgingOptions): Promise<void> {
  return withJudge(options, async (judge) => {
    const output = new Output("link");
    let refused = 0;
    const resultOf = (url: string): string => {
      const { text, counts } = urlResult(judge, url, options.json);
      if (counts === "not checked") refused++;
      return text;
    };

    for (const url of urls) {
      const refusedBefore = refused;
      if (url === STANDARD_INPUT) {
        for await (const lines of lineBatches(process.stdin)) {
          await output.add(lines.map(resultOf).join(""), lines.length);
          // A program may write one line and wait for its answer.
          await output.send();
        }
        await output.flush();
        const lines = counted(refused - refusedBefore, "line");
        if (refused > refusedBefore) process.stderr.write(`mailweir: ${lines} held no web address\n`);
      } else {
        await output.add(resultOf(url), 1);
        if (refused > refusedBefore) process.exitCode = 1;
      }
    }
    await output.flush();
  });
}
