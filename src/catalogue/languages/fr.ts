// The catalogue in French.
import type { Words } from "../words.js";

export const fr: Words = {
  actions: {
    credential: "Ne vous connectez pas depuis ce message. Rendez-vous vous-même sur le site.",
    payment: "Ne payez pas et ne saisissez pas votre carte. Contactez l'entreprise par vos moyens habituels.",
    reward: "Ne donnez pas suite à l'offre et ne fournissez aucune donnée personnelle ou bancaire.",
    crypto: "Ne connectez pas votre portefeuille, n'envoyez rien et ne saisissez pas votre phrase de récupération.",
    "advance-fee": "Ne répondez pas et n'envoyez ni argent ni documents.",
    callback: "N'appelez pas le numéro indiqué. Vérifiez vous-même votre compte ou votre relevé bancaire.",
    extortion:
      "Ne payez pas et ne répondez pas. C'est presque toujours du bluff. Si votre mot de passe est cité, changez-le.",
    impersonation:
      "Avant de payer, d'acheter ou d'envoyer quoi que ce soit, appelez la personne à son numéro habituel.",
    malware: "N'ouvrez pas la pièce jointe et ne téléchargez rien. Si c'est déjà fait, prévenez votre administrateur.",
    "confirm-bank":
      "Ne payez pas sur ce compte avant de l'avoir confirmé par téléphone, à un numéro que vous avez déjà.",
    "send-nothing":
      "N'envoyez ni mot de passe, ni code, ni dossier. Renseignez-vous avec des coordonnées que vous avez déjà.",
    "take-no-step":
      "Ne collez, n'installez, ne saisissez et n'approuvez rien. Si c'est déjà fait, prévenez aussitôt votre administrateur.",
    caution: "N'ouvrez ni liens ni pièces jointes avant d'avoir vérifié auprès de l'expéditeur par un autre moyen.",
    "not-scanned": "Prudence : si vous n'attendiez pas ce message, demandez d'abord à votre administrateur.",
    none: "Vous n'avez rien à faire.",
  },
  lures: {
    credential: "Vol de mot de passe",
    payment: "Fausse facture ou faux frais",
    reward: "Faux gain ou fausse offre",
    crypto: "Arnaque aux cryptomonnaies",
    "advance-fee": "Promesse d'argent",
    callback: "Faux service d'assistance",
    extortion: "Chantage",
    impersonation: "Usurpation d'identité",
    malware: "Fichier dangereux",
  },
  verdicts: { clean: "Rien à signaler", suspicious: "Suspect", phishing: "Hameçonnage", "not-scanned": "Non vérifié" },
  subjectTags: { suspicious: "[Suspect]", phishing: "[Hameçonnage]" },
  banner: {
    heading: {
      suspicious: "Prudence : ce message pourrait être une arnaque.",
      phishing: "Attention : ce message est probablement une arnaque.",
    },
    reasonLabel: "Motif de l'alerte :",
    actionLabel: "Conseil :",
    signature: "Cet avis a été ajouté par Mailweir, votre filtre de messagerie.",
  },
};
