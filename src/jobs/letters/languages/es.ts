// Reports, summaries and alerts in Spanish.
import type { LetterWords } from "../words.js";

export const es: LetterWords = {
  noSubject: "(sin asunto)",
  from: "De",
  to: "Para",
  review: "Revisar este mensaje",
  openReview: "Abrir la cuarentena",

  reportSubject: (count: number): string =>
    count === 1 ? "Se ha retenido 1 mensaje para usted" : `Se han retenido ${count} mensajes para usted`,
  reportIntro:
    "Este correo parecía peligroso, así que no se entregó en su bandeja de entrada. Si no lo esperaba, no tiene que hacer nada.",
  reportMore: "Se han retenido más mensajes de los que caben aquí. Estos son los más recientes.",
  reportAsk: "Si necesita alguno de estos mensajes, pida a su administrador que lo libere.",
  reportFooter: (days: number): string =>
    `El correo retenido se elimina al cabo de ${days === 1 ? "un día" : `${days} días`}.`,
  reportPreferences: "Cambiar o desactivar estos informes",

  requestSubject: (user: string): string => `${user} pide que se libere un mensaje retenido`,
  requestIntro: "Solo un administrador puede liberar este mensaje. Revise antes los motivos.",
  requestCommand: (id: string): string => `Para liberarlo desde un terminal: mailweir quarantine release ${id}`,
  notReleased: {
    declined: {
      subject: "Su solicitud de liberación fue rechazada",
      text: "Este mensaje no se entregará. Si lo necesita, pida al remitente que lo envíe de nuevo, por una dirección o un número que ya conozca.",
    },
    expired: {
      subject: "Su solicitud de liberación quedó sin respuesta",
      text: "El plazo de conservación de este mensaje ha vencido y ahora se elimina. Si lo necesita, pida al remitente que lo envíe de nuevo.",
    },
    refused: {
      subject: "No se pudo entregar un mensaje liberado",
      text: "El servidor de correo rechazó este mensaje, así que vuelve a estar en cuarentena. Su administrador puede ver el motivo.",
    },
  },

  summarySubject: (held: string, all: string): string => `Resumen del correo: ${held} de ${all} en cuarentena`,
  summaryPeriod: (from: string, to: string): string => `Del ${from} al ${to}.`,
  scanned: "Mensajes analizados",
  heldInPeriod: "Retenidos o rechazados",
  heldNow: "Ahora en cuarentena",
  requests: "Solicitudes de liberación pendientes",
  undelivered: "Liberaciones e informes sin entregar",
  lures: "Qué buscaba el correo de riesgo",
  targets: "Los más atacados",

  alertSubject: "Se está reteniendo mucho más correo de lo habitual",
  alertIntro: (held: string, all: string, share: string): string =>
    `En las últimas dos horas se han retenido o rechazado ${held} de ${all} mensajes (${share}).`,
  alertUsual: (share: string): string => `La semana anterior fue el ${share}.`,
  alertAdvice:
    "O hay una campaña de phishing en curso, o se está reteniendo correo legítimo. Revise los últimos mensajes retenidos y los cambios recientes de configuración.",

  loopSubject: "El correo liberado vuelve a pasar por el filtro",
  loopIntro:
    "Un correo enviado por Mailweir ha vuelto a él. En ese caso, un mensaje liberado se retiene de nuevo y no llega a su destinatario.",
  loopAdvice: "Ejecute «mailweir doctor», que indica la solución, y libere de nuevo el mensaje.",
};
