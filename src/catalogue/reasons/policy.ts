// The reasons about the site's own lists, in every language.
import type { PolicyEvidence } from "../../detect/evidence/policy.js";
import type { Sentences } from "../words.js";

export const policy: Sentences<PolicyEvidence> = {
  en: {
    "blocked-link": (e) => `A link leads to ${e.host}, and is on the block list ${e.list}.`,
    "blocked-sender": (e) => `The sender, ${e.address}, is on your block list or your administrator's.`,
  },
  de: {
    "blocked-link": (e) => `Ein Link führt zu ${e.host} und steht auf der Sperrliste ${e.list}.`,
    "blocked-sender": (e) => `Der Absender ${e.address} steht auf Ihrer Sperrliste oder der Ihrer IT.`,
  },
  fr: {
    "blocked-link": (e) => `Un lien mène à ${e.host} et figure sur la liste de blocage ${e.list}.`,
    "blocked-sender": (e) =>
      `L'expéditeur ${e.address} figure sur votre liste de blocage ou celle de votre administrateur.`,
  },
  es: {
    "blocked-link": (e) => `Un enlace lleva a ${e.host} y figura en la lista de bloqueo ${e.list}.`,
    "blocked-sender": (e) => `El remitente ${e.address} está en su lista de bloqueo o en la de su administrador.`,
  },
  pt: {
    "blocked-link": (e) => `Um link leva a ${e.host} e está na lista de bloqueio ${e.list}.`,
    "blocked-sender": (e) => `O remetente ${e.address} está na sua lista de bloqueio ou na do seu administrador.`,
  },
};
