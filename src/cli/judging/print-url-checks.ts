// Runs `mailweir check-url`: one result for each address, in order. Text that is no address does not stop the rest.
import { urlAssessmentJson } from "../../catalogue/assessment-json.js";
import { STANDARD_INPUT } from "../../sources/mail-files.js";
import { lineBatches, pastedUrl } from "../../sources/read-urls.js";
import { UserError } from "../../user-error.js";
import type { JudgingOptions } from "../judging-options.js";
import { urlText } from "../terminal/judgement.js";
import { Output } from "../terminal/output.js";
import { counted, jsonLine, safe } from "../terminal/text.js";
import { withJudge } from "./judge.js";

const MAX_ERROR_CHARACTERS = 300;

export function printUrlChecks(urls: readonly string[], options: JudgingOptions): Promise<void> {
  return withJudge(options, async ({ checkUrl, telling }) => {
    const output = new Output("link");
    let refused = 0;
    const resultOf = (url: string): string => {
      try {
        const told = { ...urlAssessmentJson(checkUrl(pastedUrl(url)), telling), url };
        return options.json ? jsonLine(told) : urlText(told, telling.language);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        refused++;
        const cause = safe(error.message, MAX_ERROR_CHARACTERS);
        return options.json
          ? jsonLine({ url, risk: null, verdict: null, reasons: [], error: cause })
          : `${safe(url, MAX_ERROR_CHARACTERS)}: ${cause}\n`;
      }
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
