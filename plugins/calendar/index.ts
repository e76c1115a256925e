// Reads calendar invitations (RFC 5545): their words, the links in them, and the files that they carry.
import { unescape as unescapePercent } from "node:querystring";
import {
  type CreatePlugin,
  decodeText,
  findTextLinks,
  parseHtml,
  type Report,
  readDocument,
} from "../../src/plugins/api.js";

const PROPERTY = /^([\w-]+)((?:;(?:[^":\n]|"[^"\n]*"){0,1000})?):(.*)$/gm;
const PROSE = new Set(["SUMMARY", "DESCRIPTION", "LOCATION", "COMMENT"]);
// These name a time zone or an event, and nobody clicks them.
const IDENTIFIERS = new Set(["TZURL", "PRODID", "UID", "TZID"]);

const create: CreatePlugin = () => ({
  inspectFile(file, report) {
    const unfolded = decodeText(file.content()).replace(/\r?\n[ \t]/g, "");
    for (const [, key = "", parameters = "", escaped = ""] of unfolded.matchAll(PROPERTY)) {
      const name = key.toUpperCase();
      if (IDENTIFIERS.has(name)) continue;
      if (name === "ATTACH" && /ENCODING=BASE64/i.test(parameters)) {
        report.file(/FILENAME="?([^";]+)/i.exec(parameters)?.[1] ?? file.filename, Buffer.from(escaped, "base64"));
        continue;
      }
      // RFC 5545 3.2.1: another form of the value. Thunderbird shows the HTML that it finds there.
      const [, other = ""] = /;ALTREP="([^"]+)/i.exec(parameters) ?? [];
      if (/^data:text\/html,/i.test(other)) readMarkup(unescapePercent(other), report);
      else if (other !== "") report.link({ url: other }, "calendar");
      const value = escaped.replace(/\\([n,;\\])/gi, (_, letter: string) => (/n/i.test(letter) ? "\n" : letter));
      // Google Calendar puts HTML in the description itself, Outlook in X-ALT-DESC.
      const text = /<(?:a\s|br|p>|html)/i.test(value) ? readMarkup(value, report) : readPlain(value, report);
      if (PROSE.has(name) || name === "X-ALT-DESC") report.text(text);
    }
  },
});
export default create;

function readMarkup(html: string, report: Report): string {
  const { text, links } = readDocument(parseHtml(html));
  for (const link of links) report.link(link, "calendar");
  // A description may mix markup with addresses in angle brackets, which would pass for tags.
  for (const [, url = ""] of html.matchAll(/<(https?:[^<>\s]+)>/gi)) report.link({ url }, "calendar");
  return text;
}

function readPlain(text: string, report: Report): string {
  for (const url of findTextLinks(text)) report.link({ url }, "calendar");
  return text;
}
