"""Draws training windows from the tokenised messages: cut, padded with harmless mail, and reworded."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from training.wording.vocabulary import NEIGHBOURS, PAD, SPECIAL

WINDOW = 160


@dataclass(frozen=True)
class Texts:
    tokens: Tensor
    body_starts: Tensor
    labels: Tensor
    """1 is phishing, 0 legitimate, and -1 spam, which counts neither way."""
    lures: Tensor
    folds: Tensor
    weights: Tensor
    neighbours: Tensor

    @staticmethod
    def load(path: Path, device: torch.device) -> "Texts":
        arrays = {name: a if name == "weights" else a.astype(np.int64) for name, a in np.load(path).items()}
        return Texts(**{name: torch.from_numpy(array).to(device) for name, array in arrays.items()})


@dataclass(frozen=True)
class Mix:
    """The share of windows that each change is made to."""

    spam: float
    from_the_middle: float
    reworded: float
    """The largest share of a window's tokens that are swapped for a neighbour."""


@dataclass(frozen=True)
class Batch:
    tokens: Tensor
    labels: Tensor
    lures: Tensor
    whole: Tensor
    """Whether the window holds the message's opening, so that the message's label is the window's too."""


class Sampler:
    def __init__(self, texts: Texts, allowed: Tensor, mix: Mix) -> None:
        self.texts, self.mix = texts, mix
        self.lengths = (texts.tokens != PAD).sum(1)
        share = torch.tensor([0.55, 0.45, mix.spam], device=allowed.device)[texts.labels]
        self.odds = texts.weights * share * allowed
        self.harmless_odds = self.odds * (texts.labels == 0)

    def draw(self, size: int) -> Batch:
        texts, device = self.texts, self.odds.device

        def uniform(width: int = 1) -> Tensor:
            return torch.rand(size, width, device=device)

        def stretch(rows: Tensor, places: Tensor) -> Tensor:
            inside = (places >= 0) & (places < texts.tokens.shape[1])
            return texts.tokens[rows].gather(1, places * inside) * inside

        rows = torch.multinomial(self.odds, size, replacement=True)
        lengths = self.lengths[rows, None]
        middle = (uniform() < self.mix.from_the_middle) & (lengths > 64)
        start = texts.body_starts[rows, None] * (uniform() < 0.25)
        start = torch.where(middle, (uniform() * (lengths - 48)).long(), start)
        kept = torch.where(uniform() < 0.25, 64 + (uniform() * WINDOW).long(), WINDOW).minimum(lengths - start)
        places = torch.arange(WINDOW, device=device)[None]

        # Harmless mail goes below or above legitimate and phishing text alike, so that it says nothing about the label.
        filler = torch.multinomial(self.harmless_odds, size, replacement=True)
        above = (uniform() * 64).long().minimum(self.lengths[filler, None]) * (uniform() < 0.08)
        below = stretch(filler, places - above - kept + texts.body_starts[filler, None] + 1) * (uniform() < 0.3)
        tokens = torch.where(places < above + kept, stretch(rows, places - above + start), below)
        tokens = torch.where(places < above, stretch(filler, places.expand(size, -1)), tokens)

        swapped = (uniform(WINDOW) < uniform() ** 2 * self.mix.reworded) & (tokens >= len(SPECIAL))
        tokens = torch.where(swapped, texts.neighbours[tokens, (uniform(WINDOW) ** 2 * NEIGHBOURS).long()], tokens)
        dropped = (uniform(WINDOW) < uniform() ** 2 * 0.15) & (places > 0)
        tokens = tokens * ~dropped
        tokens = tokens.gather(1, (tokens == PAD).to(torch.uint8).argsort(dim=1, stable=True))
        return Batch(tokens, texts.labels[rows], texts.lures[rows], ~middle[:, 0])
