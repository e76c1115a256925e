// Tells the administrators at once when one of the site's own accounts sends risky mail; once an hour for each account.
import { defangedReasonText } from "../catalogue/catalogue.js";
import { defang, oneLine } from "../catalogue/evidence.js";
import type { Language } from "../catalogue/words.js";
import type { Envelope } from "../mail/envelope.js";
import type { Scan } from "../scan/scanner.js";
import { keyText } from "../store/column-text.js";
import { HOUR_MS } from "../time.js";
import { orPostmaster } from "./post.js";
import { lettersTo, queueOnce, type Services } from "./services.js";

interface Words {
  subject(account: string): string;
  sent(recipients: number): string;
  held(recipients: number): string;
  advice(logId: string): string;
}

const WORDS: Readonly<Record<Language, Words>> = {
  en: {
    subject: (account) => `The account ${account} is sending risky mail`,
    sent: (count) => `This message was passed on. Recipients: ${count}.`,
    held: (count) => `This message was held. Recipients: ${count}.`,
    advice: (id) =>
      `Ask the account's owner by phone. If they did not send it, change the password and end its sessions. Its log entry is ${id}.`,
  },
  de: {
    subject: (account) => `Das Konto ${account} versendet riskante Post`,
    sent: (count) => `Diese Nachricht wurde weitergegeben. Empfänger: ${count}.`,
    held: (count) => `Diese Nachricht wurde zurückgehalten. Empfänger: ${count}.`,
    advice: (id) =>
      `Fragen Sie telefonisch nach. Stammt sie nicht von dieser Person, ändern Sie das Passwort und beenden Sie alle Sitzungen. Protokolleintrag: ${id}.`,
  },
  fr: {
    subject: (account) => `Le compte ${account} envoie du courrier à risque`,
    sent: (count) => `Ce message a été transmis. Destinataires : ${count}.`,
    held: (count) => `Ce message a été retenu. Destinataires : ${count}.`,
    advice: (id) =>
      `Appelez le titulaire du compte. S'il ne l'a pas envoyé, changez le mot de passe et fermez ses sessions. Entrée du journal : ${id}.`,
  },
  es: {
    subject: (account) => `La cuenta ${account} está enviando correo de riesgo`,
    sent: (count) => `Este mensaje se ha enviado. Destinatarios: ${count}.`,
    held: (count) => `Este mensaje se ha retenido. Destinatarios: ${count}.`,
    advice: (id) =>
      `Llame al titular de la cuenta. Si no lo envió, cambie la contraseña y cierre sus sesiones. Entrada del registro: ${id}.`,
  },
  pt: {
    subject: (account) => `A conta ${account} está enviando mensagens de risco`,
    sent: (count) => `Esta mensagem foi enviada. Destinatários: ${count}.`,
    held: (count) => `Esta mensagem foi retida. Destinatários: ${count}.`,
    advice: (id) =>
      `Ligue para o titular da conta. Se não foi ele, troque a senha e encerre as sessões. Entrada do registro: ${id}.`,
  },
};

const MAX_SHOWN_CHARS = 200;

interface RiskyMail {
  readonly logId: string;
  readonly envelope: Envelope;
  readonly scan: Scan;
  readonly held: boolean;
}

export async function alertOnAccount(services: Services, { logId, envelope, scan, held }: RiskyMail): Promise<void> {
  const { config, post, logger } = services;
  // From can be anything that the account's user types. Behind a content filter, Postfix may not give the name.
  const signedIn = envelope.saslUser === "unknown" ? envelope.sender : envelope.saslUser;
  const account = oneLine(signedIn ?? `${envelope.sender} [${envelope.client?.address}]`).slice(0, MAX_SHOWN_CHARS);
  const letters = await lettersTo(services, orPostmaster(config, services.policy.ownership.admins), ({ language }) => {
    const words = WORDS[language];
    const title = defang(oneLine(scan.subject).slice(0, MAX_SHOWN_CHARS));
    return {
      language,
      subject: words.subject(account),
      paragraphs: [words[held ? "held" : "sent"](envelope.recipients.length), words.advice(logId)],
      cards: [{ title, lines: scan.assessment.reasons.map((reason) => defangedReasonText(reason, language)) }],
    };
  });
  const now = Date.now();
  const mark = keyText(`alert account ${signedIn ?? envelope.client?.address}`);
  if (!(await queueOnce(services, { mark, value: now, ifAtMost: now - HOUR_MS }, letters))) return;
  logger.warn({ account, logId }, "an account of the site is sending risky mail");
  post.sendAccepted([]);
}
