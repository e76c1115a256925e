"""Trains all of Mailweir's models from a corpus folder. Run it again after an interruption, and it goes on."""

import argparse
import subprocess
import sys
from pathlib import Path

from training.fusion import fit as fusion
from training.records import FOLDS, read_records
from training.wording import fit as wording
from training.wording.export import export
from training.wording.prepare import prepare
from training.wording.probes import write_probes

EXPORTS = Path(__file__).parent.parent / "dist/training/export"


def run_export(name: str, *arguments: Path) -> None:
    subprocess.run(["node", EXPORTS / f"{name}.js", *arguments], check=True)


def train_links(corpus: Path, work: Path, models: Path) -> None:
    subprocess.run([sys.executable, "-m", "training.links", corpus, work / "links", models / "links"], check=True)


def train_wording(corpus: Path, work: Path, models: Path, effort: wording.Effort) -> None:
    exported, folder = work / "wording.jsonl", work / "wording"
    if not (folder / "texts.npz").exists():
        run_export("wording", corpus, work)
        prepare(exported, folder)
    if not all((folder / f"student-{fold}.pt").exists() for fold in range(FOLDS + 1)):
        wording.fit(folder, effort)
    for fold in range(FOLDS):
        export(folder / f"student-{fold}.pt", folder / "tokenizer.json", folder / f"fold-{fold}")
    export(folder / f"student-{wording.ALL}.pt", folder / "tokenizer.json", models / "wording")
    write_probes(read_records(exported), models / "wording")


def train_fusion(corpus: Path, work: Path, models: Path) -> None:
    run_export("signals", corpus, work, models / "links")
    fusion.fit(work, models)


def main() -> None:
    parser = argparse.ArgumentParser(prog="npm run train --", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with mail/ and links/, laid out as docs/training.md says")
    parser.add_argument("--out", type=Path, default=Path("models"), help="where the models go (default: models)")
    parser.add_argument("--work", type=Path, default=Path("training/work"), help="for features and checkpoints")
    parser.add_argument(
        "--effort", choices=wording.EFFORTS, default=wording.DEFAULT_EFFORT, help="default: %(default)s"
    )
    parser.add_argument("--only", choices=["links", "wording", "fusion"], help="run one stage of the three")
    options = parser.parse_args()
    if not (options.corpus / "mail/index.tsv").is_file():
        parser.error(f"{options.corpus} has no mail/index.tsv; name the folder that the corpus was unpacked into")

    options.work.mkdir(parents=True, exist_ok=True)
    if options.only in (None, "links"):
        train_links(options.corpus, options.work, options.out)
    if options.only in (None, "wording"):
        train_wording(options.corpus, options.work, options.out, wording.EFFORTS[options.effort])
    if options.only in (None, "fusion"):
        train_fusion(options.corpus, options.work, options.out)


if __name__ == "__main__":
    main()
