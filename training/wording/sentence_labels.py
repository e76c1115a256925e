"""What is known of each sentence: which asks and lures it shows, and how certain that is."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from training.constants import ASKS, LURES
from training.records import Record

SHOWN = [*ASKS, *LURES]
LURE_COLUMNS = slice(len(ASKS), None)
# A sentence that was written as an example weighs 1.
OF_ITS_MESSAGE = 0.3
# Of an unlabelled sentence in legitimate mail. Few ask for anything, and none is a lure.
PRESUMED = 0.05
# Companies' mass mail hardly ever asks for these, and its small print is full of words that resemble them.
NOT_IN_MASS_MAIL = ("change-bank", "disclose", "switch-channel", "run-command", "device-code", "grant-access", "favour")


def sentence_labels(
    records: Sequence[Record], labelled: Sequence[Record], row_of: Mapping[str, int]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """A row for each sentence, and a column for each of SHOWN."""
    shows, certainty = np.zeros((2, len(row_of), len(SHOWN)), np.float32)

    def deny(rows: Sequence[int], columns: slice | Sequence[int], weight: float) -> None:
        block = np.ix_(np.array(rows, int), np.arange(len(SHOWN))[columns])
        certainty[block] = np.maximum(certainty[block], weight)

    def affirm(row: int, name: str) -> None:
        shows[row, SHOWN.index(name)] = certainty[row, SHOWN.index(name)] = 1

    for record in records:
        rows = [row_of[text] for text in record["sentences"] if text in row_of]
        if record["label"] == "legit":
            deny(rows, slice(None), PRESUMED)
        if record["kind"] == "commercial":
            deny(rows, [SHOWN.index(ask) for ask in NOT_IN_MASS_MAIL], OF_ITS_MESSAGE)
        if (asks := record.get("asks")) is not None:
            # One sentence is marked for each ask, and another may repeat it. Favours are not marked in messages.
            unknown = {*asks, *(["favour"] if record["label"] != "legit" else [])}
            deny(rows, [SHOWN.index(ask) for ask in ASKS if ask not in unknown], OF_ITS_MESSAGE)
            for ask, place in asks.items():
                if place >= 0:
                    affirm(row_of[record["sentences"][place]], ask)
                    deny([row for row in rows if row != rows[place]], [SHOWN.index(ask)], PRESUMED * 2)

    for sentence in labelled:
        row, name = row_of[sentence["text"]], sentence["shows"]
        if name == "none":
            deny([row], slice(None), 1)
        elif name == "no-lure":
            deny([row], LURE_COLUMNS, 1)
        else:
            deny([row], LURE_COLUMNS if name in LURES else slice(len(ASKS)), OF_ITS_MESSAGE)
            affirm(row, name)
    return shows, certainty
