// The reasons about authentication, and what the site knows of the sender, in every language.
import type { StandingEvidence } from "../../detect/evidence/standing.js";
import type { Sentences } from "../words.js";

export const standing: Sentences<StandingEvidence> = {
  en: {
    "protected-name": (e) => `The sender uses the name ${e.name}, but ${e.address} is not that person's known address.`,
    "first-contact": (e) => `There is no record of earlier mail with ${e.address}.`,
    "forged-sender": (e) => `The sender may be forged: the message fails the check that ${e.domain} sets for its mail.`,
    "unverified-sender": (e) => `Nothing confirms that the message really comes from ${e.domain}.`,
    "verified-brand": (e) => `The message is confirmed to come from ${e.brand}.`,
    "known-sender": (e) => `There has been mail with ${e.address} before.`,
  },
  de: {
    "protected-name": (e) =>
      `Der Absender nennt sich ${e.name}, doch ${e.address} ist keine bekannte Adresse dieser Person.`,
    "first-contact": (e) => `Mit ${e.address} ist kein früherer Mailverkehr bekannt.`,
    "forged-sender": (e) =>
      `Der Absender ist womöglich gefälscht: Die Nachricht besteht die Echtheitsprüfung von ${e.domain} nicht.`,
    "unverified-sender": (e) => `Nichts bestätigt, dass die Nachricht wirklich von ${e.domain} kommt.`,
    "verified-brand": (e) => `Die Nachricht stammt nachweislich von ${e.brand}.`,
    "known-sender": (e) => `Mit ${e.address} gab es schon früher Mailverkehr.`,
  },
  fr: {
    "protected-name": (e) =>
      `L'expéditeur signe ${e.name}, mais ${e.address} n'est pas une adresse connue de cette personne.`,
    "first-contact": (e) => `Aucun échange antérieur avec ${e.address} n'est connu.`,
    "forged-sender": (e) =>
      `L'expéditeur est peut-être usurpé : le message échoue au contrôle d'authenticité de ${e.domain}.`,
    "unverified-sender": (e) => `Rien ne confirme que le message vient bien de ${e.domain}.`,
    "verified-brand": (e) => `Il est confirmé que le message vient de ${e.brand}.`,
    "known-sender": (e) => `Des messages ont déjà été échangés avec ${e.address}.`,
  },
  es: {
    "protected-name": (e) =>
      `El remitente firma como ${e.name}, pero ${e.address} no es una dirección conocida de esa persona.`,
    "first-contact": (e) => `No consta correo anterior con ${e.address}.`,
    "forged-sender": (e) =>
      `El remitente puede ser falso: el mensaje no supera el control de autenticidad de ${e.domain}.`,
    "unverified-sender": (e) => `Nada confirma que el mensaje venga realmente de ${e.domain}.`,
    "verified-brand": (e) => `Está confirmado que el mensaje viene de ${e.brand}.`,
    "known-sender": (e) => `Ya ha habido correo con ${e.address}.`,
  },
  pt: {
    "protected-name": (e) =>
      `O remetente usa o nome ${e.name}, mas ${e.address} não é um endereço conhecido dessa pessoa.`,
    "first-contact": (e) => `Não há registro de mensagens anteriores com ${e.address}.`,
    "forged-sender": (e) =>
      `O remetente pode ser falso: a mensagem não passou na verificação de autenticidade de ${e.domain}.`,
    "unverified-sender": (e) => `Nada confirma que a mensagem vem mesmo de ${e.domain}.`,
    "verified-brand": (e) => `Está confirmado que a mensagem vem de ${e.brand}.`,
    "known-sender": (e) => `Já houve troca de mensagens com ${e.address}.`,
  },
};
