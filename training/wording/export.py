"""Writes a student as the files that the gateway loads: an int8 ONNX graph, the skim weights and the tokenizer."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import onnxruntime
import torch

from training.constants import WINDOW
from training.wording.fit import SHAPE
from training.wording.graph import Int8Graph, write_graph
from training.wording.networks import Encoder


def check_graph(student: dict[str, Any]) -> None:
    """The graph is written apart from the network, so a change to one must not pass without the other."""
    encoder = Encoder(SHAPE)
    encoder.load_state_dict(student["encoder"])
    tokens = torch.linspace(0, len(student["table"]) - 1, WINDOW).int()
    shares, lures, _ = encoder(student["table"][tokens][None].float() * student["scale"])
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "float.onnx")
        write_graph(student, path)
        scores = onnxruntime.InferenceSession(path).run(None, {"tokens": tokens.numpy()})[0]
    torch.testing.assert_close(torch.from_numpy(scores), torch.cat([lures[0], shares[0]]), atol=1e-3, rtol=0)


def export(student: Path, tokenizer: Path, folder: Path) -> None:
    parts = torch.load(student, "cpu")
    folder.mkdir(parents=True, exist_ok=True)
    check_graph(parts)
    write_graph(parts, folder / "student.onnx", Int8Graph)
    parts["skim"].numpy().astype("<f4").tofile(folder / "skim.bin")
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
