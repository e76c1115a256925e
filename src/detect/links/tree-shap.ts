// Exact TreeSHAP (Lundberg, Erion and Lee, 2018): the values equal LightGBM's pred_contrib.
// A leaf's part in them depends only on which of its path's features the row fails, so each such case is
// worked out when first met and kept. Memory is 2^depth cases a leaf at most.
import type { Attribute, Trees } from "./trees.js";

/** A distinct feature on the way to a node, with the share of training rows that pass its splits there. */
interface Step {
  readonly feature: number;
  readonly share: number;
}

/** What a leaf of value 1 gives to step `own`, when the row fails the steps whose bits are set in `failed`. */
function partOf(path: readonly Step[], failed: number, own: number): number {
  // reach[n]: the chance of reaching the leaf, summed over all ways of knowing n of the other features.
  const reach = [1];
  for (let step = 0; step < path.length; step++) {
    if (step === own) continue;
    const { share } = path[step] as Step;
    const passed = 1 - ((failed >> step) & 1);
    reach.push(0);
    for (let known = reach.length - 1; known >= 0; known--) {
      reach[known] = (reach[known] as number) * share + (known > 0 ? (reach[known - 1] as number) * passed : 0);
    }
  }
  let total = 0;
  // Shapley's weight of one subset: known! (length - 1 - known)! / length!
  let weight = 1 / path.length;
  for (let known = 0; known < reach.length; known++) {
    total += (reach[known] as number) * weight;
    weight *= (known + 1) / (path.length - 1 - known);
  }
  return total * (1 - ((failed >> own) & 1) - (path[own] as Step).share);
}

export function treeShap({ roots, feature, value, right, cover }: Trees): Attribute {
  /** For a split, the position of its feature in the path. */
  const position = new Uint8Array(feature.length);
  const leaves: { node: number; path: readonly Step[] }[] = [];
  function survey(node: number, path: readonly Step[]): void {
    const split = feature[node] as number;
    if (split < 0) {
      leaves.push({ node, path });
      return;
    }
    const earlier = path.findIndex((step) => step.feature === split);
    const at = earlier < 0 ? path.length : earlier;
    position[node] = at;
    for (const child of [node + 1, right[node] as number]) {
      const share = ((path[at]?.share ?? 1) * (cover[child] as number)) / (cover[node] as number);
      survey(child, path.toSpliced(at, 1, { feature: split, share }));
    }
  }
  for (const root of roots) survey(root, []);

  const splits = Int32Array.from(feature.keys()).filter((node) => (feature[node] as number) >= 0);
  const leafNodes = Int32Array.from(leaves, ({ node }) => node);
  const lengths = Uint8Array.from(leaves, ({ path }) => path.length);
  const pathFeatures = Uint8Array.from(leaves.flatMap(({ path }) => path.map((step) => step.feature)));
  const parts = new Float64Array(lengths.reduce((size, length) => size + (length << length), 0)).fill(Number.NaN);
  const failures = new Int32Array(feature.length);

  function workOut(leaf: number, failed: number, first: number): void {
    const { node, path } = leaves[leaf] as (typeof leaves)[number];
    for (let own = 0; own < path.length; own++)
      parts[first + own] = partOf(path, failed, own) * (value[node] as number);
  }

  return (row, values) => {
    for (let index = 0; index < splits.length; index++) {
      const node = splits[index] as number;
      const goesRight = +((row[feature[node] as number] as number) > (value[node] as number));
      const above = failures[node] as number;
      const at = position[node] as number;
      failures[node + 1] = above | (goesRight << at);
      failures[right[node] as number] = above | ((goesRight ^ 1) << at);
    }
    let table = 0;
    let step = 0;
    for (let leaf = 0; leaf < lengths.length; leaf++) {
      const length = lengths[leaf] as number;
      const failed = failures[leafNodes[leaf] as number] as number;
      const first = table + failed * length;
      if (Number.isNaN(parts[first])) workOut(leaf, failed, first);
      for (let own = 0; own < length; own++) {
        (values[pathFeatures[step++] as number] as number) += parts[first + own] as number;
      }
      table += length << length;
    }
  };
}
