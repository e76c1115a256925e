// Exact Shapley values of the trees' features: Algorithm 2 of Lundberg, Erion and Lee, "Consistent Individualized
// Feature Attribution for Tree Ensembles" (2018). They equal LightGBM's pred_contrib, and add up to the prediction.
import type { Trees } from "./trees.js";

/** Training grows no deeper tree. */
const MAX_DEPTH = 16;
const STRIDE = MAX_DEPTH + 2;

// The distinct features split on from the root to a node, one stretch of STRIDE for each depth of the walk.
const features = new Int32Array(STRIDE * STRIDE);
/** The share of training rows that pass this feature's splits on the path. */
const shares = new Float64Array(STRIDE * STRIDE);
/** 1 if the row itself passes them, else 0. */
const passes = new Float64Array(STRIDE * STRIDE);
/** By subset size: the weight of the feature subsets that let the row reach the node. */
const weights = new Float64Array(STRIDE * STRIDE);

/** Puts a feature at position `last` of the path that begins at `path`. */
function extend(path: number, last: number, feature: number, share: number, pass: number): void {
  features[path + last] = feature;
  shares[path + last] = share;
  passes[path + last] = pass;
  weights[path + last] = last === 0 ? 1 : 0;
  for (let size = last - 1; size >= 0; size--) {
    const weight = (weights[path + size] as number) / (last + 1);
    (weights[path + size + 1] as number) += pass * weight * (size + 1);
    weights[path + size] = share * weight * (last - size);
  }
}

/** The total weight of the path without the feature at `index`; with `commit`, the weights are changed to that. */
function unwind(path: number, last: number, index: number, commit: boolean): number {
  const share = shares[path + index] as number;
  const passed = passes[path + index] === 1;
  let carried = weights[path + last] as number;
  let total = 0;
  for (let size = last - 1; size >= 0; size--) {
    const before = weights[path + size] as number;
    const weight = passed ? (carried * (last + 1)) / (size + 1) : (before * (last + 1)) / (share * (last - size));
    if (passed) carried = before - (weight * share * (last - size)) / (last + 1);
    if (commit) weights[path + size] = weight;
    total += weight;
  }
  return total;
}

function move(from: number, to: number): void {
  features[to] = features[from] as number;
  shares[to] = shares[from] as number;
  passes[to] = passes[from] as number;
}

/** One value for each feature of `row`. With the trees' expected value, they add up to `predict(trees, row)`. */
export function shapleyValues(trees: Trees, row: Float64Array): Float64Array {
  const values = new Float64Array(row.length);

  function walk(node: number, path: number, length: number, feature: number, share: number, pass: number): void {
    for (let at = 0; at < length; at++) {
      move(path - STRIDE + at, path + at);
      weights[path + at] = weights[path - STRIDE + at] as number;
    }
    extend(path, length, feature, share, pass);
    const split = trees.feature[node] as number;
    const value = trees.value[node] as number;
    if (split < 0) {
      for (let at = 1; at <= length; at++) {
        const gain = (passes[path + at] as number) - (shares[path + at] as number);
        (values[features[path + at] as number] as number) += unwind(path, length, at, false) * gain * value;
      }
      return;
    }

    let [kept, earlierShare, earlierPass] = [length + 1, 1, 1];
    let index = 1;
    while (index <= length && features[path + index] !== split) index++;
    if (index <= length) {
      earlierShare = shares[path + index] as number;
      earlierPass = passes[path + index] as number;
      unwind(path, length, index, true);
      for (let at = index; at < length; at++) move(path + at + 1, path + at);
      kept--;
    }
    const right = trees.right[node] as number;
    const goesLeft = (row[split] as number) <= value;
    const perRow = earlierShare / (trees.cover[node] as number);
    walk(node + 1, path + STRIDE, kept, split, perRow * (trees.cover[node + 1] as number), goesLeft ? earlierPass : 0);
    walk(right, path + STRIDE, kept, split, perRow * (trees.cover[right] as number), goesLeft ? 0 : earlierPass);
  }

  for (const root of trees.roots) walk(root, 0, 0, -1, 1, 1);
  return values;
}
