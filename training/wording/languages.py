"""Tells each message's language, and weighs the mail so that the language is no evidence."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize

from training.logistic import Floats
from training.records import Record

# In written messages. A language with fewer counts as the one that is nearest to it.
FEWEST = 50
# Below 1, a small language gets more than its share.
LANGUAGE_POWER = 0.8
# A handful of messages cannot stand for a whole label.
MOST_LEVELLED = 2.5


def languages_of(records: Sequence[Record], tokens: NDArray[np.uint16]) -> NDArray[np.str_]:
    """Learnt from the written mail, which names its language. Takes a row of tokens for each message."""
    rows, places = tokens.nonzero()
    held = sparse.csr_matrix((np.ones(len(rows)), (rows, tokens[rows, places]))).sign()
    named = np.array([record.get("original", {}).get("language", "") for record in records])
    names, places, counts = np.unique(named, return_inverse=True, return_counts=True)
    known = (counts[places] >= FEWEST) & (named != "")
    model = MultinomialNB(alpha=1e-5, fit_prior=False)
    model.fit(normalize(held[known], "l1"), names[places[known]], 1 / counts[places[known]] * FEWEST**0.5)
    return np.asarray(model.predict(held))


def level(
    weights: Floats, labels: NDArray[np.int64], languages: NDArray[np.str_], written: NDArray[np.bool_]
) -> Floats:
    """Legitimate mail (0) and phishing (1) come to weigh the same, in each language and in written and real mail.

    Otherwise a model would take the writer's style for evidence too. Other mail weighs nothing.
    """
    levelled = weights * (labels >= 0)
    for language in np.unique(languages[labels >= 0]):
        for part in ((languages == language) & written, (languages == language) & ~written):
            sides = [part & (labels == label) for label in (0, 1)]
            sums = [weights[side].sum() + 1e-9 for side in sides]
            for side, own, other in zip(sides, sums, sums[::-1], strict=True):
                levelled[side] *= np.clip(np.sqrt(other / own), 1 / MOST_LEVELLED, MOST_LEVELLED)
        levelled[languages == language] *= levelled[languages == language].sum() ** (LANGUAGE_POWER - 1)
    return np.asarray(levelled / levelled.sum())
