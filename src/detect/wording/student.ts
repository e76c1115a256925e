// Runs the distilled transformer on one window of tokens, on the calling thread.

import { createRequire } from "node:module";
import type * as Onnx from "onnxruntime-node";
import { CONSTANTS } from "../constants.js";
import { LURES } from "../lure.js";

/** The most tokens that the student reads at once. */
export const WINDOW = CONSTANTS.window;

export interface Reading {
  /** The log-odds of each of LURES. */
  readonly lures: Float32Array;
  /** Each token's share of the log-odds of phishing, which are their sum. */
  readonly shares: Float32Array;
}

export interface Student {
  read(tokens: readonly number[]): Promise<Reading>;
  close(): Promise<void>;
}

export async function loadStudent(path: string): Promise<Student> {
  // Left alone, onnxruntime keeps a device ID in the home folder and reports its use to Microsoft.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  // An import would first have Node scan this CommonJS package for its exports, at every start.
  const { InferenceSession, Tensor }: typeof Onnx = createRequire(import.meta.url)("onnxruntime-node");
  const session = await InferenceSession.create(path, { intraOpNumThreads: 1, interOpNumThreads: 1 });
  return {
    async read(tokens: readonly number[]): Promise<Reading> {
      const { scores } = await session.run({ tokens: new Tensor("int32", new Int32Array(tokens)) });
      const values = scores?.data as Float32Array;
      return { lures: values.subarray(0, LURES.length), shares: values.subarray(LURES.length) };
    },
    close: () => session.release(),
  };
}
