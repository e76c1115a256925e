// PDFium as WebAssembly, with the copying in and out of its memory that its C interface needs.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";

interface Heap {
  readonly HEAPU8: Uint8Array;
  readonly HEAPF32: Float32Array;
  readonly HEAPU32: Uint32Array;
}

const wasm = readFileSync(createRequire(import.meta.url).resolve("@embedpdf/pdfium/pdfium.wasm"));
export const pdfium: WrappedPdfiumModule = await init({
  wasmBinary: new Uint8Array(wasm).buffer,
  print: () => {},
  printErr: () => {},
});
pdfium.PDFiumExt_Init();

/** Its views are replaced whenever the memory grows. */
export const heap = pdfium.pdfium as unknown as Heap;
const { malloc, free } = pdfium.pdfium.wasmExports;

export function withRoom<T>(bytes: number, use: (address: number) => T): T {
  const address = malloc(Math.max(bytes, 1));
  if (address === 0) throw new RangeError("PDFium has no memory left");
  try {
    return use(address);
  } finally {
    free(address);
  }
}

/** A function that tells the size that it needs, and fills a buffer of that size. */
type Fill = (address: number, size: number) => number;

/** The bytes lie in PDFium's memory, and last only while `use` runs. */
export function withBytesFrom<T>(fill: Fill, use: (bytes: Uint8Array) => T, size: number = fill(0, 0)): T {
  return withRoom(size, (address) => {
    fill(address, size);
    return use(heap.HEAPU8.subarray(address, address + size));
  });
}

export function bytesFrom(fill: Fill, size?: number): Buffer {
  return withBytesFrom(fill, (bytes) => Buffer.from(bytes.slice().buffer), size);
}

export function stringFrom(fill: Fill, encoding: BufferEncoding): string {
  return bytesFrom(fill).toString(encoding).replace(/\0$/, "");
}

/** For the functions that write numbers of four bytes through pointers; `at` gives the pointer to each. */
export function numbersFrom(
  kind: keyof Heap,
  count: number,
  fill: (at: (index: number) => number) => unknown,
): number[] {
  return withRoom(4 * count, (address) => {
    heap.HEAPU8.fill(0, address, address + 4 * count);
    fill((index) => address + 4 * index);
    return Array.from(heap[kind].subarray(address / 4, address / 4 + count));
  });
}
