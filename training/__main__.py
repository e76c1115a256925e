"""Trains all of Mailweir's models from a corpus folder. Run it again after an interruption, and it goes on."""

import argparse
from pathlib import Path

from training.fusion import fit as fusion
from training.inputs import InputError, Inputs
from training.links import fit as links
from training.records import FOLDS, read_records
from training.wording import fit as wording
from training.wording.export import export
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
    for fold in range(FOLDS):
        export(folder / f"student-{fold}.pt", folder / "tokenizer.json", folder / f"fold-{fold}")
    export(folder / f"student-{wording.ALL}.pt", folder / "tokenizer.json", models / "wording")
    write_probes(read_records(exported), models / "wording")


def train_fusion(inputs: Inputs, work: Path, models: Path) -> None:
    inputs.export("signals", work, models / "links")
    fusion.fit(work, models)


def main() -> None:
    parser = argparse.ArgumentParser(prog="npm run train --", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with mail/ and links/, laid out as docs/training.md says")
    parser.add_argument(
        "--without", nargs="+", action="extend", default=[], metavar="SOURCE", help="learn nothing from these"
    )
    parser.add_argument("--out", type=Path, default=Path("models"), help="where the models go (default: models)")
    parser.add_argument("--work", type=Path, default=Path("training/work"), help="for features and checkpoints")
    parser.add_argument(
        "--effort", choices=wording.EFFORTS, default=wording.DEFAULT_EFFORT, help="default: %(default)s"
    )
    parser.add_argument("--only", choices=["links", "wording", "fusion"], help="run one stage of the three")
    options = parser.parse_args()
    inputs = Inputs(options.corpus, options.without)
    try:
        inputs.check()
    except InputError as error:
        parser.exit(1, f"train: {error}\n")

    options.work.mkdir(parents=True, exist_ok=True)
    if options.only in (None, "links"):
        train_links(inputs, options.work, options.out)
    if options.only in (None, "wording"):
        train_wording(inputs, options.work, options.out, wording.EFFORTS[options.effort])
    if options.only in (None, "fusion"):
        train_fusion(inputs, options.work, options.out)


if __name__ == "__main__":
    main()
