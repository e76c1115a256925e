"""What each sentence means to the pretrained multilingual encoder, as a vector.

This is the dear part of training, and needs no labels. Each result is kept by its text, so it is worked out once.
"""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIDTH = 384
ENTRY = np.dtype([("key", "<u8"), ("meaning", "<f2", WIDTH)])
LONGEST = 64
BATCH_TOKENS = 1024


def load_encoder() -> PreTrainedModel:
    precision = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
    encoder: PreTrainedModel = AutoModel.from_pretrained(ENCODER, add_pooling_layer=False, dtype=precision)
    return encoder


def key_of(text: str, prefix: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{ENCODER} {prefix}{text}".encode(), digest_size=8).digest())


def read_entries(cache: Path) -> NDArray[np.void]:
    """An interrupted run may have left half an entry at the end."""
    return np.fromfile(cache, ENTRY, cache.stat().st_size // ENTRY.itemsize) if cache.exists() else np.empty(0, ENTRY)


@torch.inference_mode()
def add_entries(keys: Sequence[int], tokens: Sequence[Sequence[int]], cache: Path, kept: int) -> None:
    print(f"Encoding {len(keys):,} texts", flush=True)
    encoder, lengths = load_encoder(), np.array([len(each) for each in tokens])
    with cache.open("ab") as file:
        file.truncate(kept * ENTRY.itemsize)
        # Texts of one length need no padding.
        for length in np.unique(lengths):
            same = np.flatnonzero(lengths == length)
            for rows in np.array_split(same, 1 + len(same) * length // BATCH_TOKENS):
                entries = np.empty(len(rows), ENTRY)
                entries["key"] = [keys[row] for row in rows]
                states = encoder(input_ids=torch.tensor([tokens[row] for row in rows])).last_hidden_state
                entries["meaning"] = states.float().mean(1).numpy()
                file.write(entries.tobytes())


def meanings_of(texts: Sequence[str], cache: Path, tokens: Sequence[list[int]] = ()) -> NDArray[np.float16]:
    """With `tokens`, the encoder reads those in place of the texts."""
    keys = [key_of(text, "\n" if tokens else "") for text in texts]
    known = read_entries(cache)["key"]
    have = set(known.tolist())
    if new := {key: place for place, key in enumerate(keys) if key not in have}:
        if tokens:
            unread = [tokens[place] for place in new.values()]
        else:
            tokenizer = AutoTokenizer.from_pretrained(ENCODER)
            unread = tokenizer([texts[at] for at in new.values()], truncation=True, max_length=LONGEST)["input_ids"]
        add_entries(list(new), unread, cache, len(known))
    entries = read_entries(cache)
    rows = {key: row for row, key in enumerate(entries["key"].tolist())}
    meanings: NDArray[np.float16] = entries["meaning"][[rows[key] for key in keys]]
    return meanings


def main_directions(vectors: Tensor, count: int) -> Tensor:
    """Their principal components, the greatest first, with a mean square of 1."""
    centred = vectors - vectors.mean(0)
    components: Tensor = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -count:].flip(1)
    return components / components.std()
