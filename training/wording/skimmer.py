"""The skimmer: a linear model over tokens and hashed pairs of tokens, cheap enough to read a whole message."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.svm import LinearSVC

from training.wording.batches import Texts
from training.wording.terms import term_matrix
from training.wording.vocabulary import PAD, SIZE

# So that a short stretch is judged fairly, a message counts again by its opening, and legitimate mail by the rest.
STRETCH_TOKENS, OPENING_WEIGHT, REST_WEIGHT = 64, 0.3, 0.05
LOG_ODDS_AT_MARGIN = 6.0


def fit_skimmer(texts: Texts, without_fold: int) -> NDArray[np.float32]:
    rows = (texts.labels >= 0) & (texts.folds != without_fold)
    tokens, weights = texts.tokens[rows].long().numpy(), (texts.weights[rows] / texts.weights[rows].mean()).numpy()
    labels, stretches = texts.labels[rows].numpy(), tokens.reshape(len(tokens), -1, STRETCH_TOKENS)
    shares = np.where(np.arange(stretches.shape[1]) == 0, OPENING_WEIGHT, REST_WEIGHT * (labels[:, None] == 0))
    owners, places = (shares * (stretches[:, :, 0] != PAD)).nonzero()
    terms = sparse.vstack([term_matrix(tokens, SIZE), term_matrix(stretches[owners, places], SIZE)], "csr")
    labels, weights = np.append(labels, labels[owners]), np.append(weights, weights[owners] * shares[owners, places])
    # A term is held back less the rarer it is, and the more one-sided (Wang and Manning, 2012).
    rarity = (1 + np.log((1 + len(labels)) / (1 + terms.getnnz(0)))) / 8
    legitimate, phishing = (terms.sign().T @ (weights * (labels == label)) + 1 for label in (0, 1))
    freedom = rarity * np.sqrt(np.abs(np.log(phishing / legitimate)) + 0.5)
    freedom[0] = 1
    model = LinearSVC(C=3, dual=True, fit_intercept=False, tol=0.05, random_state=0)
    model.fit(terms @ sparse.diags(freedom), labels, weights)
    return np.asarray(model.coef_[0] * freedom * LOG_ODDS_AT_MARGIN, "<f4")
