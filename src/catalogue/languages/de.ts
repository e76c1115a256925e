// The catalogue in German.
import type { Words } from "../words.js";

export const de: Words = {
  reasons: {
    "wording-credential": (e) => `Der Text ähnelt Mails, die Passwörter oder persönliche Daten stehlen: „${e.quote}“`,
    "wording-payment": (e) => `Der Text ähnelt gefälschten Rechnungen, Gebühren und Erstattungen: „${e.quote}“`,
    "wording-reward": (e) => `Der Text ähnelt falschen Gewinnen und Angeboten: „${e.quote}“`,
    "wording-crypto": (e) => `Der Text ähnelt Betrug mit Kryptowährungen: „${e.quote}“`,
    "wording-advance-fee": (e) =>
      `Der Text ähnelt Betrug, der Geld verspricht und dann Gebühren verlangt: „${e.quote}“`,
    "wording-callback": (e) => `Der Text ähnelt Betrug, der zum Anruf bei einer falschen Hotline drängt: „${e.quote}“`,
    "wording-extortion": (e) => `Der Text ähnelt massenhaft verschickten Erpressungen: „${e.quote}“`,
    "wording-impersonation": (e) => `Der Text ähnelt Mails von falschen Vorgesetzten oder Kollegen: „${e.quote}“`,
    "wording-malware": (e) => `Der Text ähnelt Mails, die zum Öffnen schädlicher Dateien verleiten: „${e.quote}“`,

    "lookalike-domain": (e) =>
      `Ein Link führt zu ${e.host}. Das sieht nach ${e.brand} aus, ist aber keine bekannte Adresse davon.`,
    "blocked-link": (e) => `Ein Link führt zu ${e.host} und steht auf der Sperrliste ${e.list}.`,
    "link-ip-address": (e) => `Ein Link führt zu einer bloßen Nummer, ${e.host}, statt zu einer Website mit Namen.`,
    "link-unusual-port": (e) => `Ein Link führt über einen unüblichen Nebeneingang (Port ${e.port}) zu ${e.host}.`,
    "link-shortener": (e) => `Ein Link wurde mit ${e.host} gekürzt, sodass sein wahres Ziel nicht zu sehen ist.`,
    "link-shared-hosting": (e) => `Ein Link führt zu ${e.host}. Bei diesem Dienst kann jeder eine Seite anlegen.`,
    "link-sign-in-words": (e) =>
      `Ein Link zu ${e.host} enthält „${e.word}“, wie es bei falschen Anmeldeseiten oft vorkommt.`,
    "link-odd-name": (e) => `Ein Link führt zu ${e.host}. Der Name ähnelt denen betrügerischer Websites.`,
    "link-odd-ending": (e) => `Ein Link führt zu ${e.host}. Die Endung „${e.ending}“ ist bei Betrugsseiten häufig.`,
    "link-odd-path": (e) => `Die Adresse eines Links zu ${e.host} ist aufgebaut wie die von Betrugsseiten.`,
    "link-disguised": (e) => `Ein Link ist so geschrieben, dass sein Ziel ${e.host} schwer zu erkennen ist.`,
    "risky-link": (e) => `Der Link zu ${e.host} ähnelt denen in Phishing-Mails.`,
    "link-unknown-site": (e) => `Ein Link führt zu ${e.host}, einer wenig bekannten Website.`,
    "link-text-brand": (e) =>
      `Ein Link nennt ${e.brand}, führt aber zu ${e.host}, keiner bekannten Adresse von ${e.brand}.`,
    "link-text-address": (e) => `Ein Link zeigt ${e.shown}, führt aber in Wahrheit zu ${e.host}.`,
    "link-not-senders": (e) => `Die Nachricht kommt von ${e.domain}, ein Link führt aber woandershin, zu ${e.host}.`,

    "sender-claims-brand": (e) =>
      `Der Absender nennt sich ${e.brand}, schreibt aber von ${e.domain}, keiner bekannten Adresse von ${e.brand}.`,
    "text-claims-brand": (e) =>
      `Die Nachricht tritt als ${e.brand} auf, kommt aber von ${e.domain}, keiner bekannten Adresse von ${e.brand}.`,
    "lookalike-sender": (e) =>
      `Der Absender schreibt von ${e.domain}. Das sieht nach ${e.brand} aus, ist aber keine bekannte Adresse davon.`,
    "sender-name-mismatch": (e) => `Der Absendername „${e.name}“ passt nicht zur Adresse bei ${e.domain}.`,
    "protected-name": (e) =>
      `Der Absender nennt sich ${e.name}, doch ${e.address} ist keine bekannte Adresse dieser Person.`,
    "reply-elsewhere": (e) => `Ihre Antwort ginge an ${e.address} und nicht an die Adresse des Absenders.`,
    "contact-elsewhere": (e) =>
      `Sie sollen an ${e.address} schreiben, ein Gratis-Postfach, das nicht die Absenderadresse ist.`,
    "free-mail-sender": (e) =>
      `Der Absender schreibt von ${e.address}, einem Gratis-Postfach, wie es jeder anlegen kann.`,
    "odd-sender": (e) => `Die Absenderadresse ${e.address} ähnelt den Wegwerfadressen von Betrügern.`,
    "broken-sender": (e) =>
      e.sender
        ? `Als Absender steht „${e.sender}“ da, und das ist keine gültige Adresse.`
        : "Die Nachricht nennt keinen Absender.",
    "first-contact": (e) => `Mit ${e.address} ist kein früherer Mailverkehr bekannt.`,
    "forged-sender": (e) =>
      `Der Absender ist womöglich gefälscht: Die Nachricht besteht die Echtheitsprüfung von ${e.domain} nicht.`,
    "unverified-sender": (e) => `Nichts bestätigt, dass die Nachricht wirklich von ${e.domain} kommt.`,

    "callback-number": (e) => `Sie sollen ${e.number} anrufen. Wer sich dort meldet, ist ungewiss.`,
    "wallet-address": (e) =>
      `Die Nachricht nennt ein Konto für Kryptowährung, ${e.wallet}. Solche Zahlungen lassen sich nicht zurückholen.`,
    "speaks-of-coins": (e) =>
      `Die Nachricht spricht von Kryptowährung („${e.word}“) und kommt von keinem bekannten Unternehmen.`,
    "false-reply": (e) =>
      `Der Betreff „${e.subject}“ gibt sich als Antwort aus, doch die Nachricht verweist auf keine frühere.`,
    "odd-subject": (e) =>
      `Der Betreff „${e.subject}“ enthält eine Adresse oder einen Zufallscode, wie oft bei massenhaftem Betrug.`,
    "attachment-only": (e) => `Die Nachricht sagt fast nichts und überlässt den Rest dem Anhang „${e.filename}“.`,
    "disguised-letters": (e) =>
      `„${e.word}“ enthält täuschend ähnliche oder unsichtbare Zeichen, die Filter überlisten können.`,
    "hidden-text": (e) => `Die Nachricht enthält Text, der vor Ihnen verborgen ist: „${e.quote}“`,
    "picture-only": (e) => `Die Nachricht besteht fast nur aus einem Bild, das zu ${e.host} führt.`,

    "qr-code": (e) => `Ein QR-Code führt zu ${e.host}, was Sie vor dem Scannen nicht sehen können.`,
    "attachment-sign-in-form": (e) =>
      `Der Anhang „${e.filename}“ enthält ein Formular, in dem Sie sich anmelden sollen.`,
    "attachment-frame": (e) => `Der Anhang „${e.filename}“ blendet beim Öffnen eine andere Seite ein.`,
    "attachment-redirect": (e) => `Der Anhang „${e.filename}“ leitet Sie beim Öffnen auf eine Website weiter.`,
    "attachment-unpacks": (e) => `Der Anhang „${e.filename}“ entpackt beim Öffnen versteckte Inhalte.`,
    "risky-attachment": (e) => `Der Anhang „${e.filename}“ hat einen Dateityp, der Ihrem Computer schaden kann.`,
    "attachment-not-read": (e) => `Der Anhang „${e.filename}“ ließ sich nicht vollständig prüfen.`,
    plugin: (e) => `Die Prüfung „${e.plugin}“ meldet: ${e.text}`,
    "blocked-sender": (e) => `Der Absender ${e.address} steht auf Ihrer Sperrliste oder der Ihrer IT.`,
    "not-scanned": (e) => `Die Nachricht ließ sich nicht prüfen. Hinweis für die IT, auf Englisch: ${e.cause}`,

    "verified-brand": (e) => `Die Nachricht stammt nachweislich von ${e.brand}.`,
    "known-sender": (e) => `Mit ${e.address} gab es schon früher Mailverkehr.`,
    "established-sender": (e) => `Die Absenderadresse liegt bei ${e.domain}, einem bekannten Namen.`,
    "links-to-sender": (e) => `Links führen zur eigenen Website des Absenders, ${e.domain}.`,
    "link-well-known": (e) => `Ein Link führt zu ${e.host}, einer bekannten Website.`,
    "link-ordinary": (e) => `Die Adresse eines Links zu ${e.host} ist unauffällig.`,
    "ordinary-wording": () => "Der Text ähnelt gewöhnlichen Mails.",
  },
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
