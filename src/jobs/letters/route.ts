// Keeps a letter's way in the letter itself, so that every attempt of the outbox takes the same one.
import type { Port } from "../../delivery/deliver.js";
import { headersOf } from "../../mail/first-headers.js";
import { headerValue } from "../../mail/header-block.js";
import type { Letter } from "./letter.js";

/** RFC 2156 5.3.4 */
export const routeHeaders = ({ direct }: Letter): Record<string, string> => (direct ? { Sensitivity: "Private" } : {});

/** Only for mail that Mailweir wrote. */
export function portOfLetter(raw: Buffer): Port {
  return headerValue(headersOf(raw), "sensitivity") === "Private" ? "direct" : "reinject";
}
