"""Reads the exported messages, and says how they are split into folds and weighed."""

import json
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Record = dict[str, Any]

FOLDS = 4
LABELS = {"legit": 0, "phishing": 1}


def read_records(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def assign_folds(records: Sequence[Record]) -> NDArray[np.int64]:
    """Keeps each source in one fold, so that a fold's models have seen nothing of it, and deals each kind out evenly.

    A file of written mail is a source of its own. A label with too few sources, and a site's mail, go by near-copies.
    """

    def source_of(record: Record) -> str:
        return str(record["id"].partition(":")[0] if record["kind"] == "written" else record["source"])

    sources = Counter(map(source_of, records))
    kinds = {source_of(record): "" if record["label"] != "legit" else record["kind"] for record in records}
    kinds |= {source_of(record): "written" for record in records if record["kind"] == "written"}
    sizes = {kind: [0] * FOLDS for kind in kinds.values()}
    fold_of_source = {}
    for source, size in sorted(sources.items(), key=lambda entry: (-entry[1], entry[0])):
        filled = sizes[kinds[source]]
        fold_of_source[source] = filled.index(min(filled))
        filled[fold_of_source[source]] += size

    real = Counter(label for label, _ in {(r["label"], r["source"]) for r in records if r["kind"] != "written"})

    def fold(record: Record) -> int:
        by_group = record["kind"] == "site" or real[record["label"]] in range(1, FOLDS) and record["label"] in LABELS
        return zlib.crc32(record["group"].encode()) % FOLDS if by_group else fold_of_source[source_of(record)]

    return np.array([fold(record) for record in records])


def balance(records: Sequence[Record], emphasis: Mapping[str, float]) -> NDArray[np.float64]:
    """Weights that keep a large source or campaign from drowning the others.

    Each label's weights sum to 1, before those of a kind of mail are multiplied by its `emphasis`.
    """
    group_sizes = Counter(record["group"] for record in records)
    weights = np.array([group_sizes[record["group"]] ** -0.75 for record in records])
    for key, power in ((("label", "source"), 0.35), (("label", "lure"), 0.25), (("label",), 1.0)):
        names = ["/".join(record[field] for field in key) for record in records]
        _, members = np.unique(names, return_inverse=True)
        weights /= np.bincount(members, weights)[members] ** power
    weights *= [emphasis.get(record["kind"], 1.0) for record in records]
    return weights
