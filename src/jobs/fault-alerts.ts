// Tells the log and the administrators of faults that scanning goes on despite, such as a block list that cannot be read.
// They belong to one machine, so each gateway watches its own, apart from the shared jobs.
import { createHash } from "node:crypto";
import type { Language } from "../catalogue/words.js";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../time.js";
import { alert } from "./alerts.js";
import type { Services } from "./services.js";

const WORDS: Readonly<Record<Language, (host: string) => { subject: string; intro: string }>> = {
  en: (host) => ({
    subject: `A check of the mail filter on ${host} is out of order`,
    intro: 'Mail is still scanned by the other checks. Run "mailweir doctor" there. The fault is:',
  }),
  de: (host) => ({
    subject: `Eine Prüfung des Mailfilters auf ${host} ist gestört`,
    intro: "Die übrigen Prüfungen laufen weiter. Führen Sie dort „mailweir doctor“ aus. Der Fehler, auf Englisch:",
  }),
  fr: (host) => ({
    subject: `Un contrôle du filtre de courrier sur ${host} est en panne`,
    intro: "Les autres contrôles continuent. Lancez « mailweir doctor » sur cette machine. La panne, en anglais :",
  }),
  es: (host) => ({
    subject: `Una comprobación del filtro de correo en ${host} no funciona`,
    intro: "Las demás comprobaciones siguen activas. Ejecute allí «mailweir doctor». El fallo, en inglés:",
  }),
  pt: (host) => ({
    subject: `Uma verificação do filtro de e-mail em ${host} não está funcionando`,
    intro: "As outras verificações continuam ativas. Execute “mailweir doctor” nessa máquina. A falha, em inglês:",
  }),
};

/** Mails at most once a day for each `topic`. */
export async function alertOfFault(
  services: Services,
  fault: string,
  now: number,
  topic = `${services.config.hostname} ${fault}`,
): Promise<void> {
  const mark = `alert fault ${createHash("sha256").update(topic).digest("hex").slice(0, 16)}`;
  await alert(services, mark, DAY_MS, now, ({ language }) => {
    const { subject, intro } = WORDS[language](services.config.hostname);
    return { language, subject, paragraphs: [intro, fault] };
  });
}

/** While a fault lasts, it is logged once an hour and mailed once a day. */
export function watchFaults(services: Services, takeFaults: () => readonly string[]): { close(): Promise<void> } {
  const { logger } = services;
  const toldAt = new Map<string, number>();
  async function tell(fault: string): Promise<void> {
    const now = Date.now();
    if (now - (toldAt.get(fault) ?? 0) < HOUR_MS) return;
    toldAt.set(fault, now);
    logger.error({ fault }, "A check is out of order, and scanning goes on without it");
    await alertOfFault(services, fault, now).catch((err: unknown) =>
      logger.error({ err }, "The administrators could not be told"),
    );
  }
  let telling = Promise.resolve();
  const timer = setInterval(() => {
    for (const fault of takeFaults()) telling = telling.then(() => tell(fault));
  }, SECOND_MS);
  return {
    close() {
      clearInterval(timer);
      return telling;
    },
  };
}
