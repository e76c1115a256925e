// Reads attached PDFs with PDF.js: their links, their words, the files in them, and their pictures and shapes,
// which go on to the QR plugin. No script in a PDF is run, and nothing is fetched.
import "./polyfills.js";
import { extractAttachments, extractImages, getDocumentProxy } from "unpdf";
import type { PDFDocumentProxy, PDFPageProxy } from "unpdf/pdfjs";
import { type CreatePlugin, findTextLinks, type Report } from "../../src/plugins/api.js";
import { drawShapes } from "./drawing.js";

const MAX_LINK_PAGES = 300;
/** A lure must meet its reader soon. Text and pictures are read on these first pages, and on the last. */
const CLOSELY_READ_PAGES = 4;
const MAX_IMAGE_PIXELS = 16_000_000;
const MIN_IMAGE_SIDE_PX = 21;
const MAX_PAGE_IMAGES = 30;
const SMALL_IMAGE_SIDE_PX = 100;

const create: CreatePlugin = () => ({
  async inspectFile({ filename, content }, report) {
    report.checkTime();
    // PDF.js takes the bytes for its own, so it gets a copy.
    const pdf = await getDocumentProxy(new Uint8Array(content()), {
      verbosity: 0,
      maxImageSize: MAX_IMAGE_PIXELS,
      useSystemFonts: false,
      disableFontFace: true,
    });
    try {
      for (let number = 1; number <= Math.min(pdf.numPages, MAX_LINK_PAGES); number++) {
        report.checkTime();
        const page = await pdf.getPage(number);
        for (const { url, unsafeUrl } of await page.getAnnotations()) {
          if (url ?? unsafeUrl) report.link({ url: url ?? unsafeUrl }, "pdf");
        }
        if (number > CLOSELY_READ_PAGES && number < pdf.numPages) continue;
        await readText(page, report);
        await readPictures(pdf, page, `${filename} (page ${number})`, report);
      }
      for (const inner of await extractAttachments(pdf))
        report.file(`${filename}/${inner.filename}`, Buffer.from(inner.data));
      if (pdf.numPages > MAX_LINK_PAGES) throw new Error("too many pages");
    } finally {
      await pdf.loadingTask.destroy();
    }
  },
});
export default create;

async function readText(page: PDFPageProxy, report: Report): Promise<void> {
  const { items } = await page.getTextContent();
  const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
  report.text(text);
  for (const url of findTextLinks(text)) report.link({ url }, "pdf");
}

async function readPictures(pdf: PDFDocumentProxy, page: PDFPageProxy, name: string, report: Report): Promise<void> {
  const shapes = drawShapes(await page.getOperatorList(), page.getViewport({ scale: 1 }));
  if (shapes) report.file(name, shapes);
  const images = await extractImages(pdf, page.pageNumber);
  // A picture that is placed many times comes with the same data each time.
  const distinct = new Map(images.map((image) => [image.data, image]));
  const large = [...distinct.values()].filter(({ width, height }) => Math.min(width, height) >= MIN_IMAGE_SIDE_PX);
  for (const { data, width, height } of large.slice(0, MAX_PAGE_IMAGES))
    report.file(name, toGreyBitmap(data, width, height));
}

/** RGBA on white paper, as a PGM file. A picture with one pixel for each module of a code is enlarged. */
function toGreyBitmap(rgba: Uint8Array, width: number, height: number): Buffer {
  const scale = Math.max(width, height) < SMALL_IMAGE_SIDE_PX ? 3 : 1;
  const header = `P5\n${width * scale} ${height * scale}\n255\n`;
  const bitmap = Buffer.alloc(header.length + width * height * scale ** 2);
  let out = bitmap.write(header);
  for (let y = 0; y < height * scale; y++) {
    const row = Math.floor(y / scale) * width;
    for (let x = 0; x < width * scale; x++) {
      const at = 4 * (row + Math.floor(x / scale));
      const grey = ((rgba[at] ?? 0) + 2 * (rgba[at + 1] ?? 0) + (rgba[at + 2] ?? 0)) / 4;
      bitmap[out++] = 255 - ((255 - grey) * (rgba[at + 3] ?? 0)) / 255;
    }
  }
  return bitmap;
}
