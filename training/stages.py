"""Trains all three models from a corpus. Each stage leaves its results in the work folder for the next."""

import shutil
import subprocess
from pathlib import Path

import numpy as np

from training.card import Findings
from training.fusion import fit as fusion
from training.inputs import MEANINGS, InputError, Inputs
from training.links import fit as links
from training.records import FOLDS, read_records
from training.wording.batches import Texts
from training.wording.export import export
from training.wording.fit import ALL, EFFORTS, Effort, Trainer, averaged
from training.wording.prepare import prepare
from training.wording.probes import write_probes
from training.wording.sentence_model import fit_sentence_model
from training.wording.skimmer import fit_skimmer

FIRMS = "name-suggestion-index@9.0.20261121"


def train_links(inputs: Inputs, work: Path, models: Path) -> None:
    folder = work / "links"
    if not (folder / "package/LICENSE.md").exists():
        folder.mkdir(exist_ok=True)
        subprocess.run(["npm", "pack", "--silent", FIRMS], cwd=folder, check=True)
        shutil.unpack_archive(next(folder.glob("*.tgz")), folder, "gztar", filter="data")
    inputs.export("links", folder)
    links.fit(folder, models / "links")


def train_wording(inputs: Inputs, work: Path, models: Path, effort: Effort) -> None:
    folder = work / "wording"
    if not (folder / "texts.pt").exists():
        inputs.export("wording", work)
        prepare(work, folder, work / MEANINGS)
    texts = Texts.load(folder / "texts.pt")
    trainer, sentence_model = Trainer(texts, effort, folder), fit_sentence_model(texts, effort.sentence_steps, folder)
    students = [trainer.student_without(fold) for fold in range(FOLDS + 1)]
    for fold, student in enumerate(students):
        out = models / "wording" if fold == ALL else folder / f"fold-{fold}"
        out.mkdir(parents=True, exist_ok=True)
        export(averaged(students) if fold == ALL else student, out / "student.onnx")
        fit_skimmer(texts, fold).tofile(out / "skim.bin")
        sentence_model.write(out / "sentences.bin")
        shutil.copyfile(folder / "vocabulary.json", out / "vocabulary.json")
    write_probes(read_records(work / "wording.jsonl"), models / "wording")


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
        method=f"All models were trained at the `{effort}` effort, from the corpus whose checksum is "
        f"`{inputs.corpus_digest()}`.",
        learnt_from=read_records(work / "wording.jsonl"),
        measured=evaded,
        risks={"These": np.load(work / "cross-validated.npy")},
        remarks=f"The link model learnt from the lists {', '.join(lists)}. Its figures are in links/figures.json.",
    )


def train(inputs: Inputs, work: Path, models: Path, effort: str | None, only: str | None) -> Findings | None:
    """Gives findings once the fusion has been fitted."""
    effort = effort or "full"
    inputs.claim(work, effort)
    if only in (None, "links"):
        train_links(inputs, work, models)
    if only in (None, "wording"):
        train_wording(inputs, work, models, EFFORTS[effort])
    return train_fusion(inputs, work, models, effort) if only in (None, "fusion") else None
