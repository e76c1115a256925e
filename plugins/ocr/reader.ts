// The thread that runs Tesseract, as WebAssembly and with data from a package, so it needs no network.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gunzipSync } from "node:zlib";
import { simd } from "wasm-feature-detect";
import type { SetUpThread } from "../../src/plugins/api.js";

/** The part of tesseract.js-core that is used here. It has no types of its own. */
interface Tesseract {
  readonly FS: { writeFile(path: string, data: Uint8Array): void; unlink(path: string): void };
  readonly TessBaseAPI: new () => {
    Init(folder: null, language: string, engine: number): number;
    SetVariable(name: string, value: string): void;
    SetImageFile(orientation: number, angle: number): number;
    GetUTF8Text(): string;
    MeanTextConf(): number;
  };
}

export interface Recognised {
  readonly text: string;
  /** From 0 to 100. */
  readonly confidence: number;
}

const LSTM_ONLY = 1;
const FIND_COLUMNS = "3";
const require = createRequire(import.meta.url);

/** The job is a PGM file. */
const setUp: SetUpThread<Uint8Array, Recognised> = async () => {
  const load = require(`tesseract.js-core/tesseract-core${(await simd()) ? "-simd" : ""}-lstm`);
  const tesseract: Tesseract = await load({ print: () => {}, printErr: () => {} });
  const data = readFileSync(require.resolve("@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz"));
  tesseract.FS.writeFile("eng.traineddata", gunzipSync(data));
  const api = new tesseract.TessBaseAPI();
  if (api.Init(null, "eng", LSTM_ONLY) !== 0) throw new Error("Tesseract refuses its data");
  tesseract.FS.unlink("eng.traineddata");
  api.SetVariable("tessedit_pageseg_mode", FIND_COLUMNS);
  return (picture, send) => {
    tesseract.FS.writeFile("/input", picture);
    if (api.SetImageFile(1, 0) !== 0) throw new Error("Tesseract cannot read the picture");
    send({ text: api.GetUTF8Text(), confidence: api.MeanTextConf() });
  };
};
export default setUp;
