// The catalogue in Portuguese, as written in Brazil.
import type { Words } from "../words.js";

export const pt: Words = {
  reasons: {
    "wording-credential": (e) => `O texto lembra mensagens que roubam senhas ou dados pessoais: “${e.quote}”`,
    "wording-payment": (e) => `O texto lembra faturas, taxas e reembolsos falsos: “${e.quote}”`,
    "wording-reward": (e) => `O texto lembra prêmios e ofertas falsos: “${e.quote}”`,
    "wording-crypto": (e) => `O texto lembra golpes com criptomoedas: “${e.quote}”`,
    "wording-advance-fee": (e) => `O texto lembra golpes que prometem dinheiro e depois cobram uma taxa: “${e.quote}”`,
    "wording-callback": (e) => `O texto lembra golpes da falsa central de atendimento: “${e.quote}”`,
    "wording-extortion": (e) => `O texto lembra chantagens enviadas em massa: “${e.quote}”`,
    "wording-impersonation": (e) => `O texto lembra mensagens de quem se passa por chefe ou colega: “${e.quote}”`,
    "wording-malware": (e) => `O texto lembra mensagens que induzem a abrir um arquivo perigoso: “${e.quote}”`,

    "lookalike-domain": (e) =>
      `Um link leva a ${e.host}, que se parece com ${e.brand}, mas não consta entre os seus endereços.`,
    "blocked-link": (e) => `Um link leva a ${e.host} e está na lista de bloqueio ${e.list}.`,
    "link-ip-address": (e) => `Um link leva a um simples número, ${e.host}, e não a um site com nome.`,
    "link-unusual-port": (e) => `Um link acessa ${e.host} por uma entrada incomum (porta ${e.port}).`,
    "link-shortener": (e) => `Um link foi encurtado com ${e.host}, o que esconde o verdadeiro destino.`,
    "link-shared-hosting": (e) =>
      `Um link leva a ${e.host}, em um serviço onde qualquer pessoa pode publicar uma página.`,
    "link-sign-in-words": (e) => `Um link para ${e.host} contém “${e.word}”, como muitas páginas falsas de login.`,
    "link-odd-name": (e) => `Um link leva a ${e.host}, um nome que lembra os de sites fraudulentos.`,
    "link-odd-ending": (e) => `Um link leva a ${e.host}, cuja terminação “${e.ending}” é comum em sites fraudulentos.`,
    "link-odd-path": (e) => `O endereço de um link para ${e.host} é formado como os de páginas fraudulentas.`,
    "link-disguised": (e) => `Um link está escrito de um modo que dificulta ver que ele leva a ${e.host}.`,
    "risky-link": (e) => `O link para ${e.host} se parece com os de mensagens fraudulentas.`,
    "link-unknown-site": (e) => `Um link leva a ${e.host}, um site pouco conhecido.`,
    "link-text-brand": (e) => `Um link diz ${e.brand}, mas leva a ${e.host}, que não é um endereço conhecido da marca.`,
    "link-text-address": (e) => `Um link mostra ${e.shown}, mas na verdade leva a ${e.host}.`,
    "link-not-senders": (e) => `A mensagem vem de ${e.domain}, mas um link leva a outro site, ${e.host}.`,

    "sender-claims-brand": (e) =>
      `O remetente diz ser ${e.brand}, mas escreve de ${e.domain}, que não é um endereço conhecido da marca.`,
    "text-claims-brand": (e) =>
      `A mensagem fala em nome de ${e.brand}, mas vem de ${e.domain}, que não é um endereço conhecido da marca.`,
    "lookalike-sender": (e) =>
      `O remetente escreve de ${e.domain}, que se parece com ${e.brand}, mas não consta entre os seus endereços.`,
    "sender-name-mismatch": (e) => `O nome do remetente, “${e.name}”, não combina com o endereço em ${e.domain}.`,
    "protected-name": (e) =>
      `O remetente usa o nome ${e.name}, mas ${e.address} não é um endereço conhecido dessa pessoa.`,
    "reply-elsewhere": (e) => `Sua resposta iria para ${e.address}, e não para o endereço do remetente.`,
    "contact-elsewhere": (e) =>
      `O texto pede que você escreva para ${e.address}, uma conta gratuita diferente da do remetente.`,
    "free-mail-sender": (e) =>
      `O remetente escreve de ${e.address}, uma conta gratuita do tipo que qualquer pessoa pode criar.`,
    "odd-sender": (e) => `O endereço do remetente, ${e.address}, lembra os endereços descartáveis usados em golpes.`,
    "broken-sender": (e) =>
      e.sender ? `O remetente indicado, “${e.sender}”, não é um endereço válido.` : "A mensagem não indica remetente.",
    "first-contact": (e) => `Não há registro de mensagens anteriores com ${e.address}.`,
    "forged-sender": (e) =>
      `O remetente pode ser falso: a mensagem não passou na verificação de autenticidade de ${e.domain}.`,
    "unverified-sender": (e) => `Nada confirma que a mensagem vem mesmo de ${e.domain}.`,

    "callback-number": (e) => `A mensagem pede que você ligue para ${e.number}, que pode não ser de quem ela diz.`,
    "wallet-address": (e) =>
      `A mensagem indica uma conta de criptomoedas, ${e.wallet}. Esses pagamentos não têm volta.`,
    "speaks-of-coins": (e) => `A mensagem fala de criptomoedas (“${e.word}”) e não vem de uma empresa conhecida.`,
    "false-reply": (e) => `O assunto “${e.subject}” parece uma resposta, mas a mensagem não remete a nenhuma anterior.`,
    "odd-subject": (e) =>
      `O assunto “${e.subject}” contém um endereço ou um código aleatório, como é comum em fraudes em massa.`,
    "attachment-only": (e) => `A mensagem quase não diz nada e deixa o resto para o anexo “${e.filename}”.`,
    "disguised-letters": (e) => `“${e.word}” contém letras enganosas ou invisíveis, que podem burlar filtros.`,
    "hidden-text": (e) => `A mensagem contém texto escondido de você: “${e.quote}”`,
    "picture-only": (e) => `A mensagem é pouco mais que uma imagem que leva a ${e.host}.`,

    "qr-code": (e) => `Um código QR leva a ${e.host}, o que não se vê antes de escaneá-lo.`,
    "attachment-sign-in-form": (e) => `O anexo “${e.filename}” contém um formulário que pede seu login.`,
    "attachment-frame": (e) => `O anexo “${e.filename}” exibe outra página dentro dele ao ser aberto.`,
    "attachment-redirect": (e) => `O anexo “${e.filename}” redireciona você para um site ao ser aberto.`,
    "attachment-unpacks": (e) => `O anexo “${e.filename}” extrai conteúdo oculto ao ser aberto.`,
    "risky-attachment": (e) => `O anexo “${e.filename}” é um tipo de arquivo que pode danificar seu computador.`,
    "attachment-not-read": (e) => `Não foi possível verificar por completo o anexo “${e.filename}”.`,
    plugin: (e) => `A verificação “${e.plugin}” informa: ${e.text}`,
    "blocked-sender": (e) => `O remetente ${e.address} está na sua lista de bloqueio ou na do seu administrador.`,
    "not-scanned": (e) => `Não foi possível verificar a mensagem. Nota para seu administrador, em inglês: ${e.cause}`,

    "verified-brand": (e) => `Está confirmado que a mensagem vem de ${e.brand}.`,
    "known-sender": (e) => `Já houve troca de mensagens com ${e.address}.`,
    "established-sender": (e) => `O endereço do remetente fica em ${e.domain}, um nome conhecido.`,
    "links-to-sender": (e) => `Há links para o site do próprio remetente, ${e.domain}.`,
    "link-well-known": (e) => `Um link leva a ${e.host}, um site conhecido.`,
    "link-ordinary": (e) => `O endereço de um link para ${e.host} parece normal.`,
    "ordinary-wording": () => "O texto se parece com o de mensagens comuns.",
  },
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
