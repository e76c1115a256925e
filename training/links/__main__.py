"""Trains, measures and writes the link model. Run `npm run build` first.

Besides the model, WORK/mail-link-scores.tsv gets the out-of-fold log-odds of each link of the legitimate
training mail, for the message fusion to be fitted on.
"""

import argparse
import csv
import subprocess
from pathlib import Path

from .examples import load_examples
from .measure import calibrate, figures, learnable, score_left_out_hosts, score_left_out_sources
from .model import fit_model
from .write import write_json, write_model

EXPORT = Path(__file__).parents[2] / "dist" / "training" / "export" / "links.js"


def train(corpus: Path, work: Path, output: Path) -> None:
    subprocess.run(["node", EXPORT, corpus, work], check=True)
    examples = load_examples(work)
    by_source = score_left_out_sources(examples)
    calibration = calibrate(by_source)
    write_model(fit_model(examples, learnable(examples)), calibration, examples, work, output)

    by_host = calibration.applied_to(score_left_out_hosts(examples))
    measured = figures(calibration.applied_to(by_source), by_host)
    write_json(output / "figures.json", measured)
    mail = by_host[by_host["source"].str.endswith("-mail")]
    mail = mail[["target"]].assign(log_odds=mail["score"])
    mail.to_csv(work / "mail-link-scores.tsv", sep="\t", index=False, quoting=csv.QUOTE_NONE)
    print(f"Links, on sources and hosts left out: {measured['sourcesAndHostsLeftOut']['mean']}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training.links", description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds links/ and mail/")
    parser.add_argument("work", type=Path, help="a folder for the exported features and the mail links' scores")
    parser.add_argument("output", type=Path, help="where the model goes, such as models/links")
    train(**vars(parser.parse_args()))
