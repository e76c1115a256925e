// Makes honest office mail with attachments of real sizes, which public corpora have emptied. Only logos come again.
import { createCipheriv } from "node:crypto";
import sharp, { type Sharp } from "sharp";
import type { Person } from "../../src/detect/targeted/facts.js";
import { pdfJpeg, pdfOfPages } from "../../tests/support/documents.js";
import { attachment, mail, multipart, plainPart } from "../../tests/support/mime.js";
import { pictureOfText, typeset } from "../../tests/support/pictures.js";

type Files = Record<string, Buffer>;

const WORDS =
  "invoice crate depot monday total north floor sample contract driver paper window hours agreed list".split(" ");
const FIRMS = 30;
const PHOTO = [4000, 3000] as const;
const SCAN = [2480, 3509] as const;

/** The same in every run. */
const stream = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16));
const noise = (bytes: number): Buffer => stream.update(Buffer.alloc(bytes));
const prose = (words: number): string => Array.from(noise(words), (n) => WORDS[n % WORDS.length]).join(" ");

/** With a sensor's noise, which is what makes such files large. */
async function grainyJpeg(picture: Sharp): Promise<Buffer> {
  const { data, info } = await picture.toColourspace("srgb").raw().toBuffer({ resolveWithObject: true });
  const [pixels, grain] = [new Uint8ClampedArray(data.buffer, data.byteOffset, data.length), noise(data.length)];
  for (let at = 0; at < pixels.length; at++) pixels[at] = (pixels[at] as number) + ((grain[at] as number) % 14) - 7;
  return sharp(data, { raw: info }).jpeg({ quality: 80 }).toBuffer();
}

const photo = (): Promise<Buffer> =>
  grainyJpeg(sharp(noise(40 * 30 * 3), { raw: { width: 40, height: 30, channels: 3 } }).resize(...PHOTO));
const logo = (firm: number): Sharp =>
  pictureOfText(`Firm ${firm}`, { scale: 3, heightPt: 80 }).extract({ left: 100, top: 120, width: 360, height: 120 });
const times = <T>(count: number, make: () => Promise<T>): Promise<T[]> =>
  Promise.all(Array.from({ length: count }, make));

async function bill(firm: number): Promise<Files> {
  const extra = pdfJpeg(await logo(firm).toColourspace("srgb").jpeg().toBuffer(), 360, 120);
  const page = async () => ({ content: `q 180 0 0 60 400 770 cm /X Do Q ${typeset(prose(440))}`, extra });
  return { "bill.pdf": pdfOfPages(await times(2, page)) };
}

async function reply(firm: number): Promise<Files> {
  return { "logo.png": await logo(firm).png().toBuffer() };
}

async function screenshot(): Promise<Files> {
  const screen = pictureOfText(prose(300), { scale: 1.5, heightPt: 720 });
  return {
    "screen.png": await screen.extend({ right: 1027, background: "white" }).toColourspace("srgb").png().toBuffer(),
  };
}

async function scan(): Promise<Files> {
  const page = async () => {
    const paper = pictureOfText(prose(400), { scale: SCAN[0] / 595, heightPt: 842 });
    return { content: "595 0 0 842 0 0 cm /X Do", extra: pdfJpeg(await grainyJpeg(paper), ...SCAN) };
  };
  return { "scan.pdf": pdfOfPages(await times(3, page)) };
}

async function photos(): Promise<Files> {
  return Object.fromEntries((await times(3, photo)).map((jpeg, n) => [`photo-${n}.jpg`, jpeg]));
}

async function report(): Promise<Files> {
  const page = async () => ({
    content: `q 480 0 0 360 60 60 cm /X Do Q ${typeset(prose(220))}`,
    extra: pdfJpeg(await photo(), ...PHOTO),
  });
  return { "report.pdf": pdfOfPages(await times(2, page)) };
}

const OF_TWENTY = [
  ...[bill, reply, scan, bill, screenshot, bill, reply, photos, bill, reply],
  ...[screenshot, bill, scan, reply, bill, report, bill, screenshot, reply, bill],
];

export const OFFICE_SENDERS: readonly Person[] = Array.from({ length: FIRMS }, (_, firm) => {
  const party = `firm${firm}.example`;
  return { name: "Jo Baker", address: `jo@${party}`, party };
});

async function made(count: number, kinds: typeof OF_TWENTY): Promise<Buffer[]> {
  const messages: Buffer[] = [];
  for (let n = 0; n < count; n++) {
    const firm = (n * 7) % FIRMS;
    const files = Object.entries((await kinds[n % kinds.length]?.(firm)) ?? {}).map(([name, bytes]) =>
      attachment(name, bytes),
    );
    const note = plainPart(`Hi Sam,\r\n\r\nthis goes with job ${n}, as we agreed last week.\r\n\r\nRegards, Jo`);
    const { name, address } = OFFICE_SENDERS[firm] as Person;
    messages.push(mail(multipart("mixed", note, ...files), `${name} <${address}>`));
  }
  return messages;
}

export const officeMail = (count: number): Promise<Buffer[]> => made(count, OF_TWENTY);
export const scannedDocuments = (count: number): Promise<Buffer[]> => made(count, [scan]);
