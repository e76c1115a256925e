"""Measures the model on sources and hosts that it was not trained on, beside the nine lexical features alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .examples import Examples, Floats, Rows
from .model import fit_model, fit_trees, predict

# Each round leaves out one phishing feed, and about a third of the legitimate URLs with their whole sources.
ROUNDS = {
    "jpcert": ["hacker_news", "datenanfragen", "chinese_blogs", "library_logins"],
    "phishing_database": ["aung_crawl", "this_week_in_rust", "portfolios", "apple_change_password", "justgetmydata"],
    "tweetfeed": ["smallweb", "search_pages", "ruanyf_weekly", "programming_books", "justdeleteme", "hannousse"],
}
NINE_FEATURES = [
    "topLevelDomains",
    "urlLength",
    "queryDigits",
    "dots",
    "hostDelimiters",
    "pathDelimiters",
    "longestPathToken",
    "hostLength",
    "hostEntropy",
]
HOST_FOLDS = 3


@dataclass(frozen=True)
class Calibration:
    slope: float
    offset: float

    def __call__(self, raw: Floats) -> Floats:
        return raw * self.slope + self.offset

    def applied_to(self, scored: pd.DataFrame) -> pd.DataFrame:
        """With the scores as the product gives them: calibrated, and held to the bounds of overrides.ts."""
        score, bound = self(scored["score"].to_numpy()), scored["bound"].to_numpy()
        return scored.assign(score=np.where((bound - score) * bound > 0, bound, score))


def learnable(examples: Examples, allowed: "pd.Series[bool] | bool" = True) -> Rows:
    return np.flatnonzero((examples.table["kind"] != "invented") & allowed)


def rounds_of(table: pd.DataFrame) -> dict[str, list[str]]:
    """ROUNDS, or for other sources than those, the legitimate lists dealt out among the first feeds."""
    listed = table[table["kind"] == "listed"]
    legitimate, feeds = (sorted(set(listed.loc[listed["phishing"] == label, "source"])) for label in (0, 1))
    if set(feeds) == set(ROUNDS) and all(set(names) & set(legitimate) for names in ROUNDS.values()):
        return ROUNDS
    count = min(len(feeds), len(legitimate), len(ROUNDS))
    return {feed: legitimate[place::count] for place, feed in enumerate(feeds[:count])}


def score_left_out_sources(examples: Examples) -> pd.DataFrame:
    """Every listed URL, scored by models that saw neither its source nor any link of its owner."""
    table, rounds = examples.table, []
    for feed, legitimate in rounds_of(table).items():
        left_out = table["source"].isin([feed, *legitimate])
        test = np.flatnonzero(left_out & (table["kind"] == "listed"))
        train = learnable(examples, ~left_out & ~table["owner"].isin(table["owner"].iloc[test]))
        nine = examples.features[NINE_FEATURES]
        baseline = fit_trees(examples, train, nine.iloc[train], examples.weights(train))
        scores = {
            "score": fit_model(examples, train).score(examples, test),
            "nine": predict(baseline, nine.iloc[test]),
        }
        rounds.append(table.iloc[test].assign(feed=feed, **scores))
    return pd.concat(rounds)


def score_left_out_hosts(examples: Examples) -> pd.DataFrame:
    """Every example, scored by a model that saw all sources, but no link of its owner."""
    scores = np.zeros(len(examples.table))
    for fold in range(HOST_FOLDS):
        held = pd.Series(examples.folds(HOST_FOLDS) == fold)
        test = np.flatnonzero(held)
        scores[test] = fit_model(examples, learnable(examples, ~held)).score(examples, test)
    return examples.table.assign(score=scores)


def threshold(scored: pd.DataFrame, false_positives: float, column: str = "score") -> float:
    return float(scored.loc[scored["phishing"] == 0, column].quantile(1 - false_positives))


def calibrate(scored: pd.DataFrame) -> Calibration:
    """Puts a risk of 0.5 at 1% false positives, and 0.9 at 0.1%."""
    suspicious, phishing = threshold(scored, 0.01), threshold(scored, 0.001)
    slope = float(np.log(9)) / (phishing - suspicious)
    return Calibration(slope, -slope * suspicious)


def percent(share: float) -> float:
    return round(100 * float(share), 2)


def caught(scored: pd.DataFrame, false_positives: float, column: str = "score") -> float:
    phishing = scored.loc[scored["phishing"] == 1, column]
    return percent((phishing > threshold(scored, false_positives, column)).mean())


def catch_rates(scored: pd.DataFrame) -> dict[str, float]:
    return {
        "caughtAt1Percent": caught(scored, 0.01),
        "caughtAt0.1Percent": caught(scored, 0.001),
        "homePagesCaughtAt1Percent": caught(scored[scored["home"] == 1], 0.01),
        "deepLinksCaughtAt1Percent": caught(scored[scored["home"] == 0], 0.01),
    }


def verdicts(scored: pd.DataFrame) -> dict[str, dict[str, float]]:
    """The share of each class and each source that reaches the default thresholds."""
    classes = scored["phishing"].map({0: "all legitimate", 1: "all phishing"})
    return {
        f"percentAtRisk{risk}": {
            str(group): percent(share)
            for groups in (classes, scored["source"])
            for group, share in (scored["score"] >= np.log(risk / (1 - risk))).groupby(groups).mean().items()
        }
        for risk in (0.5, 0.9)
    }


def figures(by_source: pd.DataFrame, by_host: pd.DataFrame) -> dict[str, Any]:
    rounds = {
        str(feed): {**catch_rates(scored), "nineFeaturesCaughtAt1Percent": caught(scored, 0.01, "nine")}
        for feed, scored in by_source.groupby("feed")
    }
    real = by_host[by_host["kind"].isin(["listed", "mail"])]
    return {
        "sourcesAndHostsLeftOut": {
            "mean": pd.DataFrame(rounds).mean(axis=1).round(2).to_dict(),
            **rounds,
            **verdicts(by_source),
        },
        "hostsLeftOut": {
            **catch_rates(real[real["kind"] == "listed"]),
            **verdicts(real),
        },
    }
