// Runs `mailweir scan`: every message gets a result, also one that could not be read.
import { assessmentJson } from "../../catalogue/assessment-json.js";
import { totalBytes } from "../../sources/mail-files.js";
import { readMail } from "../../sources/read-mail.js";
import { UserError } from "../../user-error.js";
import type { JudgingOptions } from "../judging-options.js";
import { messageText } from "../terminal/judgement.js";
import { Output } from "../terminal/output.js";
import { counted, jsonLine, safe } from "../terminal/text.js";
import { withJudge } from "./judge.js";

export function printScans(paths: readonly string[], options: JudgingOptions): Promise<void> {
  return withJudge(options, async ({ scan, telling }) => {
    const output = new Output("message", () => totalBytes(paths));
    const tally = { clean: 0, suspicious: 0, phishing: 0, "not checked": 0 };
    for await (const message of readMail(paths)) {
      const { file, bytes } = message;
      const result = await scan(message);
      const told = assessmentJson(result.assessment, telling);
      tally[result.assessment.action === "not-scanned" ? "not checked" : told.verdict]++;
      const unopened = "cause" in message && !message.opened;
      if (unopened) {
        await output.flush();
        process.stderr.write(`mailweir: cannot read ${safe(file)}: ${message.cause}\n`);
        process.exitCode = 1;
      }
      if (options.json) await output.add(jsonLine({ file, ...told }), 1, bytes);
      else if (!unopened) await output.add(messageText(file, result, told, telling.language), 1, bytes);
    }

    const total = Object.values(tally).reduce((sum, count) => sum + count);
    if (total === 0) throw new UserError(`there is no mail in ${safe(paths.join(", "))}; name a folder that has some`);
    const parts = Object.entries(tally).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
    if (total > 1 && !options.json) await output.add(`${counted(total, "message")}: ${parts.join(", ")}\n`, 0);
    await output.flush();
  });
}
