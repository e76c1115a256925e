// The texts of a stored message as it is read. In its bytes, base64 and quoted-printable hide an address, or cut a
// neighbour's so that it looks like another.
import { decodeHeaderText } from "../mail/address.js";
import { UnreadableMessageError } from "../mail/message.js";
import { decodeText, partBytes } from "../mail/mime/content.js";
import { type Part, parsePart, type Tally } from "../mail/mime/part.js";

function* textsIn(part: Part, tally: Tally): Generator<string> {
  const { raw, body, children, contentType, parameters, filename, depth } = part;
  yield decodeHeaderText(raw.toString("utf8", 0, raw.length - body.length));
  const [first, last] = [children[0]?.raw, children.at(-1)?.raw];
  if (first && last) {
    yield body.toString("utf8", 0, first.byteOffset - body.byteOffset);
    for (const child of children) yield* textsIn(child, tally);
    yield body.toString("utf8", last.byteOffset + last.length - body.byteOffset);
  } else if (contentType.startsWith("message/") || /\.eml$/i.test(filename))
    yield* textsIn(parsePart(partBytes(part), tally, depth + 1), tally);
  else if (contentType.startsWith("text/")) yield decodeText(partBytes(part), parameters.charset);
  else yield partBytes(part).toString("latin1");
}

export function* readingsOf(raw: Buffer): Generator<string> {
  const tally: Tally = { parts: 0, headerBytes: 0 };
  try {
    yield* textsIn(parsePart(raw, tally), tally);
  } catch (error) {
    if (!(error instanceof UnreadableMessageError)) throw error;
    // Mail that breaks a limit is held too.
    yield raw.toString();
  }
}
