"""Prunes the encoder's 250,000 pieces to a lower-case WordPiece vocabulary, and says what each piece means."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, models, pre_tokenizers
from torch import Tensor

from training.wording.meanings import ENCODER, load_encoder, main_directions, meanings_of

SIZE = 60_000
PAD, BODY = 0, 1
"""The IDs of no piece, and of the mark between subject and text."""
START, END, UNKNOWN = 0, 2, 3
"""Rows of the encoder's embeddings."""
FEATURES = 320
NEIGHBOURS = 12
# Pieces that the training mail lacks are kept by their frequency on the web. Each script's log-frequency is lowered by
# this much, so that the room goes to the languages that the model is trained on.
SCRIPT_HANDICAP = {"LATIN": 0, "CJK": 0, "HIRAGANA": 0, "KATAKANA": -0.5, "HANGUL": 0, "GREEK": 0.3, "CYRILLIC": 1}
OTHER_SCRIPT_HANDICAP = 2.5
LETTER_BONUS = 4

Vocabulary = dict[str, int]
"""A piece that continues a word begins with ##. Spellings of one meaning share their ID."""


def tokenise(vocabulary: Vocabulary, texts: Sequence[str]) -> list[list[int]]:
    """As src/detect/wording/word-pieces.ts does: a letter that is no piece parts the word."""
    ids = [0, *vocabulary.values()]
    places = {piece: place for place, piece in enumerate(["[UNK]", *vocabulary])}
    tokenizer = Tokenizer(models.WordPiece(places, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    unknown = {ord(letter): " " for letter in set().union(*texts) if letter not in vocabulary}
    encodings = tokenizer.encode_batch_fast([text.translate(unknown) for text in texts])
    return [[ids[place] for place in encoding.ids] for encoding in encodings]


def spellings(piece: str) -> list[str]:
    """How a SentencePiece piece is written in WordPiece. A letter, or an unspaced piece, stands anywhere."""
    bare = piece.removeprefix("▁").lower()
    if not bare or piece.startswith("<"):
        return []
    if len(bare) == 1 or unicodedata.name(bare[0], "").startswith(("CJK", "HIRAGANA", "KATAKANA")):
        return [bare, f"##{bare}"]
    return [bare] if piece.startswith("▁") else [f"##{bare}"]


def encoders_pieces() -> list[tuple[str, float]]:
    """Each with its log-frequency."""
    file = Path(hf_hub_download(ENCODER, "tokenizer.json"))
    return list(json.loads(file.read_text(encoding="utf-8"))["model"]["vocab"])


def prune(texts: Iterable[str]) -> tuple[Vocabulary, list[int]]:
    """The vocabulary, and the encoder's row for each of its IDs."""
    unigrams = encoders_pieces()
    candidates: Vocabulary = {}
    for row in sorted(range(len(unigrams)), key=lambda row: -unigrams[row][1]):
        for spelling in spellings(unigrams[row][0]):
            candidates.setdefault(spelling, row)
    uses = Counter(row for rows in tokenise(candidates, sorted(set(texts))) for row in set(rows))

    def worth(row: int) -> tuple[bool, float]:
        bare, frequency = unigrams[row][0].removeprefix("▁"), unigrams[row][1]
        script = unicodedata.name(bare[0], "?").split()[0]
        frequency += LETTER_BONUS * (len(bare) == 1) - SCRIPT_HANDICAP.get(script, OTHER_SCRIPT_HANDICAP)
        return uses[row] >= 3, frequency

    rows = [UNKNOWN, END, *sorted(sorted(set(candidates.values())), key=worth, reverse=True)[: SIZE - 2]]
    ids = {row: index for index, row in enumerate(rows)}
    kept = {piece: ids[row] for piece, row in candidates.items() if row in ids}
    return {piece: index for piece, index in kept.items() if set(piece.removeprefix("##")) <= kept.keys()}, rows


@torch.no_grad()
def piece_meanings(rows: Sequence[int], cache: Path) -> Tensor:
    """From the encoder's embedding of each piece, and its reading of it alone, where translations lie closer."""
    pieces = encoders_pieces()
    read = meanings_of([pieces[row][0] for row in rows], cache, [[START, row, END] for row in rows])
    embeddings = load_encoder().get_input_embeddings().weight[list(rows)]
    views = (embeddings.float(), torch.from_numpy(read).float())
    both = torch.cat([torch.layer_norm(view - view.mean(0), view.shape[1:]) for view in views], 1)
    return main_directions(both, FEATURES)


def nearest_pieces(features: Tensor) -> Tensor:
    """Each piece's inflections, synonyms and translations."""
    directions = torch.nn.functional.normalize(features[:, : FEATURES // 2], dim=1)
    ordinary = directions[BODY + 1 :]
    return torch.cat([(part @ ordinary.T).topk(NEIGHBOURS).indices for part in torch.split(directions, 256)]) + BODY + 1
