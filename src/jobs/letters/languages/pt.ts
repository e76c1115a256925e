// Reports, summaries and alerts in Portuguese.
import type { LetterWords } from "../words.js";

export const pt: LetterWords = {
  noSubject: "(sem assunto)",
  from: "De",
  to: "Para",
  review: "Analisar esta mensagem",
  openReview: "Abrir a quarentena",

  reportSubject: (count: number): string =>
    count === 1 ? "1 mensagem para você foi retida" : `${count} mensagens para você foram retidas`,
  reportIntro:
    "Estes e-mails pareciam perigosos e por isso não foram entregues na sua caixa de entrada. Se você não os esperava, não precisa fazer nada.",
  reportMore: "Foram retidas mais mensagens do que cabem aqui. Estas são as mais recentes.",
  reportAsk: "Se precisar de alguma destas mensagens, peça ao seu administrador que a libere.",
  reportFooter: (days: number): string =>
    `As mensagens retidas são excluídas após ${days === 1 ? "um dia" : `${days} dias`}.`,
  reportPreferences: "Alterar ou cancelar estes relatórios",

  requestSubject: (user: string): string => `${user} pede a liberação de uma mensagem retida`,
  requestIntro: "Só um administrador pode liberar esta mensagem. Veja antes os motivos.",
  requestCommand: (id: string): string => `Para liberá-la em um terminal: mailweir quarantine release ${id}`,
  notReleased: {
    declined: {
      subject: "Seu pedido de liberação foi recusado",
      text: "Esta mensagem não será entregue. Se precisar dela, peça ao remetente que a envie de novo, por um endereço ou número que você já conheça.",
    },
    expired: {
      subject: "Seu pedido de liberação ficou sem resposta",
      text: "O prazo de retenção desta mensagem terminou, e ela será excluída agora. Se precisar dela, peça ao remetente que a envie de novo.",
    },
    refused: {
      subject: "Uma mensagem liberada não pôde ser entregue",
      text: "O servidor de e-mail recusou esta mensagem, por isso ela voltou para a quarentena. Seu administrador pode ver o motivo.",
    },
  },

  summarySubject: (held: string, all: string): string => `Resumo dos e-mails: ${held} de ${all} em quarentena`,
  summaryPeriod: (from: string, to: string): string => `De ${from} a ${to}.`,
  scanned: "Mensagens analisadas",
  heldInPeriod: "Retidas ou recusadas",
  heldNow: "Agora em quarentena",
  requests: "Pedidos de liberação pendentes",
  undelivered: "Liberações e relatórios não entregues",
  lures: "O que os e-mails de risco buscavam",
  targets: "Os mais visados",

  alertSubject: "Estão sendo retidos muito mais e-mails que o normal",
  alertIntro: (held: string, all: string, share: string): string =>
    `Nas últimas duas horas, ${held} de ${all} mensagens (${share}) foram retidas ou recusadas.`,
  alertUsual: (share: string): string => `Na semana anterior, foram ${share}.`,
  alertAdvice:
    "Ou há uma campanha de phishing em andamento, ou e-mails legítimos estão sendo retidos. Veja as últimas mensagens retidas e as alterações recentes de configuração.",

  loopSubject: "E-mails liberados estão passando de novo pelo filtro",
  loopIntro:
    "Um e-mail enviado pelo Mailweir voltou para ele. Nesse caso, uma mensagem liberada é retida de novo e não chega ao destinatário.",
  loopAdvice: "Execute “mailweir doctor”, que indica a correção, e libere a mensagem novamente.",
};
