"""The skimmer's terms: tokens and hashed pairs of tokens."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from training.constants import PAIR_FACTOR, PAIR_SLOTS, SHORTEST


def term_matrix(tokens: NDArray[np.int64], pieces: int) -> sparse.csr_matrix:
    """Takes a row of tokens for each window, padded with 0, from a vocabulary of so many pieces."""
    present = tokens != 0
    pairs = pieces + (tokens[:, :-1] * PAIR_FACTOR + tokens[:, 1:]) % PAIR_SLOTS
    rows, places = np.hstack([present, present[:, 1:]]).nonzero()
    scale = np.maximum(present.sum(1), SHORTEST) ** -0.5
    columns = np.hstack([tokens, pairs])[rows, places]
    return sparse.csr_matrix((scale[rows], (rows, columns)), (len(tokens), pieces + PAIR_SLOTS))
