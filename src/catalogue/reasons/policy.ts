// The reasons about the site's own lists, in every language.
import type { PolicyEvidence } from "../../detect/evidence/policy.js";
import type { Sentences } from "../words.js";

export const policy: Sentences<PolicyEvidence> = {
  en: {
    "blocked-link": (e) =>
      e.list
        ? `A link leads to ${e.host}, and is on the block list ${e.list}.`
        : `A link leads to ${e.host}, which your administrator has blocked.`,
    "listed-domain": (e) => `The message names ${e.domain}, which is on the block list ${e.list}.`,
    "blocked-sender": (e) => `The sender, ${e.address}, is on your block list or your administrator's.`,
    retracted: (e) => `Your administrator took this message back from the mailbox ${e.mailbox}.`,
  },
  de: {
    "blocked-link": (e) =>
      e.list
        ? `Ein Link führt zu ${e.host} und steht auf der Sperrliste ${e.list}.`
        : `Ein Link führt zu ${e.host}. Ihre IT hat diese Website gesperrt.`,
    "listed-domain": (e) => `Die Nachricht nennt die Domain ${e.domain}, die auf der Sperrliste ${e.list} steht.`,
    "blocked-sender": (e) => `Der Absender ${e.address} steht auf Ihrer Sperrliste oder der Ihrer IT.`,
    retracted: (e) => `Ihre IT hat diese Nachricht aus dem Postfach ${e.mailbox} zurückgeholt.`,
  },
  fr: {
    "blocked-link": (e) =>
      e.list
        ? `Un lien mène à ${e.host} et figure sur la liste de blocage ${e.list}.`
        : `Un lien mène à ${e.host}, que votre administrateur a bloqué.`,
    "listed-domain": (e) =>
      `Le message mentionne le domaine ${e.domain}, qui figure sur la liste de blocage ${e.list}.`,
    "blocked-sender": (e) =>
      `L'expéditeur ${e.address} figure sur votre liste de blocage ou celle de votre administrateur.`,
    retracted: (e) => `Votre administrateur a retiré ce message de la boîte ${e.mailbox}.`,
  },
  es: {
    "blocked-link": (e) =>
      e.list
        ? `Un enlace lleva a ${e.host} y figura en la lista de bloqueo ${e.list}.`
        : `Un enlace lleva a ${e.host}, que su administrador ha bloqueado.`,
    "listed-domain": (e) => `El mensaje menciona el dominio ${e.domain}, que figura en la lista de bloqueo ${e.list}.`,
    "blocked-sender": (e) => `El remitente ${e.address} está en su lista de bloqueo o en la de su administrador.`,
    retracted: (e) => `Su administrador ha retirado este mensaje del buzón ${e.mailbox}.`,
  },
  pt: {
    "blocked-link": (e) =>
      e.list
        ? `Um link leva a ${e.host} e está na lista de bloqueio ${e.list}.`
        : `Um link leva a ${e.host}, que o seu administrador bloqueou.`,
    "listed-domain": (e) => `A mensagem cita o domínio ${e.domain}, que está na lista de bloqueio ${e.list}.`,
    "blocked-sender": (e) => `O remetente ${e.address} está na sua lista de bloqueio ou na do seu administrador.`,
    retracted: (e) => `O seu administrador recolheu esta mensagem da caixa ${e.mailbox}.`,
  },
};
