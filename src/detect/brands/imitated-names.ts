// The rules by which the labels of a host imitate one of a set of names. The shorter or more ordinary a name is,
// the more it takes: applebees.com and groups.io imitate nobody, while apple-id-login.com does.
import type { Brand } from "./brand-table.js";
import { keepsDigits, NameTree } from "./name-tree.js";
import { isTypoOf, MIN_TYPO_LETTERS } from "./typo.js";

export type LookalikeKind = "homoglyph" | "punycode" | "typo" | "subdomain" | "extra-words" | "other-suffix";

export interface Imitated {
  readonly shown: string;
  readonly brand: Brand | undefined;
  readonly domains: readonly string[];
  /** In lower-case ASCII, without spaces or hyphens. */
  readonly letters: string;
  readonly ambiguous: boolean;
}

interface Match {
  readonly imitated: Imitated;
  readonly kind: LookalikeKind;
  /** The host holds a whole domain of the brand, followed by more. */
  readonly wholeDomain?: boolean;
}

/** A name this long is no accident as a word of its own. */
const WORD_LETTERS = 4;
/** A name this long is no accident with other letters run on to it. */
const RUN_ON_LETTERS = 6;
/** Names that honest words begin with (interactive, revolution) or end in (sportonline, flushingbank). */
const WORD_STEMS = new Set(["interac", "intuit", "revolut", "resona", "openai", "tmobile", "norton", "discover"]);
const WORD_ENDINGS = /^.{1,3}(?:online|bank|direct|cloud|mobile|trade|post)$/;
/** One slip of the finger leaves this many letters intact at the start or at the end. */
const INTACT_LETTERS = 3;

/** Words that phishing sites put beside a name. */
const BAIT =
  "log[io]n|signin|secur(?:e|ity)?|verif(?:y|ication)?|auth(?!or)|accounts?|support|helpdesk|update|confirm|alerts?|" +
  "billing|payments?|refund|invoice|wallet|claim|rewards?|recover[y]?|unlock|track(?:ing)?|parcel|(?:re)?delivery|" +
  "paket|colis|konto|kunden|sicherheit|compte|cuenta|conta(?![ci])|clientes?|seguro|acces+o|banking";
const BAIT_WORD = new RegExp(`(?:^|[^a-z])(?:${BAIT}|id|sso)(?![a-z])`);
const BAIT_ANYWHERE = new RegExp(BAIT);
const BAIT_BEFORE = new RegExp(`(?:${BAIT})$`);
const BAIT_AFTER = new RegExp(`^(?:${BAIT})`);

export class ImitatedNames {
  readonly #tree = new NameTree<Imitated>();
  readonly #byEnds = new Map<string, Imitated[]>();

  constructor(names: readonly Imitated[]) {
    for (const imitated of names) {
      this.#tree.add(imitated.letters, imitated);
      if (imitated.ambiguous || imitated.letters.length < MIN_TYPO_LETTERS) continue;
      for (const end of endsOf(imitated.letters)) this.#byEnds.set(end, [...(this.#byEnds.get(end) ?? []), imitated]);
    }
  }

  /** `name` is the label that was registered, or `rented` from a hosting service. */
  inName(name: string, rented: boolean): Match | undefined {
    const letters = name.replaceAll("-", "");
    let match: Match | undefined;
    this.#each(name, (imitated, start, end) => {
      if (end - start < name.length) {
        if (standsOut(imitated, name, start, end, name)) match ??= { imitated, kind: "extra-words" };
      } else if (letters !== imitated.letters) {
        if (isHomoglyph(letters, imitated)) match = { imitated, kind: "homoglyph" };
      } else if (!imitated.ambiguous && letters.length >= WORD_LETTERS) {
        match = { imitated, kind: rented ? "subdomain" : "other-suffix" };
      }
    });
    if (match && match.kind !== "extra-words") return match;
    return this.#typo(letters) ?? match ?? this.#typoBesideBait(name);
  }

  inSubdomain(subdomain: string, name: string): Match | undefined {
    let match: Match | undefined;
    this.#each(subdomain, (imitated, start, end) => {
      if (match) return;
      const rest = `${subdomain.slice(start)}.${name}.`.replaceAll("-", ".");
      const wholeDomain =
        !isLetter(subdomain[start - 1]) &&
        imitated.domains.some((one) => one.includes(".") && rest.startsWith(`${one}.`));
      // Companies put their own name before the services that they rent, so for the site's own it takes more.
      const named = imitated.brand && standsOut(imitated, subdomain, start, end, `${subdomain}.${name}`);
      if (wholeDomain || named) match = { imitated, kind: "subdomain", wholeDomain };
    });
    return match;
  }

  #each(labels: string, found: (imitated: Imitated, start: number, end: number) => void): void {
    for (let start = 0; start < labels.length - 1; start++) this.#tree.walk(labels, start, 1, found);
  }

  #typo(letters: string): Match | undefined {
    for (const end of endsOf(letters)) {
      const imitated = this.#byEnds.get(end)?.find((candidate) => isTypoOf(letters, candidate.letters));
      if (imitated) return { imitated, kind: "typo" };
    }
    return undefined;
  }

  #typoBesideBait(name: string): Match | undefined {
    if (!name.includes("-") || !BAIT_WORD.test(name)) return undefined;
    return name
      .split("-")
      .map((word) => this.#typo(word))
      .find(Boolean);
  }
}

/** Whether the labels hold a word such as "login" or "parcel". */
export function hasBait(labels: string): boolean {
  return BAIT_ANYWHERE.test(labels) || BAIT_WORD.test(labels);
}

/** Whether a reader takes labels[start, end) for the name, and not for a part of some other word. */
function standsOut(imitated: Imitated, labels: string, start: number, end: number, whole: string): boolean {
  const { length } = imitated.letters;
  const written = labels.slice(start, end);
  const letters = written.replace(/[.-]/g, "");
  if (letters !== imitated.letters && !isHomoglyph(letters, imitated)) return false;
  const opens = !isLetter(labels[start - 1]);
  const closes = !isLetter(labels[end]);
  const baitBefore = !opens && length >= WORD_LETTERS && BAIT_BEFORE.test(labels.slice(0, start));
  const baitAfter = !closes && BAIT_AFTER.test(labels.slice(end));
  const apart = (opens || baitBefore) && (closes || baitAfter);

  if (imitated.ambiguous || length < WORD_LETTERS) {
    const others = `${whole.slice(0, start)}.${whole.slice(end)}`;
    return apart && written === letters && BAIT_WORD.test(others);
  }
  if (apart || written !== letters) return apart;
  if (opens) return length >= RUN_ON_LETTERS && !WORD_STEMS.has(letters);
  return closes && length >= RUN_ON_LETTERS && !WORD_ENDINGS.test(letters);
}

function isHomoglyph(letters: string, imitated: Imitated): boolean {
  if (!keepsDigits(letters, imitated.letters)) return false;
  return imitated.letters.length > WORD_LETTERS || (imitated.letters.length === WORD_LETTERS && /[01]/.test(letters));
}

function isLetter(character: string | undefined): boolean {
  return character !== undefined && character >= "a" && character <= "z";
}

function endsOf(letters: string): string[] {
  return [letters.slice(0, INTACT_LETTERS), letters.slice(-INTACT_LETTERS)];
}
