// Which models a site has chosen, as files in DATA_DIR/models: the command writes the choice, and each running
// gateway answers with what it serves. Both are replaced in one step, so a reader never sees half of one.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installedPath } from "../installation.js";
import { writeWhole } from "../write-whole.js";

export interface ModelSettings {
  readonly dataDir: string;
  readonly models?: string | undefined;
}

export interface Choice {
  /** Tells an answer to this choice from one to an earlier choice. */
  readonly serial: number;
  /** The copies to use and to go back to, latest first. Behind them stand the configured models. */
  readonly ids: readonly string[];
}

export interface Answer {
  readonly serial: number;
  readonly folder: string;
  /** Why it does not serve the chosen models. */
  readonly refused?: string | undefined;
}

/** A running gateway touches its answer every second, so that one left by a crash shows its age. */
export const ANSWER_FILE = /^serving-\d+\.json$/;

export function modelsPath({ dataDir }: ModelSettings, ...names: string[]): string {
  return join(dataDir, "models", ...names);
}

export const choiceFile = (settings: ModelSettings): string => modelsPath(settings, "chosen.json");
export const answerFile = (settings: ModelSettings): string => modelsPath(settings, `serving-${process.pid}.json`);

export function readChoice(settings: ModelSettings): Choice {
  try {
    const { serial, ids }: Choice = JSON.parse(readFileSync(choiceFile(settings), "utf8"));
    return { serial, ids: ids.map(String) };
  } catch {
    // Most sites never choose, and `scan` may run as a user who is kept out of the data folder.
    return { serial: 0, ids: [] };
  }
}

export function configuredModels({ models }: ModelSettings): string {
  return models ?? installedPath("models");
}

export function modelsInUse(
  settings: ModelSettings,
  { ids: [id] }: Pick<Choice, "ids"> = readChoice(settings),
): string {
  return id ? modelsPath(settings, id) : configuredModels(settings);
}

export function publish(file: string, value: Choice | Answer): void {
  writeWhole(file, (partial) => writeFileSync(partial, JSON.stringify(value)));
}
