// One person's addresses, and how to find and remove them in any text: with an extension, in another letter case, and
// encoded as links carry them. An address that merely ends or begins alike is somebody else's.
import { domainToUnicode } from "node:url";
import { domainOf, localPartOf } from "../mail/address.js";
import { mailAddress, plainAddress } from "../policy/address.js";
import type { Ownership } from "../policy/ownership.js";
import { UserError } from "../user-error.js";
import { readingsOf } from "./readings.js";

/** Stands where an address stood. */
export const ERASED = "erased";

/** An escape, in a URL or in JSON, ends in a letter or digit and is still no part of the address. */
const START = String.raw`(?:(?<![\p{L}\p{N}_+]|[\p{L}\p{N}][.'-])|(?<=%[\da-f]{2}|\\[nrt]))`;
const END = String.raw`(?![\p{L}\p{N}]|[.-][\p{L}\p{N}])`;
/** Shorter base64 turns up by chance. */
const MIN_ENCODED_BYTES = 9;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
const anyOf = (texts: readonly string[]): string => `(?:${[...new Set(texts)].map(escaped).join("|")})`;
const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

interface Spellings {
  readonly address: string;
  /** Its group is the extension. */
  readonly pattern: RegExp;
}

function base64Of(address: string): string[] {
  const bytes = Buffer.from(address);
  return bytes.length < MIN_ENCODED_BYTES ? [] : [bytes.toString("base64").replace(/=+$/, "")];
}

function spellingsOf(address: string, delimiters: string): Spellings {
  const [local, domain] = [localPartOf(address), domainOf(address)];
  const delimiter = anyOf([...delimiters].flatMap((each) => [each, encodeURIComponent(each)]));
  const extension = String.raw`(${delimiter}[^\s@<>"\\,;]{0,64}?)?`;
  const written = `${anyOf([local, encodeURIComponent(local)])}${extension}(?:\\\\?")?(?:@|%40)`;
  const forms = [START + written + anyOf([domain, domainToUnicode(domain)]) + END, ...base64Of(address).map(escaped)];
  return { address, pattern: new RegExp(forms.join("|"), "giu") };
}

export class Person {
  /** The one that was asked for, and the aliases that lead only there. */
  readonly addresses: readonly string[];
  /** Whose alias the address is, if it is one. */
  readonly owner: string | undefined;
  readonly #isOurs: boolean;
  readonly #spellings: readonly Spellings[];
  /** Nearly no text passes this, and it is far quicker than the patterns. */
  readonly #hint: RegExp;

  constructor(
    written: string,
    private readonly ownership: Ownership,
    recipientDelimiter: string,
  ) {
    const { data: typed, error } = mailAddress.safeParse(written);
    if (typed === undefined) throw new UserError(`That is no mail address; ${error?.issues[0]?.message}.`);
    const owner = ownership.holderOf(ownership.mailboxOf(typed)).owner;
    this.#isOurs = owner !== undefined;
    const address = this.#isOurs ? ownership.mailboxOf(typed) : typed;
    const aliases = ownership.addressesOf(address).filter((alias) => ownership.holderOf(alias).owner === address);
    this.addresses = [...new Set([address, ...aliases])];
    this.owner = owner === address ? undefined : owner;
    this.#spellings = this.addresses.map((each) => spellingsOf(each, this.#isOurs ? recipientDelimiter || "+" : "+"));
    const locals = this.addresses.map(localPartOf).flatMap((local) => [local, encodeURIComponent(local)]);
    this.#hint = new RegExp(anyOf([...locals, ...this.addresses.flatMap(base64Of)]), "i");
  }

  /** Whether `value` is one of their addresses and nothing else. */
  is(value: unknown): boolean {
    return (
      typeof value === "string" && this.isIn(value) && value !== ERASED && this.redacted(plainAddress(value)) === ERASED
    );
  }

  isIn(value: unknown): boolean {
    if (Buffer.isBuffer(value)) for (const text of readingsOf(value)) if (this.isIn(text)) return true;
    return typeof value === "string" && this.redacted(value) !== value;
  }

  redacted(text: string): string {
    if (!this.#hint.test(text)) return text;
    return this.#spellings.reduce(
      (rest, { address, pattern }) =>
        rest.replace(pattern, (found, extension?: string) => (this.#isAnothers(address, extension) ? found : ERASED)),
      text,
    );
  }

  /** With "-" as the delimiter, ann-marie@ may be a colleague of ann@. */
  #isAnothers(address: string, extension = ""): boolean {
    if (!this.#isOurs || !extension || extension.startsWith("%")) return false;
    const extended = `${localPartOf(address)}${extension}@${domainOf(address)}`;
    return !this.addresses.includes(this.ownership.mailboxOf(extended));
  }

  /** A list loses the items that are them or are about them, and a mapping their keys. Any other mention is redacted. */
  removedFrom(json: unknown): unknown {
    if (typeof json === "string") return this.redacted(json);
    if (!isObject(json)) return json;
    if (Array.isArray(json))
      return json.filter((item) => !this.isSubjectOf(item)).map((item) => this.removedFrom(item));
    const others = Object.entries(json).filter(([key]) => !this.is(key));
    return Object.fromEntries(others.map(([key, value]) => [key, this.removedFrom(value)]));
  }

  isSubjectOf(item: unknown): boolean {
    return (isObject(item) ? Object.values(item).flat() : [item]).some((value) => this.is(value));
  }
}
