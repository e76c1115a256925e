// Makes the QR codes and PDFs that tests attach.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import sharp from "sharp";
import { prepareZXingModule, writeBarcode } from "zxing-wasm/writer";

const wasm = readFileSync(createRequire(import.meta.url).resolve("zxing-wasm/writer/zxing_writer.wasm"));
prepareZXingModule({ overrides: { wasmBinary: new Uint8Array(wasm).buffer } });

/** `data` has one byte a module, 0 for black, and no margin. */
export async function qrCode(text: string) {
  const { symbol, svg } = await writeBarcode(text, { format: "QRCode" });
  const [side, data] = [symbol.width, Buffer.from(symbol.data)];
  const picture = (scale: number) =>
    sharp(data, { raw: { width: side, height: side, channels: 1 } })
      .resize({ width: side * scale, kernel: "nearest" })
      .extend({ top: 4 * scale, bottom: 4 * scale, left: 4 * scale, right: 4 * scale, background: "white" });
  return { side, data, svg, picture };
}

export function pdfStream(dictionary: string, bytes: Buffer) {
  return `<< ${dictionary} /Length ${bytes.length} >>\nstream\n${bytes.toString("latin1")}\nendstream`;
}

export function pdfJpeg(jpeg: Buffer, width: number, height: number) {
  const colours = "/ColorSpace /DeviceRGB /BitsPerComponent 8";
  return pdfStream(`/Subtype /Image /Width ${width} /Height ${height} ${colours} /Filter /DCTDecode`, jpeg);
}

/** One A4 page. `extra` becomes object 5, which `content` can draw as /X. */
export function pdf({ catalogue = "", ...page }: Page & { catalogue?: string }) {
  return pdfOfPages([page], catalogue);
}

interface Page {
  content?: string;
  link?: string;
  extra?: string;
  /** More entries of its dictionary. */
  entries?: string;
}

export function pdfOfPages(pages: readonly Page[], catalogue = "") {
  const font = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >> >>";
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalogue} >>`,
    `<< /Type /Pages /Kids [${pages.map((_, n) => `${3 * n + 3} 0 R`).join(" ")}] /Count ${pages.length} >>`,
    ...pages.flatMap(({ content = "", link = "", extra = "null", entries = "" }, n) => {
      const annotations = link && `/Annots [<< /Subtype /Link /Rect [0 0 99 99] /A << /S /URI /URI (${link}) >> >>]`;
      const parts = `/Contents ${3 * n + 4} 0 R /Resources << ${font} /XObject << /X ${3 * n + 5} 0 R >> >>`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] ${parts} ${annotations} ${entries} >>`,
        pdfStream("", Buffer.from(content, "latin1")),
        extra,
      ];
    }),
  ];
  let file = "%PDF-1.7\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, "latin1");
}

/** A few kilobytes that take minutes to read: each page draws a form that draws the next page's form many times. */
export function endlessPdf() {
  const form = (n: number) =>
    pdfStream(
      `/Subtype /Form /BBox [0 0 9 9] /Resources << /XObject << /X ${3 * n + 8} 0 R >> >>`,
      Buffer.from("/X Do ".repeat(30)),
    );
  return pdfOfPages(Array.from({ length: 7 }, (_, n) => ({ content: "/X Do", extra: form(n) })));
}
