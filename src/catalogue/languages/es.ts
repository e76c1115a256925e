// The catalogue in Spanish, in words that Spain and Latin America share.
import type { Words } from "../words.js";

export const es: Words = {
  reasons: {
    "wording-credential": (e) =>
      `El texto se parece al de correos que roban contraseñas o datos personales: «${e.quote}»`,
    "wording-payment": (e) => `El texto se parece al de facturas, cobros y reembolsos falsos: «${e.quote}»`,
    "wording-reward": (e) => `El texto se parece al de premios y ofertas falsos: «${e.quote}»`,
    "wording-crypto": (e) => `El texto se parece al de estafas con criptomonedas: «${e.quote}»`,
    "wording-advance-fee": (e) =>
      `El texto se parece al de estafas que prometen dinero y luego piden un pago: «${e.quote}»`,
    "wording-callback": (e) =>
      `El texto se parece al de estafas que hacen llamar a un falso servicio de ayuda: «${e.quote}»`,
    "wording-extortion": (e) => `El texto se parece al de chantajes enviados en masa: «${e.quote}»`,
    "wording-impersonation": (e) =>
      `El texto se parece al de correos que suplantan a un jefe o a un colega: «${e.quote}»`,
    "wording-malware": (e) => `El texto se parece al de correos que incitan a abrir un archivo dañino: «${e.quote}»`,

    "lookalike-domain": (e) =>
      `Un enlace lleva a ${e.host}, que se parece a ${e.brand} pero no consta como dirección suya.`,
    "blocked-link": (e) => `Un enlace lleva a ${e.host} y figura en la lista de bloqueo ${e.list}.`,
    "link-ip-address": (e) => `Un enlace lleva a un simple número, ${e.host}, y no a un sitio con nombre.`,
    "link-unusual-port": (e) => `Un enlace accede a ${e.host} por una entrada poco habitual (puerto ${e.port}).`,
    "link-shortener": (e) => `Un enlace está acortado con ${e.host}, lo que oculta su verdadero destino.`,
    "link-shared-hosting": (e) =>
      `Un enlace lleva a ${e.host}, en un servicio donde cualquiera puede publicar una página.`,
    "link-sign-in-words": (e) => `Un enlace a ${e.host} contiene «${e.word}», como muchas páginas de acceso falsas.`,
    "link-odd-name": (e) => `Un enlace lleva a ${e.host}, un nombre parecido a los de sitios fraudulentos.`,
    "link-odd-ending": (e) =>
      `Un enlace lleva a ${e.host}, cuya terminación «${e.ending}» es frecuente en sitios fraudulentos.`,
    "link-odd-path": (e) => `La dirección de un enlace a ${e.host} está formada como las de páginas fraudulentas.`,
    "link-disguised": (e) => `Un enlace está escrito de forma que cuesta ver que lleva a ${e.host}.`,
    "risky-link": (e) => `El enlace a ${e.host} se parece a los de los correos fraudulentos.`,
    "link-unknown-site": (e) => `Un enlace lleva a ${e.host}, un sitio poco conocido.`,
    "link-text-brand": (e) => `Un enlace dice ${e.brand} pero lleva a ${e.host}, que no consta como dirección suya.`,
    "link-text-address": (e) => `Un enlace muestra ${e.shown} pero en realidad lleva a ${e.host}.`,
    "link-not-senders": (e) => `El mensaje viene de ${e.domain}, pero un enlace lleva a otro sitio, ${e.host}.`,

    "sender-claims-brand": (e) =>
      `El remitente dice ser ${e.brand} pero escribe desde ${e.domain}, que no consta como dirección suya.`,
    "text-claims-brand": (e) =>
      `El mensaje habla en nombre de ${e.brand} pero viene de ${e.domain}, que no consta como dirección suya.`,
    "lookalike-sender": (e) =>
      `El remitente escribe desde ${e.domain}, que se parece a ${e.brand} pero no consta como dirección suya.`,
    "sender-name-mismatch": (e) =>
      `El nombre del remitente, «${e.name}», no concuerda con su dirección en ${e.domain}.`,
    "protected-name": (e) =>
      `El remitente firma como ${e.name}, pero ${e.address} no es una dirección conocida de esa persona.`,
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
    "first-contact": (e) => `No consta correo anterior con ${e.address}.`,
    "forged-sender": (e) =>
      `El remitente puede ser falso: el mensaje no supera el control de autenticidad de ${e.domain}.`,
    "unverified-sender": (e) => `Nada confirma que el mensaje venga realmente de ${e.domain}.`,

    "callback-number": (e) => `El mensaje le pide llamar al ${e.number}, que puede no ser de quien dice.`,
    "wallet-address": (e) =>
      `El mensaje indica una cuenta de criptomonedas, ${e.wallet}. Esos pagos no se pueden anular.`,
    "speaks-of-coins": (e) => `El mensaje habla de criptomonedas («${e.word}») y no procede de una empresa conocida.`,
    "false-reply": (e) =>
      `El asunto «${e.subject}» aparenta ser una respuesta, pero el mensaje no remite a ninguno anterior.`,
    "odd-subject": (e) =>
      `El asunto «${e.subject}» contiene una dirección o un código aleatorio, como es habitual en los fraudes masivos.`,
    "attachment-only": (e) => `El mensaje apenas dice nada y deja el resto al adjunto «${e.filename}».`,
    "disguised-letters": (e) => `«${e.word}» contiene letras engañosas o invisibles, que pueden burlar los filtros.`,
    "hidden-text": (e) => `El mensaje contiene texto que usted no puede ver: «${e.quote}»`,
    "picture-only": (e) => `El mensaje es poco más que una imagen que lleva a ${e.host}.`,

    "qr-code": (e) => `Un código QR lleva a ${e.host}, algo que no se ve antes de escanearlo.`,
    "attachment-sign-in-form": (e) => `El adjunto «${e.filename}» contiene un formulario que le pide iniciar sesión.`,
    "attachment-frame": (e) => `El adjunto «${e.filename}» muestra otra página en su interior al abrirlo.`,
    "attachment-redirect": (e) => `El adjunto «${e.filename}» redirige a un sitio web al abrirlo.`,
    "attachment-unpacks": (e) => `El adjunto «${e.filename}» extrae contenido oculto al abrirlo.`,
    "risky-attachment": (e) => `El adjunto «${e.filename}» es un tipo de archivo que puede dañar su equipo.`,
    "attachment-not-read": (e) => `El adjunto «${e.filename}» no se pudo revisar por completo.`,
    plugin: (e) => `La comprobación «${e.plugin}» informa: ${e.text}`,
    "blocked-sender": (e) => `El remitente ${e.address} está en su lista de bloqueo o en la de su administrador.`,
    "not-scanned": (e) => `El mensaje no se pudo revisar. Nota para su administrador, en inglés: ${e.cause}`,

    "verified-brand": (e) => `Está confirmado que el mensaje viene de ${e.brand}.`,
    "known-sender": (e) => `Ya ha habido correo con ${e.address}.`,
    "established-sender": (e) => `La dirección del remitente está en ${e.domain}, un nombre conocido.`,
    "links-to-sender": (e) => `Hay enlaces al sitio del propio remitente, ${e.domain}.`,
    "link-well-known": (e) => `Un enlace lleva a ${e.host}, un sitio conocido.`,
    "link-ordinary": (e) => `La dirección de un enlace a ${e.host} parece normal.`,
    "ordinary-wording": () => "El texto se parece al de un correo normal.",
  },
  actions: {
    credential: "No inicie sesión desde este mensaje. Entre en el sitio por su cuenta.",
    payment: "No pague ni dé los datos de su tarjeta. Consulte a la empresa por un medio que ya conozca.",
    reward: "No acepte la oferta ni dé datos personales o de su tarjeta.",
    crypto: "No conecte su billetera, no envíe fondos ni escriba su frase de recuperación.",
    "advance-fee": "No responda ni envíe dinero o documentos.",
    callback: "No llame al número de este mensaje. Revise directamente su cuenta o sus movimientos bancarios.",
    extortion:
      "No pague ni responda. Estas amenazas casi siempre son falsas. Si aparece una contraseña suya, cámbiela.",
    impersonation: "Antes de pagar, comprar o enviar nada, llame a esa persona a un número que ya tenga.",
    malware: "No abra el adjunto ni descargue nada. Si ya lo hizo, avise a su administrador.",
    caution: "No abra los enlaces ni los adjuntos hasta confirmarlo con el remitente por otro medio.",
    "not-scanned": "Tenga cuidado con este mensaje. Si no lo esperaba, consulte antes a su administrador.",
    none: "No tiene que hacer nada.",
  },
  lures: {
    credential: "Robo de contraseñas",
    payment: "Factura o cobro falso",
    reward: "Premio u oferta falsa",
    crypto: "Estafa con criptomonedas",
    "advance-fee": "Promesa de dinero",
    callback: "Falso servicio de ayuda",
    extortion: "Chantaje",
    impersonation: "Suplantación de identidad",
    malware: "Archivo dañino",
  },
  verdicts: { clean: "Limpio", suspicious: "Sospechoso", phishing: "Phishing", "not-scanned": "Sin revisar" },
  subjectTags: { suspicious: "[Sospechoso]", phishing: "[Phishing]" },
  banner: {
    heading: {
      suspicious: "Cuidado: este mensaje podría ser una estafa.",
      phishing: "Atención: es probable que este mensaje sea una estafa.",
    },
    reasonLabel: "Motivo del aviso:",
    actionLabel: "Qué hacer:",
    signature: "Aviso añadido por Mailweir, su filtro de correo.",
  },
};
