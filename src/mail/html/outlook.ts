// Outlook shows what stands in conditional comments. Mostly that repeats a button; whatever is new counts too.
import type { HtmlReading } from "./read-html.js";

/** Any condition but one that plainly shuts Outlook out. */
const FOR_OUTLOOK = /^\[if (?!\(?(?:! ?\(?(?:mso|vml|true)\b|false)\)?\])[^\]]{1,160}\]>/i;
const HAS_CONTENT = /href|>\s*(?!&nbsp;|&#)[^<\s]/i;

/** The HTML that Outlook takes from a comment, or "" if it has no text or link. */
export function outlookMarkup(comment: string): string {
  const condition = FOR_OUTLOOK.exec(comment)?.[0];
  if (condition === undefined || (/<(?:xml|style)/i.test(comment.slice(0, 200)) && !/href/i.test(comment))) return "";
  const content = comment.slice(condition.length);
  // Without their opening, comments inside this one cannot make the reading recurse.
  return HAS_CONTENT.test(`>${content}`) ? `<div>${content.replaceAll("<!--", "<!")}</div>` : "";
}

export function withOutlookContent(reading: HtmlReading, outlook: HtmlReading): HtmlReading {
  const lines = new Set(reading.text.split("\n"));
  for (const link of reading.links) lines.add(link.text ?? "");
  const added = outlook.text.split("\n").filter((line) => !lines.has(line));
  return { ...reading, text: [reading.text, ...added].join("\n").trim(), links: [...reading.links, ...outlook.links] };
}
