"""One model's scores on one split, pooled over the folds, and the figures that follow from them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from training.links.examples import Floats
from training.links.measure import percent
from training.papers.protocols import Method
from training.papers.splits import Integers


@dataclass(frozen=True)
class Result:
    dataset: str
    method: Method
    split: str
    training_rows: int
    subsampled: bool
    labels: Integers
    scores: Floats
    batch_seconds: float
    """CPU time for a row among many, with its features at hand."""
    single_seconds: float

    @property
    def name(self) -> str:
        """Ours is run on several samples, which its name must tell apart."""
        sampled_ours = self.subsampled and self.method.model.startswith("ours")
        return f"{self.method.name}@{self.training_rows}" if sampled_ours else self.method.name

    @property
    def right(self) -> NDArray[np.bool_]:
        return np.asarray((self.scores > 0) == self.labels)

    @property
    def confusion(self) -> list[int]:
        """True negatives, false positives, false negatives, true positives."""
        return [int(count) for count in np.bincount(2 * self.labels + (self.scores > 0), minlength=4)]

    def figures(self) -> dict[str, str | float | None]:
        passed, false_alarms, missed, caught = self.confusion
        return {
            "dataset": self.dataset,
            "model": self.name,
            "split": self.split,
            "accuracy": percent(self.right.mean()),
            "reported": self.method.reported,
            "precision": percent(caught / max(1, caught + false_alarms)),
            "recall": percent(caught / (caught + missed)),
            "f1": percent(2 * caught / (2 * caught + false_alarms + missed)),
            "falsePositiveRate": percent(false_alarms / (false_alarms + passed)),
            "auc": round(float(roc_auc_score(self.labels, self.scores)), 4),
            "trainingRows": self.training_rows,
            "subsampled": self.subsampled,
            "testRows": len(self.labels),
            "batchMicroseconds": round(self.batch_seconds * 1e6, 1),
            "singleMilliseconds": round(self.single_seconds * 1e3, 2),
        }


def mcnemar(first: Result, second: Result) -> tuple[int, int, float]:
    """The rows that only the first gets right, those that only the second does, and the exact test's p-value."""
    only_first, only_second = int((first.right & ~second.right).sum()), int((second.right & ~first.right).sum())
    differing = only_first + only_second
    return only_first, only_second, float(binomtest(only_first, differing).pvalue) if differing else 1.0
