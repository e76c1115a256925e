// Reads attached HTML and SVG files. They open in a browser, away from the mail client's protections, so beside
// their words and links it reports sign-in forms, frames, redirects and scripts that unpack something.
import { gunzipSync } from "node:zlib";
import {
  addressOf,
  type CreatePlugin,
  decodeText,
  type HtmlElement,
  type HtmlNode,
  parseHtml,
  readDocument,
  resolveLink,
} from "../../src/plugins/api.js";
import { examineScripts } from "./scripts.js";

/** Log-odds for a file that is little but the trick, and for one that is a document too, as saved pages and reports are. */
const WEIGHTS = {
  "attachment-sign-in-form": { bare: 9.5, document: 7 },
  "attachment-redirect": { bare: 8, document: 2 },
  "attachment-unpacks": { bare: 9, document: 2.5 },
  "attachment-frame": { bare: 7, document: 1 },
} as const;
const MIN_DOCUMENT_CHARS = 600;
const MAX_UNZIPPED_BYTES = 20 * 1024 * 1024;
const FRAMES = new Set(["iframe", "frame", "embed", "object"]);

const create: CreatePlugin = () => ({
  inspectFile({ filename, kind, content }, report) {
    const bytes = content();
    const zipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
    const page = zipped ? gunzipSync(bytes, { maxOutputLength: MAX_UNZIPPED_BYTES }) : bytes;
    const nodes = parseHtml(decodeText(page, undefined, true));
    const { text, links, embedded } = readDocument(nodes);
    const foundIn = `${kind}-attachment`;
    report.text(text);
    for (const link of links) report.link(link, foundIn);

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
    if (elements.some(asksForPassword)) found("attachment-sign-in-form");
    if (elements.some((element) => FRAMES.has(element.name) && leadsAway(element))) found("attachment-frame");
    if (elements.some((element) => element.name === "meta" && leadsAway(element))) found("attachment-redirect", true);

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
  },
});
export default create;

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
