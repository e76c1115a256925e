// Runs the distilled transformer on one window of tokens, on the calling thread.
import { createRequire } from "node:module";
import type * as Onnx from "onnxruntime-node";
import { LURES } from "../reason.js";

/** The most tokens that the student reads at once. */
export const WINDOW = 128;

export interface Reading {
  readonly logOdds: number;
  /** The log-odds of each of LURES. */
  readonly lures: Float32Array;
  /** Each token's share of `logOdds`. */
  readonly shares: Float32Array;
}

export interface Student {
  read(tokens: readonly number[]): Promise<Reading>;
  close(): Promise<void>;
}

export async function loadStudent(path: string): Promise<Student> {
  // An import would first have Node scan this CommonJS package for its exports, at every start.
  const { InferenceSession, Tensor }: typeof Onnx = createRequire(import.meta.url)("onnxruntime-node");
  const session = await InferenceSession.create(path, { intraOpNumThreads: 1, interOpNumThreads: 1 });
  return {
    async read(tokens: readonly number[]): Promise<Reading> {
      const { scores } = await session.run({ tokens: new Tensor("int32", new Int32Array(tokens)) });
      const values = scores?.data as Float32Array;
      const shares = values.subarray(LURES.length);
      return {
        logOdds: shares.reduce((sum, share) => sum + share, 0),
        lures: values.subarray(0, LURES.length),
        shares,
      };
    },
    close: () => session.release(),
  };
}
