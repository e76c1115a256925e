"""Runs each paper's methods and our link model's recipe on both splits, and writes one HTML report."""

import argparse
import json
import os
import sys
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from training.papers.cache import Cache
from training.papers.dataset import Dataset, build_dataset
from training.papers.evaluate import evaluate
from training.papers.explain import explain
from training.papers.models import PAPERS_MODELS
from training.papers.protocols import PROTOCOLS, Method, Protocol, own_protocol
from training.papers.report import Section, write_report
from training.papers.results import Result
from training.papers.sources import UserError, read_benchmark, read_labelled_urls

ROOT = Path(__file__).parents[2]
MIN_ROWS = 200
LINE = "{:<16} {:<27} {:<9} {:>8} {:>8} {:>13}"


def given_path(text: str) -> Path:
    """npm runs a script in the checkout, wherever the user stood."""
    return Path(os.environ.get("INIT_CWD", "."), text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="npm run papers --", description=__doc__)
    add = parser.add_argument
    add("sets", nargs="*", metavar="SET", help=f"{', '.join(PROTOCOLS)} (default: all), or a CSV with url and label")
    add("--json", action="store_true", help="print each result as a line of JSON")
    add(
        "--data",
        type=given_path,
        default=os.environ.get("MAILWEIR_CORPUS") or ROOT / "corpus",
        help="the folder or tar archive that holds benchmarks/ (default: MAILWEIR_CORPUS, or corpus)",
    )
    add("--models", type=lambda text: text.split(","), help=f"in place of the paper's: {', '.join(PAPERS_MODELS)}")
    add("--rows", type=int, help="the most training rows for a model that is subsampled")
    add("--work", type=given_path, default=ROOT / "training/work/papers", help="for the cache and report.html")
    add("--wording", type=given_path, help="the wording folder of npm run train, to measure encoder and students")
    options = parser.parse_intermixed_args()
    if unknown := [model for model in options.models or [] if model not in PAPERS_MODELS]:
        raise UserError(f"There is no model {unknown[0]!r}. Choose from {', '.join(PAPERS_MODELS)}.")
    if options.rows is not None and options.rows < MIN_ROWS:
        raise UserError(f"--rows is too small to learn from. Give at least {MIN_ROWS}.")
    if options.wording and not (options.wording / "fold-0/student.onnx").is_file():
        raise UserError(f"{options.wording} holds no trained students. Name the wording folder of npm run train.")
    return options


def load(name: str, options: argparse.Namespace) -> tuple[Protocol, Dataset]:
    if name in PROTOCOLS:
        protocol = PROTOCOLS[name]
        rows = read_benchmark(options.data, protocol)
    elif given_path(name).is_file():
        protocol = own_protocol(name, list(PAPERS_MODELS))
        rows = read_labelled_urls(given_path(name))
    else:
        raise UserError(f"{name} is neither a set nor a file. Name a CSV file, or one of {', '.join(PROTOCOLS)}.")
    methods = [
        method
        for model in options.models or []
        for method in [own for own in protocol.methods if own.model == model] or [Method(model)]
    ] or protocol.methods
    sampled = tuple(replace(method, rows=method.rows and (options.rows or method.rows)) for method in methods)
    return replace(protocol, methods=sampled), build_dataset(rows, protocol)


def line_of(result: Result) -> str:
    rows = f"{'sample ' if result.subsampled else ''}{result.training_rows}"
    accuracy = f"{100 * result.right.mean():.2f}"
    return LINE.format(result.dataset, result.name, result.split, accuracy, result.method.reported or "", rows)


def measure_wording(folder: Path, cache: Cache) -> list[dict[str, str]]:
    from training.papers.compression import measure_compression

    versions = sorted((file.name, file.stat().st_mtime) for file in folder.iterdir())
    return cache.get(versions, partial(measure_compression, folder))


def run(options: argparse.Namespace) -> None:
    cache, sections = Cache(options.work / "cache"), []
    loaded = {name: load(name, options) for name in options.sets or PROTOCOLS}
    if not options.json:
        print(LINE.format("set", "model", "split", "accuracy", "reported", "training rows"))
    for name, (protocol, dataset) in loaded.items():
        results = []
        for result in evaluate(name, dataset, protocol, cache):
            print(json.dumps(result.figures()) if options.json else line_of(result), flush=True)
            results.append(result)
        explanations = cache.get((dataset.digest, "explanations"), partial(explain, dataset, protocol))
        sections.append(Section(protocol, results, explanations))
    report = options.work / "report.html"
    write_report(report, sections, measure_wording(options.wording, cache) if options.wording else [])
    print(f"The report is in {report}", file=sys.stderr)


if __name__ == "__main__":
    # One thread makes results repeatable and times comparable. The variable reaches what is loaded later.
    os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)
    # The libraries warn of fixed epochs and of their own coming changes, which a user can do nothing about.
    warnings.simplefilter("ignore")
    try:
        run(parse_options())
    except UserError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to go on from here.")
