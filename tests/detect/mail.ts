// Invented lures and legitimate mail, none of it trained on.
import type { Draft } from "../support/compose.js";

const button = (url, label) => `<p><a href="${url}">${label}</a></p>`;

export const LURES: Record<string, Draft> = {
  credential: {
    from: "Microsoft 365 <admin@mail-quota-center.top>",
    subject: "Your password expires today",
    html: `<p>Dear user,</p><p>Your mailbox password expires today. Verify your account now to keep the same password, or
      your access will be suspended.</p>${button("https://m365-verify-login.web.app/owa/auth.php", "Keep my password")}`,
  },
  payment: {
    from: "DHL Express <paket@zustellung-7731.click>",
    subject: "Ihr Paket konnte nicht zugestellt werden",
    html: `<p>Sehr geehrter Kunde,</p><p>Ihr Paket wird zurückgehalten. Bitte zahlen Sie die Zollgebühr von 1,99 EUR innerhalb
      von 24 Stunden, sonst wird es zurückgeschickt.</p>${button("http://paket-gebuehr.click/de/zahlen.php", "Jetzt bezahlen")}`,
  },
  reward: {
    from: "Lidl Rewards <win8812@qzprizemail.shop>",
    subject: "You have been selected!",
    html: `<p>Congratulations! You have been chosen to receive a brand new air fryer. Answer a short survey to claim your
      prize.</p>${button("http://qzprize-claim.shop/r/8812", "Claim your reward")}`,
  },
  crypto: {
    from: "Token Team <drop@claim-zone.xyz>",
    subject: "Your airdrop is ready",
    html: `<p>You are eligible for our token airdrop. Connect your wallet and claim your tokens before the allocation
      ends.</p>${button("https://airdrop-claim-wallet.pages.dev/connect", "Claim tokens")}`,
  },
  "advance-fee": {
    from: "Barrister Okon <chambers1958@gmail.com>",
    replyTo: "okon.private77@yahoo.com",
    subject: "Urgent and confidential",
    text: `Dear friend,\nMy late client left 9,400,000 US dollars with no next of kin. I seek your consent to present you as the
beneficiary, and you will keep 40% of the fund. Send your full name, address and telephone number.`,
  },
  callback: {
    from: "Norton Billing <orders55120@gmail.com>",
    subject: "Your subscription has been renewed",
    text: `Dear customer,\nYour Norton protection plan was renewed and $429.99 will be charged to your account today. If you did not
authorize this, call our billing department at +1 (808) 555-0142 within 24 hours to cancel and get a refund.`,
  },
  extortion: {
    from: "me <k3x9q@hostbox-mail.top>",
    subject: "Your device was hacked",
    text: `I hacked your device and recorded you through your webcam while you visited adult sites. Send $1500 in bitcoin to
bc1qexamp0e7x9k2m4n6p8r0s2t4v6w8y0z2a4c6e8 within 48 hours, or I will send the video to all your contacts.`,
  },
  impersonation: {
    from: "Office of the CEO <exec.desk4471@gmail.com>",
    subject: "Quick favour",
    text: `Are you available? I am in a meeting and cannot take calls. I need you to buy five Apple gift cards for a client, scratch
them and send me the codes. I will reimburse you. Keep this between us.`,
  },
};

export const LEGITIMATE: Record<string, Draft> = {
  "a newsletter that shows its own address and links to its provider's tracker": {
    from: "Garden Shop <news@shop.example>",
    subject: "Last chance: 30% off all bulbs ends tonight",
    html: `<p>Spring is closer than you think. Save 30% on tulips, crocuses and daffodils until midnight.</p>
      ${button("https://u5512.ct.sendgrid.net/ls/click?upn=u001.Zk3rT8pQw-2FhV9aLm0xYc7", "www.shop.example")}
      <p>You get this mail as a customer of Garden Shop.</p>${button("https://shop.us4.list-manage.com/unsubscribe?u=7fa1&id=92c", "Unsubscribe")}`,
  },
  "a brand's real security notice": {
    from: "PayPal <service@paypal.com>",
    subject: "New login to your account",
    html: `<p>Hello Ana Ribeiro,</p><p>We noticed a login from a new device. If this was you, there is nothing to do. If not,
      change your password now.</p>${button("https://www.paypal.com/myaccount/security", "Review your account")}`,
  },
  "a brand's notice from a secondary domain": {
    from: "Facebook <security@facebookmail.com>",
    subject: "Did you just reset your password?",
    html: `<p>Hi Ana,</p><p>Your Facebook password was reset on Monday. If you did this, you can ignore this email.</p>
      ${button("https://www.facebook.com/hacked", "Secure your account")}`,
  },
  "a German bill": {
    from: "Stadtwerke Talau <rechnung@stadtwerke-talau.de>",
    subject: "Ihre Jahresabrechnung 2026",
    html: `<p>Guten Tag Frau Ribeiro,</p><p>Ihre Jahresabrechnung für Strom liegt im Kundenportal bereit. Den Betrag von 84,20 EUR
      buchen wir am 15. Januar ab.</p>${button("https://portal.stadtwerke-talau.de/rechnungen", "Zum Kundenportal")}`,
  },
  "a colleague's note with links to a device and to an unknown ending": {
    subject: "Printer on the second floor",
    text: "The new printer's page is http://192.168.10.4/status, and the manual is on http://wiki.office.lan/printers. See you at lunch.",
  },
  "a customer who is locked out, from a free mailbox": {
    from: "Ana Ribeiro <ana.ribeiro@gmail.com>",
    subject: "Cannot sign in to my account",
    text: `Dear Sir or Madam,\nSince Friday your site says that my account is locked, and the mail to reset my password does not
arrive. My customer number is 55812. Could you look into it, and refund the delivery fee that I paid twice?\nAna Ribeiro`,
  },
  "an heir's letter to a solicitor, from a free mailbox": {
    from: "Tomas Ribeiro <tomas.ribeiro@yahoo.com>",
    subject: "My late father's estate",
    text: `Dear Mrs Lindqvist,\nThank you for your letter. I am the next of kin, and I have now found my father's bank papers. I will
bring them and the death certificate to your office on Tuesday. Please tell me your fee.\nYours sincerely, Tomas Ribeiro`,
  },
  "a mailbox provider's bounce": {
    from: "Microsoft Outlook <postmaster@outlook.com>",
    subject: "Undeliverable: Your account statement",
    text: `Your message could not be delivered to ana.ribeiro@hotmail.com. The mailbox is full and cannot accept messages now. Please
try again later, or contact the recipient directly.`,
  },
  "a company's code, with nothing to click": {
    from: "Talau Bank <notice@talau-bank.example>",
    subject: "Verify your account",
    text: `Dear customer,\nTo verify your email address and secure your account, enter the code 418207 on the page that you have open.
It expires in 10 minutes. If you did not try to sign in, your password may be known to someone else, and you should change it.`,
  },
  "a terse cover note": {
    subject: "Job 12",
    text: "Dear Ben,\n\nFor your records, as promised.\n\nKind regards\nAna Ribeiro",
  },
  "a note of three words": { from: "Ana Ribeiro <ana.ribeiro@gmail.com>", subject: "Thursday", text: "Works for me." },
};

export const HARMLESS = Array(6)
  .fill(`On Monday, Tomas wrote: Thanks for the minutes. I have moved the review to the small room, as the projector in the large
one is still away for repair. We should go through the second draft of the handbook, and agree who writes the part on travel.
Lunch is ordered for eight. The bus times have changed, so allow ten more minutes from the station.`)
  .join("\n\n");
