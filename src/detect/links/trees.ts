// Gradient-boosted trees in flat arrays, as training/links/write.py writes them, and their sum for one row.
// Features are never missing, so a split is one comparison.

/** A node in the file is these four doubles: feature (-1 for a leaf), threshold or leaf value, right child, cover. */
const NODE_FIELDS = 4;

/** Nodes are in preorder, so the left child, for a value at or below the threshold, is the next node. */
export interface Trees {
  readonly roots: Int32Array;
  readonly feature: Int32Array;
  /** The threshold of a split, or the log-odds of a leaf. */
  readonly value: Float64Array;
  readonly right: Int32Array;
  /** How many training rows reached the node. */
  readonly cover: Float64Array;
}

/** Adds each feature's part in the prediction for `row` to `values`. The parts sum to its lead over the mean. */
export type Attribute = (row: Float64Array, values: Float64Array) => void;

export function decodeTrees(nodes: Float64Array): Trees {
  const count = nodes.length / NODE_FIELDS;
  const [feature, right] = [new Int32Array(count), new Int32Array(count)];
  const [value, cover] = [new Float64Array(count), new Float64Array(count)];
  const roots: number[] = [];
  let open = 0;
  for (let node = 0; node < count; node++) {
    feature[node] = nodes[NODE_FIELDS * node] as number;
    value[node] = nodes[NODE_FIELDS * node + 1] as number;
    right[node] = nodes[NODE_FIELDS * node + 2] as number;
    cover[node] = nodes[NODE_FIELDS * node + 3] as number;
    if (open === 0) {
      roots.push(node);
      open = 1;
    }
    open += feature[node] === -1 ? -1 : 1;
  }
  return { roots: Int32Array.from(roots), feature, value, right, cover };
}

export function predict({ roots, feature, value, right }: Trees, row: Float64Array): number {
  let sum = 0;
  for (let tree = 0; tree < roots.length; tree++) {
    let node = roots[tree] as number;
    for (let split = feature[node] as number; split >= 0; split = feature[node] as number) {
      node = (row[split] as number) <= (value[node] as number) ? node + 1 : (right[node] as number);
    }
    sum += value[node] as number;
  }
  return sum;
}
