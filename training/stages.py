"""Trains all three models from a corpus. Each stage leaves its results in the work folder for the next."""

from pathlib import Path

import numpy as np

from training.card import Findings
from training.fusion import fit as fusion
from training.inputs import InputError, Inputs
from training.links import fit as links
from training.records import FOLDS, read_records
from training.wording import fit as wording
from training.wording.export import export
from training.wording.gist import write_gist
from training.wording.prepare import prepare
from training.wording.probes import write_probes


def train_links(inputs: Inputs, work: Path, models: Path) -> None:
    inputs.export("links", work / "links")
    links.fit(work / "links", models / "links")


def train_wording(inputs: Inputs, work: Path, models: Path, effort: wording.Effort) -> None:
    exported, folder = work / "wording.jsonl", work / "wording"
    if not (folder / "texts.npz").exists():
        inputs.export("wording", work)
        prepare(exported, folder)
    if not all((folder / f"student-{fold}.pt").exists() for fold in range(FOLDS + 1)):
        wording.fit(folder, effort)
    for fold in range(FOLDS + 1):
        out = models / "wording" if fold == wording.ALL else folder / f"fold-{fold}"
        export(folder / f"student-{fold}.pt", folder / "tokenizer.json", out)
        write_gist(folder / "texts.npz", fold, out)
    write_probes(read_records(exported), models / "wording")


def train_fusion(inputs: Inputs, work: Path, models: Path, effort: str) -> Findings:
    for stage, result in (("links", "links/mail-link-scores.tsv"), ("wording", f"wording/fold-{FOLDS - 1}")):
        if not (work / result).exists() or not (models / stage).exists():
            raise InputError(f"the fusion needs the {stage} stage; run --only {stage} with the same --work and --out")
    inputs.export("signals", work, models / "links")
    fusion.fit(work, models)
    records = read_records(work / "signals.jsonl")
    evaded = [record | {"kind": "evasive rewrite"} if record["evasion"] else record for record in records]
    lists = sorted({path.stem for path in Path(inputs.corpus or "").glob("links/*/*.tsv")} - set(inputs.without))
    return Findings(
        method=f"All models were trained from a corpus, at the `{effort}` effort.",
        learnt_from=read_records(work / "wording.jsonl"),
        measured=evaded,
        risks={"These": np.load(work / "cross-validated.npy")},
        remarks=f"The link model learnt from the lists {', '.join(lists)}. Its figures are in links/figures.json.",
    )


def train(inputs: Inputs, work: Path, models: Path, effort: str | None, only: str | None) -> Findings | None:
    """Gives findings once the fusion has been fitted."""
    effort = effort or wording.DEFAULT_EFFORT
    inputs.claim(work, effort)
    if only in (None, "links"):
        train_links(inputs, work, models)
    if only in (None, "wording"):
        train_wording(inputs, work, models, wording.EFFORTS[effort])
    return train_fusion(inputs, work, models, effort) if only in (None, "fusion") else None
