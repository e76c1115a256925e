// The reasons about what a message says, in every language.
import type { Quote, WordingEvidence } from "../../detect/evidence/wording.js";
import type { Sentences } from "../words.js";
import { ASKED } from "./asks.js";

type Place = Pick<Quote, "filename">;

const where = {
  en: (e: Place): string => (e.filename ? ` (in "${e.filename}")` : ""),
  de: (e: Place): string => (e.filename ? ` (in „${e.filename}“)` : ""),
  fr: (e: Place): string => (e.filename ? ` (dans « ${e.filename} »)` : ""),
  es: (e: Place): string => (e.filename ? ` (en «${e.filename}»)` : ""),
  pt: (e: Place): string => (e.filename ? ` (em “${e.filename}”)` : ""),
};

const cite = {
  en: (e: Quote): string => `${where.en(e)}: "${e.quote}"`,
  de: (e: Quote): string => `${where.de(e)}: „${e.quote}“`,
  fr: (e: Quote): string => `${where.fr(e)} : « ${e.quote} »`,
  es: (e: Quote): string => `${where.es(e)}: «${e.quote}»`,
  pt: (e: Quote): string => `${where.pt(e)}: “${e.quote}”`,
};

export const wording: Sentences<WordingEvidence> = {
  en: {
    "wording-credential": (e) => `The wording resembles mail that steals passwords or personal details${cite.en(e)}`,
    "wording-payment": (e) => `The wording resembles false bills, fees and refunds${cite.en(e)}`,
    "wording-reward": (e) => `The wording resembles false prizes and offers${cite.en(e)}`,
    "wording-crypto": (e) => `The wording resembles cryptocurrency scams${cite.en(e)}`,
    "wording-advance-fee": (e) => `The wording resembles scams that promise money and then ask for a fee${cite.en(e)}`,
    "wording-callback": (e) => `The wording resembles scams that get you to call a false help line${cite.en(e)}`,
    "wording-extortion": (e) => `The wording resembles blackmail that is sent to many people at once${cite.en(e)}`,
    "wording-impersonation": (e) => `The wording resembles mail that poses as a boss or colleague${cite.en(e)}`,
    "wording-malware": (e) => `The wording resembles mail that gets you to open a harmful file${cite.en(e)}`,
    "wording-request": (e) => `The message asks you to ${ASKED.en[e.ask]}${cite.en(e)}`,
    "wording-overall": (e) => `As a whole, the wording${where.en(e)} is like that of phishing.`,
    "callback-number": (e) => `The message wants you to call ${e.number}, which may not be who it claims.`,
    "wallet-address": (e) => `The message gives a cryptocurrency account, ${e.wallet}. Such payments cannot be undone.`,
    "speaks-of-coins": (e) =>
      `The message speaks of cryptocurrency ("${e.word}") and comes from no well-known company.`,
    "false-reply": (e) =>
      `The subject, "${e.subject}", poses as a reply, but the message names no earlier one that it answers.`,
    "odd-subject": (e) =>
      `The subject, "${e.subject}", holds an address or a random code, as mass-mailed fraud often does.`,
    "attachment-only": (e) =>
      `The message says next to nothing, and leaves the rest to the attachment "${e.filename}".`,
    "disguised-letters": (e) => `"${e.word}" is written with look-alike or invisible letters, which can fool filters.`,
    "hidden-text": (e) => `The message holds text that is hidden from you: "${e.quote}"`,
    "ordinary-wording": () => "The wording resembles ordinary mail.",
  },
  de: {
    "wording-credential": (e) => `Der Text ähnelt Mails, die Passwörter oder persönliche Daten stehlen${cite.de(e)}`,
    "wording-payment": (e) => `Der Text ähnelt gefälschten Rechnungen, Gebühren und Erstattungen${cite.de(e)}`,
    "wording-reward": (e) => `Der Text ähnelt falschen Gewinnen und Angeboten${cite.de(e)}`,
    "wording-crypto": (e) => `Der Text ähnelt Betrug mit Kryptowährungen${cite.de(e)}`,
    "wording-advance-fee": (e) => `Der Text ähnelt Betrug, der Geld verspricht und dann Gebühren verlangt${cite.de(e)}`,
    "wording-callback": (e) => `Der Text ähnelt Betrug, der zum Anruf bei einer falschen Hotline drängt${cite.de(e)}`,
    "wording-extortion": (e) => `Der Text ähnelt massenhaft verschickten Erpressungen${cite.de(e)}`,
    "wording-impersonation": (e) => `Der Text ähnelt Mails von falschen Vorgesetzten oder Kollegen${cite.de(e)}`,
    "wording-malware": (e) => `Der Text ähnelt Mails, die zum Öffnen schädlicher Dateien verleiten${cite.de(e)}`,
    "wording-request": (e) => `Die Nachricht fordert Sie auf, ${ASKED.de[e.ask]}${cite.de(e)}`,
    "wording-overall": (e) => `Der Text${where.de(e)} ähnelt im Ganzen Phishing.`,
    "callback-number": (e) => `Sie sollen ${e.number} anrufen. Wer sich dort meldet, ist ungewiss.`,
    "wallet-address": (e) =>
      `Die Nachricht nennt ein Konto für Kryptowährung, ${e.wallet}. Solche Zahlungen lassen sich nicht zurückholen.`,
    "speaks-of-coins": (e) =>
      `Die Nachricht spricht von Kryptowährung („${e.word}“) und kommt von keinem bekannten Unternehmen.`,
    "false-reply": (e) =>
      `Der Betreff „${e.subject}“ gibt sich als Antwort aus, doch die Nachricht verweist auf keine frühere.`,
    "odd-subject": (e) =>
      `Der Betreff „${e.subject}“ enthält eine Adresse oder einen Zufallscode, wie oft bei massenhaftem Betrug.`,
    "attachment-only": (e) => `Die Nachricht sagt fast nichts und überlässt den Rest dem Anhang „${e.filename}“.`,
    "disguised-letters": (e) =>
      `„${e.word}“ enthält täuschend ähnliche oder unsichtbare Zeichen, die Filter überlisten können.`,
    "hidden-text": (e) => `Die Nachricht enthält Text, der vor Ihnen verborgen ist: „${e.quote}“`,
    "ordinary-wording": () => "Der Text ähnelt gewöhnlichen Mails.",
  },
  fr: {
    "wording-credential": (e) =>
      `Le texte rappelle les messages qui volent mots de passe ou données personnelles${cite.fr(e)}`,
    "wording-payment": (e) => `Le texte rappelle les fausses factures et les faux remboursements${cite.fr(e)}`,
    "wording-reward": (e) => `Le texte rappelle les faux gains et les fausses offres${cite.fr(e)}`,
    "wording-crypto": (e) => `Le texte rappelle les arnaques aux cryptomonnaies${cite.fr(e)}`,
    "wording-advance-fee": (e) =>
      `Le texte rappelle les arnaques qui promettent de l'argent puis réclament des frais${cite.fr(e)}`,
    "wording-callback": (e) => `Le texte rappelle les arnaques au faux service d'assistance${cite.fr(e)}`,
    "wording-extortion": (e) => `Le texte rappelle les chantages envoyés en masse${cite.fr(e)}`,
    "wording-impersonation": (e) => `Le texte rappelle les messages d'un faux dirigeant ou collègue${cite.fr(e)}`,
    "wording-malware": (e) => `Le texte rappelle les messages qui font ouvrir un fichier dangereux${cite.fr(e)}`,
    "wording-request": (e) => `Le message vous demande ${ASKED.fr[e.ask]}${cite.fr(e)}`,
    "wording-overall": (e) => `Dans l'ensemble, le texte${where.fr(e)} rappelle l'hameçonnage.`,
    "callback-number": (e) => `Le message vous pousse à appeler le ${e.number}, sans garantie sur qui répondra.`,
    "wallet-address": (e) =>
      `Le message indique un compte de cryptomonnaie, ${e.wallet}. Ces paiements sont irréversibles.`,
    "speaks-of-coins": (e) =>
      `Le message parle de cryptomonnaie (« ${e.word} ») et ne vient pas d'une entreprise connue.`,
    "false-reply": (e) =>
      `L'objet « ${e.subject} » se présente comme une réponse, mais le message ne renvoie à aucun message antérieur.`,
    "odd-subject": (e) =>
      `L'objet « ${e.subject} » contient une adresse ou un code aléatoire, comme souvent dans les fraudes de masse.`,
    "attachment-only": (e) => `Le message ne dit presque rien et laisse le reste à la pièce jointe « ${e.filename} ».`,
    "disguised-letters": (e) =>
      `« ${e.word} » contient des caractères trompeurs ou invisibles, qui peuvent déjouer les filtres.`,
    "hidden-text": (e) => `Le message contient du texte qui vous est caché : « ${e.quote} »`,
    "ordinary-wording": () => "Le texte ressemble à celui d'un message ordinaire.",
  },
  es: {
    "wording-credential": (e) =>
      `El texto se parece al de correos que roban contraseñas o datos personales${cite.es(e)}`,
    "wording-payment": (e) => `El texto se parece al de facturas, cobros y reembolsos falsos${cite.es(e)}`,
    "wording-reward": (e) => `El texto se parece al de premios y ofertas falsos${cite.es(e)}`,
    "wording-crypto": (e) => `El texto se parece al de estafas con criptomonedas${cite.es(e)}`,
    "wording-advance-fee": (e) =>
      `El texto se parece al de estafas que prometen dinero y luego piden un pago${cite.es(e)}`,
    "wording-callback": (e) =>
      `El texto se parece al de estafas que hacen llamar a un falso servicio de ayuda${cite.es(e)}`,
    "wording-extortion": (e) => `El texto se parece al de chantajes enviados en masa${cite.es(e)}`,
    "wording-impersonation": (e) =>
      `El texto se parece al de correos que suplantan a un jefe o a un colega${cite.es(e)}`,
    "wording-malware": (e) => `El texto se parece al de correos que incitan a abrir un archivo dañino${cite.es(e)}`,
    "wording-request": (e) => `El mensaje le pide ${ASKED.es[e.ask]}${cite.es(e)}`,
    "wording-overall": (e) => `En conjunto, el texto${where.es(e)} se parece al phishing.`,
    "callback-number": (e) => `El mensaje le pide llamar al ${e.number}, que puede no ser de quien dice.`,
    "wallet-address": (e) =>
      `El mensaje indica una cuenta de criptomonedas, ${e.wallet}. Esos pagos no se pueden anular.`,
    "speaks-of-coins": (e) => `El mensaje habla de criptomonedas («${e.word}») y no procede de una empresa conocida.`,
    "false-reply": (e) =>
      `El asunto «${e.subject}» aparenta ser una respuesta, pero el mensaje no remite a ninguno anterior.`,
    "odd-subject": (e) =>
      `El asunto «${e.subject}» contiene una dirección o un código aleatorio, como es habitual en los fraudes masivos.`,
    "attachment-only": (e) => `El mensaje apenas dice nada y deja el resto al adjunto «${e.filename}».`,
    "disguised-letters": (e) => `«${e.word}» contiene letras engañosas o invisibles, que pueden burlar los filtros.`,
    "hidden-text": (e) => `El mensaje contiene texto que usted no puede ver: «${e.quote}»`,
    "ordinary-wording": () => "El texto se parece al de un correo normal.",
  },
  pt: {
    "wording-credential": (e) => `O texto lembra mensagens que roubam senhas ou dados pessoais${cite.pt(e)}`,
    "wording-payment": (e) => `O texto lembra faturas, taxas e reembolsos falsos${cite.pt(e)}`,
    "wording-reward": (e) => `O texto lembra prêmios e ofertas falsos${cite.pt(e)}`,
    "wording-crypto": (e) => `O texto lembra golpes com criptomoedas${cite.pt(e)}`,
    "wording-advance-fee": (e) => `O texto lembra golpes que prometem dinheiro e depois cobram uma taxa${cite.pt(e)}`,
    "wording-callback": (e) => `O texto lembra golpes da falsa central de atendimento${cite.pt(e)}`,
    "wording-extortion": (e) => `O texto lembra chantagens enviadas em massa${cite.pt(e)}`,
    "wording-impersonation": (e) => `O texto lembra mensagens de quem se passa por chefe ou colega${cite.pt(e)}`,
    "wording-malware": (e) => `O texto lembra mensagens que induzem a abrir um arquivo perigoso${cite.pt(e)}`,
    "wording-request": (e) => `A mensagem pede para ${ASKED.pt[e.ask]}${cite.pt(e)}`,
    "wording-overall": (e) => `No conjunto, o texto${where.pt(e)} lembra phishing.`,
    "callback-number": (e) => `A mensagem pede que você ligue para ${e.number}, que pode não ser de quem ela diz.`,
    "wallet-address": (e) =>
      `A mensagem indica uma conta de criptomoedas, ${e.wallet}. Esses pagamentos não têm volta.`,
    "speaks-of-coins": (e) => `A mensagem fala de criptomoedas (“${e.word}”) e não vem de uma empresa conhecida.`,
    "false-reply": (e) => `O assunto “${e.subject}” parece uma resposta, mas a mensagem não remete a nenhuma anterior.`,
    "odd-subject": (e) =>
      `O assunto “${e.subject}” contém um endereço ou um código aleatório, como é comum em fraudes em massa.`,
    "attachment-only": (e) => `A mensagem quase não diz nada e deixa o resto para o anexo “${e.filename}”.`,
    "disguised-letters": (e) => `“${e.word}” contém letras enganosas ou invisíveis, que podem burlar filtros.`,
    "hidden-text": (e) => `A mensagem contém texto escondido de você: “${e.quote}”`,
    "ordinary-wording": () => "O texto se parece com o de mensagens comuns.",
  },
};
