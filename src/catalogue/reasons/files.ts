// The reasons about attachments, and what could not be read, in every language.
import type { FileEvidence, UnreadCause } from "../../detect/evidence/files.js";
import type { Language, Sentences } from "../words.js";

const UNREAD_CAUSES: Readonly<Record<Language, Readonly<Record<UnreadCause, string>>>> = {
  en: {
    limit: ": it is too large or too complex",
    length: ": it is long, and only a part was read",
    password: ": it has a password",
    format: ": the filter cannot open this kind of file",
    damaged: ": it seems damaged",
    fault: ": a part of the filter is out of order",
  },
  de: {
    limit: ": Er ist zu groß oder zu komplex",
    length: ": Er ist lang und wurde nur zum Teil gelesen",
    password: ": Er hat ein Passwort",
    format: ": Der Filter kann diesen Dateityp nicht öffnen",
    damaged: ": Er scheint beschädigt zu sein",
    fault: ": Ein Teil des Filters ist gestört",
  },
  fr: {
    limit: " : elle est trop volumineuse ou trop complexe",
    length: " : elle est longue et n'a été lue qu'en partie",
    password: " : elle est protégée par un mot de passe",
    format: " : le filtre ne sait pas ouvrir ce type de fichier",
    damaged: " : elle semble endommagée",
    fault: " : une partie du filtre est en panne",
  },
  es: {
    limit: ": es demasiado grande o complejo",
    length: ": es largo y solo se leyó una parte",
    password: ": tiene contraseña",
    format: ": el filtro no puede abrir este tipo de archivo",
    damaged: ": parece estar dañado",
    fault: ": una parte del filtro no funciona",
  },
  pt: {
    limit: ": ele é grande ou complexo demais",
    length: ": ele é longo e só uma parte foi lida",
    password: ": ele tem senha",
    format: ": o filtro não consegue abrir esse tipo de arquivo",
    damaged: ": ele parece estar danificado",
    fault: ": uma parte do filtro não está funcionando",
  },
};

function why(language: Language, cause: UnreadCause | undefined): string {
  return (cause && UNREAD_CAUSES[language][cause]) ?? "";
}

export const files: Sentences<FileEvidence> = {
  en: {
    "qr-code": (e) => `A QR code leads to ${e.host}, which you cannot see before you scan it.`,
    "attachment-sign-in-form": (e) => `The attachment "${e.filename}" holds a form that asks you to sign in.`,
    "attachment-frame": (e) => `The attachment "${e.filename}" shows another page inside itself when opened.`,
    "attachment-redirect": (e) => `The attachment "${e.filename}" sends you on to a website when opened.`,
    "attachment-unpacks": (e) => `The attachment "${e.filename}" unpacks hidden content when opened.`,
    "risky-attachment": (e) => `The attachment "${e.filename}" is a kind of file that can harm your computer.`,
    "attachment-not-read": (e) =>
      `The attachment "${e.filename}" could not be checked completely${why("en", e.cause)}.`,
    plugin: (e) => `The check "${e.plugin}" reports: ${e.text}`,
    "not-scanned": (e) => `The message could not be checked: ${e.cause}`,
  },
  de: {
    "qr-code": (e) => `Ein QR-Code führt zu ${e.host}, was Sie vor dem Scannen nicht sehen können.`,
    "attachment-sign-in-form": (e) =>
      `Der Anhang „${e.filename}“ enthält ein Formular, in dem Sie sich anmelden sollen.`,
    "attachment-frame": (e) => `Der Anhang „${e.filename}“ blendet beim Öffnen eine andere Seite ein.`,
    "attachment-redirect": (e) => `Der Anhang „${e.filename}“ leitet Sie beim Öffnen auf eine Website weiter.`,
    "attachment-unpacks": (e) => `Der Anhang „${e.filename}“ entpackt beim Öffnen versteckte Inhalte.`,
    "risky-attachment": (e) => `Der Anhang „${e.filename}“ hat einen Dateityp, der Ihrem Computer schaden kann.`,
    "attachment-not-read": (e) => `Der Anhang „${e.filename}“ ließ sich nicht vollständig prüfen${why("de", e.cause)}.`,
    plugin: (e) => `Die Prüfung „${e.plugin}“ meldet: ${e.text}`,
    "not-scanned": (e) => `Die Nachricht ließ sich nicht prüfen. Hinweis für die IT, auf Englisch: ${e.cause}`,
  },
  fr: {
    "qr-code": (e) => `Un code QR mène à ${e.host}, ce que vous ne pouvez pas voir avant de le scanner.`,
    "attachment-sign-in-form": (e) => `La pièce jointe « ${e.filename} » contient un formulaire de connexion.`,
    "attachment-frame": (e) => `La pièce jointe « ${e.filename} » affiche une autre page à l'ouverture.`,
    "attachment-redirect": (e) => `La pièce jointe « ${e.filename} » vous redirige vers un site à l'ouverture.`,
    "attachment-unpacks": (e) => `La pièce jointe « ${e.filename} » extrait un contenu caché à l'ouverture.`,
    "risky-attachment": (e) => `La pièce jointe « ${e.filename} » est d'un type qui peut nuire à votre ordinateur.`,
    "attachment-not-read": (e) =>
      `La pièce jointe « ${e.filename} » n'a pas pu être entièrement vérifiée${why("fr", e.cause)}.`,
    plugin: (e) => `Le contrôle « ${e.plugin} » signale : ${e.text}`,
    "not-scanned": (e) => `Le message n'a pas pu être vérifié. Note pour votre administrateur, en anglais : ${e.cause}`,
  },
  es: {
    "qr-code": (e) => `Un código QR lleva a ${e.host}, algo que no se ve antes de escanearlo.`,
    "attachment-sign-in-form": (e) => `El adjunto «${e.filename}» contiene un formulario que le pide iniciar sesión.`,
    "attachment-frame": (e) => `El adjunto «${e.filename}» muestra otra página en su interior al abrirlo.`,
    "attachment-redirect": (e) => `El adjunto «${e.filename}» redirige a un sitio web al abrirlo.`,
    "attachment-unpacks": (e) => `El adjunto «${e.filename}» extrae contenido oculto al abrirlo.`,
    "risky-attachment": (e) => `El adjunto «${e.filename}» es un tipo de archivo que puede dañar su equipo.`,
    "attachment-not-read": (e) => `El adjunto «${e.filename}» no se pudo revisar por completo${why("es", e.cause)}.`,
    plugin: (e) => `La comprobación «${e.plugin}» informa: ${e.text}`,
    "not-scanned": (e) => `El mensaje no se pudo revisar. Nota para su administrador, en inglés: ${e.cause}`,
  },
  pt: {
    "qr-code": (e) => `Um código QR leva a ${e.host}, o que não se vê antes de escaneá-lo.`,
    "attachment-sign-in-form": (e) => `O anexo “${e.filename}” contém um formulário que pede seu login.`,
    "attachment-frame": (e) => `O anexo “${e.filename}” exibe outra página dentro dele ao ser aberto.`,
    "attachment-redirect": (e) => `O anexo “${e.filename}” redireciona você para um site ao ser aberto.`,
    "attachment-unpacks": (e) => `O anexo “${e.filename}” extrai conteúdo oculto ao ser aberto.`,
    "risky-attachment": (e) => `O anexo “${e.filename}” é um tipo de arquivo que pode danificar seu computador.`,
    "attachment-not-read": (e) =>
      `Não foi possível verificar por completo o anexo “${e.filename}”${why("pt", e.cause)}.`,
    plugin: (e) => `A verificação “${e.plugin}” informa: ${e.text}`,
    "not-scanned": (e) => `Não foi possível verificar a mensagem. Nota para seu administrador, em inglês: ${e.cause}`,
  },
};
