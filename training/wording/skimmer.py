"""The skimmer: a linear model over tokens and hashed pairs of tokens, cheap enough to read a whole message."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from training.wording.terms import term_matrix
from training.wording.vocabulary import SIZE


def fit_skimmer(tokens: NDArray[np.int64], labels: NDArray[np.int64], strength: float = 20_000) -> NDArray[np.float32]:
    counts = term_matrix(tokens, SIZE)
    # A term is held back less the more one-sided it is (Wang and Manning, 2012).
    legitimate, phishing = (np.bincount(counts[labels == label].indices, minlength=counts.shape[1]) for label in (0, 1))
    smoothing = len(labels) / 5000
    leaning = np.abs(np.log((phishing + smoothing) / (legitimate + smoothing))) + 0.25
    model = LogisticRegression(C=strength / len(labels), solver="liblinear", dual=True, fit_intercept=False, tol=0.01)
    weights: NDArray[np.float32] = model.fit(counts @ sparse.diags(leaning), labels).coef_[0] * leaning
    return weights.astype(np.float32)
