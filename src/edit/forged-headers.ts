// Finds the headers that a sender wrote in our name. None survives, however many bytes of headers stand before it.
import { isWrittenBy, parseResults } from "../auth/results-header.js";
import type { HeaderBlock } from "../mail/header-block.js";
import { numbered } from "./apply-edits.js";
import type { Edit } from "./edit.js";
import { withoutLateForgeries } from "./late-forgeries.js";

export function removeForged(raw: Buffer, { fields, end, bodyStart }: HeaderBlock, authservId: string): Edit[] {
  const goesOn = bodyStart === end && end < raw.length;
  const suspects = fields.filter(({ name }) => name.startsWith("x-mailweir-") || name === "authentication-results");
  const edits = numbered(suspects)
    .filter((field) => {
      if (field.name !== "authentication-results") return true;
      const header = parseResults(field.value);
      // The last field may have been cut off before its author was named.
      return isWrittenBy(header, authservId) || (goesOn && field.end === end && header.results.length === 0);
    })
    .map(({ name, occurrence }): Edit => ({ kind: "remove-header", name, occurrence }));
  const hasLateOnes = goesOn && withoutLateForgeries(raw.subarray(end)).length > 1;
  return hasLateOnes ? [...edits, { kind: "remove-late-forgeries" }] : edits;
}
