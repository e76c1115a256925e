// The catalogue in French.
import type { Words } from "../words.js";

export const fr: Words = {
  reasons: {
    "wording-credential": (e) =>
      `Le texte rappelle les messages qui volent mots de passe ou données personnelles : « ${e.quote} »`,
    "wording-payment": (e) => `Le texte rappelle les fausses factures et les faux remboursements : « ${e.quote} »`,
    "wording-reward": (e) => `Le texte rappelle les faux gains et les fausses offres : « ${e.quote} »`,
    "wording-crypto": (e) => `Le texte rappelle les arnaques aux cryptomonnaies : « ${e.quote} »`,
    "wording-advance-fee": (e) =>
      `Le texte rappelle les arnaques qui promettent de l'argent puis réclament des frais : « ${e.quote} »`,
    "wording-callback": (e) => `Le texte rappelle les arnaques au faux service d'assistance : « ${e.quote} »`,
    "wording-extortion": (e) => `Le texte rappelle les chantages envoyés en masse : « ${e.quote} »`,
    "wording-impersonation": (e) => `Le texte rappelle les messages d'un faux dirigeant ou collègue : « ${e.quote} »`,
    "wording-malware": (e) => `Le texte rappelle les messages qui font ouvrir un fichier dangereux : « ${e.quote} »`,

    "lookalike-domain": (e) =>
      `Un lien mène à ${e.host}, qui ressemble à ${e.brand} sans être une de ses adresses connues.`,
    "blocked-link": (e) => `Un lien mène à ${e.host} et figure sur la liste de blocage ${e.list}.`,
    "link-ip-address": (e) => `Un lien mène à un simple numéro, ${e.host}, et non à un nom de site.`,
    "link-unusual-port": (e) => `Un lien accède à ${e.host} par une entrée inhabituelle (port ${e.port}).`,
    "link-shortener": (e) => `Un lien est raccourci avec ${e.host}, ce qui masque sa vraie destination.`,
    "link-shared-hosting": (e) => `Un lien mène à ${e.host}, sur un service où n'importe qui peut publier une page.`,
    "link-sign-in-words": (e) =>
      `Un lien vers ${e.host} contient « ${e.word} », comme beaucoup de fausses pages de connexion.`,
    "link-odd-name": (e) => `Un lien mène à ${e.host}, un nom qui rappelle ceux des sites frauduleux.`,
    "link-odd-ending": (e) =>
      `Un lien mène à ${e.host}, dont la terminaison « ${e.ending} » est fréquente sur les sites frauduleux.`,
    "link-odd-path": (e) => `L'adresse d'un lien vers ${e.host} est construite comme celles des pages frauduleuses.`,
    "link-disguised": (e) => `Un lien est écrit de telle façon qu'on voit mal qu'il mène à ${e.host}.`,
    "risky-link": (e) => `Le lien vers ${e.host} ressemble à ceux des messages d'hameçonnage.`,
    "link-unknown-site": (e) => `Un lien mène à ${e.host}, un site peu connu.`,
    "link-text-brand": (e) =>
      `Un lien annonce ${e.brand} mais mène à ${e.host}, qui n'est pas une de ses adresses connues.`,
    "link-text-address": (e) => `Un lien affiche ${e.shown} mais mène en réalité à ${e.host}.`,
    "link-not-senders": (e) => `Le message vient de ${e.domain}, mais un lien mène à un autre site, ${e.host}.`,

    "sender-claims-brand": (e) =>
      `L'expéditeur se présente comme ${e.brand} mais écrit depuis ${e.domain}, qui n'est pas une de ses adresses connues.`,
    "text-claims-brand": (e) =>
      `Le message se présente comme ${e.brand} mais vient de ${e.domain}, qui n'est pas une de ses adresses connues.`,
    "lookalike-sender": (e) =>
      `L'expéditeur écrit depuis ${e.domain}, qui ressemble à ${e.brand} sans être une de ses adresses connues.`,
    "sender-name-mismatch": (e) =>
      `Le nom de l'expéditeur, « ${e.name} », ne correspond pas à son adresse chez ${e.domain}.`,
    "protected-name": (e) =>
      `L'expéditeur signe ${e.name}, mais ${e.address} n'est pas une adresse connue de cette personne.`,
    "reply-elsewhere": (e) => `Votre réponse irait à ${e.address}, et non à l'adresse de l'expéditeur.`,
    "contact-elsewhere": (e) =>
      `Le texte vous invite à écrire à ${e.address}, une boîte gratuite autre que celle de l'expéditeur.`,
    "free-mail-sender": (e) => `L'expéditeur écrit depuis ${e.address}, une boîte gratuite comme chacun peut en créer.`,
    "odd-sender": (e) => `L'adresse de l'expéditeur, ${e.address}, rappelle les adresses jetables des fraudeurs.`,
    "broken-sender": (e) =>
      e.sender
        ? `L'expéditeur indiqué, « ${e.sender} », n'est pas une adresse valable.`
        : "Le message n'indique aucun expéditeur.",
    "first-contact": (e) => `Aucun échange antérieur avec ${e.address} n'est connu.`,
    "forged-sender": (e) =>
      `L'expéditeur est peut-être usurpé : le message échoue au contrôle d'authenticité de ${e.domain}.`,
    "unverified-sender": (e) => `Rien ne confirme que le message vient bien de ${e.domain}.`,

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
    "picture-only": (e) => `Le message se résume presque à une image qui mène à ${e.host}.`,

    "qr-code": (e) => `Un code QR mène à ${e.host}, ce que vous ne pouvez pas voir avant de le scanner.`,
    "attachment-sign-in-form": (e) => `La pièce jointe « ${e.filename} » contient un formulaire de connexion.`,
    "attachment-frame": (e) => `La pièce jointe « ${e.filename} » affiche une autre page à l'ouverture.`,
    "attachment-redirect": (e) => `La pièce jointe « ${e.filename} » vous redirige vers un site à l'ouverture.`,
    "attachment-unpacks": (e) => `La pièce jointe « ${e.filename} » extrait un contenu caché à l'ouverture.`,
    "risky-attachment": (e) => `La pièce jointe « ${e.filename} » est d'un type qui peut nuire à votre ordinateur.`,
    "attachment-not-read": (e) => `La pièce jointe « ${e.filename} » n'a pas pu être entièrement vérifiée.`,
    plugin: (e) => `Le contrôle « ${e.plugin} » signale : ${e.text}`,
    "blocked-sender": (e) =>
      `L'expéditeur ${e.address} figure sur votre liste de blocage ou celle de votre administrateur.`,
    "not-scanned": (e) => `Le message n'a pas pu être vérifié. Note pour votre administrateur, en anglais : ${e.cause}`,

    "verified-brand": (e) => `Il est confirmé que le message vient de ${e.brand}.`,
    "known-sender": (e) => `Des messages ont déjà été échangés avec ${e.address}.`,
    "established-sender": (e) => `L'adresse de l'expéditeur est chez ${e.domain}, un nom bien connu.`,
    "links-to-sender": (e) => `Des liens mènent au site de l'expéditeur, ${e.domain}.`,
    "link-well-known": (e) => `Un lien mène à ${e.host}, un site bien connu.`,
    "link-ordinary": (e) => `L'adresse d'un lien vers ${e.host} paraît ordinaire.`,
    "ordinary-wording": () => "Le texte ressemble à celui d'un message ordinaire.",
  },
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
