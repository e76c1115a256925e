// Reports, summaries and alerts in French.
import type { LetterWords } from "../words.js";

export const fr: LetterWords = {
  noSubject: "(sans objet)",
  from: "De",
  to: "À",
  review: "Examiner ce message",
  openReview: "Ouvrir la quarantaine",

  reportSubject: (count: number): string =>
    count === 1
      ? "1 message qui vous était destiné a été retenu"
      : `${count} messages qui vous étaient destinés ont été retenus`,
  reportIntro:
    "Ce courrier semblait dangereux et n’a donc pas été remis dans votre boîte. Si vous ne l’attendiez pas, vous n’avez rien à faire.",
  reportMore: "Les messages retenus sont trop nombreux pour figurer tous ici. Voici les plus récents.",
  reportAsk: "Si vous avez besoin de l’un de ces messages, demandez à votre administrateur de le libérer.",
  reportFooter: (days: number): string =>
    `Le courrier retenu est supprimé après ${days === 1 ? "un jour" : `${days} jours`}.`,
  reportPreferences: "Modifier ou arrêter ces rapports",

  requestSubject: (user: string): string => `${user} demande la libération d’un message retenu`,
  requestIntro: "Seul un administrateur peut libérer ce message. Examinez d’abord les motifs.",
  requestCommand: (id: string): string => `Pour le libérer depuis un terminal : mailweir quarantine release ${id}`,
  notReleased: {
    declined: {
      subject: "Votre demande de libération a été refusée",
      text: "Ce message ne sera pas remis. Si vous en avez besoin, demandez à son expéditeur de le renvoyer, à une adresse ou un numéro que vous connaissez déjà.",
    },
    expired: {
      subject: "Votre demande de libération est restée sans réponse",
      text: "La durée de conservation de ce message est écoulée, et il va être supprimé. Si vous en avez besoin, demandez à son expéditeur de le renvoyer.",
    },
    refused: {
      subject: "Un message libéré n’a pas pu être remis",
      text: "Le serveur de messagerie a refusé ce message, qui est donc de retour en quarantaine. Votre administrateur peut en voir la raison.",
    },
  },

  summarySubject: (held: string, all: string): string => `Bilan du courrier : ${held} en quarantaine sur ${all}`,
  summaryPeriod: (from: string, to: string): string => `Du ${from} au ${to}.`,
  scanned: "Messages analysés",
  heldInPeriod: "Retenus ou refusés",
  heldNow: "Actuellement en quarantaine",
  requests: "Demandes de libération en attente",
  undelivered: "Libérations et rapports non remis",
  lures: "Ce que visait le courrier à risque",
  targets: "Les plus visés",

  alertSubject: "Bien plus de messages que d’habitude sont retenus",
  alertIntro: (held: string, all: string, share: string): string =>
    `Ces deux dernières heures, ${held} messages sur ${all} (${share}) ont été retenus ou refusés.`,
  alertUsual: (share: string): string => `La semaine précédente, cette part était de ${share}.`,
  alertAdvice:
    "Soit une campagne d’hameçonnage est en cours, soit du courrier légitime est retenu. Examinez les derniers messages retenus et les réglages modifiés récemment.",

  loopSubject: "Le courrier libéré repasse par le filtre",
  loopIntro:
    "Du courrier envoyé par Mailweir lui est revenu. Un message libéré est alors retenu de nouveau et n’atteint pas son destinataire.",
  loopAdvice: "Lancez « mailweir doctor », qui indique la correction, puis libérez de nouveau le message.",
};
