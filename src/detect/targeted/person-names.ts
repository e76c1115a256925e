// Says when two display names are the same person's or firm's: whatever the order, accents, titles and look-alike letters.
import { foldLetters } from "../brands/fold-letters.js";
import { letterShapes } from "./letter-shapes.js";

const MAX_NAME_CHARS = 120;
const MAX_KEYS = 8;
/** Where a name ends, and a title, a firm or a service begins. */
const PARTING =
  /[,;:|/()[\]<>«»"“”【】（）、：]|\s[-–—@]\s|\s(?:via|from|at|chez|über|bei|por|namens|on behalf of)\s/iu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
const UNSPACED_FILLER = /株式会社|有限会社|有限公司|\(株\)|(?:です|より|様|さん|社長|部長|課長|总经理|经理|대표|님)$/g;

/** Titles, particles, legal forms, offices and departments, which many names share. */
const NO_NAME = new Set(
  `mr mrs ms miss dr prof sir herr frau mme mlle monsieur madame maitre dhr mevr sr sra dott ing mag jr esq phd mba cpa
  the of and und et en de del la le du des van von der den da do dos das di y e
  ltd limited llc llp inc corp co gmbh ag kg bv nv sa sas sarl srl spa sl ltda plc
  ceo cfo coo cto md president director directeur direction directie direktor diretor diretora managing manager chief
  executive officer founder owner partner geschaftsfuhrer geschaftsfuhrung office private personal home mobile work
  account accounts accounting payable receivable billing invoice invoices finance payroll sales orders order purchasing
  support service services customer customers help desk helpdesk servicedesk team department dept admin administrator
  administration it hr human resources info information mail email news newsletter no reply noreply not notification
  notifications security system website web contact online center centre care marketing reception delivery subsystem
  buchhaltung rechnung vertrieb einkauf kundenservice personalabteilung comptabilite facturation achats client clients
  commercial administratie klantenservice verkoop inkoop financeiro contas pagar receber vendas compras atendimento
  cliente clientes facturacion contabilidad ventas atencion al servicio amministrazione servizio clienti ufficio
  dzial biuro obslugi klienta`
    .split(/\s+/)
    .map(shapeOf),
);

function shapeOf(word: string): string {
  return letterShapes(word).replace(/(?<=[aou])e/g, "");
}

/** With initials, and without the words that name nobody. */
function wordsOf(text: string): string[] {
  return text
    .split(/[^\p{L}\p{M}\p{N}']+/u)
    .map((word) => shapeOf(word.replace(UNSPACED_FILLER, "")))
    .filter((word) => word !== "" && (word.length === 1 || !NO_NAME.has(word)) && !/[部課]$/.test(word.slice(2)));
}

const isInitial = (word: string): boolean => word.length === 1 && !UNSPACED.test(word);

function partsOf(name: string): string[][] {
  const parts = foldLetters(name.slice(0, MAX_NAME_CHARS)).text.split(PARTING).map(wordsOf);
  const [first = [], second = [], ...rest] = parts.filter((words) => words.length > 0);
  // "Whitfield, Dana"
  return first.length === 1 && name.includes(",") ? [[...second, ...first], ...rest] : [first, second, ...rest];
}

function keyOf(words: readonly string[]): string[] {
  const letters = words.join("");
  if (UNSPACED.test(letters)) return letters.length >= 3 ? [[...letters].sort().join("")] : [];
  const whole = words.filter((word) => !isInitial(word));
  return whole.length >= 2 ? [whole.toSorted().join(" ")] : [];
}

/** What the bearer of a display name is filed under. None for "Accounts Payable" or "Dana". */
export function ownNameKeys(name: string): string[] {
  return keyOf(partsOf(name)[0] ?? []);
}

/** The keys of every name that a display name could be taken for. */
export function shownNameKeys(name: string): string[] {
  const keys = partsOf(name).flatMap((all) => {
    const words = all.filter((word) => !isInitial(word));
    const pairs = words.slice(1).map((word, index) => [words[index] ?? "", word]);
    return [words, ...pairs, words.length === 3 ? words.toSpliced(1, 1) : []].flatMap(keyOf);
  });
  return [...new Set(keys)].slice(0, MAX_KEYS);
}

/** A subject that is a name, or begins or ends with one set apart, stands where a phone shows the sender. */
export function subjectNameKeys(subject: string): string[] {
  const parts = partsOf(subject).filter((words) => words.length > 0);
  return [...new Set([parts[0] ?? [], parts.at(-1) ?? []].filter(({ length }) => length <= 3).flatMap(keyOf))];
}

/** Whether the first part of a display name is a name at all, and shows in the address. Other scripts cannot be compared. */
export function fitsAddress(name: string, address: string): boolean {
  const words = (partsOf(name)[0] ?? []).filter((word) => !isInitial(word));
  const letters = shapeOf(address);
  return words.some((word) => /[^\w]/.test(word) || letters.includes(word.slice(0, 5)));
}

/** Whether a display name shows `name`, which may be typed with titles. The first name may be an initial, or left out in the middle. */
export function showsName(displayName: string, name: string): boolean {
  const [typed = []] = partsOf(name);
  const wanted = typed.length > 2 ? typed.filter((word) => !isInitial(word)) : typed;
  const shown = partsOf(displayName).flat();
  // A protected name may be a department's, and nothing else.
  if (wanted.length === 0) return letterShapes(name) !== "" && letterShapes(displayName).includes(letterShapes(name));
  if (shown.includes(wanted.join("")) || keyOf(wanted).some((key) => shownNameKeys(displayName).includes(key)))
    return true;
  const [first = "", last = ""] = [wanted[0], wanted.at(-1)];
  const isFirst = (word: string): boolean =>
    word === first || (word !== last && word[0] === first[0] && (isInitial(word) || isInitial(first)));
  return shown.includes(last) && shown.some(isFirst);
}
