// Makes pictures of text, scans and locked PDFs. PDFium draws with the font that it carries, so the machine needs none.
import sharp, { type Sharp } from "sharp";
import { bytesFrom, heap, pdfium, withRoom } from "../../plugins/pdf/pdfium.js";
import { pdf, pdfJpeg } from "./documents.js";

/** The content of a PDF page, in lines of at most 80 letters. */
export function typeset(text: string): string {
  const lines = text.match(/\S.{0,79}(?=\s|$)/g) ?? [];
  return `BT /F 12 Tf 18 TL 50 800 Td ${lines.map((line) => `(${line.replace(/[()\\]/g, "\\$&")}) '`).join(" ")} ET`;
}

/** The top of an A4 page, at `scale` pixels to a point. */
export function pictureOfText(text: string, { scale = 1.6, heightPt = 240 } = {}) {
  const file = pdf({ content: typeset(text) });
  const [width, height] = [Math.round(595 * scale), Math.round(heightPt * scale)];
  const data = withRoom(file.length + width * height, (address) => {
    const pixels = address + file.length;
    heap.HEAPU8.set(file, address);
    heap.HEAPU8.fill(255, pixels, pixels + width * height);
    const document = pdfium.FPDF_LoadMemDocument(address, file.length, "");
    const page = pdfium.FPDF_LoadPage(document, 0);
    const bitmap = pdfium.FPDFBitmap_CreateEx(width, height, 1, pixels, width);
    pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, 842 * scale, 0, 0);
    pdfium.FPDFBitmap_Destroy(bitmap);
    pdfium.FPDF_ClosePage(page);
    pdfium.FPDF_CloseDocument(document);
    return heap.HEAPU8.slice(pixels, pixels + width * height);
  });
  return sharp(data, { raw: { width, height, channels: 1 } });
}

/** The PDF, encrypted so that it opens only with the password. */
export function lockedPdf(file: Buffer, password: string): Buffer {
  return withRoom(file.length, (address) => {
    heap.HEAPU8.set(file, address);
    const document = pdfium.FPDF_LoadMemDocument(address, file.length, "");
    const writer = pdfium.PDFiumExt_OpenFileWriter();
    pdfium.EPDF_SetEncryption(document, password, "owner", 0);
    pdfium.PDFiumExt_SaveAsCopy(document, writer);
    const size = pdfium.PDFiumExt_GetFileWriterSize(writer);
    const locked = bytesFrom((to) => pdfium.PDFiumExt_GetFileWriterData(writer, to, size), size);
    pdfium.PDFiumExt_CloseFileWriter(writer);
    pdfium.FPDF_CloseDocument(document);
    return locked;
  });
}

/** A PDF whose one page is this picture, as a scanner makes it. */
export async function scanOf(picture: Sharp): Promise<Buffer> {
  const { data, info } = await picture.toColourspace("srgb").jpeg().toBuffer({ resolveWithObject: true });
  const content = `595 0 0 ${(595 * info.height) / info.width} 0 0 cm /X Do`;
  return pdf({ content, extra: pdfJpeg(data, info.width, info.height) });
}

/** A Windows bitmap with 24 bits a pixel, or with fewer and a palette of black and white. */
export async function bmpOf(picture: Sharp, depth: 1 | 4 | 8 | 24): Promise<Buffer> {
  const { data, info } = await picture.toColourspace("b-w").raw().toBuffer({ resolveWithObject: true });
  const [start, stride] = [62, Math.ceil((info.width * depth) / 32) * 4];
  const file = Buffer.alloc(start + stride * info.height)
    .fill("BM", 0, 2)
    .fill(255, 58, 61);
  for (const [at, value] of Object.entries({ 10: start, 14: 40, 18: info.width, 22: info.height, 28: depth }))
    file.writeUInt32LE(value, Number(at));
  for (const [index, grey] of data.entries()) {
    const bit = (index % info.width) * depth;
    const at = start + (info.height - 1 - Math.floor(index / info.width)) * stride + (bit >> 3);
    if (depth === 24) file.fill(grey, at, at + 3);
    else if (grey > 127) file.writeUInt8(file.readUInt8(at) | (1 << (8 - depth - (bit & 7))), at);
  }
  return file;
}
