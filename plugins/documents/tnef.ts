// Reads winmail.dat (MS-OXTNEF), in which Outlook sends a message's text and attachments. Of a damaged one,
// what comes before the damage is still handed on.
import type { InspectedFile, Report } from "../../src/plugins/api.js";
import { IDS, type MapiMessage, type Properties, reportMapiMessage, TYPES, tagOf } from "./mapi.js";
import { costOf } from "./words.js";

const [NEW_ATTACHMENT, MESSAGE_PROPERTIES, ATTACHMENT_PROPERTIES] = [0x9002, 0x9003, 0x9005];
/** The attributes that are older forms of properties. */
const AS_PROPERTY = new Map([
  [0x8004, tagOf(IDS.subject, TYPES.narrow)],
  [0x800c, tagOf(IDS.text, TYPES.narrow)],
  [0x800f, tagOf(IDS.data, TYPES.binary)],
  [0x8010, tagOf(IDS.shortName, TYPES.narrow)],
  [0x9007, tagOf(IDS.codePage, TYPES.integer)],
]);
const FIXED_SIZES = new Map([
  [0x05, 8],
  [0x06, 8],
  [0x07, 8],
  [0x14, 8],
  [0x40, 8],
  [0x48, 16],
]);
const SIZED: readonly number[] = [TYPES.object, TYPES.narrow, TYPES.wide, TYPES.binary];
const [MULTIPLE, FIRST_NAMED, ATTACHMENT_LEVEL] = [0x1000, 0x8000, 2];
/** A level, an ID and a length. */
const ATTRIBUTE_HEADER_BYTES = 9;

class Cursor {
  #at = 0;
  constructor(private readonly bytes: Buffer) {}

  get left(): number {
    return this.bytes.length - this.#at;
  }

  /** Throws past the end. */
  take(length: number, padded = false): Buffer {
    if (length > this.left) throw new RangeError("the data end too soon");
    const start = this.#at;
    this.#at += padded ? Math.ceil(length / 4) * 4 : length;
    return this.bytes.subarray(start, start + length);
  }

  number(size = 4): number {
    return this.take(size).readUIntLE(0, size);
  }
}

export function readTnef({ filename, content }: InspectedFile, report: Report): void {
  report.later(costOf(content()), (later) => {
    const message: MapiMessage = { properties: new Map(), attachments: [] };
    const cursor = new Cursor(content().subarray(6));
    while (cursor.left > ATTRIBUTE_HEADER_BYTES) {
      later.checkTime();
      const [level, id, length] = [cursor.number(1), cursor.number() & 0xffff, cursor.number()];
      if (length > cursor.left) later.unread("damaged");
      const data = cursor.take(Math.min(length, cursor.left));
      cursor.take(Math.min(2, cursor.left));
      if (id === NEW_ATTACHMENT || (level === ATTACHMENT_LEVEL && message.attachments.length === 0))
        message.attachments.push({ properties: new Map() });
      const { properties } = (level === ATTACHMENT_LEVEL && message.attachments.at(-1)) || message;
      const tag = AS_PROPERTY.get(id);
      if (tag !== undefined) properties.set(tag, data);
      else if ((id === MESSAGE_PROPERTIES || id === ATTACHMENT_PROPERTIES) && !readProperties(data, properties))
        later.unread("damaged");
    }
    reportMapiMessage(filename, message, later);
  });
}

/** MS-OXTNEF 2.1.3.4. False if the list breaks off. */
function readProperties(data: Buffer, properties: Properties): boolean {
  const cursor = new Cursor(data);
  try {
    for (let count = cursor.number(); count > 0; count--) {
      const [flaggedType, id] = [cursor.number(2), cursor.number(2)];
      if (id >= FIRST_NAMED) {
        cursor.take(16);
        const [hasName, idOrLength] = [cursor.number(), cursor.number()];
        if (hasName) cursor.take(idOrLength, true);
      }
      const type = flaggedType & ~MULTIPLE;
      const isSized = SIZED.includes(type);
      for (let values = isSized || flaggedType & MULTIPLE ? cursor.number() : 1; values > 0; values--)
        properties.set(tagOf(id, type), cursor.take(isSized ? cursor.number() : (FIXED_SIZES.get(type) ?? 4), true));
    }
    return true;
  } catch {
    return false;
  }
}
