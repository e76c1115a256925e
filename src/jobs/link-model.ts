// The link model for the few questions that are asked without a scanner. It loads in a hundredth of a second.
import { join } from "node:path";
import type { LinkModel } from "../detect/links/link-model.js";
import type { Place } from "../detect/links/place.js";
import { type ModelSettings, modelsInUse } from "../models/choice.js";

export interface LinkKnowledge extends LinkModel {
  placeOf(host: string): Place;
}

let loaded: { folder: string; model: Promise<LinkKnowledge> } | undefined;

async function load(folder: string): Promise<LinkKnowledge> {
  const { loadLinkModel } = await import("../detect/links/link-model.js");
  const { readModelFiles } = await import("../detect/links/model-files.js");
  const { placeOf } = await import("../detect/links/place.js");
  const { sites } = readModelFiles(folder);
  return { ...loadLinkModel(folder), placeOf: (host) => placeOf(host, sites) };
}

export function linkModelOf(config: ModelSettings): Promise<LinkKnowledge> {
  const folder = join(modelsInUse(config), "links");
  if (loaded?.folder !== folder) {
    loaded = { folder, model: load(folder) };
    loaded.model.catch(() => {
      loaded = undefined;
    });
  }
  return loaded.model;
}
