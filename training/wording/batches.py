"""Draws training windows from the tokenised messages: cut, padded with harmless mail, and reworded."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from training.constants import WINDOW
from training.wording.vocabulary import NEIGHBOURS, PAD, SPECIAL

NONSENSE = 0.015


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
    preambles: Tensor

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
    folds: Tensor
    """A bit for the fold of each message that the window has text from."""
    labels: Tensor
    lures: Tensor
    whole: Tensor
    """Whether the window holds enough of the message's opening, so that the message's label is the window's too."""

    def outside(self, fold: int) -> Tensor:
        """The rows that have no text from this fold."""
        return ((self.folds >> fold) & 1 == 0).nonzero()[:, 0]

    def take(self, rows: Tensor) -> "Batch":
        """These rows, without the columns that are padding in all of them."""
        taken = {name: values[rows] for name, values in vars(self).items()}
        return Batch(**taken | {"tokens": taken["tokens"][:, : int((taken["tokens"] != PAD).sum(1).max())]})


def by_length(tokens: Tensor, rows: Tensor, size: int) -> list[Tensor]:
    """Deals the rows into shuffled groups of like length, so that little time goes into padding."""
    groups = torch.split(rows[(tokens[rows] != PAD).sum(1).argsort(stable=True)], size)
    return [groups[index] for index in torch.randperm(len(groups)).tolist()]


def reword(tokens: Tensor, neighbours: Tensor, most: float) -> Tensor:
    """Swaps up to `most` of each window's tokens for a neighbour, and drops a few."""
    swap, choice, drop = torch.rand(3, *tokens.shape, device=tokens.device)
    swaps, drops = torch.rand(2, len(tokens), 1, device=tokens.device) ** 2
    swapped = (swap < swaps * most) & (tokens >= len(SPECIAL))
    tokens = torch.where(swapped, neighbours[tokens, (choice**2 * NEIGHBOURS).long()], tokens)
    tokens = tokens * ((drop >= drops * 0.15) | ((tokens != PAD).cumsum(1) == 1))
    return tokens.gather(1, (tokens == PAD).to(torch.uint8).argsort(dim=1, stable=True))


class Sampler:
    def __init__(self, texts: Texts, mix: Mix, without_fold: int) -> None:
        self.texts, self.mix = texts, mix
        self.lengths = (texts.tokens != PAD).sum(1)
        share = torch.tensor([0.5, 0.5, mix.spam], device=texts.labels.device)[texts.labels]
        self.odds = texts.weights * share * (texts.folds != without_fold)
        self.harmless_odds = self.odds * (texts.labels == 0)

    def batches(self, size: int) -> Iterator[Batch]:
        while True:
            drawn = self.draw(size * 4)
            yield from map(drawn.take, by_length(drawn.tokens, torch.arange(size * 4, device=self.odds.device), size))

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
        # Most very short messages in public data are phishing. Cutting all kinds short takes that lesson away.
        short = (uniform() < 0.12) & ~middle
        head = texts.body_starts[rows, None] - start + 1 + (uniform() ** 2 * 40).long()
        kept = torch.where(uniform() < 0.25, 48 + (uniform() * WINDOW).long(), WINDOW)
        kept = torch.where(short, head, kept).minimum(lengths - start)
        places = torch.arange(WINDOW, device=device)[None]

        # Harmless mail goes below or above legitimate and phishing text alike, so that it says nothing about the label.
        filler = torch.multinomial(self.harmless_odds, size, replacement=True)
        above = (uniform() * 64).long().minimum(self.lengths[filler, None]) * (uniform() < 0.08)
        below = stretch(filler, places - above - kept + texts.body_starts[filler, None] + 1) * (uniform() < 0.4)
        tokens = torch.where(places < above + kept, stretch(rows, places - above + start), below)
        tokens = torch.where(places < above, stretch(filler, places.expand(size, -1)), tokens)

        # A preamble goes between subject and text. Its padding closes up as the window is reworded.
        preambles = texts.preambles[torch.randint(len(texts.preambles), (size,), device=device)] * (uniform() < 0.12)
        in_subject = places <= texts.body_starts[rows, None] - start + above
        tokens = torch.cat([tokens * in_subject, preambles, tokens * ~in_subject], 1)
        tokens = reword(tokens, texts.neighbours, self.mix.reworded)[:, :WINDOW]
        padded = (above > 0) | ((below != PAD) & (places >= above + kept)).any(1, keepdim=True)
        folds = (1 << texts.folds[rows]) | (1 << texts.folds[filler]) * padded[:, 0]
        whole = ~(middle | (short & (kept < lengths - start)))

        # Nonsense asks for nothing. Left to itself, the model would take whatever it cannot read for phishing.
        nonsense = uniform() < NONSENSE
        letters = torch.randint(len(SPECIAL), len(texts.neighbours), tokens.shape, device=device)
        babble = letters.gather(1, (uniform(WINDOW) * uniform() ** 3 * WINDOW).long())
        tokens = torch.where(nonsense & (tokens >= len(SPECIAL)), babble, tokens)
        labels = torch.where(nonsense[:, 0], 0, texts.labels[rows])
        return Batch(tokens, folds, labels, torch.where(nonsense[:, 0], -1, texts.lures[rows]), whole[:, 0])
