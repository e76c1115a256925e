// Reads Word, Excel and PowerPoint files (ECMA-376) and OpenDocument: their text, and whatever they link to or load.
// Their pictures and embedded files are members of the zip, which the archives plugin hands on.
import { decodeXML } from "entities/decode";
import { decodeText, type InspectedFile, type Report } from "../../src/plugins/api.js";
import { isOfficeFile, type Member } from "../archives/members.js";
import { inflateCost, listZip, unzip } from "../archives/zip.js";
import { MAX_TEXT_CHARS, readFields, readWords } from "./words.js";

/** Some 500 pages. */
const MAX_PART_BYTES = 8 * 1024 * 1024;
/** A larger sheet is a table. Its words stand in the shared strings, if anywhere. */
const MAX_SHEET_BYTES = 256 * 1024;
const MAX_PARTS = 400;
/** Reading the XML takes longer than inflating it. */
const COST_FACTOR = 3;

const PROSE =
  /^(?:word\/(?:document|header|footer|footnotes)\d*|ppt\/slides\/slide\d+|xl\/(?:sharedStrings|drawings\/drawing\d+|worksheets\/sheet\d+)|content)\.xml$/i;
const TOKEN =
  /<!\[CDATA\[(.*?)(?:\]\]>|$)|<(\/?)(?:[\w-]+:)?([\w-]*)((?:[^<>"']+|"[^<"]*"|'[^<']*'){0,200})>?|([^<]+)/gs;
const ENDS_LINE = /^(?:p|h|br|cr|si|is|line-break)$/;

export function readOfficeXml({ filename, content }: InspectedFile, report: Report): void {
  const members = listZip(content());
  if (!members && /\.(?:(?:doc|xls|ppt)[xm]|od[tsp])$/i.test(filename)) report.unread("damaged");
  if (!members || !isOfficeFile(members)) return;
  const fitting = (wanted: readonly Member[]): Member[] => {
    const fit = wanted.filter(
      ({ name, size }) =>
        size <= (name.includes("/worksheets/") && name.endsWith(".xml") ? MAX_SHEET_BYTES : MAX_PART_BYTES),
    );
    for (const member of wanted.slice(0, MAX_PARTS))
      if (!fit.includes(member)) report.unread(member.name.startsWith("xl/") ? "length" : "limit");
    if (wanted.length > MAX_PARTS) report.unread("length");
    return fit.slice(0, MAX_PARTS);
  };
  const relationships = fitting(members.filter(({ name }) => /\.rels$/i.test(name)));
  const prose = fitting(members.filter(({ name }) => PROSE.test(name)));
  report.later(COST_FACTOR * inflateCost([...relationships, ...prose]), (later) => {
    const main = unzip(content(), relationships).flatMap(([, xml]) => readRelationships(decodeText(xml), later));
    // The main part need not have its usual name.
    const renamed = members.filter(
      ({ name, size }) => main.includes(name) && !PROSE.test(name) && size <= MAX_PART_BYTES,
    );
    const parts = unzip(content(), [...renamed, ...prose]);
    readWords(parts.map(([name, xml]) => textOf(decodeText(xml), name === "content.xml", later)).join("\n"), later);
  });
}

/** ECMA-376 part 2. Reports the external targets, and gives the name of the main part. */
function readRelationships(xml: string, report: Report): string[] {
  const main: string[] = [];
  for (const [, , , , attributes = ""] of xml.matchAll(TOKEN)) {
    const url = attributeIn(attributes, "Target");
    if (url === undefined) continue;
    if (attributeIn(attributes, "TargetMode") === "External") report.link({ url }, "document");
    else if (attributeIn(attributes, "Type")?.endsWith("/officeDocument")) main.push(url.replace(/^\//, ""));
  }
  return main;
}

/** Links are reported on the way. In ECMA-376 only <t> holds text, and in OpenDocument any element may. */
function textOf(xml: string, isOpenDocument: boolean, report: Report): string {
  let [text, instructions, inside] = ["", "", ""];
  for (const [, cdata, closes, name, attributes = "", characters] of xml.matchAll(TOKEN)) {
    if (name === undefined) {
      const written = cdata ?? decodeXML(characters ?? "");
      if (inside === "instrText") instructions += written;
      else if ((isOpenDocument || inside === "t") && text.length < MAX_TEXT_CHARS) text += written.replace(/\s+/g, " ");
      continue;
    }
    inside = closes ? "" : name;
    if (ENDS_LINE.test(name) && !text.endsWith("\n") && text.length < MAX_TEXT_CHARS) text += "\n";
    else if ((name === "tab" || name === "s") && text.length < MAX_TEXT_CHARS) text += " ";
    else if (name === "fldChar" || name === "fldSimple") instructions += ` ${attributeIn(attributes, "instr") ?? ""} `;
    else if (name === "a") report.link({ url: attributeIn(attributes, "href") ?? "" }, "document");
  }
  readFields(instructions, report);
  return text;
}

function attributeIn(attributes: string, wanted: string): string | undefined {
  for (const [, name, , value = ""] of attributes.matchAll(/(?<![\w-])([\w-]+)\s*=\s*(["'])(.*?)\2/gs))
    if (name === wanted) return decodeXML(value);
  return undefined;
}
