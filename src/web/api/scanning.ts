// The API's operations that judge a message or a link. They answer as `scan --json` and `check-url --json` print.
import { z } from "zod";
import { assessmentJson, urlAssessmentJson } from "../../catalogue/assessment-json.js";
import { LANGUAGES } from "../../catalogue/words.js";
import { LURES } from "../../detect/lure.js";
import { VERDICTS } from "../../detect/verdict.js";
import { mailAddress } from "../../policy/address.js";
import { SITE } from "../../policy/settings.js";
import { pastedUrl } from "../../sources/read-urls.js";
import { checkFile, checkUrl } from "../checks.js";
import { thresholdsOf } from "../site.js";
import { operation, RAW_MESSAGE } from "./operation.js";

export const listOf = <T extends z.ZodType>(item: T): z.ZodReadonly<z.ZodArray<T>> => z.array(item).readonly();

export const reasons = listOf(z.object({ code: z.string(), text: z.string(), weight: z.number() }));
const judgement = z.object({
  risk: z.number().describe("From 0 to 1."),
  verdict: z.enum(VERDICTS),
  reasons,
  contributions: reasons.optional(),
});
export const assessment = judgement.extend({
  lure: z.enum(LURES).nullable(),
  action: z.string().describe("What the recipient should do."),
  links: listOf(z.object({ url: z.string(), target: z.string(), risk: z.number(), foundIn: z.string() })),
  sentences: listOf(z.object({ text: z.string(), weight: z.number() })).optional(),
});

const telling = z.object({
  recipient: mailAddress.optional().describe("Applies this recipient's blocks and thresholds, besides the site's."),
  language: z.enum(LANGUAGES).default("en"),
  explain: z.stringbool().default(false).describe('"true" adds every contribution and the weightiest sentences.'),
});

export const SCAN_OPERATIONS = [
  operation(
    {
      method: "POST",
      path: "/scan",
      summary: "Judge a message. Nothing is stored or delivered.",
      query: telling,
      body: RAW_MESSAGE,
      answer: assessment,
    },
    async ({ site, query, body }) => {
      const scan = await checkFile(site, body, query.recipient);
      return assessmentJson(scan.assessment, { ...query, thresholds: thresholdsOf(site, query.recipient) });
    },
  ),
  operation(
    {
      method: "POST",
      path: "/check-url",
      summary: "Judge a web address. It is never fetched.",
      query: telling,
      body: z.strictObject({ url: z.string() }),
      answer: judgement.extend({ url: z.string(), target: z.string() }),
    },
    async ({ site, query, body: { url } }) => {
      const link = await checkUrl(site, pastedUrl(url), [query.recipient ?? SITE]);
      return urlAssessmentJson({ ...link, url }, { ...query, thresholds: thresholdsOf(site, query.recipient) });
    },
  ),
];
