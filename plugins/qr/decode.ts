// Asks ZXing for the codes in a picture. It is loaded when the first picture that seems to hold one comes by.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { ReaderOptions, readBarcodes } from "zxing-wasm/reader";
import { type Grey, PluginFault, type Report, toPgm } from "../../src/plugins/api.js";

const OPTIONS: ReaderOptions = {
  formats: ["QRCode"],
  tryHarder: true,
  tryRotate: false,
  tryInvert: true,
  maxNumberOfSymbols: 8,
};

let loading: Promise<typeof readBarcodes> | undefined;

async function loadZxing(): Promise<typeof readBarcodes> {
  try {
    const { prepareZXingModule, readBarcodes } = await import("zxing-wasm/reader");
    // The library's default is to fetch its WebAssembly from the internet.
    const wasm = readFileSync(createRequire(import.meta.url).resolve("zxing-wasm/reader/zxing_reader.wasm"));
    await prepareZXingModule({ overrides: { wasmBinary: new Uint8Array(wasm).buffer }, fireImmediately: true });
    return readBarcodes;
  } catch (cause) {
    throw new PluginFault("QR codes cannot be read, as ZXing does not load", cause);
  }
}

/** The text of each code. */
export async function decodeQrCodes(picture: Grey, report: Report): Promise<string[]> {
  loading ??= loadZxing();
  const read = await report.setUp(loading);
  return (await read(toPgm(picture), OPTIONS)).map(({ text }) => text);
}
