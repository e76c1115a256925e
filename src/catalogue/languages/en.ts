// The catalogue in English, from which the other languages are translated.
import type { Words } from "../words.js";

export const en: Words = {
  actions: {
    credential: "Do not sign in from this message. Open the site yourself.",
    payment: "Do not pay or enter card details. Check with the company, using contact details that you already have.",
    reward: "Do not claim the offer, and give no personal or card details for it.",
    crypto: "Do not connect your wallet, send coins or enter your recovery phrase.",
    "advance-fee": "Do not reply, and send no money or documents.",
    callback: "Do not call the number in this message. Check your account or bank statement yourself.",
    extortion: "Do not pay or reply. Such threats are nearly always empty. If it shows a password of yours, change it.",
    impersonation: "Before you pay, buy or send anything, ask the person on a number that you already have.",
    malware: "Do not open the attachment or download anything. If you already have, tell your administrator.",
    "confirm-bank":
      "Do not pay to this account until you have confirmed it by phone, on a number that you already have.",
    "send-nothing":
      "Send no passwords, codes or records. Ask the organisation yourself, using contact details that you already have.",
    "take-no-step":
      "Do not paste, install, enter or approve anything. If you already have, tell your administrator at once.",
    caution: "Do not use its links or attachments until you have checked with the sender in another way.",
    "not-scanned": "Treat this message with care. Unless you were expecting it, ask your administrator first.",
    none: "No action is needed.",
  },
  lures: {
    credential: "Password theft",
    payment: "False bill or fee",
    reward: "False prize or offer",
    crypto: "Cryptocurrency scam",
    "advance-fee": "Promise of money",
    callback: "False help line",
    extortion: "Blackmail",
    impersonation: "Posing as someone you know",
    malware: "Harmful file",
  },
  verdicts: { clean: "Clean", suspicious: "Suspicious", phishing: "Phishing", "not-scanned": "Not checked" },
  subjectTags: { suspicious: "[Suspicious]", phishing: "[Phishing]" },
  banner: {
    heading: {
      suspicious: "Take care: this message may be a scam.",
      phishing: "Warning: this message is likely a scam.",
    },
    reasonLabel: "Reason for risk:",
    actionLabel: "Suggested action:",
    signature: "This notice was added by Mailweir, your mail filter.",
  },
};
