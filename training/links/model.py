"""The whole link model: linear scorers whose out-of-fold scores join the other features in boosted trees."""

from dataclasses import dataclass

import lightgbm as lgb
import numpy as np
import pandas as pd

from .examples import Examples, Floats, Rows
from .scorers import Scorer, fit_scorer

# Each tree costs about 40 ns a URL, and its explanation grows with the square of its depth.
TREES = 150
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.12,
    "num_leaves": 31,
    "max_depth": 8,
    "min_data_in_leaf": 60,
    "max_bin": 63,
    "feature_fraction": 0.6,
    "lambda_l2": 10,
    "use_missing": False,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
# What an explanation says of these features must hold for every link, so the trees may not turn them round.
RAISING = {"ipAddress", "port", "userName", "lureWords", "hostSignInWord", "shortener"}
LOWERING = {"popularity", "tracker"}


@dataclass(frozen=True)
class LinkModel:
    scorers: dict[str, Scorer]
    trees: lgb.Booster

    def features(self, examples: Examples, rows: Rows) -> pd.DataFrame:
        scores = {f"{name}Score": scorer.score(examples.terms[name][rows]) for name, scorer in self.scorers.items()}
        return examples.features.iloc[rows].assign(**scores)[self.trees.feature_name()]

    def score(self, examples: Examples, rows: Rows) -> Floats:
        return np.asarray(self.trees.predict(self.features(examples, rows), raw_score=True, num_threads=1))


def fit_trees(examples: Examples, rows: Rows, features: pd.DataFrame, weights: Floats) -> lgb.Booster:
    directions = [(name in RAISING) - (name in LOWERING) for name in features.columns]
    data = lgb.Dataset(features, examples.labels(rows), weight=weights)
    return lgb.train({**SETTINGS, "monotone_constraints": directions}, data, TREES)


def fit_model(examples: Examples, rows: Rows) -> LinkModel:
    weights = examples.weights(rows)
    features = examples.features.iloc[rows].copy()
    scorers = {}
    for name in examples.terms:
        scorers[name], features[f"{name}Score"] = fit_scorer(examples, name, rows, weights)
    return LinkModel(scorers, fit_trees(examples, rows, features, weights))
