// The warning at the top of a risky message, as plain text and as HTML. Evidence in it is defanged and escaped,
// and the HTML is pure ASCII, so that it fits into a part of any charset.
import { actionText, bannerWords, defangedReasonText } from "../catalogue/catalogue.js";
import type { Language, RiskyVerdict } from "../catalogue/words.js";
import type { Assessment } from "../detect/assessment.js";

export interface Banner {
  /** With CRLF line ends, and an empty line after it. */
  readonly text: string;
  readonly html: string;
}

export const BANNER_CLASS = "mailweir-warning";
export const BANNER_RULE = "_".repeat(60);

const COLOURS: Readonly<Record<RiskyVerdict, { paper: string; edge: string }>> = {
  suspicious: { paper: "#fff4ce", edge: "#9a6700" },
  phishing: { paper: "#fde7e9", edge: "#b42318" },
};
const LETTERING = ["color:#1b1b1b", "font-family:Arial,sans-serif", "font-size:15px", "line-height:21px"];

export function bannerFor(assessment: Assessment, verdict: RiskyVerdict, language: Language): Banner {
  const words = bannerWords(language);
  const reasons = assessment.reasons.map((reason) => defangedReasonText(reason, language));
  const lines = [
    ...reasons.map((reason, index) => (index === 0 ? `${words.reasonLabel} ${reason}` : reason)),
    `${words.actionLabel} ${adviceFor(assessment, language)}`,
    words.signature,
  ];
  const heading = words.heading[verdict];
  const { paper, edge } = COLOURS[verdict];
  const box = ["display:block", `background:${paper}`, `border:2px solid ${edge}`, "padding:10px 14px"];
  const place = ["margin:0 0 14px", "text-align:left", "direction:ltr", "position:relative", "z-index:2147483647"];
  const lineBreak = `<br style="${forced(["display:inline"])}">\r\n`;
  return {
    text: [BANNER_RULE, heading, ...lines, BANNER_RULE, "", ""].join("\r\n"),
    html:
      `\r\n<div class="${BANNER_CLASS}" lang="${language}" style="${forced([...box, ...place, ...LETTERING])}">\r\n` +
      `<b style="${forced(["display:inline", "font-weight:bold", ...LETTERING])}">${escapeHtml(heading)}</b>` +
      `${lines.map((line) => lineBreak + escapeHtml(line)).join("")}</div>\r\n`,
  };
}

/** A low threshold can flag mail that the detector found no fault with; "no action is needed" would contradict it. */
export function adviceFor({ action }: Assessment, language: Language): string {
  return actionText(action === "none" ? "caution" : action, language);
}

/**
 * An important inline declaration beats every rule in the sender's style sheets, and `all` cuts off what is
 * inherited. The plain ones come first for clients that drop important declarations, as Outlook for Windows does.
 */
function forced(declarations: readonly string[]): string {
  const important = ["all:initial", "visibility:visible", "opacity:1", ...declarations];
  return `${declarations.join(";")};\r\n${important.join("!important;")}!important`;
}

/** For text and for quoted attribute values; the result is ASCII. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']|[^ -~]/gu, (char) => (char === "&" ? "&amp;" : `&#${char.codePointAt(0)};`));
}
