"""Writes a student as the ONNX graph that the gateway runs: one window without padding, on int8 embeddings."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from training.constants import WINDOW
from training.wording.networks import Student


class Shipped(nn.Module):
    """The layers stay in floats, as they are too narrow for int8 to save time."""

    table: Tensor

    def __init__(self, student: Student) -> None:
        super().__init__()
        table, self.scale = student.embed.table()
        self.register_buffer("table", table)
        self.encoder = student.encoder

    def forward(self, tokens: Tensor) -> Tensor:
        """One output, as each costs a call across the binding: the lures' log-odds, then each token's share."""
        shares, lures, _ = self.encoder(self.table.index_select(0, tokens)[None].float() * self.scale)
        return torch.cat([lures, shares], 1)[0]


def export(student: Student, path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Shipped(student).eval(),
            (torch.arange(WINDOW, dtype=torch.int32),),
            path,
            input_names=["tokens"],
            output_names=["scores"],
            dynamic_axes={"tokens": {0: "length"}},
            opset_version=17,
            dynamo=False,
        )
