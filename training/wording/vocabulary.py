"""Prunes the teacher's 250,000 pieces to a lower-case WordPiece vocabulary that teacher and student share."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable

import torch
from tokenizers import Tokenizer, models, pre_tokenizers

SIZE = 48_000
NEIGHBOURS = 12
SPECIAL = {"[PAD]": "<pad>", "[UNK]": "<unk>", "[START]": "<s>", "[BODY]": "</s>"}
PAD, UNKNOWN, START, BODY = range(len(SPECIAL))
# Pieces that the training mail lacks are kept by their frequency on the web. Each script's log-frequency is lowered by
# this much, so that the room goes to the scripts that the model is trained on.
SCRIPT_HANDICAP = {"LATIN": 0.0, "CJK": 0.5, "HIRAGANA": 0.5, "KATAKANA": 0.0, "CYRILLIC": 1.5}
OTHER_SCRIPT_HANDICAP = 2.5


def build_tokenizer(pieces: Iterable[str]) -> Tokenizer:
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return tokenizer


def spellings(piece: str) -> list[str]:
    """How a SentencePiece piece is written in WordPiece. A single sign may also begin a word."""
    bare = piece.removeprefix("▁").lower()
    if not bare:
        return []
    if piece.startswith("▁"):
        return [bare]
    return [f"##{bare}", bare] if len(bare) == 1 or unicodedata.east_asian_width(bare[0]) == "W" else [f"##{bare}"]


def prune(teacher_tokenizer_json: str, texts: list[str]) -> dict[str, int]:
    """Maps each kept piece, in the order of its new ID, to the row of the teacher's embeddings that it inherits."""
    unigrams: list[tuple[str, float]] = json.loads(teacher_tokenizer_json)["model"]["vocab"]
    rows = {piece: row for row, (piece, _) in enumerate(unigrams)}
    candidates = {name: rows[piece] for name, piece in SPECIAL.items()}
    for piece, _ in sorted(unigrams, key=lambda entry: -entry[1]):
        if not piece.startswith("<"):
            for spelling in spellings(piece):
                candidates.setdefault(spelling, rows[piece])

    encodings = build_tokenizer(candidates).encode_batch(texts)
    messages_with = Counter(piece for encoding in encodings for piece in set(encoding.tokens))

    def worth(piece: str) -> tuple[bool, float]:
        bare = piece.removeprefix("##") or piece
        script = unicodedata.name(bare[0], "?").split()[0]
        frequency = unigrams[candidates[piece]][1] - SCRIPT_HANDICAP.get(script, OTHER_SCRIPT_HANDICAP)
        return messages_with[piece] >= 2 or (len(bare) == 1 and script == "LATIN"), frequency

    kept = sorted((piece for piece in candidates if piece not in SPECIAL), key=worth, reverse=True)
    return {piece: candidates[piece] for piece in [*SPECIAL, *kept[: SIZE - len(SPECIAL)]]}


def nearest_pieces(embeddings: torch.Tensor) -> torch.Tensor:
    """Each piece's neighbours in the teacher's embeddings: its inflections, synonyms and translations."""
    directions = torch.nn.functional.normalize(embeddings - embeddings.mean(0), dim=1)
    ordinary = directions[len(SPECIAL) :]
    nearest = [(part @ ordinary.T).topk(NEIGHBOURS).indices for part in torch.split(directions, 512)]
    return torch.cat(nearest) + len(SPECIAL)
