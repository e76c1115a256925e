// Makes pictures of text. PDFium draws them with the font that it carries, so the machine needs none.
import sharp from "sharp";
import { heap, pdfium, withRoom } from "../../plugins/pdf/pdfium.js";
import { pdf } from "./documents.js";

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
