// Messages with our edits in them, made without a scanner.
import type { Assessment } from "../../src/detect/assessment.js";
import { applyEdits } from "../../src/edit/apply-edits.js";
import { type EditPlan, planEdits } from "../../src/edit/plan-edits.js";

export const CLICK = { publicUrl: "https://review.example.org", key: Buffer.alloc(32, 7), message: "m1" };

export const ASSESSMENT: Assessment = {
  risk: 0.72,
  lure: "credential",
  reasons: [{ code: "link-odd-name", evidence: { host: "pay-secure.example" }, weight: 2 }],
  contributions: [],
  sentences: [],
  action: "credential",
  links: [],
};

export const PLAN: EditPlan = {
  assessment: ASSESSMENT,
  verdict: "suspicious",
  action: "rewrite",
  language: "en",
  authservId: "mailweir.mx.example.org",
  click: CLICK,
};

/** A string stands for its latin1 bytes. */
export function edited(message: Buffer | string, plan: Partial<EditPlan> = {}): Buffer {
  const raw = typeof message === "string" ? Buffer.from(message, "latin1") : message;
  return Buffer.concat(applyEdits(raw, planEdits(raw, { ...PLAN, ...plan })));
}

export function lines(...parts: string[]): string {
  return `${parts.join("\r\n")}\r\n`;
}
