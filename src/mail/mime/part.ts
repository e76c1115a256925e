// The MIME tree of a message (RFC 2045, 2046). Parts are views of the original bytes, found by searching for
// boundaries, so an attachment costs next to nothing until it is decoded. For a newsletter this takes 0.01 to 0.04 ms.
// mailsplit takes 0.16 to 0.21, and where the empty line is missing it takes the body, lure and all, for headers.
import { type HeaderField, splitHeaderBlock } from "../header-block.js";
import { enforceLimit } from "../limits.js";
import { type Content, contentsOf } from "./content-headers.js";
import { Boundaries } from "./sections.js";

export interface Part extends Content {
  /** The whole part, headers included. */
  readonly raw: Buffer;
  readonly headers: readonly HeaderField[];
  /** Still in its transfer encoding. */
  readonly body: Buffer;
  readonly children: readonly Part[];
  readonly depth: number;
  /** The same bytes as other mail programs take them, where the headers leave doubt. */
  readonly otherReadings: readonly Part[];
}

/** What a message and those attached to it have used of the limits. */
export interface Tally {
  parts: number;
  headerBytes: number;
  /** Of parts that are read in more than one way. */
  rereadBytes?: number;
  boundaries?: Boundaries;
}

const NONE: readonly Part[] = [];

export function parsePart(raw: Buffer, tally: Tally, depth = 0, defaultType = "text/plain"): Part {
  enforceLimit("MIME parts", tally.parts++);
  enforceLimit("levels of MIME nesting", depth);
  const { fields: headers, end, bodyStart } = splitHeaderBlock(raw);
  tally.headerBytes += end;
  enforceLimit("bytes of headers", end);
  enforceLimit("bytes of headers in all parts", tally.headerBytes);

  const body = raw.subarray(bodyStart);
  const readings: Part[] = [];
  let asItStands: Part | undefined;
  for (const content of contentsOf(headers, defaultType)) {
    if (readings.length > 0 || asItStands) {
      tally.rereadBytes = (tally.rereadBytes ?? 0) + body.length;
      enforceLimit("bytes of parts with ambiguous headers", tally.rereadBytes);
    }
    const { contentType, parameters, encoding, filename, attached } = content;
    const isMultipart = contentType.startsWith("multipart/");
    const children = isMultipart ? childrenOf(body, content, tally, depth + 1) : NONE;
    const part: Part = {
      raw,
      headers,
      body,
      children,
      depth,
      otherReadings: NONE,
      contentType,
      parameters,
      encoding,
      filename,
      attached,
    };
    if (!isMultipart || children.length > 0) readings.push(part);
    // Where the boundary never comes, clients show the body as it stands.
    else asItStands ??= { ...part, contentType: "text/plain" };
  }
  const [first = asItStands as Part, ...otherReadings] = readings;
  if (asItStands && first !== asItStands) otherReadings.push(preambleOf(asItStands, first.children[0]));
  // A first field that is indented continues nothing, and some programs take it as it is.
  const indent = (raw[0] === 0x20 || raw[0] === 0x09) && /^[ \t]+(?=content-)/i.exec(raw.toString("latin1", 0, 100));
  if (indent) {
    const unindented = parsePart(raw.subarray(indent[0].length), tally, depth);
    otherReadings.push(unindented, ...unindented.otherReadings);
  }
  return otherReadings.length > 0 ? { ...first, otherReadings } : first;
}

function childrenOf(body: Buffer, { contentType, parameters }: Content, tally: Tally, depth: number): Part[] {
  const childType = contentType === "multipart/digest" ? "message/rfc822" : "text/plain";
  tally.boundaries ??= new Boundaries();
  const sections = tally.boundaries.sections(body, parameters.boundary?.trimEnd() ?? "");
  return Array.from(sections, (section, index) => {
    // Only a mailing list's digest has so many.
    if (contentType !== "multipart/digest") enforceLimit("MIME parts side by side", index + 1);
    return parsePart(section, tally, depth, childType);
  });
}

/** What only a client that finds no boundary shows. The rest it shows too, but that is read as parts. */
function preambleOf(part: Part, firstChild: Part | undefined): Part {
  if (!firstChild) return part;
  const before = part.body.subarray(0, firstChild.raw.byteOffset - part.body.byteOffset);
  return { ...part, body: before.subarray(0, before.lastIndexOf("\n--") + 1) };
}
