"""Ranks features, best first, in the papers' three ways. Only training rows are looked at."""

import numpy as np
from sklearn.base import clone
from sklearn.feature_selection import RFE
from sklearn.inspection import permutation_importance

from training.links.examples import Floats
from training.papers.models import ESTIMATORS
from training.papers.protocols import Ranking
from training.papers.splits import SEED
from training.papers.task import Task

SHAP_ROWS = 60
ELIMINATED_AT_ONCE = 4


def by_shap(task: Task) -> Floats:
    import shap

    features = task.dataset.table.to_numpy()[task.train]
    forest = clone(ESTIMATORS["random-forest"]).fit(features, task.labels)
    return np.asarray(np.abs(shap.TreeExplainer(forest).shap_values(features[:SHAP_ROWS])[..., 1]).mean(0))


def by_elimination(task: Task) -> Floats:
    forest = clone(ESTIMATORS["random-forest"]).set_params(n_estimators=15)
    elimination = RFE(forest, n_features_to_select=1, step=ELIMINATED_AT_ONCE)
    return -np.asarray(elimination.fit(task.dataset.table.to_numpy()[task.train], task.labels).ranking_, np.float64)


def by_permutation(task: Task) -> Floats:
    features, labels, inner = task.dataset.table.to_numpy(), task.dataset.labels, task.held_back()
    forest = clone(ESTIMATORS["random-forest"]).fit(features[inner.train], labels[inner.train])
    # On an easy set no one feature changes the accuracy, so the loss is measured on the probabilities.
    losses = permutation_importance(
        forest, features[inner.test], labels[inner.test], scoring="neg_brier_score", n_repeats=2, random_state=SEED
    )
    return np.asarray(losses.importances_mean)


def rank_features(ranking: Ranking, task: Task) -> list[str]:
    worth = {"shap": by_shap, "rfe": by_elimination, "top": by_permutation}[ranking](task)
    return [str(name) for name in task.dataset.table.columns[np.argsort(-worth, kind="stable")]]
