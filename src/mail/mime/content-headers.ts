// What the Content- headers say that a part is. Where they are doubled or malformed, mail programs disagree,
// so each way in which one may take them is given, the likeliest first.
import libmime from "libmime";
import { decodeHeaderText } from "../address.js";
import type { Header } from "../message.js";

/** With "unknown", a client that knows it shows something else than we read. */
export type TransferEncoding = "base64" | "quoted-printable" | "uuencode" | "none" | "unknown";

export interface Content {
  /** In lower case and without parameters. */
  readonly contentType: string;
  readonly parameters: Readonly<Record<string, string>>;
  readonly encoding: TransferEncoding;
  readonly filename: string;
  /** Its disposition asks the client not to show it inline. */
  readonly attached: boolean;
}

const PLAIN_ENCODING = /^(?:[78]bit|binary|)$/i;
const LAST_OF_TWO = /^([^;]*);(?=.*?\b(boundary|charset)\s*=).*;(\s*\2\s*=.*)$/i;
/** Real ones have some sixty. */
const MAX_SEARCHED_CHARS = 1000;

/** At least one. */
export function contentsOf(headers: readonly Header[], defaultType: string): Content[] {
  const types = firstAndLast(headers, "content-type").map(typesIn);
  const dispositions = firstAndLast(headers, "content-disposition");
  const encodings = firstAndLast(headers, "content-transfer-encoding").map(encodingsIn);
  const contents: Content[] = [];
  for (const type of eachOf(types)) {
    const contentType = /(?<![\w.+-])[\w.+-]+\/[\w.+-]+/.exec(type.value)?.[0].toLowerCase() ?? defaultType;
    for (const written of dispositions) {
      const disposition = written === "" ? undefined : parse(written);
      const filename = decodeHeaderText(disposition?.params.filename || type.params.name || "");
      const attached = disposition?.value.toLowerCase() === "attachment";
      for (const encoding of eachOf(encodings))
        contents.push({ contentType, parameters: type.params, encoding, filename, attached });
    }
  }
  return contents.length === 1 ? contents : distinct(contents);
}

/** There is nearly always one list, and `flat` would cost as much as all else here. */
function eachOf<T>(lists: readonly (readonly T[])[]): readonly T[] {
  return lists.length === 1 ? (lists[0] as readonly T[]) : lists.flat();
}

function firstAndLast(headers: readonly Header[], wanted: string): string[] {
  let first: string | undefined;
  let last = "";
  for (const { name, value } of headers) {
    if (name !== wanted) continue;
    first ??= value;
    last = value;
  }
  return first === undefined || first === last ? [last] : [first, last];
}

interface Parsed {
  readonly value: string;
  readonly params: Record<string, string>;
}

/** RFC 2045 5.1 allows comments. Those in `name=report (1).pdf` are not meant so. */
function parse(value: string): Parsed {
  const parsed = libmime.parseHeaderValue(value, { stripComments: true });
  if (!value.includes("(")) return parsed;
  const { params } = libmime.parseHeaderValue(value);
  for (const key of ["name", "filename"])
    if (/\(.*\.\w+$/.test(params[key]?.slice(-200) ?? "")) parsed.params[key] = params[key] as string;
  return parsed;
}

function typesIn(value: string): Parsed[] {
  const type = parse(value);
  const types = [type];
  if (value.includes("(") && type.params.boundary !== undefined) {
    // Some programs take a comment for part of the boundary, and others see one even where no space comes before it.
    const variants = [libmime.parseHeaderValue(value), parse(value.replaceAll("(", " ("))];
    for (const { params } of variants) types.push({ value: type.value, params });
  }
  const [, start, , last] =
    (value.indexOf(";") !== value.lastIndexOf(";") && LAST_OF_TWO.exec(value.slice(0, MAX_SEARCHED_CHARS))) || [];
  if (last) types.push({ value: type.value, params: { ...type.params, ...parse(`${start};${last}`).params } });
  return types;
}

function encodingsIn(value: string): TransferEncoding[] {
  if (PLAIN_ENCODING.test(value)) return ["none"];
  const written = value.toLowerCase();
  if (written === "base64" || written === "quoted-printable") return [written];
  if (/^(?:x-)?uu(?:e|encoded?)?$/.test(written)) return ["uuencode"];
  const bare = parse(written).value;
  const known = (["quoted-printable", "base64", "uuencode"] as const).filter((name) => written.includes(name));
  const meant = known.find((name) => bare.includes(name)) ?? (/uu|binhex|gzip|yenc/.test(bare) ? "unknown" : "none");
  // A program that does not know the value shows the body as it stands.
  return [meant, ...known, ...(meant === "unknown" ? [] : (["none"] as const))];
}

function distinct(contents: readonly Content[]): Content[] {
  const byKey = new Map<string, Content>();
  for (const content of contents) {
    const { contentType, parameters, encoding, filename, attached } = content;
    const key = contentType.startsWith("multipart/")
      ? [contentType, parameters.boundary]
      : [contentType, parameters.charset?.toLowerCase(), encoding, filename, attached];
    if (!byKey.has(key.join("\n"))) byKey.set(key.join("\n"), content);
  }
  return [...byKey.values()];
}
