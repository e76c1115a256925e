// The kinds of scam that the wording model tells apart, in the order of its outputs.
import { CONSTANTS } from "./constants.js";

export type Lure = keyof typeof CONSTANTS.lures;
export const LURES = Object.keys(CONSTANTS.lures) as [Lure, ...Lure[]];
