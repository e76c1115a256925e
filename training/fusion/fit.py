"""Fits the fusion's weights on out-of-fold signals, and measures it with whole sources left out."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit

from training.fusion.signals import OF_CONTENT, OF_SENDER, REASONED
from training.logistic import Examples, Floats, fit_near
from training.records import Record, balance, read_records

SIGNS = OF_CONTENT | OF_SENDER
NAMES = [*SIGNS, *REASONED]
# The weights of all messages together, against a prior of zero whose spread is 1. Fewer than there are rows, as mail
# comes in campaigns from a few dozen sources.
EVIDENCE = 2000.0
# A false alarm usually hits companies' mail, or a stranger's letter. Published examples have lost most of their links.
KIND_WEIGHT = {"commercial": 3.0, "written": 6.0, "advisory": 0.1}
# The share of commercial mail, in cross-validation, whose risk may pass 0.5. It leaves room below the goal of 0.5%.
FALSE_ALARMS = 0.004
# Scales the intercepts' columns, so that the prior hardly holds them.
FREE = 10.0


def signal_matrix(records: Sequence[Record]) -> Floats:
    unknown = {name for record in records for name in record["signals"]} - set(NAMES)
    if unknown:
        raise ValueError(f"training/fusion/signals.py has no entry for {sorted(unknown)}")
    return np.array([[record["signals"].get(name, 0.0) for name in NAMES] for record in records])


def fit_weights(records: Sequence[Record]) -> Floats:
    """For each of NAMES."""
    true_headers = np.array([record["form"] == "raw" for record in records])
    signals = signal_matrix(records) * np.where([name in OF_SENDER for name in NAMES], true_headers[:, None], True)
    reasoned = np.array([*REASONED.values()])
    # Mail with and without true headers was collected apart, so each gets an intercept, which is then dropped.
    design = np.column_stack([signals[:, : len(SIGNS)], true_headers * FREE, ~true_headers * FREE])
    labels = np.array([record["label"] == "phishing" for record in records])
    weights = balance(records, KIND_WEIGHT)
    examples = Examples(design, labels, weights * EVIDENCE / weights.sum(), signals[:, len(SIGNS) :] @ reasoned)
    bounds = [(0, None) if sign > 0 else (None, 0) for sign in SIGNS.values()] + [(None, None)] * 2
    return np.concatenate([fit_near(np.zeros(len(bounds)), bounds, examples)[: len(SIGNS)], reasoned])


def cross_validate(records: Sequence[Record]) -> Floats:
    folds = np.array([record["fold"] for record in records])
    signals, sums = signal_matrix(records), np.zeros(len(records))
    for fold in set(folds):
        sums[folds == fold] = signals[folds == fold] @ fit_weights([r for r in records if r["fold"] != fold])
    return sums


def fit(work: Path, folder: Path) -> None:
    records = read_records(work / "signals.jsonl")
    sums = cross_validate(records)
    legitimate = [(r["kind"], value) for r, value in zip(records, sums, strict=True) if r["label"] == "legit"]
    commercial = [value for kind, value in legitimate if kind == "commercial"] or [value for _, value in legitimate]
    # That share is a handful of messages, so the quantiles around it are averaged.
    intercept = -float(np.quantile(commercial, 1 - FALSE_ALARMS * np.linspace(0.5, 1.5, 11)).mean())
    weights = dict(zip(NAMES, fit_weights(records).round(3), strict=True))
    (folder / "fusion.json").write_text(
        json.dumps({"intercept": round(intercept, 3), "weights": weights}, indent=2) + "\n"
    )
    np.save(work / "cross-validated.npy", expit(sums + intercept))
