// Makes a stream of mail as a real site gets it: signed, with SPF, DKIM and DMARC records to look up, and with office
// attachments among it.
import { generateKeyPairSync } from "node:crypto";
import { dkimSign } from "mailauth";
import { loadConfig } from "../../src/config/load-config.js";
import { openHistory } from "../../src/history/open-history.js";
import { domainOf } from "../../src/mail/address.js";
import { headersOf, senderIn } from "../../src/mail/first-headers.js";
import { openStore } from "../../src/store/store.js";
import type { Zone } from "../../tests/support/dns-stub.js";
import { fillHistory, makeKnown } from "../correspondents.js";
import { OFFICE_SENDERS } from "./office-mail.js";

const CORRESPONDENTS = 100_000;
/** One message in this many is office mail. */
export const OFFICE_EVERY = 10;
/** A tenth of its senders are new to the site. */
const OFFICE_STRANGERS = OFFICE_SENDERS.length / 10;
/** The envelope sender and the client that the benchmark's milter client names. */
const SPF = { "sender.example": { TXT: ["v=spf1 ip4:203.0.113.0/24 -all"] } };

const { privateKey, publicKey } = generateKeyPairSync("rsa", {
  modulusLength: 2048,
  privateKeyEncoding: { type: "pkcs8", format: "pem" },
  publicKeyEncoding: { type: "spki", format: "der" },
});

export const withOfficeMail = (messages: readonly Buffer[], office: Iterator<Buffer>): Buffer[] =>
  messages.map((raw, at) => (at % OFFICE_EVERY === 0 ? (office.next().value ?? raw) : raw));

/** Signs each message for its From domain, and publishes that domain's records in `zone`. */
export async function signed(messages: readonly Buffer[], zone: Zone): Promise<Buffer[]> {
  Object.assign(zone, SPF);
  const all: Buffer[] = [];
  for (const raw of messages) {
    const signingDomain = /^[a-z\d.-]+$/.exec(domainOf(senderIn(headersOf(raw)).address))?.[0] ?? "sender.example";
    zone[`bench._domainkey.${signingDomain}`] = { TXT: [`v=DKIM1; k=rsa; p=${publicKey.toString("base64")}`] };
    zone[`_dmarc.${signingDomain}`] = { TXT: ["v=DMARC1; p=none"] };
    const key = { signingDomain, selector: "bench", privateKey };
    const { signatures } = await dkimSign(raw, { ...key, signTime: new Date(), signatureData: [key] });
    all.push(Buffer.concat([Buffer.from(signatures), raw]));
  }
  return all;
}

export async function giveHistory(configFile: string): Promise<void> {
  const store = await openStore(loadConfig(configFile));
  try {
    const history = await openHistory(store);
    await fillHistory(history, CORRESPONDENTS);
    await makeKnown(history, OFFICE_SENDERS.slice(OFFICE_STRANGERS));
  } finally {
    await store.close();
  }
}
