// The reasons about the sender's address and name, in every language.
import type { SenderEvidence } from "../../detect/evidence/sender.js";
import type { Sentences } from "../words.js";

export const sender: Sentences<SenderEvidence> = {
  en: {
    "sender-claims-brand": (e) =>
      `The sender claims to be ${e.brand} but writes from ${e.domain}, which is not known to be theirs.`,
    "text-claims-brand": (e) =>
      `The message uses the name ${e.brand} but comes from ${e.domain}, which is not known to be theirs.`,
    "lookalike-sender": (e) =>
      `The sender writes from ${e.domain}, which looks like ${e.brand} but is not known to be theirs.`,
    "sender-name-mismatch": (e) => `The sender's name, "${e.name}", does not match their address at ${e.domain}.`,
    "reply-elsewhere": (e) => `Your reply would go to ${e.address}, not to the sender's address.`,
    "contact-elsewhere": (e) => `The text asks you to write to ${e.address}, a free mailbox that is not the sender's.`,
    "free-mail-sender": (e) => `The sender writes from ${e.address}, a free mailbox of a kind that anyone can open.`,
    "odd-sender": (e) => `The sender's address, ${e.address}, resembles the throwaway addresses used for fraud.`,
    "broken-sender": (e) =>
      e.sender
        ? `The sender is given as "${e.sender}", which is not a well-formed address.`
        : "The message names no sender.",
    "established-sender": (e) => `The sender's address is at ${e.domain}, a well-known name.`,
  },
  de: {
    "sender-claims-brand": (e) =>
      `Der Absender nennt sich ${e.brand}, schreibt aber von ${e.domain}, keiner bekannten Adresse von ${e.brand}.`,
    "text-claims-brand": (e) =>
      `Die Nachricht nennt ${e.brand}, kommt aber von ${e.domain}, keiner bekannten Adresse von ${e.brand}.`,
    "lookalike-sender": (e) =>
      `Der Absender schreibt von ${e.domain}. Das sieht nach ${e.brand} aus, ist aber keine bekannte Adresse davon.`,
    "sender-name-mismatch": (e) => `Der Absendername „${e.name}“ passt nicht zur Adresse bei ${e.domain}.`,
    "reply-elsewhere": (e) => `Ihre Antwort ginge an ${e.address} und nicht an die Adresse des Absenders.`,
    "contact-elsewhere": (e) =>
      `Sie sollen an ${e.address} schreiben, ein Gratis-Postfach, das nicht die Absenderadresse ist.`,
    "free-mail-sender": (e) =>
      `Der Absender schreibt von ${e.address}, einem Gratis-Postfach, wie es jeder anlegen kann.`,
    "odd-sender": (e) => `Die Absenderadresse ${e.address} ähnelt den Wegwerfadressen von Betrügern.`,
    "broken-sender": (e) =>
      e.sender
        ? `Als Absender steht „${e.sender}“ da, und das ist keine gültige Adresse.`
        : "Die Nachricht nennt keinen Absender.",
    "established-sender": (e) => `Die Absenderadresse liegt bei ${e.domain}, einem bekannten Namen.`,
  },
  fr: {
    "sender-claims-brand": (e) =>
      `L'expéditeur se présente comme ${e.brand} mais écrit depuis ${e.domain}, qui n'est pas une de ses adresses connues.`,
    "text-claims-brand": (e) =>
      `Le message cite ${e.brand} mais vient de ${e.domain}, qui n'est pas une de ses adresses connues.`,
    "lookalike-sender": (e) =>
      `L'expéditeur écrit depuis ${e.domain}, qui ressemble à ${e.brand} sans être une de ses adresses connues.`,
    "sender-name-mismatch": (e) =>
      `Le nom de l'expéditeur, « ${e.name} », ne correspond pas à son adresse chez ${e.domain}.`,
    "reply-elsewhere": (e) => `Votre réponse irait à ${e.address}, et non à l'adresse de l'expéditeur.`,
    "contact-elsewhere": (e) =>
      `Le texte vous invite à écrire à ${e.address}, une boîte gratuite autre que celle de l'expéditeur.`,
    "free-mail-sender": (e) => `L'expéditeur écrit depuis ${e.address}, une boîte gratuite comme chacun peut en créer.`,
    "odd-sender": (e) => `L'adresse de l'expéditeur, ${e.address}, rappelle les adresses jetables des fraudeurs.`,
    "broken-sender": (e) =>
      e.sender
        ? `L'expéditeur indiqué, « ${e.sender} », n'est pas une adresse valable.`
        : "Le message n'indique aucun expéditeur.",
    "established-sender": (e) => `L'adresse de l'expéditeur est chez ${e.domain}, un nom bien connu.`,
  },
  es: {
    "sender-claims-brand": (e) =>
      `El remitente dice ser ${e.brand} pero escribe desde ${e.domain}, que no consta como dirección suya.`,
    "text-claims-brand": (e) =>
      `El mensaje usa el nombre de ${e.brand} pero viene de ${e.domain}, que no consta como dirección suya.`,
    "lookalike-sender": (e) =>
      `El remitente escribe desde ${e.domain}, que se parece a ${e.brand} pero no consta como dirección suya.`,
    "sender-name-mismatch": (e) =>
      `El nombre del remitente, «${e.name}», no concuerda con su dirección en ${e.domain}.`,
    "reply-elsewhere": (e) => `Su respuesta iría a ${e.address}, y no a la dirección del remitente.`,
    "contact-elsewhere": (e) =>
      `El texto le pide escribir a ${e.address}, una cuenta gratuita distinta de la del remitente.`,
    "free-mail-sender": (e) =>
      `El remitente escribe desde ${e.address}, una cuenta gratuita de las que cualquiera puede abrir.`,
    "odd-sender": (e) =>
      `La dirección del remitente, ${e.address}, se parece a las desechables que usan los estafadores.`,
    "broken-sender": (e) =>
      e.sender
        ? `Como remitente figura «${e.sender}», que no es una dirección válida.`
        : "El mensaje no indica remitente.",
    "established-sender": (e) => `La dirección del remitente está en ${e.domain}, un nombre conocido.`,
  },
  pt: {
    "sender-claims-brand": (e) =>
      `O remetente diz ser ${e.brand}, mas escreve de ${e.domain}, que não é um endereço conhecido da marca.`,
    "text-claims-brand": (e) =>
      `A mensagem usa o nome de ${e.brand}, mas vem de ${e.domain}, que não é um endereço conhecido da marca.`,
    "lookalike-sender": (e) =>
      `O remetente escreve de ${e.domain}, que se parece com ${e.brand}, mas não consta entre os seus endereços.`,
    "sender-name-mismatch": (e) => `O nome do remetente, “${e.name}”, não combina com o endereço em ${e.domain}.`,
    "reply-elsewhere": (e) => `Sua resposta iria para ${e.address}, e não para o endereço do remetente.`,
    "contact-elsewhere": (e) =>
      `O texto pede que você escreva para ${e.address}, uma conta gratuita diferente da do remetente.`,
    "free-mail-sender": (e) =>
      `O remetente escreve de ${e.address}, uma conta gratuita do tipo que qualquer pessoa pode criar.`,
    "odd-sender": (e) => `O endereço do remetente, ${e.address}, lembra os endereços descartáveis usados em golpes.`,
    "broken-sender": (e) =>
      e.sender ? `O remetente indicado, “${e.sender}”, não é um endereço válido.` : "A mensagem não indica remetente.",
    "established-sender": (e) => `O endereço do remetente fica em ${e.domain}, um nome conhecido.`,
  },
};
