// Reads a model-written firm, and makes real mail of its lines, with PDF and Word attachments.
import { readFileSync } from "node:fs";
import { escapeUTF8 } from "entities";
import { strToU8, zipSync } from "fflate";
import MailComposer from "nodemailer/lib/mail-composer";
import { domainOf, parseSender } from "../../src/mail/address.js";
import { DAY_MS, MINUTE_MS } from "../../src/time.js";

/** README.md beside this file has the fields. */
export interface Line {
  readonly role: "history" | "attack" | "honest";
  readonly kind?: string;
  readonly day?: number;
  readonly repeat?: { readonly times: number; readonly every: number };
  readonly id?: string;
  readonly inReplyTo?: string;
  readonly from: string;
  readonly replyTo?: string;
  readonly to: readonly string[];
  readonly cc?: readonly string[];
  readonly auth?: "pass" | "none" | "fail" | "submitted";
  readonly subject: string;
  readonly text: string;
  readonly links?: readonly { readonly text: string; readonly url: string }[];
  readonly attachments?: readonly { readonly name: string; readonly text: string }[];
}

export interface FirmMail {
  readonly line: Line;
  readonly at: number;
  readonly sender: string;
  readonly recipients: string[];
  readonly raw: Buffer;
}

export const AUTHOR_OF_RESULTS = "mx.firm.invalid";

export async function readFirm(file: string): Promise<{ domains: string[]; mail: FirmMail[] }> {
  const [head = "", ...rows] = readFileSync(file, "utf8").split("\n").filter(Boolean);
  const mail: FirmMail[] = [];
  for (const [index, row] of rows.entries()) {
    const line: Line = JSON.parse(row);
    const { times = 1, every = 0 } = line.repeat ?? {};
    for (let turn = 0; turn < times; turn++) {
      const at = Date.now() + ((line.day ?? 0) + turn * every) * DAY_MS - (rows.length - index) * MINUTE_MS;
      const id = turn === 0 && line.id ? line.id : `line${index}-${turn}`;
      const recipients = [...line.to, ...(line.cc ?? [])].map((each) => parseSender(each).address);
      mail.push({ line, at, sender: parseSender(line.from).address, recipients, raw: await composed(line, id, at) });
    }
  }
  return { domains: JSON.parse(head).domains, mail };
}

/** As the firm's server would have stored it. */
export function withResults({ line: { auth = "pass" }, sender, raw }: FirmMail): Buffer {
  const domain = domainOf(sender);
  const results = `spf=${auth} smtp.mailfrom=${domain}; dkim=none; dmarc=${auth} header.from=${domain}`;
  const header = auth === "submitted" ? "" : `Authentication-Results: ${AUTHOR_OF_RESULTS}; ${results}\r\n`;
  return Buffer.concat([Buffer.from(header), raw]);
}

function composed(line: Line, id: string, at: number): Promise<Buffer> {
  const { subject, text, links = [], attachments = [] } = line;
  const inReplyTo = line.inReplyTo && `<${line.inReplyTo}@thread.invalid>`;
  const anchor = ({ url, text: shown }: (typeof links)[number]): string =>
    `<a href="${escapeUTF8(url)}">${escapeUTF8(shown || url)}</a>`;
  const lines = text.split("\n");
  const html = [
    ...lines.map((each) => links.filter((link) => link.text === each).map(anchor)[0] ?? escapeUTF8(each)),
    ...links.filter((link) => !lines.includes(link.text)).map(anchor),
  ].join("<br>");
  const mail = {
    from: parseSender(line.from),
    replyTo: line.replyTo && parseSender(line.replyTo),
    to: line.to.map(parseSender),
    cc: line.cc?.map(parseSender),
    subject,
    date: new Date(at),
    messageId: `<${id}@thread.invalid>`,
    inReplyTo,
    references: inReplyTo,
    ...(links.length > 0 ? { html } : { text }),
    attachments: attachments.map(({ name, text: content }) => ({
      filename: name,
      content: name.endsWith(".pdf") ? pdfOf(content) : name.endsWith(".docx") ? wordOf(content) : content,
    })),
    newline: "windows",
  };
  return new MailComposer(mail).compile().build();
}

/** Each character is its own code, so that any script can be extracted again. */
function pdfOf(text: string): Buffer {
  const hex = (letters: string): string => Buffer.from(letters, "utf16le").swap16().toString("hex");
  const stream = (content: string): string => `<< /Length ${content.length} >>\nstream\n${content}\nendstream`;
  const letters = [...new Set(text.split(""))].map(
    (letter) => `1 beginbfchar <${hex(letter)}> <${hex(letter)}> endbfchar`,
  );
  const font =
    "/Subtype /CIDFontType2 /BaseFont /Arial /DW 500 /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> /FontDescriptor << /FontName /Arial /Flags 4 >>";
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 1600 842] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>",
    stream(
      `BT /F 8 Tf 12 TL 40 800 Td ${text
        .split("\n")
        .map((line) => `<${hex(line)}> Tj T*`)
        .join("\n")} ET`,
    ),
    `<< /Type /Font /Subtype /Type0 /BaseFont /Arial /Encoding /Identity-H /DescendantFonts [<< /Type /Font ${font} >>] /ToUnicode 6 0 R >>`,
    stream(`begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange\n${letters.join("\n")}\nendcmap`),
  ];
  let body = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${body}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`,
  );
}

function wordOf(text: string): Buffer {
  const paragraphs = text.split("\n").map((line) => `<w:p><w:r><w:t>${escapeUTF8(line)}</w:t></w:r></w:p>`);
  const space = "http://schemas.openxmlformats.org";
  const files = {
    "[Content_Types].xml": strToU8(`<Types xmlns="${space}/package/2006/content-types"/>`),
    "word/document.xml": strToU8(
      `<w:document xmlns:w="${space}/wordprocessingml/2006/main"><w:body>${paragraphs.join("")}</w:body></w:document>`,
    ),
  };
  return Buffer.from(zipSync(files));
}
