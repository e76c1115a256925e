// Signals from the sender's address and display name, taken by themselves.
import { decodeHeaderText, localPartOf, parseMailboxes } from "../../mail/address.js";
import { headerValue } from "../../mail/header-block.js";
import { bareLetters } from "../brands/name-tree.js";
import { brandOwning } from "../brands/ownership.js";
import { type Case, isBounce, isOwnSite, isRelayed, ramp, type Signal, standingOf, suspicion } from "./signal.js";

/** Words that make a display name an organisation's or a department's, in the languages of most phishing. */
const ROLE =
  /\b(?:support|suporte|soporte|service|servi[cç]i?os?|team|equipe|equipo|help ?desk|admin\w*|securit\w+|seguran\w+|sicherheit\w*|account\w*|konto|conta|billing|payments?|bank\w*|banco|banque|kunden\w+|customer|client\w*|notif\w+|alert\w*|aviso|rewards?|department|dept|office|online|official|delivery|wallet|webmail|atendimento|klanten\w+|assistenza|sicurezza|banca|destek|hizmetleri)\b/i;
/** The same in other scripts, where a name cannot be compared with an address. */
const ROLE_IN_OTHER_SCRIPT =
  /банк|поддержк|администр|безопасност|τράπεζα|υποστήριξη|διαχειριστ|[銀银]行|カード|証券|サポート|管理[者员員]|客服|系统|系統|[邮郵][箱件]|财务|은행|카드|고객센터|관리자/i;
/** Marks that slip a name past filters. */
const JUNK_IN_NAME = /[!#$*_=~^]|\p{ExtPict}(?<![©®™])/u;
const ADDRESS_IN_NAME = /@|\w\.(?:com|gov|net|org)\b/i;

export function* addressSignals(of: Case): Generator<Signal> {
  const { message, wording, sender, context } = of;
  const { name, address } = message.from;
  const { site, reputation } = sender;
  const local = localPartOf(address);
  if (isBounce(of)) return;

  const header = headerValue(message.headers, "from") ?? "";
  const isMalformed = header.includes(",") && isMalformedList(header);
  if (!local || !site.host.includes(".") || isMalformed) {
    yield {
      name: "broken-sender",
      value: 1,
      finding: {
        code: "broken-sender",
        evidence: { sender: isMalformed ? decodeHeaderText(header) : address || name },
      },
    };
  }
  if (!local || isOwnSite(site, context)) return;

  const odd = { code: "odd-sender", evidence: { address } } as const;
  if (!reputation.freeMail && !site.isReserved && reputation.linkPopularity === 0 && !brandOwning(site.host)) {
    const traits = [ramp(reputation.nameScore, 0, 3), ramp(reputation.suffixRisk, 0.5, 3), noise(site.subdomain)];
    yield { name: "odd-sender-domain", value: reputation.sharedHosting ? 1 : Math.max(...traits), finding: odd };
  }
  yield { name: "odd-sender-mailbox", value: noise(local) * suspicion(wording), finding: odd };

  const finding = { code: "sender-name-mismatch", evidence: { name, domain: site.domain } } as const;
  if (name && !isRelayed(of) && !mentions(name, reputation.freeMail ? "" : site.host)) {
    if (ROLE.test(name) || JUNK_IN_NAME.test(name) || ADDRESS_IN_NAME.test(name)) {
      if (name.toLowerCase() === address) return;
      yield { name: "role-mismatch", value: suspicion(wording), finding };
    } else if (!mentions(name, local) && !reputation.freeMail) {
      yield { name: "name-mismatch", value: suspicion(wording), finding };
    }
  } else if (ROLE_IN_OTHER_SCRIPT.test(name) && !/[a-z]/i.test(name) && !isRelayed(of) && standingOf(sender) === 0) {
    yield { name: "role-mismatch", value: suspicion(wording), finding };
  }
}

/** `Doe, Jane <jane@example.org>` is careless, and common. More than that is made to confuse. */
function isMalformedList(header: string): boolean {
  const entries = parseMailboxes(header);
  return (
    entries.filter(({ address }) => address).length > 1 ||
    entries.some(({ name }) => entries.length > 1 && !/\p{L}/u.test(name))
  );
}

/** Whether a word or the initials of the name stand in `text`. A name in another script cannot be compared, and passes. */
function mentions(name: string, text: string): boolean {
  const words = name
    .split(/[^\p{L}\p{N}]+/u)
    .map(bareLetters)
    .filter((word) => /^[a-z\d]+$/.test(word));
  const letters = bareLetters(text);
  const labels = text.split(/[.-]/);
  const whole = words.join("");
  const initials = words.map((word) => word[0]).join("");
  return (
    words.length === 0 ||
    words.some((word) =>
      word.length > 2
        ? !ROLE.test(word) && word !== "com" && letters.includes(word.slice(0, 6))
        : labels.includes(word),
    ) ||
    labels
      .slice(0, -1)
      .some((label) => label.length > 1 && (initials.startsWith(label) || (label.length > 3 && whole.includes(label))))
  );
}

/** How much a mailbox or subdomain looks drawn by chance: digits among letters, long numbers, heaps of consonants. */
function noise(text: string): number {
  return ramp(text.match(/[a-z]\d+(?=[a-z])|\d{5,}|[bcdfghj-np-tv-xz]{5,}/g)?.length ?? 0, 0, 1.5);
}
