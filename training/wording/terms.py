"""The skimmer's terms: tokens and hashed pairs of tokens, each counted once."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from training.constants import PAIR_FACTOR, PAIR_SLOTS, SHORTEST


def term_matrix(tokens: NDArray[np.int64], pieces: int) -> sparse.csr_matrix:
    """Takes a row of tokens for each text, padded with 0, from a vocabulary of so many pieces.

    The column of that 0 holds ones, for the intercept.
    """
    present = tokens != 0
    pairs = pieces + (tokens[:, :-1] * PAIR_FACTOR + tokens[:, 1:]) % PAIR_SLOTS
    rows, places = np.hstack([present, present[:, 1:]]).nonzero()
    shape, every_row = (len(tokens), pieces + PAIR_SLOTS), np.arange(len(tokens))
    held = sparse.csr_matrix((np.ones(len(rows)), (rows, np.hstack([tokens, pairs])[rows, places])), shape).sign()
    intercept = sparse.csr_matrix((np.ones(len(tokens)), (every_row, every_row * 0)), shape)
    return sparse.csr_matrix(sparse.diags(np.maximum(held.getnnz(1), SHORTEST) ** -0.5) @ held + intercept)
