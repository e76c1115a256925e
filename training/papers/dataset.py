"""A labelled set in every form that a model reads: URLs, a table of features, and the link model's examples."""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

from training.links.examples import Examples, load_examples
from training.links.measure import NINE_FEATURES
from training.papers.protocols import Protocol
from training.papers.sources import UserError
from training.papers.splits import SLICES, Integers, join_groups

EXPORT = Path(__file__).parents[2] / "dist/training/export/papers.js"
FORM = ["https", "www", "finalSlash"]
# With fewer, a slice of the split would lack a class.
MIN_GROUPS_PER_CLASS = SLICES


@dataclass(frozen=True)
class Links:
    urls: list[str]
    examples: Examples
    form: pd.DataFrame
    """What the link model leaves out on purpose: scheme, `www.` and final slash."""

    def examples_with_form(self) -> Examples:
        features = pd.concat([self.examples.features, self.form], axis=1)
        return replace(self.examples, features=features, host_features=[*self.examples.host_features, *FORM])


@dataclass(frozen=True)
class Dataset:
    labels: Integers
    table: pd.DataFrame
    kin: Integers
    """Rows with one host or one owner, and repeated rows, share a number."""
    links: Links | None = None

    def groups(self, split: str) -> Integers:
        return self.kin if split == "disjoint" else np.arange(len(self.labels))

    def require_links(self) -> Links:
        if self.links is None:
            raise UserError("This set has no URLs. Choose models that read features.")
        return self.links

    @cached_property
    def digest(self) -> str:
        links = self.links and (self.links.urls, self.links.examples.features.to_numpy(), self.links.examples.terms)
        return str(joblib.hash((self.labels, self.kin, self.table.to_numpy(), links)))


def export_urls(rows: pd.DataFrame) -> tuple[Examples, pd.DataFrame]:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        rows[["url", "phishing"]].to_json(work / "urls.json", orient="values")
        subprocess.run(["node", EXPORT, work], check=True)
        written = pd.DataFrame(json.loads((work / "written.json").read_text(encoding="utf-8")))
        if written.empty:
            raise UserError("No row holds an http or https URL. Check the column named url.")
        return load_examples(work), written


def from_urls(rows: pd.DataFrame, protocol: Protocol) -> Dataset:
    examples, written = export_urls(rows)
    if left_out := len(rows) - len(written):
        print(f"{protocol.file}: left out {left_out} rows that hold no http or https URL", file=sys.stderr)
    rows = rows.iloc[written.pop("row")].reset_index(drop=True)
    # A redirector's host and the owner of the page that it leads to both count.
    kin = join_groups(written.pop("host").str.removeprefix("www."), examples.table["owner"])
    table = rows.drop(columns=["url", "phishing"])
    if protocol.nine_features:
        table = written[NINE_FEATURES]
    elif table.empty:
        unlearnt = examples.features.drop(columns=[f"{name}Score" for name in examples.terms])
        table = unlearnt.assign(**written)
    links = Links(rows["url"].tolist(), examples, written[FORM])
    return Dataset(rows["phishing"].to_numpy(np.int64), table.astype(float), kin, links)


def build_dataset(rows: pd.DataFrame, protocol: Protocol) -> Dataset:
    if "url" in rows:
        dataset = from_urls(rows, protocol)
    else:
        table = rows.drop(columns="phishing").astype(float)
        kin = join_groups(pd.util.hash_pandas_object(table, index=False))
        dataset = Dataset(rows["phishing"].to_numpy(np.int64), table, kin)
    for label, name in enumerate(("legitimate", "phishing")):
        if (count := len(set(dataset.kin[dataset.labels == label]))) < MIN_GROUPS_PER_CLASS:
            raise UserError(
                f"{protocol.file} has {name} URLs of {count} sites. Give it at least {MIN_GROUPS_PER_CLASS}."
            )
    return dataset
