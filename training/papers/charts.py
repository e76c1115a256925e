"""The report's charts, each as a data URL, so that the report is one file."""

import base64
import io

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from training.papers.explain import Explanation
from training.papers.results import Result
from training.papers.splits import SEED, SPLITS

SHOWN_FEATURES = 10
LEAST_RATE = 1e-3


def data_url(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"


def roc_chart(results: list[Result]) -> str:
    figure = Figure((11, 3.8), layout="constrained")
    for axes, split in zip(figure.subplots(1, 2, sharey=True), SPLITS, strict=True):
        for index, result in enumerate(result for result in results if result.split == split):
            false_alarms, caught, _ = roc_curve(result.labels, result.scores)
            style = "--" if result.name.startswith("ours") else "-"
            colour = colormaps["tab20"](index * 2 % 20 + index // 10 % 2)
            axes.plot(np.maximum(false_alarms, LEAST_RATE / 2), caught, style, color=colour, label=result.name)
        axes.set(title=split, xscale="log", xlim=(LEAST_RATE, 1), xlabel="False-positive rate", ylabel="Recall")
        axes.grid(alpha=0.3)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize="small", frameon=False)
    return data_url(figure)


def importance_chart(explanation: Explanation) -> str:
    figure = Figure((11, 3.2), layout="constrained")
    summary, permutation = figure.subplots(1, 2)
    strongest = np.argsort(np.abs(explanation.shapley).mean(0))[-SHOWN_FEATURES:]
    heights = np.random.default_rng(SEED).uniform(-0.25, 0.25, len(explanation.features))
    for place, column in enumerate(strongest):
        ranks = explanation.features.iloc[:, column].rank(pct=True)
        summary.scatter(explanation.shapley[:, column], place + heights, 9, ranks, cmap="coolwarm", vmin=0, vmax=1)
    summary.set_yticks(range(len(strongest)), explanation.features.columns[strongest])
    summary.axvline(0, color="grey", linewidth=0.5)
    summary.set(xlabel="SHAP value, towards phishing (red: a high value of the feature)")
    losses = explanation.permutation.nlargest(SHOWN_FEATURES).iloc[::-1]
    permutation.barh(losses.index, losses)
    permutation.set(xlabel="AUC lost when the feature is shuffled")
    for axes in (summary, permutation):
        axes.locator_params("x", nbins=5)
    return data_url(figure)
