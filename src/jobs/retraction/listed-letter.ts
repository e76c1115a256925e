// Tells the administrators of delivered mail whose links a block list has since named.
import { defang, oneLine } from "../../catalogue/evidence.js";
import type { Language } from "../../catalogue/words.js";
import type { Delivered } from "../../store/delivered-links.js";
import { hostsIn } from "../../store/log-keys.js";
import type { LetterWriter } from "../services.js";

const MAX_CARDS = 10;
const MAX_SHOWN_CHARS = 200;

type Words = Readonly<Record<"subject" | "intro" | "messages" | "copies" | "taken" | "clicks" | "trace", string>>;

const WORDS: Readonly<Record<Language, Words>> = {
  en: {
    subject: "A block list names links in delivered mail",
    intro:
      "These links were on no list when the mail came. Copies that are not being taken back stay in the mailboxes.",
    messages: "Messages",
    copies: "Copies delivered",
    taken: "Being taken back",
    clicks: "Clicks",
    trace: "Open the campaign",
  },
  de: {
    subject: "Eine Sperrliste nennt Links in zugestellter Post",
    intro:
      "Diese Links standen beim Eingang auf keiner Liste. Kopien, die nicht zurückgeholt werden, bleiben in den Postfächern.",
    messages: "Nachrichten",
    copies: "Zugestellte Kopien",
    taken: "Werden zurückgeholt",
    clicks: "Klicks",
    trace: "Kampagne öffnen",
  },
  fr: {
    subject: "Une liste de blocage cite des liens de messages déjà remis",
    intro:
      "Ces liens ne figuraient sur aucune liste à l'arrivée. Les copies qui ne sont pas retirées restent dans les boîtes.",
    messages: "Messages",
    copies: "Copies remises",
    taken: "En cours de retrait",
    clicks: "Clics",
    trace: "Ouvrir la campagne",
  },
  es: {
    subject: "Una lista de bloqueo incluye enlaces de correo ya entregado",
    intro: "Estos enlaces no estaban en ninguna lista al llegar. Las copias que no se retiran siguen en los buzones.",
    messages: "Mensajes",
    copies: "Copias entregadas",
    taken: "En retirada",
    clicks: "Clics",
    trace: "Abrir la campaña",
  },
  pt: {
    subject: "Uma lista de bloqueio cita links de mensagens já entregues",
    intro:
      "Estes links não estavam em nenhuma lista na chegada. As cópias que não são recolhidas continuam nas caixas.",
    messages: "Mensagens",
    copies: "Cópias entregues",
    taken: "Sendo recolhidas",
    clicks: "Cliques",
    trace: "Abrir a campanha",
  },
};

const shown = (text: string): string => defang(oneLine(text).slice(0, MAX_SHOWN_CHARS));

/** One message stands for all with the same hosts. */
export function listedLetter(messages: readonly Delivered[], copies: number, taken: number): LetterWriter {
  const examples = [...new Map(messages.map((message) => [hostsIn(message.links).join(", "), message]))];
  const clicks = messages.reduce((sum, message) => sum + message.clicks.length, 0);
  const figures = [
    ["messages", messages.length],
    ["copies", copies],
    ["taken", taken],
    ["clicks", clicks],
  ] as const;
  return ({ language }, links) => {
    const words = WORDS[language];
    return {
      language,
      subject: words.subject,
      paragraphs: [words.intro],
      figures: [{ rows: figures.map(([name, count]) => [words[name], count.toLocaleString(language)] as const) }],
      cards: examples.slice(0, MAX_CARDS).map(([hosts, { id, subject, from }]) => ({
        title: shown(subject),
        lines: [shown(from), shown(hosts)],
        link: links && { label: words.trace, url: new URL(`/campaigns/${id}`, links.review()).href },
      })),
      footer: "mailweir sweep log --since 2d",
    };
  };
}
