"""What a model is given to learn from. It reaches labels and features only through its training rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.preprocessing import StandardScaler

from training.links.examples import Floats, Rows
from training.papers.dataset import Dataset
from training.papers.splits import SEED, Fold, Integers, hold_back

Scorer = Callable[[Rows], Floats]
"""Scores rows of the set. Above zero means phishing."""


@dataclass(frozen=True)
class Task:
    dataset: Dataset
    split: str
    train: Rows
    columns: list[str]
    smote: bool = False

    @property
    def labels(self) -> Integers:
        return self.dataset.labels[self.train]

    def held_back(self) -> Fold:
        return hold_back(self.dataset.labels, self.dataset.groups(self.split), self.train)

    def matrices(self) -> tuple[Floats, Integers, Floats]:
        """Features and labels to learn from, and every row's features. Scaling and SMOTE see only training rows."""
        values = self.dataset.table[self.columns].to_numpy()
        scaled = np.asarray(StandardScaler().fit(values[self.train]).transform(values))
        features, labels = scaled[self.train], self.labels
        if self.smote:
            features, labels = SMOTE(random_state=SEED).fit_resample(features, labels)
        return features, labels, scaled


Learner = Callable[[Task], Scorer]
