// Loads the wording models of cross-validation, so that each message is judged by one that did not learn from it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadWordingModel, type WordingModel } from "../../src/detect/wording/wording-model.js";

export interface Fold {
  readonly fold: number;
  readonly wording: WordingModel;
}

/** Gives the fold of a message by its ID. */
export async function loadFolds(folder: string): Promise<(id: string) => Fold> {
  const numbers: Record<string, number> = JSON.parse(readFileSync(join(folder, "folds.json"), "utf8"));
  const folds: Fold[] = [];
  for (const fold of new Set(Object.values(numbers))) {
    folds[fold] = { fold, wording: await loadWordingModel(join(folder, `fold-${fold}`)) };
  }
  return (id) => folds[numbers[id] as number] as Fold;
}
