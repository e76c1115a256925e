"""Writes the model in the layout that src/detect/links/model-files.ts reads, with the calibration in its leaves."""

import json
import shutil
from pathlib import Path
from typing import Any

import lightgbm as lgb
import numpy as np

from .examples import Examples
from .measure import Calibration
from .model import LinkModel


def write_json(file: Path, value: object) -> None:
    file.write_text(json.dumps(value, indent=2) + "\n")


def flatten_trees(forest: lgb.Booster, calibration: Calibration) -> list[list[float]]:
    """Nodes in preorder: feature (-1 for a leaf), threshold or value, right child, cover."""
    nodes: list[list[float]] = []

    def add(node: dict[str, Any], offset: float) -> None:
        if "leaf_value" in node:
            nodes.append([-1, node["leaf_value"] * calibration.slope + offset, 0, node["leaf_count"]])
            return
        split = [node["split_feature"], node["threshold"], 0, node["internal_count"]]
        nodes.append(split)
        add(node["left_child"], offset)
        split[2] = len(nodes)
        add(node["right_child"], offset)

    for tree in forest.dump_model()["tree_info"]:
        add(tree["tree_structure"], 0 if nodes else calibration.offset)
    return nodes


def write_model(model: LinkModel, calibration: Calibration, examples: Examples, work: Path, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for table in ("sites.bin", "spelling.bin", "firms.json"):
        shutil.copyfile(work / table, output / table)
    shutil.copyfile(work / "package/LICENSE.md", output / "firms-licence.md")
    share = Calibration(calibration.slope, calibration.offset / len(model.forests))
    for name, forest in model.forests.items():
        np.array(flatten_trees(forest, share), "<f8").tofile(output / f"{name}-trees.bin")
    np.concatenate([scorer.weights for scorer in model.scorers.values()]).tofile(output / "terms.bin")

    probes = np.flatnonzero(examples.table["source"] == "probes")
    features = model.features(examples, probes)
    contributions = model.shapley(features)
    description = {
        "features": list(features.columns),
        "baseline": calibration(contributions[:, -1])[0],
        "scorers": {name: {"step": scorer.step, "bias": scorer.bias} for name, scorer in model.scorers.items()},
        "bytes": {file.name: file.stat().st_size for file in sorted(output.glob("*.bin"))},
    }
    write_json(output / "model.json", description)

    scored = examples.table.iloc[probes].assign(score=model.score(examples, probes))
    columns = {
        "target": scored["target"].tolist(),
        "score": calibration.applied_to(scored)["score"].tolist(),
        "features": features.to_numpy().tolist(),
        "contributions": (contributions[:, :-1] * calibration.slope).tolist(),
    }
    lines = (json.dumps(dict(zip(columns, probe, strict=True))) for probe in zip(*columns.values(), strict=True))
    (output / "probes.jsonl").write_text("\n".join(lines) + "\n")
