"""Writes the one HTML report. It needs no other file, runs no script, and shows URLs only as text."""

from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from training.papers.charts import importance_chart, roc_chart
from training.papers.explain import Explanation
from training.papers.protocols import Protocol
from training.papers.results import Result, mcnemar


@dataclass(frozen=True)
class Section:
    protocol: Protocol
    results: list[Result]
    explanations: list[Explanation]

    def rival(self, result: Result) -> Result:
        """What McNemar's test compares with: ours on the same training rows, or without URLs the best model."""
        peers = [peer for peer in self.results if peer.split == result.split]
        ours = [peer for peer in peers if peer.method.model == "ours" and peer.training_rows == result.training_rows]
        return max(ours or peers, key=lambda peer: int(peer.right.sum()))


def write_report(file: Path, sections: list[Section], wording: list[dict[str, str]]) -> None:
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    page = templates.get_template("report.html.jinja").render(
        sections=sections, wording=wording, roc_chart=roc_chart, importance_chart=importance_chart, mcnemar=mcnemar
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(page, encoding="utf-8")
