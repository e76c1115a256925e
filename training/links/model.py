"""The whole link model: linear scorers whose out-of-fold scores join the other features in boosted trees."""

from dataclasses import dataclass

import lightgbm as lgb
import numpy as np
import pandas as pd

from .examples import Examples, Floats, Rows
from .scorers import Scorer, fit_scorer

# Small trees, because explaining a URL visits every leaf. Twice as many leaves catch under one point more.
TREES = 80
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.27,
    "num_leaves": 16,
    "max_depth": 6,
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
RAISING = {"ipAddress", "port", "userName", "lureWords", "hostSignInWord", "shortener", "lookalike", "pathBrand"}
RAISING |= {"endingScore", "pathScore", "nameScore", "subdomainScore"}
LOWERING = {"popularity", "tracker", "brandOwned"}


@dataclass(frozen=True)
class LinkModel:
    """Two forests vote alike. One sees only the host, because paths carry over to other sources less well."""

    scorers: dict[str, Scorer]
    forests: dict[str, lgb.Booster]

    def features(self, examples: Examples, rows: Rows) -> pd.DataFrame:
        scores = {f"{name}Score": scorer.score(examples.terms[name][rows]) for name, scorer in self.scorers.items()}
        return examples.features.iloc[rows].assign(**scores)

    def score(self, examples: Examples, rows: Rows) -> Floats:
        return self.score_features(self.features(examples, rows))

    def score_features(self, features: pd.DataFrame) -> Floats:
        return np.asarray(sum(predict(forest, features) for forest in self.forests.values()))

    def shapley(self, features: pd.DataFrame) -> Floats:
        """The last column is the expected value. The host's features stand first in both forests."""
        values = np.zeros((len(features), features.shape[1] + 1))
        for forest in self.forests.values():
            values[:, [*range(forest.num_feature()), -1]] += predict(forest, features, contributions=True)
        return values


def predict(forest: lgb.Booster, features: pd.DataFrame, contributions: bool = False) -> Floats:
    own = features[forest.feature_name()]
    return np.asarray(forest.predict(own, raw_score=True, pred_contrib=contributions, num_threads=1))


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
    views = {"host": features[examples.host_features], "link": features}
    return LinkModel(scorers, {name: fit_trees(examples, rows, view, weights) for name, view in views.items()})
