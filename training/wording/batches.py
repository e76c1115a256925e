"""Draws training windows from the tokenised messages: cut, padded with harmless mail, and reworded."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from training.constants import WINDOW
from training.wording.vocabulary import BODY, NEIGHBOURS, PAD

NONSENSE = 0.015
FROM_THE_MIDDLE = 0.1
REWORDED = 0.25
# While a window is put together, each token carries the row of its sentence above these bits.
TOKEN_BITS = 16
TOKEN = (1 << TOKEN_BITS) - 1


@dataclass(frozen=True)
class Texts:
    """What `prepare` wrote: a row for each message, each preamble, each sentence and each piece."""

    tokens: Tensor
    sentence_rows: Tensor
    """For each token; 0 where the encoder did not read its sentence."""
    body_starts: Tensor
    labels: Tensor
    """1 is phishing, 0 legitimate, and -1 mail that counts neither way."""
    lures: Tensor
    folds: Tensor
    weights: Tensor
    preambles: Tensor
    sentences: Tensor
    meanings: Tensor
    shows: Tensor
    certainty: Tensor
    features: Tensor
    neighbours: Tensor

    @staticmethod
    def load(path: Path) -> "Texts":
        return Texts(**torch.load(path))


@dataclass(frozen=True)
class Batch:
    tokens: Tensor
    sentence_rows: Tensor
    labels: Tensor
    lures: Tensor
    whole: Tensor
    """Whether the window holds enough of the message's opening, so that the message's label is the window's too."""

    def take(self, rows: Tensor) -> "Batch":
        """These rows, without the columns that are padding in all of them."""
        width = int((self.tokens[rows] != PAD).sum(1).max())
        return Batch(*(each[rows, :width] if each.dim() == 2 else each[rows] for each in vars(self).values()))


def reword(tokens: Tensor, neighbours: Tensor, most: float) -> Tensor:
    """Swaps up to `most` of each row's tokens for a neighbour, drops a few, and closes the gaps."""
    swap, choice, drop = torch.rand(3, *tokens.shape)
    swaps, drops = torch.rand(2, len(tokens), 1) ** 2
    pieces = tokens & TOKEN
    others = neighbours[pieces, (choice**2 * NEIGHBOURS).long()]
    tokens = torch.where((swap < swaps * most) & (pieces > BODY), tokens - pieces + others, tokens)
    tokens = tokens * ((drop >= drops * 0.15) | ((tokens != PAD).cumsum(1) == 1))
    places = (tokens != PAD).cumsum(1) * (tokens != PAD)
    return tokens.new_zeros(len(tokens), tokens.shape[1] + 1).scatter_(1, places, tokens)[:, 1:]


class Sampler:
    def __init__(self, texts: Texts, odds: Tensor) -> None:
        """`odds` are those of drawing each message."""
        self.texts, self.odds = texts, odds
        self.marked = texts.tokens.long() | texts.sentence_rows.long() << TOKEN_BITS
        self.lengths = (texts.tokens != PAD).sum(1)
        self.harmless_odds = odds * (texts.labels == 0)

    def batches(self, size: int, at_once: int = 8) -> Iterator[Batch]:
        """Windows of like length go together, so that little time goes into padding."""
        while True:
            drawn = self.draw(size * at_once)
            groups = torch.split((drawn.tokens != PAD).sum(1).argsort(), size)
            yield from (drawn.take(groups[index]) for index in torch.randperm(at_once).tolist())

    def draw(self, size: int) -> Batch:
        texts = self.texts

        def uniform(width: int = 1) -> Tensor:
            return torch.rand(size, width)

        def stretch(rows: Tensor, places: Tensor) -> Tensor:
            inside = (places >= 0) & (places < self.marked.shape[1])
            return self.marked[rows].gather(1, places * inside) * inside

        rows = torch.multinomial(self.odds, size, replacement=True)
        lengths = self.lengths[rows, None]
        middle = (uniform() < FROM_THE_MIDDLE) & (lengths > 64)
        start = texts.body_starts[rows, None] * (uniform() < 0.25)
        start = torch.where(middle, (uniform() * (lengths - 48)).long(), start)
        # Most very short messages in public data are phishing. Cutting all kinds short takes that lesson away.
        short = (uniform() < 0.12) & ~middle
        head = texts.body_starts[rows, None] - start + 1 + (uniform() ** 2 * 40).long()
        kept = torch.where(uniform() < 0.25, 48 + (uniform() * WINDOW).long(), WINDOW)
        kept = torch.where(short, head, kept).minimum(lengths - start)
        places = torch.arange(WINDOW)[None]

        # Harmless mail goes below or above legitimate and phishing text alike, so that it says nothing about the label.
        filler = torch.multinomial(self.harmless_odds, size, replacement=True)
        above = (uniform() * 64).long().minimum(self.lengths[filler, None]) * (uniform() < 0.08)
        below = stretch(filler, places - above - kept + texts.body_starts[filler, None] + 1) * (uniform() < 0.4)
        tokens = torch.where(places < above + kept, stretch(rows, places - above + start), below)
        tokens = torch.where(places < above, stretch(filler, places.expand(size, -1)), tokens)

        # A preamble goes between subject and text. Its padding closes up as the window is reworded.
        preambles = texts.preambles[torch.randint(len(texts.preambles), (size,))] * (uniform() < 0.12)
        in_subject = places <= texts.body_starts[rows, None] - start + above
        tokens = torch.cat([tokens * in_subject, preambles, tokens * ~in_subject], 1)
        tokens = reword(tokens, texts.neighbours, REWORDED)[:, :WINDOW]
        whole = ~(middle | (short & (kept < lengths - start)))

        # Nonsense asks for nothing. Left to itself, the model would take whatever it cannot read for phishing.
        nonsense = uniform() < NONSENSE
        letters = torch.randint(BODY + 1, len(texts.neighbours), tokens.shape)
        babble = letters.gather(1, (uniform(WINDOW) * uniform() ** 3 * WINDOW).long())
        tokens = torch.where(nonsense & (tokens & TOKEN > BODY), babble, tokens)
        labels = torch.where(nonsense[:, 0], 0, texts.labels[rows])
        lures = torch.where(nonsense[:, 0], -1, texts.lures[rows])
        return Batch(tokens & TOKEN, tokens >> TOKEN_BITS, labels, lures, whole[:, 0])
