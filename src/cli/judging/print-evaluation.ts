// Runs `mailweir evaluate`. Of each message it keeps the risk, and of the worst mistakes a line.
import { existsSync } from "node:fs";
import { reasonText } from "../../catalogue/catalogue.js";
import { evaluate } from "../../evaluation/evaluation.js";
import type { JudgingOptions } from "../../judging/judge.js";
import { type Judge, withJudge } from "../../judging/judge.js";
import { STANDARD_INPUT, totalBytes } from "../../sources/mail-files.js";
import { readMail } from "../../sources/read-mail.js";
import { type EvaluationReport, evaluationText, type Mistake } from "../../terminal/evaluation-text.js";
import { Output } from "../../terminal/output.js";
import { counted, jsonLine, safe } from "../../terminal/text.js";
import { UserError } from "../../user-error.js";

interface Sample {
  readonly risks: number[];
  readonly mistakes: Mistake[];
  readonly notScanned: number;
}

const MISTAKES_SHOWN = 10;
/** With fewer, a catch rate is uncertain by more than about five points. */
const ENOUGH_PHISHING = 100;
/** With fewer, even no false alarm at all does not show a rate under 1%. */
const ENOUGH_LEGITIMATE = 300;

export async function printEvaluation(
  legitPaths: readonly string[],
  phishingPaths: readonly string[],
  options: JudgingOptions,
): Promise<void> {
  const report = await measure(legitPaths, phishingPaths, options);
  process.stdout.write(options.json ? jsonLine(report) : evaluationText(report));
}

export async function measure(
  legitPaths: readonly string[],
  phishingPaths: readonly string[],
  options: JudgingOptions,
): Promise<EvaluationReport> {
  const paths = [...legitPaths, ...phishingPaths];
  const missing = paths.find((path) => path !== STANDARD_INPUT && !existsSync(path));
  if (missing !== undefined) throw new UserError(`there is no file or folder ${safe(missing)}; check the path`);

  return withJudge(options, async (judge) => {
    const output = new Output("message", () => totalBytes(paths));
    const legit = await sample("legit", legitPaths, judge, output);
    const phishing = await sample("phishing", phishingPaths, judge, output);
    await output.flush();
    return {
      ...evaluate(legit.risks, phishing.risks, judge.telling.thresholds),
      notScanned: legit.notScanned + phishing.notScanned,
      warnings: warningsOn(legit, phishing),
      worstMisses: phishing.mistakes,
      worstFalseAlarms: legit.mistakes,
    };
  });
}

async function sample(
  label: "legit" | "phishing",
  paths: readonly string[],
  judge: Judge,
  output: Output,
): Promise<Sample> {
  const { language, thresholds } = judge.telling;
  const risks: number[] = [];
  const mistakes: Mistake[] = [];
  let notScanned = 0;
  for await (const message of readMail(paths)) {
    const { subject, assessment } = await judge.scan(message);
    const { risk, reasons } = assessment;
    await output.add("", 1, message.bytes);
    if (assessment.action === "not-scanned") {
      notScanned++;
      continue;
    }
    risks.push(risk);
    const flagged = risk >= thresholds.suspicious;
    if (flagged === (label === "phishing")) continue;
    const reason = flagged && reasons[0] ? reasonText(reasons[0], language) : null;
    mistakes.push({ file: message.file, risk, subject, reason });
    mistakes.sort((a, b) => (flagged ? b.risk - a.risk : a.risk - b.risk)).splice(MISTAKES_SHOWN);
  }
  if (risks.length > 0) return { risks, mistakes, notScanned };
  await output.flush();
  throw new UserError(`there is no readable mail in ${safe(paths.join(", "))}; give --${label} .eml or mbox files`);
}

function warningsOn(legit: Sample, phishing: Sample): string[] {
  const notScanned = legit.notScanned + phishing.notScanned;
  return [
    legit.risks.length < ENOUGH_LEGITIMATE &&
      `Too little legitimate mail for a false-alarm rate: give at least ${ENOUGH_LEGITIMATE} messages.`,
    phishing.risks.length < ENOUGH_PHISHING &&
      `Too little phishing for a catch rate: give at least ${ENOUGH_PHISHING} messages.`,
    notScanned > 0 && `Left out: ${counted(notScanned, "message")} that could not be read. "mailweir scan" says why.`,
  ].filter((warning) => warning !== false);
}
