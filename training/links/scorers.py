"""Logistic regressions on hashed terms, stored as one byte a weight. They score exactly as model-files.ts does."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import SGDClassifier

from .examples import Examples, Floats, Rows

FOLDS = 4


@dataclass(frozen=True)
class Scorer:
    weights: NDArray[np.int8]
    step: float
    bias: float

    @staticmethod
    def quantised(weights: Floats, bias: float) -> "Scorer":
        step = float(np.abs(weights).max()) / 127 or 1.0
        return Scorer(np.round(weights / step).astype(np.int8), step, bias)

    def score(self, terms: csr_matrix) -> Floats:
        counts = np.diff(terms.indptr)
        sums = terms @ self.weights.astype(np.float64)
        return np.where(counts > 0, sums * self.step / np.sqrt(np.maximum(counts, 1)) + self.bias, 0)


def fit_one(terms: csr_matrix, labels: NDArray[np.int64], weights: Floats) -> Scorer:
    counts = np.diff(terms.indptr)
    present = counts > 0
    # In a small or one-sided set, only one class may have a path or a subdomain at all.
    if len(set(labels[present])) < 2:
        return Scorer.quantised(np.zeros(terms.shape[1]), 0)
    scaled = terms[present]
    scaled.data = np.repeat(1 / np.sqrt(counts[present]), counts[present]).astype(np.float32)
    model = SGDClassifier(
        loss="log_loss",
        alpha=2e-6,
        learning_rate="constant",
        eta0=0.5,
        average=True,
        max_iter=5,
        tol=None,
        random_state=0,
    ).fit(scaled, labels[present], sample_weight=weights[present])
    return Scorer.quantised(model.coef_[0].astype(np.float64), float(model.intercept_[0]))


def fit_scorer(examples: Examples, name: str, rows: Rows, weights: Floats) -> tuple[Scorer, Floats]:
    """The mean of the folds' scorers, and each row's score by the one that never saw its owner."""
    terms, labels, folds = examples.terms[name][rows], examples.labels(rows), examples.folds(FOLDS)[rows]
    out_of_fold = np.zeros(len(rows))
    fitted = []
    for fold in range(FOLDS):
        held = folds == fold
        fitted.append(fit_one(terms[~held], labels[~held], weights[~held]))
        out_of_fold[held] = fitted[-1].score(terms[held])
    mean = np.mean([scorer.weights * scorer.step for scorer in fitted], axis=0)
    return Scorer.quantised(mean, float(np.mean([scorer.bias for scorer in fitted]))), out_of_fold
