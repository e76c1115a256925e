// A held message as it is released: under our trace and headers, without forged ones, and otherwise byte for byte.
import { authservIdOf } from "../config/sections/dns.js";
import { applyEdits, lineEndOf } from "../edit/apply-edits.js";
import { planEdits } from "../edit/plan-edits.js";
import { splitHeaderBlock } from "../mail/header-block.js";
import { RELEASED_HEADER } from "../store/quarantine.js";
import type { PostParts } from "./post.js";

export async function releasedCopy(id: string, { config, store, policy }: PostParts): Promise<Buffer | undefined> {
  const [copy, raw] = [await store.quarantine.get(id), await store.quarantine.raw(id)];
  if (!copy || !raw) return undefined;
  const edits = planEdits(raw, {
    assessment: copy.assessment,
    // Or a rule of the mailbox would file into Junk what a person has just vouched for.
    verdict: copy.label === "legitimate" ? "clean" : copy.verdict,
    action: "deliver",
    language: policy.settingsFor(copy.recipient).language,
    authservId: authservIdOf(config),
  });
  const pieces = applyEdits(raw, [{ kind: "add-header", name: RELEASED_HEADER, value: copy.id }, ...edits]);
  // An mbox separator is passed over only on the first line. Below the trace, it would end the headers.
  const { start } = splitHeaderBlock(raw);
  const trace = Buffer.from(copy.trace.replaceAll("\r\n", lineEndOf(raw)));
  return Buffer.concat(pieces.toSpliced(start > 0 ? 1 : 0, 0, trace));
}
