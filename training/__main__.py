"""Writes a model folder with its card and manifest.

Without CORPUS, it adapts the shipped models to a site's mail, in minutes. With one, it trains all models anew; run
it again after an interruption, and it goes on. docs/training.md has the details.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from training.card import figures_table, write_card
from training.inputs import NON_COMMERCIAL, PACKAGE, InputError, Inputs, check_corpus, read_index, run_node
from training.site.adapt import adapt
from training.site.mail import gather, labelled_paths

MODEL_FOLDER = {"links", "wording", "fusion.json", "manifest.json", "README.md", "learnt.txt"}


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="mailweir train", description=__doc__)
    parser.add_argument("corpus", metavar="CORPUS", type=Path, nargs="?", help="a folder with mail/ and links/")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="where the models go")
    for name, meaning in {
        "site": "folders with legit and phishing in them, such as those of `mailweir export`",
        "legit": "more legitimate mail: files, folders, Maildirs or mbox files",
        "phishing": "more phishing, likewise",
    }.items():
        parser.add_argument(
            f"--{name}", type=Path, nargs="+", action="extend", default=[], metavar="PATH", help=meaning
        )

    adapting = parser.add_argument_group("without a corpus")
    adapting.add_argument("--base", type=Path, metavar="FOLDER", help="the models to adapt (default: the shipped)")
    adapting.add_argument("--config", metavar="FILE", help="the gateway's configuration, for its domains and plugins")
    anew = parser.add_argument_group("with a corpus")
    for name, meaning in {"without": "leave these out", "with": "use these, which are not for commercial use"}.items():
        anew.add_argument(f"--{name}", nargs="+", action="extend", default=[], metavar="SOURCE", help=meaning)
    anew.add_argument("--work", type=Path, metavar="FOLDER", help="for checkpoints (default: training/work)")
    anew.add_argument("--effort", choices=["full", "trial"], help="trial only proves the set-up (default: full)")
    anew.add_argument("--only", choices=["links", "wording", "fusion"], help="run one stage of the three")
    return parser.parse_args()


def check_options(options: argparse.Namespace) -> None:
    for name in ("base", "config") if options.corpus else ("without", "with", "work", "effort", "only"):
        if getattr(options, name):
            raise InputError(f"--{name} applies only {'without' if options.corpus else 'with'} a CORPUS; see --help")
    if options.corpus:
        options.without = check_corpus(options.corpus, options.without, getattr(options, "with"))
    elif not (options.site or options.legit or options.phishing):
        raise InputError("there is nothing to learn from; give --site FOLDER, or a CORPUS")
    elif options.out.resolve() == (options.base or PACKAGE / "models").resolve():
        raise InputError("--out names the models that are adapted; name a new folder")
    if options.out.exists() and not {path.name for path in options.out.iterdir()} <= MODEL_FOLDER:
        raise InputError(f"{options.out} holds more than models; give --out a new folder")


def train(options: argparse.Namespace, scratch: Path) -> None:
    check_options(options)
    out, base = options.out, options.base or PACKAGE / "models"
    if options.config:
        os.environ["MAILWEIR_CONFIG"] = options.config
    paths = labelled_paths(options.site, {"legit": options.legit, "phishing": options.phishing})
    inputs = Inputs(options.corpus, scratch / "site" if any(paths.values()) else None, options.without)
    unused, note = gather(paths, inputs.site, on_its_own=not inputs.corpus) if inputs.site else ([], "")
    out.mkdir(parents=True, exist_ok=True)

    if inputs.corpus:
        from training import stages  # Adapting does without PyTorch and LightGBM, which this imports.

        findings = stages.train(inputs, options.work or PACKAGE / "training/work", out, options.effort, options.only)
    else:
        run_node("src/cli/main", "models", "check", "--", base)
        findings = adapt(inputs, base, scratch, out)
    if not findings:
        print(f"The {options.only} stage is done. The fusion stage completes the folder.")
        return

    if restricted := sorted(NON_COMMERCIAL & set(getattr(options, "with"))):
        findings = replace(findings, method=f"{findings.method} **{', '.join(restricted)} forbids commercial use.**")
    (out / "learnt.txt").unlink(missing_ok=True)
    if inputs.site:
        (out / "learnt.txt").write_text("".join(f"{row['id']}\n" for row in read_index(inputs.site)))
    write_card(findings, [*(f"the source {source}" for source in options.without), *unused], out)
    run_node("training/export/manifest", out)
    run_node("src/cli/main", "models", "check", "--", out)
    if unused:
        print(f"train: {note}", file=sys.stderr)
    print(f"\nCross-validated:\n\n{figures_table(findings)}\n\nTo switch the gateway: mailweir models use {out}")


def main() -> None:
    # npm runs a script in the package's folder, and the user's paths start from their own.
    if os.environ.get("npm_lifecycle_event") == "train":  # noqa: SIM112
        os.chdir(os.environ["INIT_CWD"])
    options = read_options()
    try:
        with tempfile.TemporaryDirectory(prefix="mailweir-train-") as scratch:
            train(options, Path(scratch))
    except InputError as error:
        sys.exit(f"train: {error}")
    except ModuleNotFoundError as error:
        sys.exit(f"train: {error.name} is not installed; to train from a corpus, use `npm run train` in a checkout")
    except OSError as error:
        sys.exit(f"train: {error}; check the path, its permissions and the room on the disk")
    except KeyboardInterrupt:
        sys.exit("train: interrupted")
    except subprocess.CalledProcessError as error:
        # The program has said why.
        sys.exit(error.returncode)


if __name__ == "__main__":
    main()
