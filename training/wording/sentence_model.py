"""The sentence model: which asks and lures a sentence shows, from the sum of its tokens' embeddings.

A classifier on the encoder's meanings first labels every sentence of the mail, which carries the examples over into
other languages and other words. src/detect/wording/sentence-model.ts runs the result.
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.constants import SENTENCE_SHORTEST, SENTENCE_WIDTH
from training.wording.batches import Texts, reword
from training.wording.learn import optimise
from training.wording.networks import Inherited
from training.wording.sentence_labels import OF_ITS_MESSAGE, SHOWN
from training.wording.vocabulary import PAD

BATCH = 256
# Against a certain label's 1.
GUESSED = 0.2
# A request often shares its sentence with something else.
JOINED = 0.2


class SentenceModel(nn.Module):
    def __init__(self, features: Tensor) -> None:
        super().__init__()
        self.embed = Inherited(features, SENTENCE_WIDTH, 384)
        self.bias = nn.Parameter(torch.zeros(SENTENCE_WIDTH))
        self.judge = nn.Linear(SENTENCE_WIDTH, len(SHOWN))
        nn.init.constant_(self.judge.bias, -4)

    def forward(self, tokens: Tensor) -> Tensor:
        pieces, places = torch.unique(tokens[tokens != PAD], return_inverse=True)
        lengths = (tokens != PAD).sum(1)
        sums = functional.embedding_bag(places, self.embed.of(pieces), lengths.cumsum(0) - lengths, mode="sum")
        logits: Tensor = self.judge((sums / lengths.clamp(min=SENTENCE_SHORTEST).sqrt()[:, None] + self.bias).relu())
        return logits.float()

    def write(self, path: Path) -> None:
        table, scale = self.embed.table()
        weights = [torch.tensor([scale]), self.bias, self.judge.bias, self.judge.weight.flatten()]
        path.write_bytes(torch.cat(weights).detach().numpy().astype("<f4").tobytes() + table.numpy().tobytes())


def draws(shows: Tensor, certainty: Tensor, count: int) -> Tensor:
    """Few sentences show anything. Those that do, and the examples of what does not, are drawn more often."""
    odds = 1 + 12 * shows.amax(1) + 6 * certainty.amax(1)
    return torch.multinomial(odds, count * BATCH, replacement=True).view(count, BATCH)


def guesses(texts: Texts, steps: int, checkpoint: Path) -> Tensor:
    meanings = functional.layer_norm(texts.meanings.float(), texts.meanings.shape[1:])
    classifier = nn.Sequential(
        nn.Dropout(0.15), nn.Linear(meanings.shape[1], 256), nn.GELU(), nn.Linear(256, len(SHOWN))
    )
    batches = iter(draws(texts.shows, texts.certainty, steps))

    def loss() -> Tensor:
        rows = next(batches)
        logits = classifier(meanings[rows]).float() - 4
        return functional.binary_cross_entropy_with_logits(logits, texts.shows[rows], texts.certainty[rows]) * 20

    optimise(classifier, loss, steps, 2e-3, checkpoint)
    with torch.no_grad():
        return torch.sigmoid(classifier(meanings) - 4)


def fit_sentence_model(texts: Texts, steps: int, work: Path) -> SentenceModel:
    torch.manual_seed(0)
    known = texts.certainty >= OF_ITS_MESSAGE
    guessed = guesses(texts, steps // 2, work / "guessing.pt") * (1 - 0.5 * (texts.certainty > 0))
    shows, certainty = torch.where(known, texts.shows, guessed), torch.where(known, texts.certainty, GUESSED)
    model, batches = SentenceModel(texts.features), iter(draws(shows, texts.certainty, steps))

    def loss() -> Tensor:
        rows = next(batches)
        others = torch.randint(len(shows), (BATCH,)) * (torch.rand(BATCH) < JOINED)
        tokens = reword(
            torch.cat([texts.sentences[rows], texts.sentences[others, :16]], 1).long(), texts.neighbours, 0.4
        )
        targets = shows[rows].maximum(shows[others])
        return functional.binary_cross_entropy_with_logits(model(tokens), targets, certainty[rows]) * 20

    optimise(model, loss, steps, 3e-3, work / "sentences.pt")
    return model


def read_sentence(file: Path, tokens: list[int]) -> list[float]:
    """The log-odds of each of SHOWN, from the written file."""
    sizes = np.cumsum([1, SENTENCE_WIDTH, len(SHOWN), len(SHOWN) * SENTENCE_WIDTH])
    scale, bias, offsets, weights = np.split(np.fromfile(file, "<f4", sizes[-1]), sizes[:-1])
    table = np.fromfile(file, np.int8, offset=4 * sizes[-1]).reshape(-1, SENTENCE_WIDTH)
    hidden = np.maximum(0, table[tokens].sum(0) * scale / max(SENTENCE_SHORTEST, len(tokens)) ** 0.5 + bias)
    return list(weights.reshape(-1, SENTENCE_WIDTH) @ hidden + offsets)
