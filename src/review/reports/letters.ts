// What a reporter is told, at once and when the report is decided, and what the administrators are.
import { defang, oneLine } from "../../catalogue/evidence.js";
import type { Language } from "../../catalogue/words.js";
import type { LetterWriter } from "../../jobs/services.js";
import type { ReportState, Specimen } from "../../store/after-delivery.js";

const MAX_SHOWN_CHARS = 200;

type Text = readonly [subject: string, paragraph: string];
type Words = Readonly<Record<ReportState | "waiting", Text>> & { readonly review: string };

const WORDS: Readonly<Record<Language, Words>> = {
  en: {
    open: [
      "Thank you for your report",
      "An administrator will look at this message, and you will hear the result. Until then, do not answer it or open its links and files.",
    ],
    phishing: [
      "The message that you reported is phishing",
      "Thank you for reporting it. If you entered a password, opened a file or paid, tell your administrator now.",
    ],
    harmless: [
      "The message that you reported is not phishing",
      "An administrator has looked at it and found no danger. Thank you for asking: it is right to report what you doubt.",
    ],
    simulation: [
      "Well spotted: that was a phishing exercise",
      "The message that you reported was a test by your organisation. Thank you for reporting it.",
    ],
    waiting: ["A user has reported phishing", "Nothing is removed until you decide. More reports may be waiting."],
    review: "Open the reports",
  },
  de: {
    open: [
      "Danke für Ihre Meldung",
      "Ihre IT prüft diese Nachricht und teilt Ihnen das Ergebnis mit. Antworten Sie bis dahin nicht, und öffnen Sie keine Links und Dateien darin.",
    ],
    phishing: [
      "Die gemeldete Nachricht ist Phishing",
      "Danke für Ihre Meldung. Falls Sie ein Passwort eingegeben, eine Datei geöffnet oder bezahlt haben, sagen Sie es jetzt Ihrer IT.",
    ],
    harmless: [
      "Die gemeldete Nachricht ist kein Phishing",
      "Ihre IT hat sie geprüft und keine Gefahr gefunden. Danke für die Nachfrage: Im Zweifel ist eine Meldung richtig.",
    ],
    simulation: [
      "Gut erkannt: Das war eine Phishing-Übung",
      "Die gemeldete Nachricht war ein Test Ihrer Organisation. Danke für Ihre Meldung.",
    ],
    waiting: [
      "Jemand hat Phishing gemeldet",
      "Bis Sie entscheiden, wird nichts entfernt. Weitere Meldungen können vorliegen.",
    ],
    review: "Meldungen öffnen",
  },
  fr: {
    open: [
      "Merci pour votre signalement",
      "Un administrateur va examiner ce message et vous communiquera le résultat. D'ici là, n'y répondez pas et n'ouvrez ni ses liens ni ses fichiers.",
    ],
    phishing: [
      "Le message signalé est un hameçonnage",
      "Merci de l'avoir signalé. Si vous avez saisi un mot de passe, ouvert un fichier ou payé, prévenez votre administrateur dès maintenant.",
    ],
    harmless: [
      "Le message signalé n'est pas un hameçonnage",
      "Un administrateur l'a examiné et n'y a trouvé aucun danger. Merci : dans le doute, il est juste de signaler.",
    ],
    simulation: [
      "Bien vu : c'était un exercice d'hameçonnage",
      "Le message signalé était un test de votre organisation. Merci de l'avoir signalé.",
    ],
    waiting: [
      "Un utilisateur a signalé un hameçonnage",
      "Rien n'est retiré avant votre décision. D'autres signalements peuvent être en attente.",
    ],
    review: "Ouvrir les signalements",
  },
  es: {
    open: [
      "Gracias por su aviso",
      "Un administrador revisará este mensaje y le comunicará el resultado. Hasta entonces, no lo responda ni abra sus enlaces o archivos.",
    ],
    phishing: [
      "El mensaje que notificó es phishing",
      "Gracias por avisar. Si escribió una contraseña, abrió un archivo o pagó, dígaselo ahora a su administrador.",
    ],
    harmless: [
      "El mensaje que notificó no es phishing",
      "Un administrador lo ha revisado y no ha visto peligro. Gracias por preguntar: ante la duda, lo correcto es avisar.",
    ],
    simulation: [
      "Bien visto: era un simulacro de phishing",
      "El mensaje que notificó era una prueba de su organización. Gracias por avisar.",
    ],
    waiting: [
      "Un usuario ha notificado phishing",
      "No se retira nada hasta que usted decida. Puede haber más avisos pendientes.",
    ],
    review: "Abrir los avisos",
  },
  pt: {
    open: [
      "Obrigado pela sua denúncia",
      "Um administrador vai analisar esta mensagem e informar o resultado. Até lá, não a responda nem abra seus links ou arquivos.",
    ],
    phishing: [
      "A mensagem que você denunciou é phishing",
      "Obrigado por denunciar. Se você digitou uma senha, abriu um arquivo ou pagou, avise agora o seu administrador.",
    ],
    harmless: [
      "A mensagem que você denunciou não é phishing",
      "Um administrador a analisou e não encontrou perigo. Obrigado por perguntar: na dúvida, o certo é denunciar.",
    ],
    simulation: [
      "Muito bem: era uma simulação de phishing",
      "A mensagem que você denunciou era um teste da sua organização. Obrigado por denunciar.",
    ],
    waiting: [
      "Um usuário denunciou phishing",
      "Nada é removido até você decidir. Pode haver outras denúncias à espera.",
    ],
    review: "Abrir as denúncias",
  },
};

const shown = (text: string): string => defang(oneLine(text).slice(0, MAX_SHOWN_CHARS));

/** "waiting" is for the administrators. */
export function letterOn(mail: Specimen, occasion: ReportState | "waiting"): LetterWriter {
  return ({ language }, links) => {
    const [subject, paragraph] = WORDS[language][occasion];
    return {
      language,
      subject,
      paragraphs: [paragraph],
      cards: [{ title: shown(mail.subject), lines: [shown(mail.from.address)] }],
      button: links && { label: WORDS[language].review, url: new URL("/reports", links.review()).href },
    };
  };
}
