"""Trains, measures and writes the link model.

Besides the model, WORK/mail-link-scores.tsv gets the out-of-fold log-odds of each link of the legitimate
training mail, for the message fusion to be fitted on.
"""

import csv
from pathlib import Path

from .examples import load_examples
from .measure import calibrate, figures, learnable, score_left_out_hosts, score_left_out_sources
from .model import fit_model
from .write import write_json, write_model


def fit(work: Path, output: Path) -> None:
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
