// The catalogue in German.
import type { Words } from "../words.js";

export const de: Words = {
  actions: {
    credential: "Melden Sie sich nicht über diese Nachricht an. Rufen Sie die Website selbst auf.",
    payment:
      "Zahlen Sie nicht und geben Sie keine Kartendaten ein. Fragen Sie auf bekanntem Weg beim Unternehmen nach.",
    reward: "Gehen Sie nicht auf das Angebot ein und geben Sie keine persönlichen Daten oder Kartendaten an.",
    crypto: "Verbinden Sie Ihre Wallet nicht, senden Sie nichts und geben Sie Ihre Wiederherstellungsphrase nicht ein.",
    "advance-fee": "Antworten Sie nicht und schicken Sie weder Geld noch Dokumente.",
    callback: "Rufen Sie die Nummer in dieser Nachricht nicht an. Prüfen Sie Ihr Konto oder Ihren Kontoauszug selbst.",
    extortion:
      "Zahlen und antworten Sie nicht. Solche Drohungen sind fast immer leer. Wird Ihr Passwort genannt, ändern Sie es.",
    impersonation:
      "Fragen Sie die Person unter einer Ihnen bekannten Nummer, bevor Sie etwas zahlen, kaufen oder senden.",
    malware:
      "Öffnen Sie den Anhang nicht und laden Sie nichts herunter. Falls schon geschehen, informieren Sie Ihre IT.",
    "confirm-bank":
      "Zahlen Sie erst auf dieses Konto, wenn Sie es telefonisch bestätigt haben, unter einer Nummer, die Sie schon kennen.",
    "send-nothing":
      "Senden Sie keine Passwörter, Codes oder Unterlagen. Fragen Sie selbst nach, über Kontaktdaten, die Sie schon haben.",
    "take-no-step":
      "Nichts einfügen, installieren, eingeben oder genehmigen. Falls schon geschehen, melden Sie es sofort Ihrer IT.",
    caution: "Öffnen Sie Links und Anhänge erst, wenn Sie auf anderem Weg beim Absender nachgefragt haben.",
    "not-scanned": "Seien Sie vorsichtig. Wenn Sie diese Nachricht nicht erwartet haben, fragen Sie zuerst Ihre IT.",
    none: "Sie müssen nichts tun.",
  },
  lures: {
    credential: "Passwortdiebstahl",
    payment: "Falsche Rechnung oder Gebühr",
    reward: "Falscher Gewinn oder falsches Angebot",
    crypto: "Kryptobetrug",
    "advance-fee": "Vorschussbetrug",
    callback: "Falsche Hotline",
    extortion: "Erpressung",
    impersonation: "Vorgetäuschte Identität",
    malware: "Schädliche Datei",
  },
  verdicts: { clean: "Unauffällig", suspicious: "Verdächtig", phishing: "Phishing", "not-scanned": "Nicht geprüft" },
  subjectTags: { suspicious: "[Verdächtig]", phishing: "[Phishing]" },
  banner: {
    heading: {
      suspicious: "Vorsicht: Diese Nachricht könnte ein Betrugsversuch sein.",
      phishing: "Warnung: Diese Nachricht ist wahrscheinlich ein Betrugsversuch.",
    },
    reasonLabel: "Grund der Warnung:",
    actionLabel: "Empfehlung:",
    signature: "Diesen Hinweis hat Ihr Mailfilter Mailweir eingefügt.",
  },
};
