"""The skimmer: a linear model over tokens and hashed pairs of tokens, cheap enough to read a whole message."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from training.wording.vocabulary import PAD, SIZE

# src/detect/wording/skim.ts has the same three.
PAIR_SLOTS = 1 << 18
PAIR_FACTOR = 40503
SHORTEST = 40


def features(tokens: NDArray[np.int64]) -> sparse.csr_matrix:
    present = tokens != PAD
    pairs = SIZE + (tokens[:, :-1] * PAIR_FACTOR + tokens[:, 1:]) % PAIR_SLOTS
    rows, places = np.hstack([present, present[:, 1:]]).nonzero()
    scale = np.maximum(present.sum(1), SHORTEST) ** -0.5
    columns = np.hstack([tokens, pairs])[rows, places]
    return sparse.csr_matrix((scale[rows], (rows, columns)), (len(tokens), SIZE + PAIR_SLOTS))


def fit_skimmer(tokens: NDArray[np.int64], labels: NDArray[np.int64], strength: float = 20_000) -> NDArray[np.float32]:
    counts = features(tokens)
    # A term is held back less the more one-sided it is (Wang and Manning, 2012).
    legitimate, phishing = (np.bincount(counts[labels == label].indices, minlength=counts.shape[1]) for label in (0, 1))
    smoothing = len(labels) / 5000
    leaning = np.abs(np.log((phishing + smoothing) / (legitimate + smoothing))) + 0.25
    model = LogisticRegression(C=strength / len(labels), solver="liblinear", dual=True, fit_intercept=False, tol=0.01)
    weights: NDArray[np.float32] = model.fit(counts @ sparse.diags(leaning), labels).coef_[0] * leaning
    return weights.astype(np.float32)
