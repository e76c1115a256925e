"""The one table of models. Each learns from a task, and returns a scorer."""

from collections.abc import Callable
from functools import partial

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import BernoulliRBM, MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from training.papers.ours import learn_ours
from training.papers.splits import SEED
from training.papers.task import Learner, Scorer, Task

RBM = partial(BernoulliRBM, learning_rate=0.05, batch_size=64, n_iter=10, random_state=SEED)
MLP = partial(MLPClassifier, learning_rate_init=0.005, batch_size=256, random_state=SEED)

ESTIMATORS: dict[str, BaseEstimator] = {
    "gradient-boosting": LGBMClassifier(n_estimators=300, num_leaves=63, n_jobs=1, random_state=SEED, verbose=-1),
    "random-forest": RandomForestClassifier(50, random_state=SEED),
    "decision-tree": DecisionTreeClassifier(random_state=SEED),
    "k-nn": KNeighborsClassifier(5),
    "svm": SVC(),
    "logistic-regression": LogisticRegression(max_iter=1000),
    "naive-bayes": GaussianNB(),
    "mlp": MLP((64, 32), max_iter=20),
    "deep-belief": make_pipeline(
        QuantileTransformer(n_quantiles=100, random_state=SEED), RBM(128), RBM(64), MLP((128,), max_iter=30)
    ),
}


def learn_estimator(name: str, task: Task) -> Scorer:
    features, labels, every_row = task.matrices()
    model = clone(ESTIMATORS[name]).fit(features, labels)
    if hasattr(model, "predict_proba"):
        return lambda rows: np.asarray(model.predict_proba(every_row[rows])[:, 1] - 0.5)
    return lambda rows: np.asarray(model.decision_function(every_row[rows]))


def learn_network(name: str, task: Task) -> Scorer:
    # PyTorch takes seconds to load, which most sets can do without.
    from training.papers.fit_network import fit_network

    return fit_network(name, task)


def learners(learn: Callable[[str, Task], Scorer], *names: str) -> dict[str, Learner]:
    return {name: partial(learn, name) for name in names}


OURS: dict[str, Learner] = {"ours": partial(learn_ours, False), "ours+form": partial(learn_ours, True)}
PAPERS_MODELS = {
    **learners(learn_estimator, *ESTIMATORS),
    **learners(learn_network, "self-normalising", "transformer", "cnn-attention", "cnn-bilstm", "bert"),
}
MODELS = PAPERS_MODELS | OURS
