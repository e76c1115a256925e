"""Trains one of the papers' networks for a fixed number of epochs, with the wording model's optimiser."""

import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from tokenizers.implementations.bert_wordpiece import BertWordPieceTokenizer
from torch import Tensor, nn
from torch.nn import functional

from training.links.examples import Floats, Rows
from training.papers import networks
from training.papers.sources import UserError
from training.papers.splits import SEED
from training.papers.task import Scorer, Task
from training.wording.learn import optimise

BATCH = 64
SCORED_AT_ONCE = 256
URL_BYTES = 96
URL_PIECES = 48

Inputs = tuple[Tensor, Tensor, Tensor]
"""Inputs and labels to learn from, and every row's input."""


def feature_inputs(task: Task) -> Inputs:
    features, labels, every_row = (torch.tensor(array, dtype=torch.float32) for array in task.matrices())
    return features, labels, every_row


def token_inputs(task: Task, tokens: Tensor) -> Inputs:
    """SMOTE does not apply, as there is no URL between two URLs."""
    return tokens[task.train], torch.tensor(task.labels, dtype=torch.float32), tokens


def byte_inputs(task: Task) -> Inputs:
    padded = np.array([url.encode() for url in task.dataset.require_links().urls], f"S{URL_BYTES}")
    return token_inputs(task, torch.from_numpy(padded.view(np.uint8).reshape(-1, URL_BYTES)).int())


def piece_inputs(task: Task) -> Inputs:
    try:
        tokenizer = BertWordPieceTokenizer(hf_hub_download(networks.BERT, "vocab.txt"))
    except OSError as error:
        raise UserError(f"{networks.BERT} cannot be downloaded. Go online, or leave bert out with --models.") from error
    tokenizer.enable_truncation(URL_PIECES)
    tokenizer.enable_padding(length=URL_PIECES)
    return token_inputs(
        task, torch.tensor([url.ids for url in tokenizer.encode_batch(task.dataset.require_links().urls)])
    )


@dataclass(frozen=True)
class Recipe:
    inputs: Callable[[Task], Inputs]
    build: Callable[[int], nn.Module]
    """From the width of an input."""
    epochs: int
    rate: float


RECIPES = {
    "self-normalising": Recipe(feature_inputs, networks.self_normalising, 10, 3e-3),
    "transformer": Recipe(feature_inputs, networks.FeatureTransformer, 4, 5e-3),
    "cnn-attention": Recipe(byte_inputs, lambda _: networks.AttentiveCnn(), 5, 1e-2),
    "cnn-bilstm": Recipe(byte_inputs, lambda _: networks.CnnBiLstm(), 3, 5e-3),
    "bert": Recipe(piece_inputs, lambda _: networks.UrlBert(), 3, 5e-4),
}


def fit_network(name: str, task: Task) -> Scorer:
    recipe = RECIPES[name]
    inputs, labels, every_row = recipe.inputs(task)
    torch.manual_seed(SEED)
    network = recipe.build(inputs.shape[1])
    batches = [batch for _ in range(recipe.epochs) for batch in torch.split(torch.randperm(len(labels)), BATCH)]

    def loss() -> Tensor:
        batch = batches.pop()
        return functional.binary_cross_entropy_with_logits(network(inputs[batch])[:, 0].float(), labels[batch])

    with tempfile.TemporaryDirectory() as scratch, redirect_stdout(sys.stderr):
        optimise(network, loss, len(batches), recipe.rate, Path(scratch, f"{name}.pt"))
    network.eval()

    def score(rows: Rows) -> Floats:
        with torch.inference_mode():
            odds = torch.cat([network(part)[:, 0] for part in torch.split(every_row[rows], SCORED_AT_ONCE)])
        return odds.double().numpy()

    return score
