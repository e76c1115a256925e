// What a message can ask its reader to do, honestly or not, in the order of the wording model's outputs.
import { CONSTANTS } from "./constants.js";

export type Ask = keyof typeof CONSTANTS.asks;
export const ASKS = Object.keys(CONSTANTS.asks) as [Ask, ...Ask[]];
