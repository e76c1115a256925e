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
# A source with this many dated messages is cut by time, so that a campaign stays on one side.
DATED_SOURCE_SIZE = 500


def read_records(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def assign_folds(records: Sequence[Record]) -> NDArray[np.int64]:
    """Keeps near-copies together, a company's mail in one fold, and each period of a large phishing source too."""
    commercial = Counter(record["source"] for record in records if record["kind"] == "commercial")
    fold_of_source: dict[str, int] = {}
    sizes = [0] * FOLDS
    for source, size in sorted(commercial.items(), key=lambda entry: (-entry[1], entry[0])):
        fold_of_source[source] = sizes.index(min(sizes))
        sizes[fold_of_source[source]] += size

    dated = [record for record in records if record["label"] != "legit" and record["month"]]
    fold_of_group: dict[str, int] = {}
    for source, size in Counter(record["source"] for record in dated).items():
        if size >= DATED_SOURCE_SIZE:
            in_order = sorted((record["month"], record["group"]) for record in dated if record["source"] == source)
            for place, (_, group) in enumerate(in_order):
                fold_of_group.setdefault(group, place * FOLDS // size)

    def fold(record: Record) -> int:
        if record["kind"] == "commercial" and len(commercial) >= FOLDS:
            return fold_of_source[record["source"]]
        return fold_of_group.get(record["group"], zlib.crc32(record["group"].encode()) % FOLDS)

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
