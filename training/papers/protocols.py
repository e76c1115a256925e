"""What each paper did and reported: its data, its split and its methods. Accuracies are in per cent."""

from dataclasses import dataclass
from typing import Literal

from training.papers.splits import Plan

Ranking = Literal["shap", "rfe", "top"]


@dataclass(frozen=True)
class Method:
    model: str
    reported: float | None = None
    selection: tuple[Ranking, int] | None = None
    """How the features are ranked, and how many are kept."""
    rows: int | None = None
    """The most training rows that it gets, where all would take too long."""

    @property
    def name(self) -> str:
        return f"{self.model}+{self.selection[0]}{self.selection[1]}" if self.selection else self.model


@dataclass(frozen=True)
class Protocol:
    title: str
    file: str
    plan: Plan
    methods: tuple[Method, ...]
    note: str
    explained: str = "random-forest"
    smote: bool = False
    nine_features: bool = False
    label: tuple[str, str | int] = ("label", "phishing")
    """The column of the labels, and the value that means phishing."""


FIVE_FOLDS = Plan(train=80, test=20, rounds=5)
SEVENTY_FIFTEEN = Plan(train=70, test=15)
SVM_ROWS = 5_000
OWN_ROWS = 20_000

UCI_WITH_AND_WITHOUT_SHAP = {
    "random-forest": (97.0, 90.0),
    "decision-tree": (96.0, 90.0),
    "k-nn": (94.3, 86.0),
    "svm": (93.5, 86.0),
    "logistic-regression": (93.3, 85.0),
}
PHIUSIIL_TOP = {5: 85.83, 10: 85.83, 15: 93.33, 20: 94.17, 30: 94.17}

PROTOCOLS = {
    "iscx": Protocol(
        "Explainable models on big data: ISCX-URL2016",
        "iscx_url2016.tsv",
        FIVE_FOLDS,
        (
            Method("gradient-boosting", 99.46),
            Method("random-forest", 99.33),
            Method("mlp", 97.52),
            Method("naive-bayes", 95.1),
            Method("svm", 94.76, rows=SVM_ROWS),
        ),
        "The paper's own set. Its legitimate URLs are long links from about 300 hosts.",
        explained="gradient-boosting",
        smote=True,
        nine_features=True,
    ),
    "kaggle": Protocol(
        "Transparent transformers: 10,000 Kaggle URLs",
        "kaggle_10000_sundari.tsv",
        SEVENTY_FIFTEEN,
        (Method("random-forest", 91.3), Method("cnn-attention", 96.5), Method("bert", 98.7)),
        "A stand-in, as the paper does not name its set: Sundari's URLs, whose legitimate half is from ISCX-URL2016.",
    ),
    "kaggle-features": Protocol(
        "Transparent transformers: 10,000 Kaggle pages",
        "kaggle_10000_tan_features.csv",
        SEVENTY_FIFTEEN,
        (Method("random-forest", 91.3),),
        "A second stand-in: Tan's 48 features. It has no URLs, so only repeated rows can be kept apart.",
        label=("CLASS_LABEL", 1),
    ),
    "uci": Protocol(
        "Feature selection by SHAP: UCI Phishing Websites",
        "uci_phishing_websites.csv",
        FIVE_FOLDS,
        tuple(
            method
            for model, (selected, plain) in UCI_WITH_AND_WITHOUT_SHAP.items()
            for method in (Method(model, selected, ("shap", 15)), Method(model, plain))
        ),
        "The paper's own set. It has no URLs, so only repeated rows can be kept apart.",
        label=("Result", -1),
    ),
    "phiusiil": Protocol(
        "Classifier comparison: PhiUSIIL",
        "phiusiil_sample_52_columns.csv",
        FIVE_FOLDS,
        (
            Method("random-forest", 93.33),
            Method("svm", 90.83),
            Method("decision-tree", 85.83),
            Method("logistic-regression", 65.83),
            *(Method("random-forest", reported, ("top", count)) for count, reported in PHIUSIIL_TOP.items()),
        ),
        "A sample of 3,000 of the 235,795 rows. The paper's models also read features of the fetched page, and ours "
        "only the URL. Every legitimate URL is https://www. and a host.",
        label=("label", 0),
    ),
    "ebbu": Protocol(
        "Deep networks: Ebbu2017",
        "ebbu2017.tsv",
        Plan(train=70, test=10),
        (
            Method("self-normalising", 88.33, ("rfe", 20)),
            Method("deep-belief", 73.2, ("rfe", 20)),
            Method("transformer", 88.42, ("rfe", 20)),
            Method("cnn-bilstm", 98.91),
        ),
        "A stand-in: an earlier set by the authors of the paper's. In it, https almost always means legitimate.",
        explained="gradient-boosting",
    ),
}


def own_protocol(file: str, models: list[str]) -> Protocol:
    methods = tuple(Method(model, rows=OWN_ROWS) for model in models)
    return Protocol(f"Your URLs: {file}", file, SEVENTY_FIFTEEN, methods, "Every model, with SMOTE.", smote=True)
