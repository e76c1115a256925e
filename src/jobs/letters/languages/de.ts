// Reports, summaries and alerts in German.
import type { LetterWords } from "../words.js";

export const de: LetterWords = {
  noSubject: "(kein Betreff)",
  from: "Von",
  to: "An",
  review: "Diese Nachricht prüfen",
  openReview: "Quarantäne öffnen",

  reportSubject: (count: number): string =>
    count === 1 ? "1 Nachricht an Sie wurde zurückgehalten" : `${count} Nachrichten an Sie wurden zurückgehalten`,
  reportIntro:
    "Diese E-Mails wirkten unsicher und wurden deshalb nicht zugestellt. Wenn Sie keine davon erwartet haben, müssen Sie nichts tun.",
  reportMore: "Es wurden mehr Nachrichten zurückgehalten, als hier Platz haben. Dies sind die neuesten.",
  reportAsk: "Wenn Sie eine dieser Nachrichten brauchen, bitten Sie Ihre Mail-Administration um die Freigabe.",
  reportFooter: (days: number): string =>
    `Zurückgehaltene E-Mails werden nach ${days === 1 ? "einem Tag" : `${days} Tagen`} gelöscht.`,
  reportPreferences: "Diese Berichte ändern oder abbestellen",

  requestSubject: (user: string): string => `${user} bittet um die Freigabe einer Nachricht`,
  requestIntro: "Nur die Administration kann diese Nachricht freigeben. Prüfen Sie zuvor die Gründe.",
  requestCommand: (id: string): string => `Freigabe im Terminal: mailweir quarantine release ${id}`,
  notReleased: {
    declined: {
      subject: "Ihre Bitte um Freigabe wurde abgelehnt",
      text: "Diese Nachricht wird nicht zugestellt. Wenn Sie sie brauchen, bitten Sie den Absender über eine Ihnen bekannte Adresse oder Nummer, sie erneut zu senden.",
    },
    expired: {
      subject: "Ihre Bitte um Freigabe blieb unbeantwortet",
      text: "Die Aufbewahrungsfrist dieser Nachricht ist abgelaufen, und sie wird jetzt gelöscht. Wenn Sie sie brauchen, bitten Sie den Absender, sie erneut zu senden.",
    },
    refused: {
      subject: "Eine freigegebene Nachricht konnte nicht zugestellt werden",
      text: "Der Mailserver hat diese Nachricht abgelehnt, daher liegt sie wieder in der Quarantäne. Ihr Administrator kann den Grund sehen.",
    },
  },

  summarySubject: (held: string, all: string): string => `Mail-Übersicht: ${held} von ${all} zurückgehalten`,
  summaryPeriod: (from: string, to: string): string => `Von ${from} bis ${to}.`,
  scanned: "Geprüfte Nachrichten",
  heldInPeriod: "Zurückgehalten oder abgewiesen",
  heldNow: "Derzeit in Quarantäne",
  requests: "Offene Freigabeanfragen",
  undelivered: "Nicht zustellbare Freigaben und Berichte",
  lures: "Worauf die riskanten E-Mails zielten",
  targets: "Am häufigsten betroffen",

  alertSubject: "Es werden deutlich mehr E-Mails zurückgehalten als sonst",
  alertIntro: (held: string, all: string, share: string): string =>
    `In den letzten zwei Stunden wurden ${held} von ${all} Nachrichten (${share}) zurückgehalten oder abgewiesen.`,
  alertUsual: (share: string): string => `In der Woche davor waren es ${share}.`,
  alertAdvice:
    "Entweder läuft eine Phishing-Kampagne, oder es werden erwünschte E-Mails zurückgehalten. Prüfen Sie die neuesten Nachrichten in der Quarantäne und kürzlich geänderte Einstellungen.",

  loopSubject: "Freigegebene E-Mails durchlaufen den Filter erneut",
  loopIntro:
    "Von Mailweir versandte E-Mails sind zurückgekommen. Eine freigegebene Nachricht wird dabei erneut zurückgehalten und kommt nicht an.",
  loopAdvice: "Führen Sie „mailweir doctor“ aus, das die Abhilfe nennt, und geben Sie die Nachricht dann erneut frei.",
};
