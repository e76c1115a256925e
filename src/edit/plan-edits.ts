// Decides how a message is changed for delivery. Mail that only gets headers costs one look at its header block,
// and its body is neither read nor copied.

import { bannerWords, reasonText, subjectTag } from "../catalogue/catalogue.js";
import type { Language, RiskyVerdict } from "../catalogue/words.js";
import type { Assessment } from "../detect/assessment.js";
import { riskText, type Verdict } from "../detect/verdict.js";
import { splitHeaderBlock } from "../mail/header-block.js";
import type { Action } from "../policy/outcome.js";
import { lineEndOf } from "./apply-edits.js";
import { adviceFor, bannerFor } from "./banner.js";
import { changeTexts, editableTree, openingParts, prependText } from "./body-edits.js";
import type { Edit } from "./edit.js";
import { removeForged } from "./forged-headers.js";
import { headerText } from "./header-text.js";
import { placeBanner } from "./place-banner.js";
import {
  type ClickSettings,
  createWrap,
  joinFlowedLinks,
  rewriteHtmlLinks,
  rewriteTextLinks,
  type Wrap,
} from "./rewrite-links.js";
import { tagSubject } from "./subject-tag.js";

export interface EditPlan {
  readonly logId?: string;
  readonly assessment: Assessment;
  readonly verdict: Verdict;
  /** Any but "tag" and "rewrite" gives headers only. */
  readonly action: Action;
  readonly language: Language;
  /** Incoming Authentication-Results headers with this ID are forged. */
  readonly authservId: string;
  /** The value of our own Authentication-Results header. */
  readonly authenticationResults?: string;
  /** Without it, links are left as they are. */
  readonly click?: ClickSettings;
  /** Leaves out the headers that say why, for a message that has no room for them. */
  readonly terse?: boolean;
}

export function planEdits(raw: Buffer, plan: EditPlan): Edit[] {
  const block = splitHeaderBlock(raw);
  const edits = [...removeForged(raw, block, plan.authservId), ...ourHeaders(plan)];
  if (!changesContent(plan)) return edits;
  const { verdict, action, language } = plan;
  const tag = tagSubject(raw, block.fields, subjectTag(verdict, language));
  return [...edits, ...tag, ...(action === "rewrite" ? rewriteBody(raw, verdict, plan) : [])];
}

export function changesContent<Plan extends Pick<EditPlan, "verdict" | "action">>(
  plan: Plan,
): plan is Plan & { verdict: RiskyVerdict } {
  return plan.verdict !== "clean" && (plan.action === "tag" || plan.action === "rewrite");
}

function ourHeaders({ logId, assessment, verdict, language, authenticationResults, terse }: EditPlan): Edit[] {
  const values: Record<string, string | undefined> = {
    "Authentication-Results": authenticationResults,
    "X-Mailweir-Verdict": `${verdict}; risk=${riskText(assessment.risk)}`,
    "X-Mailweir-ID": logId,
  };
  const say = (name: string, text: string): void => {
    if (!terse) values[name] = headerText(name, text);
  };
  const unread = assessment.reasons.find(({ code }) => code === "attachment-not-read");
  if (unread) say("X-Mailweir-Not-Read", reasonText(unread, language));
  if (verdict !== "clean") {
    const reasons = assessment.reasons.map((reason) => reasonText(reason, language));
    say("X-Mailweir-Reason-For-Risk", reasons.join(" ") || bannerWords(language).heading[verdict]);
    say("X-Mailweir-Suggested-Action", adviceFor(assessment, language));
  }
  return Object.entries(values).flatMap(([name, value]) => (value ? { kind: "add-header", name, value } : []));
}

function rewriteBody(raw: Buffer, verdict: RiskyVerdict, { assessment, language, click }: EditPlan): Edit[] {
  const root = editableTree(raw);
  if (!root) return [];
  const banner = bannerFor(assessment, verdict, language);
  const opening = openingParts(root);
  if (opening.length === 0) return prependText(raw, root, banner.text);

  const wrap = click && createWrap(click);
  return changeTexts(raw, root, (part) => {
    const opens = opening.includes(part);
    if (!opens && !wrap) return undefined;
    const isHtml = part.contentType === "text/html";
    const breaksWords =
      part.parameters.format?.toLowerCase() === "flowed" && part.parameters.delsp?.toLowerCase() === "yes";
    const rewriteLinks = (text: string, wrapOne: Wrap): string =>
      isHtml ? rewriteHtmlLinks(text, wrapOne) : rewriteTextLinks(breaksWords ? joinFlowedLinks(text) : text, wrapOne);
    return {
      prefix: opens && !isHtml ? banner.text : "",
      rewrite(text, read) {
        const wrapRead: Wrap = (written, base) => wrap?.(read(written), base);
        const linked = wrap ? rewriteLinks(text, wrapRead) : text;
        return opens && isHtml ? placeBanner(linked, banner.html, lineEndOf(raw)) : linked;
      },
    };
  });
}
