"""Explains a paper's tree model and ours on the same unseen rows: SHAP, permutation importance, and LIME."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from training.links.examples import Floats, Rows
from training.links.model import fit_model, predict
from training.papers.dataset import Dataset
from training.papers.models import ESTIMATORS
from training.papers.protocols import Protocol
from training.papers.splits import SEED, folds_of

TRAINING_ROWS = 20_000
PERMUTED_ROWS = 1_000
SHAP_ROWS = 100
LIME_SAMPLES = 2_000
CASES_PER_CLASS = (1, 2)


@dataclass(frozen=True)
class Subject:
    name: str
    features: pd.DataFrame
    """Of the test rows."""
    output: Callable[[pd.DataFrame], Floats]
    shapley: Callable[[pd.DataFrame], Floats]


@dataclass(frozen=True)
class Case:
    title: str
    phishing: bool
    weights: pd.DataFrame
    """By feature: its value, SHAP's weight and LIME's."""


@dataclass(frozen=True)
class Explanation:
    model: str
    features: pd.DataFrame
    shapley: Floats
    permutation: "pd.Series[float]"
    """The AUC that is lost when a feature is shuffled."""
    cases: list[Case]


def papers_subject(dataset: Dataset, model: str, train: Rows, test: Rows) -> Subject:
    import shap

    trees = clone(ESTIMATORS[model]).fit(dataset.table.iloc[train], dataset.labels[train])
    explainer = shap.TreeExplainer(trees)
    if model == "gradient-boosting":
        return Subject(model, dataset.table.iloc[test], lambda x: predict(trees.booster_, x), explainer.shap_values)
    return Subject(
        model,
        dataset.table.iloc[test],
        lambda features: trees.predict_proba(features)[:, 1],
        lambda features: explainer.shap_values(features)[..., 1],
    )


def our_subject(dataset: Dataset, train: Rows, test: Rows) -> Subject:
    examples = dataset.require_links().examples
    model = fit_model(examples, train)
    return Subject("ours", model.features(examples, test), model.score_features, lambda x: model.shapley(x)[:, :-1])


def explain_subject(subject: Subject, dataset: Dataset, test: Rows) -> Explanation:
    from lime.lime_tabular import LimeTabularExplainer

    features, labels, random = subject.features, dataset.labels[test], np.random.default_rng(SEED)

    def auc(table: pd.DataFrame) -> float:
        return float(roc_auc_score(labels, subject.output(table)))

    shuffled = {name: auc(features.assign(**{name: random.permutation(features[name])})) for name in features}
    lime = LimeTabularExplainer(
        features.to_numpy(),
        mode="regression",
        # Quartiles would put both values of a rare flag in one bin.
        categorical_features=np.flatnonzero(features.nunique() <= 3).tolist(),
        feature_selection="none",
        random_state=SEED,
    )
    cases = []
    for row in (row for label in (1, 0) for row in np.flatnonzero(labels == label)[: CASES_PER_CLASS[label]]):
        local = lime.explain_instance(
            features.iloc[row].to_numpy(),
            lambda values: subject.output(pd.DataFrame(values, columns=features.columns)),
            num_samples=LIME_SAMPLES,
        )
        weights = {
            "value": features.iloc[row],
            "shap": subject.shapley(features.iloc[[row]])[0],
            "lime": [weight for _, weight in sorted(local.as_map()[1])],
        }
        title = dataset.links.urls[test[row]] if dataset.links else f"Row {test[row] + 1}"
        cases.append(Case(title, bool(labels[row]), pd.DataFrame(weights)))
    head = features.iloc[:SHAP_ROWS]
    return Explanation(subject.name, head, subject.shapley(head), auc(features) - pd.Series(shuffled), cases)


def explain(dataset: Dataset, protocol: Protocol) -> list[Explanation]:
    fold = folds_of(dataset.labels, dataset.groups("disjoint"), protocol.plan)[0]
    train, test = fold.train[:TRAINING_ROWS], np.random.default_rng(SEED).permutation(fold.test)[:PERMUTED_ROWS]
    subjects = [papers_subject(dataset, protocol.explained, train, test)]
    if dataset.links:
        subjects.append(our_subject(dataset, train, test))
    return [explain_subject(subject, dataset, test) for subject in subjects]
