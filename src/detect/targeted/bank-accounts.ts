// Finds the bank accounts that a text names. One account gets one ID however it is written: with spaces or without,
// as an IBAN or by its domestic code and number.
import { countrySpecs, ValidationErrorsIBAN as Fault, validateIBAN } from "ibantools";

export interface BankAccount {
  /** The whole number, so it is never stored or shown. */
  readonly id: string;
  /** The last four characters, by which a reader finds it in the message. */
  readonly ending: string;
}

const MAX_ACCOUNTS = 12;
/** In characters: how far apart a bank's code and the account number stand, with the bank's name between them. */
const CODE_REACH = 160;

const DIGITS_IN_A_ROW = /\d[ .-]?\d[ .-]?\d/;
const IBAN_START = /(?:(?<![A-Za-z\d])|(?<=IBAN))[A-Za-z]{2} ?\d\d(?=[\s.>-]{0,3}[A-Za-z\d]{2})/g;
const NUMBER = String.raw`[^\p{L}\p{N}]{0,6}(?:(?:is|ist|est|es|é)\s)?(\d(?:[ .-]?\d){4,19})(?![\d/]|[.,]\d)`;
const ITS_NUMBER = "(?:[ -]?(?:number|num|no|nr|nummer|n[º°]|code|#))?";
const BANK_CODE = new RegExp(
  String.raw`(?<!\p{L})(?:sort[ -]?code|s/c|routing(?: transit)?|aba|rtn|bsb|transit|blz|bankleitzahl|nsc|бик)${ITS_NUMBER}(?: ?\([^()]{1,20}\))?${NUMBER}`,
  "giu",
);
/** These also name a customer's account with a firm, and count only beside a bank's code or a word of banking. */
const ANY_ACCOUNT = new RegExp(
  String.raw`(?<!\p{L})(?:account|acct?|a/c|checking|savings|konto|kto|conta(?: corrente)?|c/c|cuenta|clabe|rachun(?:ek|ku)|р/с)${ITS_NUMBER}${NUMBER}`,
  "giu",
);
const BANKING = /\b(?:swift|bic|beneficiary|ifsc|ag[eê]ncia|ag\.|clabe|pix)(?!\p{L})/iu;
const BANK_ACCOUNT = new RegExp(
  `(?:普通(?:預金)?|当座(?:預金)?|口座番号|[银銀]行[账帐帳][号號户戶]|收款[账帐帳][号號户戶]|계좌(?: ?번호)?|bank ?giro|plusgiro)${NUMBER}`,
  "giu",
);

/** These need no label: a British sort code with its account, a Chinese card number, a Brazilian PIX key. */
const BY_SHAPE = [
  /(?<![\d-])(\d\d-\d\d-\d\d)(?![\d-])\D{1,20}(\d{8})(?![\d-])/g,
  /[账帐帳卡][号號户戶]:? ?((?:\d ?){12,19})/g,
  /[银銀支分]行卡?[ :,]{0,2}(62(?: ?\d){14,17})(?!\d)/g,
  /\bpix\b[^\d\n]{1,20}?(\d\d[\d./-]{9,16}|[\da-f]{8}-[\da-f-]{27})/gi,
];

export function bankAccountsIn(written: string): BankAccount[] {
  const text = /[^\0-\x7f]/.test(written)
    ? written
        .normalize("NFKC")
        .replace(/\p{Cf}/gu, "")
        .replace(/\p{Pd}/gu, "-")
    : written;
  if (!DIGITS_IN_A_ROW.test(text)) return [];
  const ids = new Set<string>();
  for (const found of [ibansIn(text), domesticIn(text)])
    for (const id of found) if (ids.add(id).size >= MAX_ACCOUNTS) break;
  // An invoice that gives an IBAN often repeats its number alone.
  const whole = [...ids].filter((id) => ![...ids].some((other) => other.length > id.length && other.includes(id)));
  return whole.map((id) => ({ id, ending: id.slice(-4) }));
}

function* ibansIn(text: string): Generator<string> {
  for (const { index, 0: start } of text.matchAll(IBAN_START)) {
    const length = countrySpecs[start.slice(0, 2).toUpperCase()]?.chars;
    if (!length) continue;
    const written = text.slice(index, index + 2 * length);
    const iban = written
      .replace(/[\s.>-]/g, "")
      .slice(0, length)
      .toUpperCase();
    if (!isIban(iban, text.slice(Math.max(0, index - 10), index))) continue;
    // Where people also write the domestic form, the ID is what both forms share.
    yield /^(?:GB|IE)/.test(iban) ? iban.slice(8) : iban.startsWith("DE") ? iban.slice(4) : iban;
  }
}

/** After the word "IBAN", wrong check digits do not matter: the reader is still being told to pay elsewhere. */
function isIban(iban: string, before: string): boolean {
  const faults = validateIBAN(iban).errorCodes.filter((code) => code !== Fault.WrongAccountBankBranchChecksum);
  return faults.every((code) => code === Fault.WrongIBANChecksum && /IBAN\W*$/i.test(before));
}

function* domesticIn(text: string): Generator<string> {
  const digitsOf = (match: RegExpMatchArray): string => (match[1] ?? "").replace(/\D/g, "");
  for (const match of text.matchAll(BANK_ACCOUNT)) yield digitsOf(match);
  for (const shape of BY_SHAPE)
    for (const [, ...parts] of text.matchAll(shape)) yield parts.join("").replace(/\W/g, "");
  let codes: RegExpExecArray[] | undefined;
  let found = 0;
  for (const match of text.matchAll(ANY_ACCOUNT)) {
    codes ??= [...text.matchAll(BANK_CODE)].slice(0, 2 * MAX_ACCOUNTS);
    const distance = ({ index }: RegExpExecArray): number => Math.abs(index - match.index);
    const [code] = codes.filter((each) => distance(each) < CODE_REACH).sort((a, b) => distance(a) - distance(b));
    const around = text.slice(Math.max(0, match.index - CODE_REACH), match.index + CODE_REACH);
    if (!code && !BANKING.test(around)) continue;
    const bank = code ? digitsOf(code) : "";
    // A German bank code has eight digits, and its IBAN pads the account to ten.
    yield bank + digitsOf(match).padStart(bank.length === 8 ? 10 : 0, "0");
    if (++found === MAX_ACCOUNTS) return;
  }
}
