"""The teacher and the student."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from training.constants import LURES, WINDOW
from training.wording.vocabulary import PAD, START

FROZEN_LAYERS = 3


class Teacher(nn.Module):
    def __init__(self, pretrained: Path) -> None:
        super().__init__()
        # Dropout would double the cost on a CPU, and the batches are noisy enough without it.
        self.encoder = AutoModel.from_pretrained(
            pretrained, add_pooling_layer=False, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0
        )
        # Pieces that training never meets keep their meaning only if the others stay where they are.
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, 1 + len(LURES))

    @property
    def embeddings(self) -> Tensor:
        weight: Tensor = self.encoder.get_input_embeddings().weight
        return weight

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """The log-odds of phishing followed by those of each lure, and the window's meaning as a vector."""
        tokens = functional.pad(tokens, (1, 0), value=START)
        present = tokens != PAD
        states = self.encoder(input_ids=tokens, attention_mask=present[:, None, None, :]).last_hidden_state
        meaning = (states * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        return self.head(meaning), meaning


@dataclass(frozen=True)
class Shape:
    layers: int
    width: int
    inner: int
    heads: int


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.attention_norm, self.inner_norm = nn.LayerNorm(shape.width), nn.LayerNorm(shape.width)
        self.project, self.merge = nn.Linear(shape.width, 3 * shape.width), nn.Linear(shape.width, shape.width)
        self.widen, self.narrow = nn.Linear(shape.width, shape.inner), nn.Linear(shape.inner, shape.width)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        projected = self.project(self.attention_norm(states)).unflatten(2, (3, self.heads, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, mask)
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
        """Each token's share of the log-odds, the log-odds of each lure, and the pooled state."""
        padded = functional.pad(embedded, (0, 0, 1, 1))
        states = embedded + padded[:, :-2] * self.beside[0] + padded[:, 2:] * self.beside[1]
        states = states + self.places[: embedded.shape[1]]
        for layer in self.layers:
            states = layer(states, None if present is None else present[:, None, None, :])
        states = self.norm(states)
        attention = self.attend(states)[..., 0]
        attention = (attention if present is None else attention.masked_fill(~present, -torch.inf)).softmax(1)
        pooled = (attention[:, None] @ states)[:, 0]
        return attention * self.judge(states)[..., 0], self.lures(pooled), pooled


class Student(nn.Module):
    """While it learns, its embeddings are a function of the teacher's, so that rare pieces learn from their kin."""

    inherited: Tensor

    def __init__(self, shape: Shape, teacher_embeddings: Tensor) -> None:
        super().__init__()
        size = teacher_embeddings.shape[1]
        centred = teacher_embeddings - teacher_embeddings.mean(0)
        self.register_buffer("inherited", functional.layer_norm(centred, (size,)), persistent=False)
        self.shrink = nn.Sequential(nn.Linear(size, 512), nn.GELU(), nn.Linear(512, shape.width))
        self.embedding_norm = nn.LayerNorm(shape.width)
        self.encoder = Encoder(shape)
        self.imitate = nn.Linear(shape.width, size)

    def embed(self, pieces: Tensor) -> Tensor:
        embeddings: Tensor = self.embedding_norm(self.shrink(self.inherited[pieces]))
        return embeddings * (pieces[:, None] != PAD)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """What the teacher returns."""
        pieces, places = torch.unique(tokens, return_inverse=True)
        shares, lures, pooled = self.encoder(functional.embedding(places, self.embed(pieces)), tokens != PAD)
        return torch.cat([shares.sum(1, keepdim=True), lures], 1), self.imitate(pooled)
