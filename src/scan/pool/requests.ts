// What the pool can ask of a scanner process, and how each request and its result fit into a frame.
// A result is bounded, as the main process reads it with no deadline over it.
import type { JudgedLink } from "../../detect/assessment.js";
import type { ScanContext } from "../../detect/context.js";
import type { Edit } from "../../edit/edit.js";
import { type EditPlan, planEdits } from "../../edit/plan-edits.js";
import type { Scan, Scanner } from "../scanner.js";
import type { Result } from "./frames.js";

/** Bytes. Reading text takes up to fifteen times its size, and a process is slow to give that back. */
export const HUGE_MESSAGE_SIZE = 8 * 1024 * 1024;

/** The message is the frame's bytes. */
export type Request =
  | { readonly kind: "scan"; readonly context: ScanContext }
  | { readonly kind: "url"; readonly context: ScanContext; readonly url: string }
  | { readonly kind: "edits"; readonly plan: EditPlan; readonly clickKey: readonly number[] };

/** Room for several thousand ordinary links. All links are judged, and past this the riskiest are reported. */
const MAX_LINK_CHARS = 2_000_000;
/** What a link takes in JSON besides its own text. */
const LINK_OVERHEAD_CHARS = 100;

export function editsRequest(plan: EditPlan): Request {
  return { kind: "edits", plan, clickKey: [...(plan.click?.key ?? [])] };
}

export function scanIn({ value }: Result): Scan {
  const scan = value as Scan;
  for (const link of scan.assessment.links as readonly { url: string; target: string }[]) link.target ||= link.url;
  return scan;
}

export function editsIn({ value, bytes }: Result): Edit[] {
  return [...(value as Edit[]), ...(bytes?.length ? [{ kind: "replace-body", body: bytes } as const] : [])];
}

export async function carryOut(scanner: Scanner, request: Request, raw: Buffer): Promise<Result> {
  switch (request.kind) {
    case "url":
      return { value: scanner.checkUrl(request.url, request.context) };
    case "scan":
      return { value: shortened(bounded(await scanner.scan(raw, request.context))) };
    case "edits": {
      const { plan, clickKey } = request;
      const edits = planEdits(raw, { ...plan, click: plan.click && { ...plan.click, key: Buffer.from(clickKey) } });
      const bytes = edits.find((edit) => edit.kind === "replace-body")?.body;
      return { value: edits.filter(({ kind }) => kind !== "replace-body"), bytes };
    }
  }
}

/** Links are most of a result, and nine in ten lead where they say. `scanIn` fills those targets in again. */
function shortened(scan: Scan): Scan {
  const links = scan.assessment.links.map((link) => (link.target === link.url ? { ...link, target: "" } : link));
  return { ...scan, assessment: { ...scan.assessment, links } };
}

function bounded(scan: Scan): Scan {
  const { risk, links } = scan.assessment;
  // It would reach no threshold, and pass as clean.
  if (Number.isNaN(risk)) throw new Error("The risk is not a number");
  if (links.reduce((sum, link) => sum + charsOf(link), 0) <= MAX_LINK_CHARS) return scan;
  let room = MAX_LINK_CHARS;
  const riskiest = links
    .toSorted((a, b) => b.risk - a.risk)
    .filter((link) => {
      const fits = charsOf(link) <= room;
      if (fits) room -= charsOf(link);
      return fits;
    });
  return { ...scan, assessment: { ...scan.assessment, links: riskiest } };
}

function charsOf({ url, target, text }: JudgedLink): number {
  return url.length + target.length + text.length + LINK_OVERHEAD_CHARS;
}
