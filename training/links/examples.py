"""Loads what training/export/links.ts wrote, and weighs the examples so that no shortcut pays."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

# One owner's links together weigh no more than this many, in each class and kind.
LINKS_PER_OWNER = 2
# Those of a file or form host are many people's.
LINKS_PER_CONTENT_HOST = 12
# Past this many tenants, a platform's weight grows only with the root of their number.
TENANTS_PER_PLATFORM = 500


@dataclass(frozen=True)
class Examples:
    table: pd.DataFrame
    features: pd.DataFrame
    host_features: list[str]
    terms: dict[str, csr_matrix]

    def labels(self, rows: Rows) -> NDArray[np.int64]:
        return np.asarray(self.table["phishing"], np.int64)[rows]

    def folds(self, count: int) -> NDArray[np.int64]:
        """All the links of one owner share a fold."""
        return np.asarray(self.table["fold"], np.int64) % count

    def weights(self, rows: Rows) -> Floats:
        table = self.table.iloc[rows]
        of_owner = table.groupby(["phishing", "kind", "owner"])["target"].transform("size")
        of_ending = table.groupby(["phishing", "ending"])["target"].transform("size")
        tenant = self.features["tenant"].iloc[rows] > 0
        shared = self.features["contentHost"].iloc[rows] > 0
        weights = (np.where(shared & ~tenant, LINKS_PER_CONTENT_HOST, LINKS_PER_OWNER) / of_owner).clip(upper=1)
        weights *= np.where(tenant, np.minimum(1, np.sqrt(TENANTS_PER_PLATFORM / of_ending)), 1)
        # Feeds list mostly home pages and crawls mostly deep links, so both get equal classes.
        of_form = weights.groupby(table["home"]).transform("sum")
        of_class = weights.groupby([table["home"], table["phishing"]]).transform("sum")
        weights *= of_form / of_class
        return np.asarray(weights / weights.mean(), np.float64)


def load_examples(work: Path) -> Examples:
    layout = json.loads((work / "layout.json").read_text())
    table = pd.read_csv(work / "examples.tsv", sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    values = np.fromfile(work / "features.f64").reshape(len(table), -1)
    terms = {scorer: load_terms(work, scorer, 1 << layout["termBits"]) for scorer in layout["scorers"]}
    features = pd.DataFrame(values, columns=layout["hostFeatures"] + layout["restFeatures"])
    return Examples(table, features, layout["hostFeatures"], terms)


def load_terms(work: Path, scorer: str, width: int) -> csr_matrix:
    ends = np.fromfile(work / f"{scorer}-ends.i32", np.int32)
    terms = np.fromfile(work / f"{scorer}-terms.i32", np.int32)
    return csr_matrix((np.ones(len(terms), np.float32), terms, ends), shape=(len(ends) - 1, width))
