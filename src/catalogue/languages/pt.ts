// The catalogue in Portuguese, as written in Brazil.
import type { Words } from "../words.js";

export const pt: Words = {
  actions: {
    credential: "Não faça login a partir desta mensagem. Abra o site por conta própria.",
    payment: "Não pague nem informe dados do cartão. Confirme com a empresa por um contato que você já tenha.",
    reward: "Não resgate a oferta nem informe dados pessoais ou do cartão.",
    crypto: "Não conecte sua carteira, não envie moedas nem digite sua frase de recuperação.",
    "advance-fee": "Não responda nem envie dinheiro ou documentos.",
    callback: "Não ligue para o número desta mensagem. Confira diretamente sua conta ou seu extrato.",
    extortion: "Não pague nem responda. Essas ameaças quase sempre são blefe. Se aparecer uma senha sua, troque-a.",
    impersonation: "Antes de pagar, comprar ou enviar algo, ligue para a pessoa em um número que você já tenha.",
    malware: "Não abra o anexo nem baixe nada. Se já fez isso, avise seu administrador.",
    "confirm-bank": "Não pague nesta conta antes de confirmá-la por telefone, em um número que você já tenha.",
    "send-nothing": "Não envie senhas, códigos nem documentos. Pergunte você mesmo, por contatos que já tenha.",
    "take-no-step": "Não cole, instale, digite nem aprove nada. Se já fez isso, avise o administrador imediatamente.",
    caution: "Não abra links nem anexos antes de confirmar com o remetente por outro meio.",
    "not-scanned": "Tenha cuidado com esta mensagem. Se você não a esperava, consulte antes seu administrador.",
    none: "Não é preciso fazer nada.",
  },
  lures: {
    credential: "Roubo de senha",
    payment: "Fatura ou taxa falsa",
    reward: "Prêmio ou oferta falsa",
    crypto: "Golpe com criptomoedas",
    "advance-fee": "Promessa de dinheiro",
    callback: "Falsa central de atendimento",
    extortion: "Chantagem",
    impersonation: "Falsa identidade",
    malware: "Arquivo perigoso",
  },
  verdicts: { clean: "Limpa", suspicious: "Suspeita", phishing: "Phishing", "not-scanned": "Não verificada" },
  subjectTags: { suspicious: "[Suspeita]", phishing: "[Phishing]" },
  banner: {
    heading: {
      suspicious: "Cuidado: esta mensagem pode ser um golpe.",
      phishing: "Atenção: esta mensagem provavelmente é um golpe.",
    },
    reasonLabel: "Motivo do alerta:",
    actionLabel: "O que fazer:",
    signature: "Aviso adicionado pelo Mailweir, seu filtro de e-mail.",
  },
};
