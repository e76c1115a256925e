"""The student, a small transformer over a window of tokens, and the embeddings that it inherits from the encoder."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.constants import LURES, WINDOW
from training.wording.vocabulary import PAD

OWN_WIDTH = 16
# How much faster than the other weights a piece's own learn, since most are seldom met.
OWN_PACE = 10


@dataclass(frozen=True)
class Shape:
    layers: int
    width: int
    inner: int
    heads: int


class Inherited(nn.Module):
    """Embeddings as a function of what the pieces mean, so that one which the mail lacks learns from its kin.

    Each piece adds a short vector of its own, as the exact words tell much that their meaning does not.
    """

    features: Tensor

    def __init__(self, features: Tensor, width: int, inner: int = 256) -> None:
        super().__init__()
        self.register_buffer("features", features, persistent=False)
        self.shrink = nn.Sequential(nn.Linear(features.shape[1], inner), nn.GELU(), nn.Linear(inner, width))
        self.own = nn.Parameter(torch.zeros(len(features), OWN_WIDTH))
        self.spread = nn.Linear(OWN_WIDTH, width, bias=False)

    def of(self, pieces: Tensor) -> Tensor:
        embeddings: Tensor = self.shrink(self.features[pieces]) + self.spread(self.own[pieces] * OWN_PACE)
        return embeddings.float() * (pieces[:, None] != PAD)

    def forward(self, tokens: Tensor) -> Tensor:
        pieces, places = torch.unique(tokens, return_inverse=True)
        return functional.embedding(places, self.of(pieces))

    @torch.no_grad()
    def table(self) -> tuple[Tensor, float]:
        """In int8, and its scale."""
        embeddings = self.of(torch.arange(len(self.features)))
        scale = float(embeddings.abs().max()) / 127
        return (embeddings / scale).round().to(torch.int8), scale


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self.scale = shape.heads, (shape.width / shape.heads) ** -0.5
        self.attention_norm, self.inner_norm = nn.LayerNorm(shape.width), nn.LayerNorm(shape.width)
        self.project, self.merge = nn.Linear(shape.width, 3 * shape.width), nn.Linear(shape.width, shape.width)
        self.widen, self.narrow = nn.Linear(shape.width, shape.inner), nn.Linear(shape.inner, shape.width)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        projected = self.project(self.attention_norm(states)).unflatten(2, (3, self.heads, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        # PyTorch's fused attention takes four times as long to learn on a CPU.
        scores = (query * self.scale) @ key.transpose(2, 3)
        attended = (scores if mask is None else scores + torch.where(mask, 0, -1e4).to(scores.dtype)).softmax(3) @ value
        states = states + self.merge(attended.transpose(1, 2).flatten(2))
        result: Tensor = states + self.narrow(self.widen(self.inner_norm(states)).relu())
        return result


class Encoder(nn.Module):
    """The student above its embeddings. Its log-odds are a plain sum over the tokens, which shows what weighed."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.places = nn.Parameter(torch.randn(WINDOW, shape.width) * 0.02)
        # Mixing each token with the two beside it gives phrases without spending a layer on them.
        self.beside = nn.Parameter(torch.randn(2, shape.width) * 0.3)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width)
        self.attend, self.judge = nn.Linear(shape.width, 1), nn.Linear(shape.width, 1)
        self.lures = nn.Linear(shape.width, len(LURES))

    def forward(self, embedded: Tensor, present: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """Each token's share of the log-odds, the log-odds of each lure, and each token's state."""
        edge = torch.zeros_like(embedded[:, :1])
        padded = torch.cat([edge, embedded, edge], 1)
        states = embedded + padded[:, :-2] * self.beside[0] + padded[:, 2:] * self.beside[1]
        states = states + self.places[: embedded.shape[1]]
        for layer in self.layers:
            states = layer(states, None if present is None else present[:, None, None, :])
        states = self.norm(states)
        attention = self.attend(states)[..., 0]
        attention = (attention if present is None else attention.masked_fill(~present, -torch.inf)).softmax(1)
        pooled = (attention[:, None] @ states)[:, 0]
        return attention * self.judge(states)[..., 0], self.lures(pooled), states


class Student(nn.Module):
    def __init__(self, shape: Shape, features: Tensor, meaning_width: int) -> None:
        super().__init__()
        self.embed = Inherited(features, shape.width)
        self.encoder = Encoder(shape)
        self.imitate = nn.Linear(shape.width, meaning_width)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """The log-odds of phishing followed by those of each lure, and each token's state."""
        shares, lures, states = self.encoder(self.embed(tokens), tokens != PAD)
        return torch.cat([shares.sum(1, keepdim=True), lures], 1).float(), states
