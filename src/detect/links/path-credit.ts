// A quick estimate of the Shapley values (Saabas's method): each split on the row's own path is credited with
// the change in the expected value. The credits have the same sum as the exact values, at the cost of a prediction.
import type { Attribute, Trees } from "./trees.js";

export function pathCredit({ roots, feature, value, right, cover }: Trees): Attribute {
  const expected = value.slice();
  // Children follow their parent, so going backwards meets them first.
  for (let node = feature.length - 1; node >= 0; node--) {
    if ((feature[node] as number) < 0) continue;
    const part = (child: number): number => (expected[child] as number) * (cover[child] as number);
    expected[node] = (part(node + 1) + part(right[node] as number)) / (cover[node] as number);
  }

  return (row, values) => {
    for (let tree = 0; tree < roots.length; tree++) {
      let node = roots[tree] as number;
      for (let split = feature[node] as number; split >= 0; split = feature[node] as number) {
        const child = (row[split] as number) <= (value[node] as number) ? node + 1 : (right[node] as number);
        (values[split] as number) += (expected[child] as number) - (expected[node] as number);
        node = child;
      }
    }
  };
}
