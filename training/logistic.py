"""Logistic regression that starts from what is known: it moves each coefficient only as far as the examples demand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

Floats = NDArray[np.float64]
Bounds = Sequence[tuple[float | None, float | None]]

# Some labels are wrong, and a message that no model can get right should not bend the weights.
LABEL_NOISE = 0.01


@dataclass(frozen=True)
class Examples:
    design: Floats | sparse.csr_matrix
    is_phishing: NDArray[np.bool_]
    weights: Floats
    """Against a prior whose spread is 1."""
    offset: Floats | float = 0.0
    """The log-odds that no coefficient accounts for."""

    def loss(self, coefficients: Floats) -> tuple[float, Floats]:
        """The negative log-likelihood, and its gradient."""
        signs = np.where(self.is_phishing, 1.0, -1.0)
        right = expit(signs * (self.design @ coefficients + self.offset))
        likelihood = LABEL_NOISE + (1 - 2 * LABEL_NOISE) * right
        slope = self.weights * signs * (1 - 2 * LABEL_NOISE) * right * (1 - right) / likelihood
        return -float(self.weights @ np.log(likelihood)), -(self.design.T @ slope)


def fit_near(prior: Floats, bounds: Bounds, examples: Examples, held: sparse.csr_matrix | None = None) -> Floats:
    """Besides the coefficients, the scores of the rows of `held` stay near what the prior gives them."""

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        value, slope = examples.loss(coefficients)
        away = coefficients - prior
        pull = away if held is None else away + held.T @ (held @ away)
        return float(away @ pull / 2 + value), pull + slope

    fitted: Floats = minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B").x
    return fitted
