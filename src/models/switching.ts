// Changes the chosen models, and waits for the running gateways to follow. If one cannot, the earlier choice returns.
// The gateway loads a copy, so the folder that was named may be moved, or trained into again.

import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../user-error.js";
import { writeWhole } from "../write-whole.js";
import { ANSWER_FILE, type Answer, choiceFile, type ModelSettings, modelsPath, publish, readChoice } from "./choice.js";
import { CARD, MANIFEST, type Manifest } from "./manifest.js";

/** Each takes about 12 MB. */
const KEPT_COPIES = 5;
const ANSWER_WITHIN_MS = 60_000;
const GONE_AFTER_MS = 10_000;
const LOOK_EVERY_MS = 100;

/** One from each gateway that runs on this data folder. */
export function runningAnswers(settings: ModelSettings): Answer[] {
  const names = existsSync(modelsPath(settings)) ? readdirSync(modelsPath(settings)) : [];
  return names
    .filter((name) => ANSWER_FILE.test(name))
    .map((name) => modelsPath(settings, name))
    .filter((file) => Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < GONE_AFTER_MS)
    .map((file) => JSON.parse(readFileSync(file, "utf8")));
}

/** `manifest` is that of a folder that passed its check. */
export function keepCopy(settings: ModelSettings, folder: string, { id, files }: Manifest): void {
  writeWhole(modelsPath(settings, id), (partial) => {
    for (const path of [...Object.keys(files), MANIFEST, ...(existsSync(join(folder, CARD)) ? [CARD] : [])]) {
      mkdirSync(dirname(join(partial, path)), { recursive: true });
      copyFileSync(join(folder, path), join(partial, path));
    }
    rmSync(modelsPath(settings, id), { recursive: true, force: true });
  });
}

/** Gives the number of gateways that switched. */
export async function switchTo(settings: ModelSettings, ids: readonly string[]): Promise<number> {
  const before = readChoice(settings);
  const choice = { serial: before.serial + 1, ids: ids.slice(0, KEPT_COPIES) };
  publish(choiceFile(settings), choice);
  const answers = await answersTo(settings, choice.serial);
  const refused = answers ? answers.find((answer) => answer.refused)?.refused : "it does not answer; see its log";
  if (refused) {
    publish(choiceFile(settings), { serial: choice.serial + 1, ids: before.ids });
    throw new UserError(`the gateway keeps its models: ${refused}`);
  }
  for (const entry of readdirSync(modelsPath(settings), { withFileTypes: true })) {
    const unused = entry.isDirectory() && /^[\da-f]+$/.test(entry.name) && !choice.ids.includes(entry.name);
    if (unused) rmSync(modelsPath(settings, entry.name), { recursive: true });
  }
  return answers?.length ?? 0;
}

async function answersTo(settings: ModelSettings, serial: number): Promise<Answer[] | undefined> {
  for (const end = Date.now() + ANSWER_WITHIN_MS; Date.now() < end; await sleep(LOOK_EVERY_MS)) {
    const answers = runningAnswers(settings);
    if (answers.every((answer) => answer.serial === serial)) return answers;
  }
  return undefined;
}
