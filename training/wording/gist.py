"""The gist: a linear model of which tokens a message holds at all, as src/detect/wording/gist.ts reads it."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from training.wording.vocabulary import PAD, SIZE


def presence(tokens: NDArray[np.int64]) -> sparse.csr_matrix:
    rows, places = (tokens != PAD).nonzero()
    return sparse.csr_matrix((np.ones(len(rows)), (rows, tokens[rows, places])), (len(tokens), SIZE)).sign()


def write_gist(texts: Path, without_fold: int, folder: Path) -> None:
    arrays = np.load(texts)
    rows = (arrays["labels"] >= 0) & (arrays["folds"] != without_fold)
    held, weights = presence(arrays["tokens"][rows]), arrays["weights"][rows]
    rarity = 1 + np.log((1 + held.shape[0]) / (1 + held.getnnz(0)))
    model = LinearSVC(C=0.5, dual=True, random_state=0)
    model.fit(normalize(held @ sparse.diags(rarity)), arrays["labels"][rows], weights / weights.mean())
    np.append(model.intercept_, np.column_stack([rarity, model.coef_[0]])).astype("<f4").tofile(folder / "gist.bin")


def gist_of(tokens: NDArray[np.int64], folder: Path) -> float:
    values = np.fromfile(folder / "gist.bin", "<f4")
    rarity, weights = values[1:].reshape(-1, 2)[np.unique(tokens)].T
    return float(values[0] + rarity @ weights / np.linalg.norm(rarity))
