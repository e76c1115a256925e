// What the pool can ask of a scanner process, and how each request and its result fit into a frame.
// A result is bounded, as the main process reads it with no deadline over it.

import type { JudgedLink } from "../../detect/assessment.js";
import type { ScanContext } from "../../detect/context.js";
import type { Edit } from "../../edit/edit.js";
import { type EditPlan, planEdits } from "../../edit/plan-edits.js";
import { TooCostly } from "../../plugins/errors.js";
import type { Effort, Place } from "../../plugins/inspection.js";
import { listedLinks } from "../listed-links.js";
import type { Scan, Scanner } from "../scanner.js";
import { PLACE_MARK, type Result } from "./frames.js";

/** Bytes. Reading text takes up to fifteen times its size, and a process is slow to give that back. */
export const HUGE_MESSAGE_SIZE = 8 * 1024 * 1024;

/** The message is the frame's bytes. */
export type Request =
  | ({ readonly kind: "scan"; readonly context: ScanContext } & Pick<Effort, "quick" | "fatal">)
  | { readonly kind: "url"; readonly context: ScanContext; readonly url: string }
  | { readonly kind: "listed"; readonly context: ScanContext; readonly urls: readonly string[] }
  | { readonly kind: "edits"; readonly plan: EditPlan; readonly clickKey: readonly number[] };

/** The value that a quick scan gives for a message that belongs in the other lane. */
export const TOO_COSTLY = "too costly";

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
    case "listed":
      return { value: listedLinks(scanner, request.urls, request.context) };
    case "scan":
      return scanned(scanner, request, raw);
    case "edits": {
      const { plan, clickKey } = request;
      const edits = planEdits(raw, { ...plan, click: plan.click && { ...plan.click, key: Buffer.from(clickKey) } });
      const bytes = edits.find((edit) => edit.kind === "replace-body")?.body;
      return { value: edits.filter(({ kind }) => kind !== "replace-body"), bytes };
    }
  }
}

async function scanned(
  scanner: Scanner,
  { context, quick, fatal }: Request & { kind: "scan" },
  raw: Buffer,
): Promise<Result> {
  let runaway: boolean | undefined;
  const onRunaway = (): void => {
    runaway = true;
  };
  const onPlace = quick
    ? undefined
    : (place?: Place) => process.stderr.write(`\n${PLACE_MARK}${JSON.stringify(place ?? null)}\n`);
  try {
    return {
      value: shortened(bounded(await scanner.scan(raw, context, { quick, fatal, onPlace, onRunaway }))),
      runaway,
    };
  } catch (error) {
    if (error instanceof TooCostly) return { value: TOO_COSTLY, runaway };
    throw error;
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
