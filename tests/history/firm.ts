// A small firm with half a year of mail, for tests of the rules that go by the site's history.
import MailComposer from "nodemailer/lib/mail-composer";
import { DAY_MS } from "../../src/time.js";

export const ANN = "Ann Lee <ann@example.org>";
export const BOSS = "Helen Marsh <helen@example.org>";
export const MARIA = "Maria Okoye <maria@larkspur-cartons.example>";
export const USUAL_IBAN = "DE89 3704 0044 0532 0130 00";
export const OTHER_IBAN = "NL91 ABNA 0417 1643 00";
export const ORDER =
  "We would like another forty pallets of the large cartons in week twelve. The dock opens at seven.";

export const addressOf = (mailbox) => /<(.*)>/.exec(mailbox)?.[1] ?? mailbox;
let serial = 0;

export async function letter({ from = MARIA, to = ANN, daysAgo = 0, auth = "pass", ...rest }) {
  const domain = addressOf(from).split("@")[1];
  const results = `mx.example.org; spf=${auth} smtp.mailfrom=${domain}; dkim=none; dmarc=${auth === "pass" ? "pass" : "none"} header.from=${domain}`;
  const headers = { ...(auth && { "Authentication-Results": results }), ...rest.headers };
  const date = new Date(Date.now() - daysAgo * DAY_MS);
  const mail = {
    from,
    to,
    date,
    subject: "Cartons",
    messageId: `<m${++serial}@mail.example>`,
    newline: "windows",
    ...rest,
    headers,
  };
  return new MailComposer(mail).compile().build();
}

export const bill = (iban) =>
  `Hello Ann,\n\nThis month's cartons come to 1,240 euros.\nIBAN ${iban}\n\nMaria Okoye\nLarkspur Cartons`;

export async function pastMail() {
  const received = [150, 120, 90, 60, 30].map((daysAgo) =>
    letter({ daysAgo, text: bill(USUAL_IBAN), messageId: `<bill${daysAgo}@mail.example>` }),
  );
  const sent = [
    letter({
      from: ANN,
      to: MARIA,
      auth: "",
      daysAgo: 149,
      text: "Thank you, that is in order.",
      inReplyTo: "<bill150@mail.example>",
    }),
    letter({
      from: ANN,
      to: MARIA,
      auth: "",
      daysAgo: 10,
      text: `Hello Maria,\n\n${ORDER}\n\nAnn`,
      messageId: "<order@example.org>",
    }),
    letter({
      from: BOSS,
      to: ANN,
      auth: "",
      daysAgo: 20,
      text: "The board meets on Thursday at nine in the small room.",
    }),
  ];
  return { received: await Promise.all(received), sent: await Promise.all(sent) };
}

export const mbox = (messages) =>
  messages.map((raw) => `From x Thu Jan  1 00:00:00 2026\n${raw.toString().replaceAll("\r\n", "\n")}\n\n`).join("");
