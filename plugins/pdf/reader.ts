// The thread that reads a PDF. It sends each finding at once, links before text and text before pictures, so that
// what is cheap to find counts even if the rest passes the limit.
import type { SetUpThread, UnreadCause } from "../../src/plugins/api.js";
import { bytesFrom, heap, numbersFrom, pdfium, stringFrom, withRoom } from "./pdfium.js";
import { type PagePicture, picturesOf } from "./pictures.js";

export interface PdfJob {
  readonly bytes: Uint8Array;
  readonly passwords: readonly string[];
}

export type PdfFinding =
  | { readonly kind: "link"; readonly url: string }
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "file"; readonly name: string; readonly bytes: Uint8Array }
  | { readonly kind: "picture"; readonly page: number; readonly picture: PagePicture }
  | { readonly kind: "unread"; readonly cause: UnreadCause };

type Send = (finding: PdfFinding, moved?: Uint8Array) => void;

const LINK_PAGES = 2000;
/** A lure must meet its reader soon. Text and pictures are read on these first pages, and on the last. */
const [TEXT_PAGES, PICTURE_PAGES] = [20, 6];
const MAX_FILE_BYTES = 50 * 1024 * 1024;
/** From fpdfview.h, fpdf_annot.h and fpdf_doc.h. */
const [ERROR_PASSWORD, ERROR_SECURITY, FILE_ATTACHMENT, WIDGET, ACTION_URI] = [4, 5, 17, 20, 3];

const setUp: SetUpThread<PdfJob, PdfFinding> =
  async () =>
  ({ bytes, passwords }, send) =>
    withRoom(bytes.length, (address) => {
      heap.HEAPU8.set(bytes, address);
      for (const password of ["", ...passwords]) {
        const document = pdfium.FPDF_LoadMemDocument(address, bytes.length, password);
        if (document === 0) continue;
        readDocument(document, send);
        pdfium.FPDF_CloseDocument(document);
        return;
      }
      const isLocked = [ERROR_PASSWORD, ERROR_SECURITY].includes(pdfium.FPDF_GetLastError());
      send({ kind: "unread", cause: isLocked ? "password" : "damaged" });
    });
export default setUp;

function readDocument(document: number, send: Send): void {
  const pages = pdfium.FPDF_GetPageCount(document);
  for (let index = 0; index < pdfium.FPDFDoc_GetAttachmentCount(document); index++) {
    readFile(pdfium.FPDFDoc_GetAttachment(document, index), send);
  }
  for (let index = 0; index < Math.min(pages, LINK_PAGES); index++) readAnnotations(document, index, send);
  const first = Array.from({ length: Math.min(pages - 1, TEXT_PAGES) }, (_, index) => index);
  let leftOut = pages > TEXT_PAGES + 1;
  for (const index of [...first, pages - 1]) {
    const page = pdfium.FPDF_LoadPage(document, index);
    if (page === 0) {
      send({ kind: "unread", cause: "damaged" });
      continue;
    }
    const text = textOf(page);
    send({ kind: "text", text });
    if (index < PICTURE_PAGES || index === pages - 1) {
      for (const picture of picturesOf(page, text)) {
        send({ kind: "picture", page: index + 1, picture }, picture instanceof Uint8Array ? picture : picture.data);
      }
    } else leftOut ||= text.trim() === "";
    pdfium.FPDF_ClosePage(page);
  }
  if (leftOut) send({ kind: "unread", cause: "length" });
}

/** These calls leave the page's content unparsed. */
function readAnnotations(document: number, pageIndex: number, send: Send): void {
  const count = pdfium.EPDFPage_GetAnnotCountRaw(document, pageIndex);
  for (let index = 0; index < count; index++) {
    const annotation = pdfium.EPDFPage_GetAnnotRaw(document, pageIndex, index);
    const subtype = pdfium.FPDFAnnot_GetSubtype(annotation);
    if (subtype === FILE_ATTACHMENT) readFile(pdfium.FPDFAnnot_GetFileAttachment(annotation), send);
    const action = pdfium.FPDFLink_GetAction(linkOf(annotation, subtype));
    if (pdfium.FPDFAction_GetType(action) === ACTION_URI) {
      const url = stringFrom((address, size) => pdfium.FPDFAction_GetURIPath(document, action, address, size), "utf8");
      send({ kind: "link", url });
    }
    pdfium.FPDFPage_CloseAnnot(annotation);
  }
}

/**
 * A form's button opens an address as a link does, but FPDFAnnot_GetLink refuses it. What that function gives is the
 * annotation's dictionary, which this build keeps in the second word behind the handle. A test holds it to that.
 */
function linkOf(annotation: number, subtype: number): number {
  return subtype === WIDGET ? (heap.HEAPU32[annotation / 4 + 1] ?? 0) : pdfium.FPDFAnnot_GetLink(annotation);
}

function readFile(attachment: number, send: Send): void {
  const name = stringFrom((address, size) => pdfium.FPDFAttachment_GetName(attachment, address, size), "utf16le");
  const fill = (address: number, size: number): number =>
    numbersFrom("HEAPU32", 1, (at) => pdfium.FPDFAttachment_GetFile(attachment, address, size, at(0)))[0] ?? 0;
  const size = fill(0, 0);
  // Its name alone may tell that it is a program.
  send({ kind: "file", name, bytes: size > MAX_FILE_BYTES ? new Uint8Array() : bytesFrom(fill, size) });
  if (size > MAX_FILE_BYTES) send({ kind: "unread", cause: "limit" });
}

function textOf(page: number): string {
  const textPage = pdfium.FPDFText_LoadPage(page);
  const count = Math.max(0, pdfium.FPDFText_CountChars(textPage));
  const fill = (address: number): number => pdfium.FPDFText_GetText(textPage, 0, count, address);
  // For a page without text, PDFium writes nothing, not even the final zero.
  const utf16 = bytesFrom(fill, count > 0 ? 2 * count + 2 : 0);
  pdfium.FPDFText_ClosePage(textPage);
  // U+FFFE stands for a hyphen at the end of a line.
  return (utf16.toString("utf16le").split("\0", 1)[0] ?? "").replaceAll("\ufffe", "-");
}
