"""Settles a distilled student on the labels alone, which mends some of the mistakes that it took from its teacher."""

from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor

from training.wording.batches import Batch
from training.wording.learn import label_loss, optimise
from training.wording.networks import Encoder
from training.wording.vocabulary import PAD

RATE = 5e-4
# The result lies between the distilled weights and the settled ones, and does better than either on other sources
# (Wortsman and others, 2022).
SETTLED_SHARE = 0.6


def settle(encoder: Encoder, embeddings: Tensor, batches: Iterator[Batch], steps: int, checkpoint: Path) -> None:
    """The embeddings stay as they are, so that pieces which the mail lacks keep their meaning."""
    distilled = [weights.detach().clone() for weights in encoder.parameters()]

    def loss() -> Tensor:
        batch = next(batches)
        shares, lures, _ = encoder(embeddings[batch.tokens], batch.tokens != PAD)
        return label_loss(torch.cat([shares.sum(1, keepdim=True), lures], 1).float(), batch)

    optimise(encoder, loss, steps, RATE, checkpoint)
    with torch.no_grad():
        for weights, before in zip(encoder.parameters(), distilled, strict=True):
            weights.lerp_(before, 1 - SETTLED_SHARE)
