"""Reads a benchmark from a folder or an archive, and a user's CSV of labelled URLs. A bad file gets one clear line."""

import csv
import io
import tarfile
from pathlib import Path

import pandas as pd

from training.papers.protocols import Protocol

URL_COLUMNS = {"url", "urls", "link", "address"}
LABEL_COLUMNS = {"label", "labels", "class", "type", "status", "result", "phishing", "is_phishing"}
PHISHING = {"phishing", "phish", "malicious", "bad", "1", "1.0", "true", "yes"}
LEGITIMATE = {"legit", "legitimate", "benign", "good", "safe", "0", "0.0", "false", "no"}
MAX_TITLE_LINES = 20
# Identifiers and what only repeats the URL. Tan's rows are sorted by label, so their number gives it away.
NOT_FEATURES = ["id", "Domain"]


class UserError(Exception):
    """One line with the cause and the fix."""


def read_bytes(data: Path, name: str) -> bytes:
    if data.is_file() and tarfile.is_tarfile(data):
        with tarfile.open(data) as archive:
            for member in archive:
                if Path(member.name).name == name and (content := archive.extractfile(member)):
                    return content.read()
    for file in (data / "benchmarks" / name, data / name):
        if file.is_file():
            return file.read_bytes()
    raise UserError(
        f"{data} has no benchmarks/{name}. Unpack benchmarks.tar.xz into corpus/, "
        "or name the folder or archive with --data or MAILWEIR_CORPUS."
    )


def read_benchmark(data: Path, protocol: Protocol) -> pd.DataFrame:
    """The column `phishing`, `url` if the set has URLs, and the features that it was published with."""
    content = io.BytesIO(read_bytes(data, protocol.file))
    tabs = {"sep": "\t", "quoting": csv.QUOTE_NONE} if protocol.file.endswith(".tsv") else {}
    table = pd.read_csv(content, keep_default_na=False, **tabs).rename(columns={"URL": "url"})
    column, phishing = protocol.label
    return table.drop(columns=[column, *NOT_FEATURES], errors="ignore").assign(phishing=table[column] == phishing)


def find_header(file: Path, lines: list[str]) -> tuple[int, str, int, int]:
    """The header's line, the separator, and the columns of URL and label."""
    for number, line in enumerate(lines[:MAX_TITLE_LINES]):
        for separator in ",;\t|":
            names = [name.strip().lower() for name in next(csv.reader([line], delimiter=separator), [])]
            urls = [column for column, name in enumerate(names) if name in URL_COLUMNS]
            labels = [column for column, name in enumerate(names) if name in LABEL_COLUMNS]
            if urls and labels:
                if len(labels) > 1 and "label" not in names:
                    raise UserError(f"{file} has several columns that may hold the labels. Name the right one label.")
                return number, separator, urls[0], names.index("label") if "label" in names else labels[0]
    raise UserError(f"{file} has no header with the columns url and label. Add one.")


def read_labelled_urls(file: Path) -> pd.DataFrame:
    try:
        with file.open(encoding="utf-8-sig") as text:
            lines = list(text)
        header, separator, url_column, label_column = find_header(file, lines)
        reader = csv.reader(lines[header + 1 :], delimiter=separator, skipinitialspace=True, strict=True)
        records = [(header + 1 + reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except (OSError, UnicodeError, csv.Error) as error:
        raise UserError(f"{file} cannot be read ({error}). Save it as CSV in UTF-8.") from error
    width = len(next(csv.reader([lines[header]], delimiter=separator)))
    rows = []
    for number, cells in records:
        if not any(cells):
            continue
        if len(cells) <= max(url_column, label_column) or any(cells[width:]):
            raise UserError(f"{file}, line {number}: the columns do not match the header. Put the URL in quotes.")
        label = cells[label_column].lower()
        if label not in PHISHING | LEGITIMATE:
            raise UserError(f"{file}, line {number}: {label[:40]!r} is no label. Write phishing (1) or legit (0).")
        rows.append((cells[url_column], label in PHISHING))
    return pd.DataFrame(rows, columns=["url", "phishing"])
