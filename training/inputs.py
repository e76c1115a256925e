"""What a run learns from. Every export gets the same selection, so a source that is left out is out of all stages."""

import csv
import subprocess
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).parent.parent


class InputError(Exception):
    """One line for the user, with cause and fix."""


@dataclass(frozen=True)
class Inputs:
    corpus: Path
    without: list[str]

    def check(self) -> None:
        if not (self.corpus / "mail/index.tsv").is_file():
            raise InputError(f"{self.corpus} has no mail/index.tsv; name the folder that the corpus was unpacked into")
        with (self.corpus / "mail/index.tsv").open(encoding="utf-8-sig", newline="") as index:
            sources = {row["source"] for row in csv.DictReader(index, delimiter="\t") if row["split"] == "train"}
        sources |= {path.stem for path in self.corpus.glob("links/*/*.tsv")}
        for source in set(self.without) - sources:
            raise InputError(f"the corpus has no source {source}; choose among {', '.join(sorted(sources))}")

    def export(self, name: str, *paths: Path) -> None:
        options = [f"--without={source}" for source in self.without]
        subprocess.run(["node", PACKAGE / f"dist/training/export/{name}.js", self.corpus, *paths, *options], check=True)
