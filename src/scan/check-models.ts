// Proves that a model folder is whole, and that this code gets from it the scores that training got.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadFusionWeights } from "../detect/fusion.js";
import { loadLinkModel } from "../detect/links/link-model.js";
import { loadSentenceModel } from "../detect/wording/sentence-model.js";
import { loadStudent, WINDOW } from "../detect/wording/student.js";
import { loadTextLayout } from "../detect/wording/text-layout.js";
import { checksumsOf } from "../models/checksums.js";
import { type Manifest, readManifest } from "../models/manifest.js";
import { UserError } from "../user-error.js";
import { loadScanner } from "./load-scanner.js";

/** In log-odds. Processors round differently. */
const TOLERANCE = 1e-3;

interface WordingProbe {
  readonly subject: string;
  readonly text: string;
  readonly tokens: number[];
  readonly student: number;
  readonly skimmer: number;
  /** The sum of the sentence model's outputs. */
  readonly sentence: number;
}

/** Throws a UserError at the first fault. */
export async function checkModelFolder(folder: string): Promise<Manifest & { probes: number }> {
  const manifest = readManifest(folder);
  let passed: boolean[];
  try {
    compareChecksums(folder, manifest);
    await (await loadScanner({ models: folder })).close();
    passed = [...probeLinks(join(folder, "links")), ...(await probeWording(join(folder, "wording")))];
  } catch (error) {
    const { code, path } = error as NodeJS.ErrnoException;
    if (!code || !path) throw error;
    throw new UserError(`${path} cannot be read (${code}); copy the folder again, for this user to read`);
  }
  const failed = passed.filter((ok) => !ok).length;
  if (failed > 0) {
    throw new UserError(
      `the models in ${folder} score ${failed} of ${passed.length} probes otherwise than in training; ` +
        "train them again with this Mailweir",
    );
  }
  const { intercept, weights } = loadFusionWeights(join(folder, "fusion.json"));
  if (!weights || ![intercept, ...Object.values(weights)].every(Number.isFinite)) {
    throw new UserError(`fusion.json in ${folder} has a weight that is no number; train the models again`);
  }
  return { ...manifest, probes: passed.length };
}

function compareChecksums(folder: string, { files }: Manifest): void {
  const found = checksumsOf(folder);
  const path = Object.keys(files).find((each) => found[each] !== files[each]);
  if (path === undefined) return;
  const fault = found[path] ? "has changed since training" : "is missing";
  throw new UserError(`${join(folder, path)} ${fault}; copy the whole folder again, or train again`);
}

function readProbes<Probe>(folder: string): Probe[] {
  const lines = readFileSync(join(folder, "probes.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

function probeLinks(folder: string): boolean[] {
  const model = loadLinkModel(folder);
  const probes = readProbes<{ target: string; score: number }>(folder);
  return probes.map(({ target, score }) => Math.abs(model.score(target) - score) < TOLERANCE);
}

async function probeWording(folder: string): Promise<boolean[]> {
  const layOut = loadTextLayout(folder);
  const { asks, lures } = loadSentenceModel(folder);
  const sum = (values: Float32Array): number => values.reduce((total, value) => total + value);
  const student = await loadStudent(join(folder, "student.onnx"));
  const passed: boolean[] = [];
  for (const probe of readProbes<WordingProbe>(folder)) {
    const { tokens, skim } = layOut(probe.subject, probe.text);
    const window = tokens.slice(0, WINDOW);
    const { shares } = await student.read(window);
    passed.push(
      window.join() === probe.tokens.join() &&
        Math.abs(sum(shares) - probe.student) < TOLERANCE &&
        Math.abs(skim.score(0, window.length) - probe.skimmer) < TOLERANCE &&
        Math.abs(sum(asks(window, 0, window.length)) + sum(lures(window, 0, window.length)) - probe.sentence) <
          TOLERANCE,
    );
  }
  await student.close();
  return passed;
}
