"""The papers' networks. Each turns a batch of inputs into log-odds of phishing, and 0 pads a sequence."""

import torch
from torch import Tensor, nn

from training.wording.networks import Layer, Shape

# The smallest BERT that Google pretrained: 2 layers of width 128. BERT-base costs 200 times as much a token.
BERT = "google/bert_uncased_L-2_H-128_A-2"
BYTES = 256
EMBEDDING = 32


def dense_head(width: int, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Linear(width, 64), nn.ReLU(), nn.Dropout(dropout), nn.Linear(64, 1))


def self_normalising(features: int) -> nn.Module:
    layers = [nn.Linear(features, 128), nn.Linear(128, 128)]
    for layer in layers:
        nn.init.kaiming_normal_(layer.weight, nonlinearity="linear")  # LeCun's, which SELU needs.
    hidden = [part for layer in layers for part in (layer, nn.SELU(), nn.AlphaDropout(0.1))]
    return nn.Sequential(*hidden, nn.Linear(128, 1))


class FeatureTransformer(nn.Module):
    """One encoder layer, to which each feature is a token."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.directions = nn.Parameter(torch.randn(features, EMBEDDING))
        self.places = nn.Parameter(torch.randn(features, EMBEDDING))
        self.layer = Layer(Shape(layers=1, width=EMBEDDING, inner=2 * EMBEDDING, heads=2))
        self.head = dense_head(EMBEDDING, 0.1)

    def forward(self, values: Tensor) -> Tensor:
        odds: Tensor = self.head(self.layer(values[..., None] * self.directions + self.places, None).mean(1))
        return odds


class AttentiveCnn(nn.Module):
    """A depthwise separable convolution over the bytes, pooled by attention."""

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        self.embed = nn.Embedding(BYTES, width, padding_idx=0)
        self.depthwise = nn.Conv1d(width, width, 5, padding="same", groups=width)
        self.pointwise = nn.Linear(width, 2 * width)
        self.attend = nn.Linear(2 * width, 1)
        self.head = dense_head(2 * width, 0.1)

    def forward(self, tokens: Tensor) -> Tensor:
        states = self.pointwise(self.depthwise(self.embed(tokens).mT).mT).relu()
        attention = self.attend(states).masked_fill(tokens[..., None] == 0, -torch.inf).softmax(1)
        odds: Tensor = self.head((attention * states).sum(1))
        return odds


class CnnBiLstm(nn.Module):
    """128 filters of 5 bytes, max pooling, and 128 LSTM units in each direction."""

    def __init__(self, width: int = 128) -> None:
        super().__init__()
        self.embed = nn.Embedding(BYTES, EMBEDDING, padding_idx=0)
        self.convolve = nn.Sequential(nn.Conv1d(EMBEDDING, width, 5, padding="same"), nn.MaxPool1d(4), nn.ReLU())
        self.lstm = nn.LSTM(width, width, batch_first=True, bidirectional=True)
        self.head = dense_head(2 * width, 0.5)

    def forward(self, tokens: Tensor) -> Tensor:
        _, (last, _) = self.lstm(self.convolve(self.embed(tokens).mT).mT)
        odds: Tensor = self.head(torch.cat(list(last), 1))
        return odds


class UrlBert(nn.Module):
    """All of BERT is fine-tuned, under one layer that reads [CLS]."""

    def __init__(self) -> None:
        from transformers import BertModel, logging

        super().__init__()
        # It would list the pretraining heads, which are left out on purpose.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self.bert = BertModel.from_pretrained(BERT, add_pooling_layer=False, attention_probs_dropout_prob=0.0)
        self.head = nn.Linear(self.bert.config.hidden_size, 1)

    def forward(self, tokens: Tensor) -> Tensor:
        states = self.bert(input_ids=tokens, attention_mask=(tokens != 0)[:, None, None, :]).last_hidden_state
        odds: Tensor = self.head(states[:, 0])
        return odds
