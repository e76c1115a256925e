// Reads attached HTML and SVG files. They open in a browser, away from the mail client's protections, so beside
// their words and links it reports sign-in forms, frames, redirects and scripts that unpack something.
import { gunzipSync } from "node:zlib";
import {
  addressOf,
  type CreatePlugin,
  decodeText,
  type HtmlElement,
  type HtmlNode,
  type InspectedFile,
  parseHtml,
  type Report,
  readDocument,
  resolveLink,
  type WrittenLink,
} from "../../src/plugins/api.js";
import { examineScripts } from "./scripts.js";
import { isSecureEnvelope } from "./secure-mail.js";

/** Log-odds for a file that is little but the trick, and for one that is a document too, as saved pages and reports are. */
const WEIGHTS = {
  "attachment-sign-in-form": { bare: 9.5, document: 7 },
  "attachment-redirect": { bare: 8, document: 2 },
  "attachment-unpacks": { bare: 9, document: 2.5 },
  "attachment-frame": { bare: 7, document: 1 },
} as const;
const MIN_DOCUMENT_CHARS = 600;
const MAX_UNZIPPED_BYTES = 20 * 1024 * 1024;
const MAX_QUICK_BYTES = 128 * 1024;
const READ_BYTES_PER_MS = 10_000;
const MAX_LISTED_LINKS = 500;
/** Tags that can neither run code nor begin or end anything but a cell. */
const PLAIN_CELLS = /(?:<\/?t[rdh](?: (?!on)[\w-]+=(?:"[^"<>]{0,200}"|\w{1,40})){0,9}>\s{0,40}){1,9}/gi;
const FRAMES = new Set(["iframe", "frame", "embed", "object"]);

const create: CreatePlugin = () => ({
  inspectFile(file, report) {
    const bytes = file.content();
    const zipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
    const page = zipped ? gunzipSync(bytes, { maxOutputLength: MAX_UNZIPPED_BYTES }) : bytes;
    if (page.length <= MAX_QUICK_BYTES) readPage(file, page, report);
    else report.later(page.length / READ_BYTES_PER_MS, (later) => readPage(file, page, later));
  },
});
export default create;

function readPage({ filename, kind }: InspectedFile, page: Buffer, report: Report): void {
  const source = decodeText(page, undefined, true);
  const nodes = parseHtml(withoutLongTables(source));
  const { text, links, embedded } = readDocument(nodes);
  const foundIn = `${kind}-attachment`;
  report.text(text);
  const sample = sampleOf(links);
  for (const link of sample) report.link(link, foundIn);
  if (sample.length < links.length) report.unread("length");

  // A picture has no honest need of these tricks, whatever text it holds.
  const isDocument = kind === "html" && text.length >= MIN_DOCUMENT_CHARS;
  const found = (code: keyof typeof WEIGHTS, bare = !isDocument): void =>
    report.reason({
      code,
      evidence: { filename: filename || kind },
      weight: WEIGHTS[code][bare ? "bare" : "document"],
    });
  const elements = nodes.filter((node) => node.kind === "element");
  const leadsAway = (element: HtmlElement): boolean =>
    resolveLink(addressOf(element)?.replace(/^\s*\/\//, "https://") ?? "") !== undefined;
  const isEnvelope = report.senderIsAuthenticated && kind === "html" && isSecureEnvelope(elements, source);
  if (elements.some(asksForPassword) && !isEnvelope) found("attachment-sign-in-form");
  if (elements.some((element) => FRAMES.has(element.name) && leadsAway(element))) found("attachment-frame");
  if (elements.some((element) => element.name === "meta" && leadsAway(element))) found("attachment-redirect", true);
  else if (isEnvelope) report.harmless();

  const scripts = examineScripts(scriptsOf(nodes));
  if (scripts.redirects) found("attachment-redirect");
  if (scripts.unpacks || (!isDocument && elements.some(loadsScript) && text === "")) found("attachment-unpacks");
  if (!isDocument) for (const url of scripts.addresses) report.link({ url }, foundIn);
  for (const { name, attributes } of elements) {
    const framed = name === "iframe" ? attributes.get("srcdoc") : undefined;
    if (framed) report.file(filename, Buffer.from(framed));
  }
  if (scripts.unpacks) for (const payload of scripts.payloads) report.file(`${filename} (unpacked)`, payload);
  for (const file of embedded) report.file(file.filename || `${filename} (embedded)`, file.content());
}

/** A table of 50,000 rows is millions of nodes. Past its beginning, its cells are read as running text. */
function withoutLongTables(html: string): string {
  if (html.length <= MAX_QUICK_BYTES) return html;
  return html.slice(0, MAX_QUICK_BYTES) + html.slice(MAX_QUICK_BYTES).replace(PLAIN_CELLS, " ");
}

/** Of a long list, the first links and then one for each further host, so that padding hides none. */
function sampleOf(links: readonly WrittenLink[]): readonly WrittenLink[] {
  if (links.length <= MAX_LISTED_LINKS) return links;
  const byHost = new Map(
    links.slice(MAX_LISTED_LINKS).map((link) => [URL.parse(resolveLink(link.url) ?? "")?.host, link]),
  );
  return [...links.slice(0, MAX_LISTED_LINKS), ...byHost.values()];
}

function asksForPassword({ name, attributes }: HtmlElement): boolean {
  if (name !== "input" && !name.endsWith(":input")) return false;
  const type = attributes.get("type")?.trim().toLowerCase() ?? "text";
  const labels = ["name", "id", "placeholder", "autocomplete"].map((attribute) => attributes.get(attribute)).join(" ");
  return (
    type === "password" ||
    (type === "text" && /passw(?:or[dt]|d)|senha|contraseña|mot de passe|\bcv[vc]\b/i.test(labels))
  );
}

function isScript(element: HtmlElement | undefined): boolean {
  return /(?:^|:)script$/.test(element?.name ?? "") && !/json/i.test(element?.attributes.get("type") ?? "");
}

function loadsScript(element: HtmlElement): boolean {
  return (
    isScript(element) &&
    ["src", "href", "xlink:href"].some((name) => /^\s*(?:https?:|data:|\/\/)/i.test(element.attributes.get(name) ?? ""))
  );
}

/** The code that runs without a click. */
function scriptsOf(nodes: readonly HtmlNode[]): string {
  const code: string[] = [];
  for (const node of nodes) {
    if (node.kind === "text" && isScript(node.parent)) code.push(node.text);
    if (node.kind !== "element") continue;
    for (const [name, value] of node.attributes) {
      if (/^on(?:load|error|begin|pageshow|focus|toggle|animation\w+|mouse(?:move|over))$/.test(name)) code.push(value);
    }
  }
  return code.join("\n");
}
