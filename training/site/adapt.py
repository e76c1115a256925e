"""Writes a copy of a model folder that is adapted to a site's mail, and measures it by cross-validation.

The link model, the vocabulary, the student and the sentence model are copied as they are.
"""

import json
import shutil
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from scipy.special import expit

from training.card import Findings
from training.inputs import InputError, Inputs
from training.logistic import Floats
from training.records import FOLDS, Record, read_records
from training.site.refit import Fusion, is_phishing, log_odds, refit_fusion, refit_skimmer, terms_of

UNCHANGED_WORDING = ("student.onnx", "vocabulary.json", "sentences.bin")
# The share of either label of the written mail whose right verdict may be lost.
MOST_FORGOTTEN = 0.1


def judged(inputs: Inputs, base: Path, work: Path, *folds: Path) -> tuple[list[Record], list[Record]]:
    """The site's mail and the written mail."""
    inputs.export("site-cases", base, work / "cases.jsonl", *folds)
    records = read_records(work / "cases.jsonl")
    return [r for r in records if r["kind"] == "site"], [r for r in records if r["kind"] == "written"]


def deal_folds(records: Sequence[Record]) -> dict[str, int]:
    """Keeps each group in one fold, and gives every fold its part of both labels, however few there are."""
    groups = dict.fromkeys(record["group"] for record in sorted(records, key=lambda r: (r["label"], r["group"])))
    fold_of_group = dict(zip(groups, cycle(range(FOLDS))))
    return {record["id"]: fold_of_group[record["group"]] for record in records}


def write_wording(base: Path, skim: Floats, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in UNCHANGED_WORDING:
        shutil.copyfile(base / "wording" / name, folder / name)
    stored = skim.astype("<f4")
    stored.tofile(folder / "skim.bin")
    probes = read_records(base / "wording/probes.jsonl")
    scores = terms_of(probes, skim) @ stored
    lines = [probe | {"skimmer": round(float(score), 4)} for probe, score in zip(probes, scores, strict=True)]
    (folder / "probes.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))


def check_labels(site: Sequence[Record], after: Floats) -> None:
    if np.mean(after[~is_phishing(site)] > 0) > np.mean(after[is_phishing(site)] > 0):
        raise InputError(
            "even after adapting, more of the legitimate mail is flagged than of the phishing; "
            "see whether the labels are swapped, or add ordinary mail"
        )


def check_memory(written: Sequence[Record], before: Floats, after: Floats) -> None:
    """Labels that teach the models to pass the lures that they knew, or to flag harmless mail, are wrong."""
    for what, rows, sign in (("miss", is_phishing(written), 1), ("flag", ~is_phishing(written), -1)):
        lost = float(np.mean(before[rows] * sign > 0) - np.mean(after[rows] * sign > 0))
        if lost > MOST_FORGOTTEN:
            raise InputError(
                f"with this mail the models would {what} {lost:.0%} more of the mail that comes with them; "
                'look for swapped or wrong labels with "mailweir evaluate"'
            )


def adapt(inputs: Inputs, base: Path, work: Path, out: Path) -> Findings:
    skim = np.fromfile(base / "wording/skim.bin", "<f4").astype(np.float64)
    fusion: Fusion = json.loads((base / "fusion.json").read_text())
    site, written = judged(inputs, base, work)

    folds = deal_folds(site) | deal_folds(written)
    (work / "folds.json").write_text(json.dumps(folds))

    def outside(fold: int, records: Sequence[Record]) -> list[Record]:
        return [record for record in records if folds[record["id"]] != fold]

    for fold in range(FOLDS):
        write_wording(base, refit_skimmer(skim, outside(fold, site), outside(fold, written)), work / f"fold-{fold}")
    site_after, written_after = judged(inputs, base, work, work)

    measured = [*site_after, *written_after]
    before, after = log_odds([*site, *written], fusion), np.zeros(len(measured))
    for fold in range(FOLDS):
        fitted = refit_fusion(fusion, outside(fold, site_after), outside(fold, written_after))
        after += log_odds(measured, fitted) * [record["fold"] == fold for record in measured]
    check_labels(site, after[: len(site)])
    check_memory(written, before[len(site) :], after[len(site) :])

    shutil.copytree(base / "links", out / "links", dirs_exist_ok=True, copy_function=shutil.copyfile)
    write_wording(base, refit_skimmer(skim, site, written), out / "wording")
    (out / "fusion.json").write_text(json.dumps(refit_fusion(fusion, site_after, written_after), indent=2) + "\n")

    origin = json.loads((base / "manifest.json").read_text())
    return Findings(
        method=f"Adapted from the models {origin['id']} of {origin['date']}, whose data and licences apply here too. "
        "The skimmer's weights and the fusion were refitted; the link model and the transformer are unchanged.",
        learnt_from=[*site, *written],
        measured=measured,
        risks={"Before": expit(before), "Adapted": expit(after)},
        remarks="Most written mail has no links or senders, and the earlier models learnt from it. It shows what "
        "adapting has cost on mail unlike the site's.",
    )
