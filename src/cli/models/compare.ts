// Runs `mailweir models compare`: the measures of `evaluate`, once with the models in use and once with others.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { OperatingPoint } from "../../evaluation/evaluation.js";
import type { JudgingOptions } from "../../judging/judge.js";
import { fingerprint, LEARNT } from "../../models/checksums.js";
import { checkModelFolder } from "../../scan/check-models.js";
import { STANDARD_INPUT } from "../../sources/mail-files.js";
import { readMail } from "../../sources/read-mail.js";
import { COLUMNS, cells, type EvaluationReport } from "../../terminal/evaluation-text.js";
import { counted, jsonLine, styled, table } from "../../terminal/text.js";
import { UserError } from "../../user-error.js";
import { measure } from "../judging/print-evaluation.js";

export async function printComparison(
  folder: string,
  legit: readonly string[],
  phishing: readonly string[],
  options: JudgingOptions,
): Promise<void> {
  const paths = [...legit, ...phishing];
  if (paths.includes(STANDARD_INPUT)) throw new UserError("the mail is read twice; save it to a file, and name that");
  await checkModelFolder(folder);
  const current = await measure(legit, phishing, options);
  const candidate = await measure(legit, phishing, { ...options, models: folder });
  const learnt = await countLearnt(folder, paths);
  process.stdout.write(options.json ? jsonLine({ current, candidate, learnt }) : text(current, candidate, learnt));
}

async function countLearnt(folder: string, paths: readonly string[]): Promise<number> {
  if (!existsSync(join(folder, LEARNT))) return 0;
  const learnt = new Set(readFileSync(join(folder, LEARNT), "utf8").split("\n"));
  let count = 0;
  for await (const message of readMail(paths)) if ("raw" in message && learnt.has(fingerprint(message.raw))) count++;
  return count;
}

function text(current: EvaluationReport, candidate: EvaluationReport, learnt: number): string {
  const rows = (name: string, before?: OperatingPoint | null, after?: OperatingPoint | null): string[][] =>
    before && after
      ? [
          [name, "in use", ...cells(before)],
          ["", "new", ...cells(after)],
        ]
      : [];
  const flattered =
    `The new models learnt from ${counted(learnt, "message")} of these, which flatters them. ` +
    "Compare on later mail, or read the cross-validated figures in their card.";
  return [
    ...[...current.warnings, ...(learnt > 0 ? [flattered] : [])].map((warning) => `${styled("yellow", warning)}\n`),
    table(
      ["", "Models", ...COLUMNS],
      [
        ...rows("Flagged or held", current.flagged, candidate.flagged),
        ...rows("Held", current.held, candidate.held),
        ...current.suggestions.flatMap(({ falseAlarmRate, point }, index) =>
          rows(`At ${falseAlarmRate * 100}% false alarms`, point, candidate.suggestions[index]?.point),
        ),
      ],
    ),
    "In brackets: 95% intervals.\n",
  ].join("\n");
}
