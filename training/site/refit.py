"""Refits the skimmer and the fusion on a site's mail. Both are tied to their earlier weights, and bounded."""

from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from training.constants import PAIR_SLOTS, SKIM_SHARE
from training.logistic import Examples, Floats, fit_near
from training.records import Record
from training.wording.terms import term_matrix

# How far a term's weight is expected to move, and the most that it may.
TERM_SPREAD = 4.0
TERM_LIMIT = 6.0
# How far, in log-odds, the score of a written message is expected to move.
WRITTEN_SPREAD = 0.4
# The same for the mean of the written lures. Without this, less is caught of all that the site has not met.
MEAN_LURE_SPREAD = 0.02
# How far a fusion weight is expected to move, and the most that it may: a share of itself, and log-odds.
FUSION_SPREAD = 0.3
WEIGHT_LIMIT = 0.4
INTERCEPT_LIMIT = 1.0
# Legitimate mail weighs between these multiples of the phishing, however much of each the site has kept.
LEGITIMATE_WEIGHT = (2.0, 6.0)


class Fusion(TypedDict):
    intercept: float
    weights: dict[str, float]


def is_phishing(records: Sequence[Record]) -> NDArray[np.bool_]:
    return np.array([record["label"] == "phishing" for record in records])


def evidence(records: Sequence[Record]) -> Floats:
    """A message counts once, and the many of one campaign or thread together little more."""
    sizes = Counter(record["group"] for record in records)
    weights, phishing = np.array([sizes[record["group"]] ** -0.75 for record in records]), is_phishing(records)
    ratio = weights[~phishing].sum() / weights[phishing].sum()
    change = np.clip(ratio, *LEGITIMATE_WEIGHT) / ratio
    return np.asarray(weights * np.where(phishing, min(1, 1 / change), min(1, change)))


def terms_of(records: Sequence[Record], skim: Floats) -> sparse.csr_matrix:
    tokens = np.zeros((len(records), max(len(record["tokens"]) for record in records)), np.int64)
    for row, record in enumerate(records):
        tokens[row, : len(record["tokens"])] = record["tokens"]
    return term_matrix(tokens, len(skim) - PAIR_SLOTS)


def mean_lure(design: Floats | sparse.csr_matrix, written: Sequence[Record]) -> sparse.csr_matrix:
    return sparse.csr_matrix(design[is_phishing(written)].mean(0) / MEAN_LURE_SPREAD)


def refit_skimmer(skim: Floats, site: Sequence[Record], written: Sequence[Record]) -> Floats:
    """Learns what the wording model gets wrong on the site's mail, while the written mail keeps its scores."""
    terms = terms_of(site, skim)
    met = np.unique(terms.indices)
    scale = SKIM_SHARE * TERM_SPREAD
    wording = np.array([record["wording"] for record in site])
    examples = Examples(terms[:, met] * scale, is_phishing(site), evidence(site), wording)
    known = terms_of(written, skim)[:, met] * scale
    held = sparse.vstack([known / WRITTEN_SPREAD, mean_lure(known, written)], "csr")
    limit = TERM_LIMIT / TERM_SPREAD
    refitted = skim.copy()
    refitted[met] += TERM_SPREAD * fit_near(np.zeros(len(met)), [(-limit, limit)] * len(met), examples, held)
    return refitted


def design_of(records: Sequence[Record], fusion: Fusion) -> Floats:
    return np.array([[1.0, *(record["signals"].get(name, 0.0) for name in fusion["weights"])] for record in records])


def log_odds(records: Sequence[Record], fusion: Fusion) -> Floats:
    coefficients = np.array([fusion["intercept"], *fusion["weights"].values()])
    return np.asarray(design_of(records, fusion) @ coefficients + [record["reasoned"] for record in records])


def refit_fusion(fusion: Fusion, site: Sequence[Record], written: Sequence[Record]) -> Fusion:
    prior = np.array([fusion["intercept"], *fusion["weights"].values()])
    limits = np.array([INTERCEPT_LIMIT, *(np.abs(prior[1:]) * WEIGHT_LIMIT)])
    reasoned = np.array([record["reasoned"] for record in site])
    examples = Examples(design_of(site, fusion), is_phishing(site), evidence(site) * FUSION_SPREAD**2, reasoned)
    bounds = list(zip(prior - limits, prior + limits, strict=True))
    held = mean_lure(design_of(written, fusion), written) * FUSION_SPREAD
    intercept, *weights = fit_near(prior, bounds, examples, held).round(3).tolist()
    return {"intercept": intercept, "weights": dict(zip(fusion["weights"], weights, strict=True))}
