"""Writes a model folder's card: how it was made, from what, and its cross-validated figures. It quotes no mail."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np

from training.constants import THRESHOLDS
from training.logistic import Floats
from training.records import FOLDS, Record

# The default thresholds of src/detect/verdict.ts.
BANDS = {"Flagged or held": THRESHOLDS["suspicious"], "Held": THRESHOLDS["phishing"]}


@dataclass(frozen=True)
class Findings:
    method: str
    learnt_from: Sequence[Record]
    measured: Sequence[Record]
    risks: Mapping[str, Floats]
    """For each of the models that are compared, the risk of each measured message."""
    remarks: str


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [heading, ["---"] * len(heading), *rows])


def data_table(records: Sequence[Record]) -> str:
    labels = ("legit", "phishing", "spam")
    counts = Counter((record["source"], record["label"]) for record in records)
    rows = [[source, *(counts[source, label] for label in labels)] for source in sorted({key[0] for key in counts})]
    return table(["Source", "Legitimate", "Phishing", "Spam"], rows)


def figures_table(findings: Findings) -> str:
    groups = np.array([f"{record['label']}, {record['kind']}" for record in findings.measured])
    rows = []
    for group in np.unique(groups):
        for models, risks in findings.risks.items():
            reached = [risks[groups == group] >= threshold for threshold in BANDS.values()]
            rows.append([group, len(reached[0]), models, *(f"{each.sum()} ({each.mean():.1%})" for each in reached)])
    return table(["Mail", "Messages", "Models", *BANDS], rows)


def write_card(findings: Findings, left_out: Sequence[str], folder: Path) -> None:
    parts = [
        "# Model card",
        f"Trained on {date.today()}. {findings.method}",
        "## Data",
        data_table(findings.learnt_from),
        f"Left out: {'; '.join(left_out) or 'nothing'}.",
        "`written` is the model-written mail that comes with Mailweir, and `site` the site's own.",
        "## Figures",
        f"By cross-validation in {FOLDS} folds, with each campaign or thread in one fold, at the default thresholds. "
        "Authentication and a sender's history play no part.",
        figures_table(findings),
        findings.remarks,
    ]
    (folder / "README.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")
