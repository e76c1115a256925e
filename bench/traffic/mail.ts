// Makes the messages of the fault and load runs. The same seed and number give the same bytes, so none is kept.
import { createHash } from "node:crypto";
import { sample } from "../../tests/support/samples.js";

export interface Mail {
  readonly from: string;
  readonly to: string[];
  readonly raw: Buffer;
}

/** Phishing is delivered to these three, each in a copy of their own, and held for everyone else. */
export const WARNED = "warned@example.org";
const WARNED_IN_GERMAN = "gewarnt@example.org";
export const UNFILTERED = "unfiltered@example.org";
export const POLICY = {
  users: {
    [WARNED]: { actions: { phishing: "rewrite" } },
    [WARNED_IN_GERMAN]: { actions: { phishing: "rewrite" }, language: "de" },
    [UNFILTERED]: { actions: { phishing: "deliver" } },
  },
};
const USERS = 500;
const OTHERS = [WARNED, WARNED_IN_GERMAN, UNFILTERED, "office@example.org"];
export const RECIPIENTS = [...Array.from({ length: USERS }, (_, n) => `user${n}@example.org`), ...OTHERS];
/** No edit changes anything from here on. */
export const ATTACHMENTS_START = "\r\n--part\r\nContent-Disposition: attachment";

const SAMPLES = { clean: sample("clean").toString("latin1"), phishing: sample("phishing").toString("latin1") };
const AWKWARD_LINES = `.\r\n..\r\n.one dot\r\nGr\xfc\xdfe \t\r\n${"long ".repeat(300)}\r\n`;

/** Gives whole numbers below its argument. */
export function seeded(seed: string): (below: number) => number {
  let drawn = 0;
  return (below) => createHash("sha256").update(`${seed} ${drawn++}`).digest().readUInt32BE() % below;
}

export function mailOf(name: string, kind: keyof typeof SAMPLES, to: string[], attachmentBytes: number): Mail {
  const [head = "", ...body] = SAMPLES[kind]
    .replace(/^Message-ID: <[^@]*/m, `Message-ID: <${name}`)
    .replace("id=8841", `id=${name}`)
    .split("\r\n\r\n");
  const type = /^Content-Type: .*/m;
  const file = (mediaType: string): string => `${ATTACHMENTS_START}\r\nContent-Type: ${mediaType}\r\n`;
  const noise = createHash("shake256", { outputLength: Math.ceil(attachmentBytes * (57 / 78)) }).update(name);
  const text = [
    `${head.replace(type, 'Content-Type: multipart/mixed; boundary="part"')}\r\n\r\n`,
    `--part\r\n${type.exec(head)}\r\n\r\n${body.join("\r\n\r\n")}`,
    `${file("application/octet-stream")}Content-Transfer-Encoding: 8bit\r\n\r\n${AWKWARD_LINES}`,
    `${file("video/mp4")}Content-Transfer-Encoding: base64\r\n\r\n`,
    `${noise.digest("base64").replace(/.{1,76}/g, "$&\r\n")}--part--\r\n`,
  ];
  return { from: `${name}@sender.example`, to, raw: Buffer.from(text.join(""), "latin1") };
}

/** Three in ten are phishing, and one in three has several recipients. One in forty is `largeBytes` at most. */
export function mixedMail(seed: string, number: number, largeBytes: number): Mail {
  const draw = seeded(`${seed} ${number}`);
  const others = draw(3) > 0 ? [] : OTHERS.filter(() => draw(3) > 0);
  const attachmentBytes = draw(draw(40) === 0 ? largeBytes + 1 : 2000);
  const to = [`user${draw(USERS)}@example.org`, ...others];
  return mailOf(`m${number}`, draw(10) < 3 ? "phishing" : "clean", to, attachmentBytes);
}
