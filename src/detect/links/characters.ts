// Counts the kinds of character in a part of a link, in one pass.

/** Stand-ins for all digits, all small letters and all capitals. */
export const [DIGIT, LOWER, UPPER] = [48, 97, 65] as const;

/** DIGIT, LOWER or UPPER; any other character stands for itself. */
export function kindOf(code: number): number {
  if (code >= LOWER && code <= 122) return LOWER;
  if (code >= DIGIT && code <= 57) return DIGIT;
  return code >= UPPER && code <= 90 ? UPPER : code;
}

export interface Census {
  readonly digits: number;
  readonly capitals: number;
  readonly dots: number;
  readonly hyphens: number;
  readonly slashes: number;
  /** Everything but letters and digits. */
  readonly delimiters: number;
  /** The longest run of letters and digits. */
  readonly longestToken: number;
  /** How often a letter follows a digit, or a digit a letter. */
  readonly switches: number;
}

export function censusOf(text: string): Census {
  const census = {
    digits: 0,
    capitals: 0,
    dots: 0,
    hyphens: 0,
    slashes: 0,
    delimiters: 0,
    longestToken: 0,
    switches: 0,
  };
  let token = 0;
  let afterDigit = false;
  for (let at = 0; at < text.length; at++) {
    const kind = kindOf(text.charCodeAt(at));
    if (kind === LOWER || kind === DIGIT || kind === UPPER) {
      if (kind === DIGIT) census.digits++;
      else if (kind === UPPER) census.capitals++;
      if (token > 0 && afterDigit !== (kind === DIGIT)) census.switches++;
      afterDigit = kind === DIGIT;
      if (++token > census.longestToken) census.longestToken = token;
    } else {
      token = 0;
      census.delimiters++;
      if (kind === 46) census.dots++;
      else if (kind === 45) census.hyphens++;
      else if (kind === 47) census.slashes++;
    }
  }
  return census;
}

const counts = new Uint16Array(128);

/** Shannon entropy of ASCII text, in bits a character. */
export function entropyOf(text: string): number {
  for (let at = 0; at < text.length; at++) (counts[text.charCodeAt(at) & 127] as number)++;
  let entropy = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at) & 127;
    const share = (counts[code] as number) / text.length;
    if (share > 0) entropy -= share * Math.log2(share);
    counts[code] = 0;
  }
  return entropy;
}
