"""Writes a student as the files that the gateway loads: an int8 ONNX graph, the skim weights and the tokenizer."""

import shutil
import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from training.wording.fit import SHAPE
from training.wording.networks import Encoder


class Deployed(nn.Module):
    """Reads one window, without padding, from embeddings that are stored as int8."""

    table: Tensor

    def __init__(self, table: Tensor, scale: float, encoder: dict[str, Tensor]) -> None:
        super().__init__()
        self.register_buffer("table", table)
        self.scale = scale
        self.encoder = Encoder(SHAPE)
        self.encoder.load_state_dict(encoder)

    def forward(self, tokens: Tensor) -> Tensor:
        """One output, as each costs a call across the binding: the lures' log-odds, then each token's share."""
        shares, lures, _ = self.encoder(self.table[tokens][None].float() * self.scale)
        return torch.cat([lures[0], shares[0]])


def write_graph(model: Deployed, path: Path) -> None:
    torch.onnx.export(
        model.eval(),
        (torch.arange(16, dtype=torch.int32),),
        path,
        input_names=["tokens"],
        output_names=["scores"],
        dynamic_axes={"tokens": {0: "length"}, "scores": {0: "scores"}},
        opset_version=17,
        dynamo=False,
    )


def export(student: Path, tokenizer: Path, folder: Path) -> None:
    parts = torch.load(student, "cpu")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        write_graph(Deployed(parts["table"], parts["scale"], parts["encoder"]), Path(scratch, "float.onnx"))
        # Seven-bit weights cannot overflow on processors without VNNI, so the scores are the same everywhere.
        quantize_dynamic(
            Path(scratch, "float.onnx"),
            folder / "student.onnx",
            op_types_to_quantize=["MatMul"],
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
        )
    parts["skim"].numpy().astype("<f4").tofile(folder / "skim.bin")
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
