// The reasons for mail that does not fit the site's history, in every language.
import type { HistoryEvidence } from "../../detect/evidence/history.js";
import type { Sentences } from "../words.js";

export const history: Sentences<HistoryEvidence> = {
  en: {
    "imitates-correspondent": (e) =>
      `The address is at ${e.domain}, which looks like ${e.original}, a firm that you deal with, but is another domain.`,
    "imitates-in-thread": (e) =>
      `This conversation was with ${e.original}, but the message uses ${e.domain}, which only looks like it.`,
    "imitates-own-domain": (e) =>
      `The address is at ${e.domain}, which looks like your own ${e.original}, but is another domain.`,
    "own-domain-unproven": (e) =>
      `The message claims to be from your colleague ${e.address}, but came from outside, with no proof of that.`,
    "borrowed-name": (e) => `You know "${e.name}" as ${e.usual}, but this message uses a new address, ${e.address}.`,
    "colleague-name": (e) =>
      `The message bears a colleague's name, "${e.name}", but uses an outside address, ${e.address}.`,
    "changed-bank-details": (e) => `The bank account ending in ${e.ending} is not one that ${e.firm} has given before.`,
    "announces-bank-change": (e) => `The message asks you to use other bank details: "${e.quote}"`,
    "unknown-bank-account": (e) =>
      `It asks for payment to an account ending in ${e.ending}, which no earlier mail has named.`,
    "new-reply-address": (e) =>
      `Your reply would go to ${e.address}, an address that this sender has never used before.`,
    "lost-authentication": (e) =>
      `Mail from ${e.address} usually carries proof of its origin, and this message has none.`,
    "new-kind-of-link": (e) =>
      `A link leads to ${e.host}, where ${e.address} has never sent you before. The account may be in other hands.`,
    "invented-quotation": (e) =>
      `It quotes an earlier message from ${e.name}, but your mail server has no record of sending that.`,
    "stranger-through-service": (e) =>
      `Anyone can send mail through ${e.service}, and you have had no dealings with the person behind this one, ${e.name}.`,
    "stranger-asks-for-secrets": (e) =>
      `An unknown sender asks you for passwords or confidential details: "${e.quote}"`,
    "asks-to-run-command": (e) =>
      `The message holds a command that would run someone else's program on your computer: "${e.what}"`,
    "asks-for-device-code": (e) =>
      `Entering the code ${e.what} on that sign-in page would let someone else's device into your account.`,
    "asks-for-app-consent": (e) => `A link asks you to give an app access to your mail, files or contacts (${e.what}).`,
    "asks-for-remote-control": (e) =>
      `An unknown sender points you to ${e.what}, a program that lets others control your computer.`,
    "answers-our-mail": (e) => `${e.address} answers a message that your organisation sent.`,
  },
  de: {
    "imitates-correspondent": (e) =>
      `Die Adresse liegt bei ${e.domain}. Das sieht aus wie Ihr Geschäftspartner ${e.original}, ist aber eine andere Domain.`,
    "imitates-in-thread": (e) =>
      `Dieses Gespräch lief mit ${e.original}, doch die Nachricht nutzt ${e.domain}, das nur so ähnlich aussieht.`,
    "imitates-own-domain": (e) =>
      `Die Adresse liegt bei ${e.domain}. Das sieht aus wie Ihre eigene Domain ${e.original}, ist aber eine andere.`,
    "own-domain-unproven": (e) =>
      `Die Nachricht gibt sich als interne Post von ${e.address} aus, kam aber ohne Nachweis von außen.`,
    "borrowed-name": (e) =>
      `Sie kennen „${e.name}“ als ${e.usual}, doch diese Nachricht nutzt eine neue Adresse, ${e.address}.`,
    "colleague-name": (e) =>
      `Die Nachricht trägt einen Namen aus Ihrem Haus, „${e.name}“, nutzt aber eine fremde Adresse, ${e.address}.`,
    "changed-bank-details": (e) => `Das Bankkonto mit der Endung ${e.ending} hat ${e.firm} bisher nie genannt.`,
    "announces-bank-change": (e) => `Die Nachricht bittet Sie, eine andere Bankverbindung zu nutzen: „${e.quote}“`,
    "unknown-bank-account": (e) =>
      `Gezahlt werden soll auf ein Konto mit der Endung ${e.ending}, das keine frühere Nachricht nennt.`,
    "new-reply-address": (e) => `Ihre Antwort ginge an ${e.address}. Diese Adresse hat der Absender noch nie benutzt.`,
    "lost-authentication": (e) =>
      `Post von ${e.address} trägt sonst einen Herkunftsnachweis, diese Nachricht aber nicht.`,
    "new-kind-of-link": (e) =>
      `Ein Link führt zu ${e.host}, wohin ${e.address} noch nie verwiesen hat. Das Konto könnte in fremden Händen sein.`,
    "invented-quotation": (e) =>
      `Zitiert wird eine frühere Nachricht von ${e.name}, deren Versand Ihr Mailserver nicht verzeichnet.`,
    "stranger-through-service": (e) =>
      `Über ${e.service} kann jeder Post senden, und mit dem Urheber dieser Nachricht, ${e.name}, hatten Sie nie zu tun.`,
    "stranger-asks-for-secrets": (e) =>
      `Ein unbekannter Absender fragt nach Passwörtern oder vertraulichen Angaben: „${e.quote}“`,
    "asks-to-run-command": (e) =>
      `Die Nachricht enthält einen Befehl, der auf Ihrem Computer ein fremdes Programm starten würde: „${e.what}“`,
    "asks-for-device-code": (e) =>
      `Wenn Sie den Code ${e.what} auf dieser Anmeldeseite eingeben, erhält ein fremdes Gerät Zugang zu Ihrem Konto.`,
    "asks-for-app-consent": (e) =>
      `Ein Link bittet Sie, einer App Zugriff auf Ihre Post, Dateien oder Kontakte zu geben (${e.what}).`,
    "asks-for-remote-control": (e) =>
      `Ein unbekannter Absender verweist auf ${e.what}, ein Programm, mit dem andere Ihren Computer steuern können.`,
    "answers-our-mail": (e) => `${e.address} antwortet auf eine Nachricht aus Ihrem Haus.`,
  },
  fr: {
    "imitates-correspondent": (e) =>
      `L'adresse est chez ${e.domain}, qui ressemble à votre correspondant ${e.original}, mais est un autre domaine.`,
    "imitates-in-thread": (e) =>
      `Cette conversation se tenait avec ${e.original}, mais le message utilise ${e.domain}, qui ne fait qu'y ressembler.`,
    "imitates-own-domain": (e) =>
      `L'adresse est chez ${e.domain}, qui ressemble à votre propre domaine ${e.original}, mais en est un autre.`,
    "own-domain-unproven": (e) =>
      `Le message se dit envoyé par votre collègue ${e.address}, mais vient de l'extérieur, sans preuve.`,
    "borrowed-name": (e) =>
      `Vous connaissez « ${e.name} » sous ${e.usual}, mais ce message utilise une nouvelle adresse, ${e.address}.`,
    "colleague-name": (e) =>
      `Le message porte le nom d'un collègue, « ${e.name} », mais utilise une adresse extérieure, ${e.address}.`,
    "changed-bank-details": (e) =>
      `Le compte bancaire finissant par ${e.ending} n'est pas de ceux que ${e.firm} a déjà donnés.`,
    "announces-bank-change": (e) =>
      `Le message vous demande d'utiliser d'autres coordonnées bancaires : « ${e.quote} »`,
    "unknown-bank-account": (e) =>
      `Il demande de payer sur un compte finissant par ${e.ending}, qu'aucun message antérieur ne cite.`,
    "new-reply-address": (e) =>
      `Votre réponse irait à ${e.address}, une adresse que cet expéditeur n'a jamais utilisée.`,
    "lost-authentication": (e) =>
      `Le courrier de ${e.address} porte d'ordinaire une preuve d'origine, et ce message n'en a pas.`,
    "new-kind-of-link": (e) =>
      `Un lien mène à ${e.host}, où ${e.address} ne vous a jamais envoyé. Le compte est peut-être en d'autres mains.`,
    "invented-quotation": (e) =>
      `Il cite un message antérieur de ${e.name}, mais votre serveur n'a aucune trace de cet envoi.`,
    "stranger-through-service": (e) =>
      `N'importe qui peut écrire par ${e.service}, et vous n'avez jamais eu affaire à l'auteur de ce message, ${e.name}.`,
    "stranger-asks-for-secrets": (e) =>
      `Un expéditeur inconnu vous demande des mots de passe ou des données confidentielles : « ${e.quote} »`,
    "asks-to-run-command": (e) =>
      `Le message contient une commande qui lancerait le programme d'un tiers sur votre ordinateur : « ${e.what} »`,
    "asks-for-device-code": (e) =>
      `Saisir le code ${e.what} sur cette page de connexion ouvrirait votre compte à l'appareil d'un tiers.`,
    "asks-for-app-consent": (e) =>
      `Un lien vous demande d'ouvrir à une application votre courrier, vos fichiers ou vos contacts (${e.what}).`,
    "asks-for-remote-control": (e) =>
      `Un expéditeur inconnu vous dirige vers ${e.what}, un programme qui permet de piloter votre ordinateur.`,
    "answers-our-mail": (e) => `${e.address} répond à un message envoyé par votre organisation.`,
  },
  es: {
    "imitates-correspondent": (e) =>
      `La dirección es de ${e.domain}, que se parece a ${e.original}, una empresa con la que trata, pero es otro dominio.`,
    "imitates-in-thread": (e) =>
      `Esta conversación era con ${e.original}, pero el mensaje usa ${e.domain}, que solo se le parece.`,
    "imitates-own-domain": (e) =>
      `La dirección es de ${e.domain}, que se parece a su propio dominio ${e.original}, pero es otro.`,
    "own-domain-unproven": (e) =>
      `El mensaje dice ser de su colega ${e.address}, pero llegó de fuera y sin prueba de ello.`,
    "borrowed-name": (e) =>
      `Conoce a «${e.name}» como ${e.usual}, pero este mensaje usa una dirección nueva, ${e.address}.`,
    "colleague-name": (e) =>
      `El mensaje lleva el nombre de un colega, «${e.name}», pero usa una dirección externa, ${e.address}.`,
    "changed-bank-details": (e) =>
      `La cuenta bancaria terminada en ${e.ending} no es ninguna de las que ${e.firm} ha dado antes.`,
    "announces-bank-change": (e) => `El mensaje le pide usar otros datos bancarios: «${e.quote}»`,
    "unknown-bank-account": (e) =>
      `Pide pagar a una cuenta terminada en ${e.ending}, que no figura en ningún mensaje anterior.`,
    "new-reply-address": (e) => `Su respuesta iría a ${e.address}, una dirección que este remitente nunca ha usado.`,
    "lost-authentication": (e) =>
      `El correo de ${e.address} suele llevar una prueba de su origen, y este mensaje no la tiene.`,
    "new-kind-of-link": (e) =>
      `Un enlace lleva a ${e.host}, adonde ${e.address} nunca le ha enviado. La cuenta puede estar en otras manos.`,
    "invented-quotation": (e) =>
      `Cita un mensaje anterior de ${e.name}, pero su servidor de correo no tiene constancia de ese envío.`,
    "stranger-through-service": (e) =>
      `Cualquiera puede enviar correo con ${e.service}, y usted no ha tratado con quien está detrás de este, ${e.name}.`,
    "stranger-asks-for-secrets": (e) =>
      `Un remitente desconocido le pide contraseñas o datos confidenciales: «${e.quote}»`,
    "asks-to-run-command": (e) =>
      `El mensaje contiene una orden que ejecutaría un programa ajeno en su equipo: «${e.what}»`,
    "asks-for-device-code": (e) =>
      `Introducir el código ${e.what} en esa página de acceso daría entrada a su cuenta a un dispositivo ajeno.`,
    "asks-for-app-consent": (e) =>
      `Un enlace le pide dar a una aplicación acceso a su correo, archivos o contactos (${e.what}).`,
    "asks-for-remote-control": (e) =>
      `Un remitente desconocido le dirige a ${e.what}, un programa que permite a otros controlar su equipo.`,
    "answers-our-mail": (e) => `${e.address} responde a un mensaje que envió su organización.`,
  },
  pt: {
    "imitates-correspondent": (e) =>
      `O endereço é de ${e.domain}, que se parece com ${e.original}, uma empresa com que você trata, mas é outro domínio.`,
    "imitates-in-thread": (e) =>
      `Esta conversa era com ${e.original}, mas a mensagem usa ${e.domain}, que apenas se parece com ele.`,
    "imitates-own-domain": (e) =>
      `O endereço é de ${e.domain}, que se parece com o seu próprio domínio ${e.original}, mas é outro.`,
    "own-domain-unproven": (e) => `A mensagem diz ser do seu colega ${e.address}, mas veio de fora e sem prova disso.`,
    "borrowed-name": (e) =>
      `Você conhece “${e.name}” como ${e.usual}, mas esta mensagem usa um endereço novo, ${e.address}.`,
    "colleague-name": (e) =>
      `A mensagem traz o nome de um colega, “${e.name}”, mas usa um endereço externo, ${e.address}.`,
    "changed-bank-details": (e) =>
      `A conta bancária terminada em ${e.ending} não é nenhuma das que ${e.firm} já informou.`,
    "announces-bank-change": (e) => `A mensagem pede que você use outros dados bancários: “${e.quote}”`,
    "unknown-bank-account": (e) =>
      `Pede pagamento para uma conta terminada em ${e.ending}, que nenhuma mensagem anterior cita.`,
    "new-reply-address": (e) => `Sua resposta iria para ${e.address}, um endereço que este remetente nunca usou.`,
    "lost-authentication": (e) => `As mensagens de ${e.address} costumam trazer prova de origem, e esta não traz.`,
    "new-kind-of-link": (e) =>
      `Um link leva a ${e.host}, para onde ${e.address} nunca enviou você. A conta pode estar em outras mãos.`,
    "invented-quotation": (e) =>
      `Cita uma mensagem anterior de ${e.name}, mas o seu servidor de e-mail não tem registro desse envio.`,
    "stranger-through-service": (e) =>
      `Qualquer pessoa pode enviar mensagens por ${e.service}, e você nunca tratou com o autor desta, ${e.name}.`,
    "stranger-asks-for-secrets": (e) => `Um remetente desconhecido pede senhas ou dados confidenciais: “${e.quote}”`,
    "asks-to-run-command": (e) =>
      `A mensagem traz um comando que executaria um programa alheio no seu computador: “${e.what}”`,
    "asks-for-device-code": (e) =>
      `Digitar o código ${e.what} nessa página de acesso deixaria um aparelho alheio entrar na sua conta.`,
    "asks-for-app-consent": (e) =>
      `Um link pede que você dê a um aplicativo acesso aos seus e-mails, arquivos ou contatos (${e.what}).`,
    "asks-for-remote-control": (e) =>
      `Um remetente desconhecido indica ${e.what}, um programa que permite a outros controlar o seu computador.`,
    "answers-our-mail": (e) => `${e.address} responde a uma mensagem enviada pela sua organização.`,
  },
};
