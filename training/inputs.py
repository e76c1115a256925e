"""What a run learns from. Every export gets the same selection, so a source that is left out is out of all stages."""

import csv
import hashlib
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from training.records import Record

PACKAGE = Path(__file__).resolve().parent.parent
INDEX_COLUMNS = {"id", "split", "label", "lure", "kind", "form", "source", "month", "group"}
# Sources whose licence forbids commercial use. They are learnt from only on request.
NON_COMMERCIAL = {"phishing-pot"}
# What the encoder made of each text. It holds for any inputs, so it may be carried into a new work folder.
MEANINGS = "meanings.bin"


class InputError(Exception):
    """One line for the user, with cause and fix."""


def run_node(script: str, *arguments: str | Path) -> None:
    subprocess.run(["node", PACKAGE / "dist" / f"{script}.js", *arguments], check=True)


def read_index(corpus: Path) -> list[Record]:
    with (corpus / "mail/index.tsv").open(encoding="utf-8-sig", newline="") as index:
        return list(csv.DictReader(index, delimiter="\t"))


def check_corpus(corpus: Path, without: list[str], wanted: list[str]) -> list[str]:
    """Gives the sources to leave out."""
    for part in ("mail/index.tsv", "links/legit", "links/phishing", "links/lists"):
        if not (corpus / part).exists():
            raise InputError(f"{corpus} has no {part}; name a corpus as docs/training.md lays it out, or use --site")
    rows = read_index(corpus)
    if lacking := INDEX_COLUMNS - set(rows[0] if rows else ()):
        raise InputError(f"{corpus}/mail/index.tsv lacks {', '.join(sorted(lacking))}; save it with tabs and a heading")
    rows = [row for row in rows if row["split"] == "train"]
    sources = {row["source"] for row in rows} | {path.stem for path in corpus.glob("links/*/*.tsv")}
    if unknown := sorted({*without, *wanted} - sources):
        raise InputError(f"the corpus has no source {unknown[0]}; choose among {', '.join(sorted(sources))}")
    without = sorted({*without, *(NON_COMMERCIAL & sources - set(wanted))})
    rows = [row for row in rows if row["source"] not in without]
    for label in ("legit", "phishing"):
        if not any(row["label"] == label for row in rows):
            raise InputError(f"the corpus is left with no {label} mail; add some, or leave out fewer sources")
        if len({path.stem for path in corpus.glob(f"links/{label}/*.tsv")} - set(without)) < 2:
            raise InputError(f"the corpus needs two lists in links/{label}, to measure on one what the other teaches")
    for row in rows:
        if not (file := corpus / "mail/train" / row["label"] / f"{row['id']}.eml").is_file():
            raise InputError(f"{file} is in the index, and missing; unpack the corpus again")
    return without


@dataclass(frozen=True)
class Inputs:
    corpus: Path | None
    site: Path | None
    """The site's mail, laid out like a corpus."""
    without: list[str]

    def export(self, name: str, *paths: Path) -> None:
        options = [f"--without={source}" for source in self.without] + ([f"--site={self.site}"] if self.site else [])
        run_node(f"training/export/{name}", self.corpus or "", *paths, *options)

    def corpus_digest(self) -> str:
        return digest(self.corpus, "mail/index.tsv", "mail/train/*/*.eml", "links/*/*")

    def claim(self, work: Path, effort: str) -> None:
        """Lets a run go on from the checkpoints in `work` only if they were made from the same inputs."""
        made_from = {
            "the corpus": self.corpus_digest(),
            "the site's mail": digest(self.site, "mail/index.tsv"),
            "the written mail": digest(PACKAGE, "training/data/**/*.*"),
            "the feature version": digest(PACKAGE, "dist/src/models/manifest.js"),
            "the sources left out": sorted(set(self.without)),
            "--effort": effort,
        }
        stamp = work / "inputs.json"
        work.mkdir(0o700, parents=True, exist_ok=True)
        if {path.name for path in work.iterdir()} <= {MEANINGS}:
            stamp.write_text(json.dumps(made_from, indent=2) + "\n")
        if not stamp.exists():
            raise InputError(f"{work} holds files of unknown origin; name a new --work folder")
        earlier = json.loads(stamp.read_text())
        if changed := [name for name, value in made_from.items() if earlier.get(name) != value]:
            raise InputError(
                f"{work} was made from other inputs ({', '.join(changed)}); delete it, or name a new --work"
            )


def digest(folder: Path | None, *patterns: str) -> str:
    files = sorted(file for pattern in patterns for file in folder.glob(pattern)) if folder else []
    return hashlib.sha256(b"".join(hashlib.sha256(file.read_bytes()).digest() for file in files)).hexdigest()
