// The catalogue in Spanish, in words that Spain and Latin America share.
import type { Words } from "../words.js";

export const es: Words = {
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
    "confirm-bank": "No pague a esta cuenta hasta confirmarla por teléfono, en un número que ya tenga.",
    "send-nothing":
      "No envíe contraseñas, códigos ni expedientes. Pregunte usted mismo, con datos de contacto que ya tenga.",
    "take-no-step":
      "No pegue, instale, introduzca ni apruebe nada. Si ya lo ha hecho, avise enseguida a su administrador.",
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
