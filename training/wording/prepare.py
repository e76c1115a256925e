"""Turns the exported words into arrays: the tokens of messages and sentences, and what pieces and sentences mean."""

import json
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from training.constants import LURES, SKIM_TOKENS
from training.records import LABELS, Record, assign_folds, balance, read_records
from training.wording.languages import languages_of, level
from training.wording.meanings import meanings_of
from training.wording.sentence_labels import sentence_labels
from training.wording.vocabulary import BODY, nearest_pieces, piece_meanings, prune, tokenise

SUBJECT_TOKENS = 32
SENTENCE_TOKENS = 64
# In bytes of UTF-8: how far into real mail the encoder reads. That about fills a window.
OPENING = 700
# Companies' mail is scarce, and its small print stands further down.
COMMERCIAL_OPENING = 4000
# What a labelled sentence weighs beside a message.
OF_A_SENTENCE = 0.25
EMPHASIS = {"commercial": 2.0, "written": 2.0, "generated": 0.7}


def opening(record: Record) -> list[str]:
    sentences: list[str] = record["sentences"]
    starts = accumulate((len(sentence.encode()) for sentence in sentences), initial=0)
    limit = COMMERCIAL_OPENING if record["kind"] == "commercial" else OPENING
    return [each for each, start in zip(sentences, starts, strict=False) if start <= limit or "original" in record]


def lesson(sentence: Record) -> Record:
    """A labelled sentence as a message of its own."""
    lure = sentence["shows"] if sentence["shows"] in LURES else ""
    return {
        "id": f"{sentence['text']}:",
        "group": sentence["text"],
        "label": "phishing" if lure else "legit",
        "lure": lure,
        "kind": "written",
        "source": "sentences",
        "sentences": ["", sentence["text"]],
    }


def laid_out(sentences: Sequence[Sequence[int]]) -> list[list[int]]:
    """As src/detect/wording/text-layout.ts does: the subject is cut short, and ends in a mark."""
    return [[*sentences[0][:SUBJECT_TOKENS], BODY], *map(list, sentences[1:])]


def padded(rows: Sequence[Sequence[int]], width: int) -> NDArray[np.int32]:
    array = np.zeros((len(rows), width), np.int32)
    for place, row in enumerate(rows):
        array[place, : len(row)] = row[:width]
    return array


def prepare(exported: Path, work: Path, cache: Path) -> None:
    records, labelled = read_records(exported / "wording.jsonl"), read_records(exported / "sentences.jsonl")
    records += [lesson(sentence) for sentence in labelled if sentence["shows"] in (*LURES, "none")]
    preambles = [record["text"] for record in read_records(exported / "preambles.jsonl")]
    read = sorted({"", *(each for record in records for each in opening(record)), *(r["text"] for r in labelled)})
    texts = sorted({*read, *preambles, *(each for record in records for each in record["sentences"])})
    vocabulary, inherited = prune(texts)
    work.mkdir(exist_ok=True)
    (work / "vocabulary.json").write_text(json.dumps(vocabulary, ensure_ascii=False, separators=(",", ":")), "utf-8")
    tokens_of = dict(zip(texts, tokenise(vocabulary, texts), strict=True))
    row_of = {text: row for row, text in enumerate(read)}

    messages, sentence_rows = [], []
    for record in records:
        parts = list(zip(record["sentences"], laid_out([tokens_of[each] for each in record["sentences"]]), strict=True))
        messages.append([token for _, part in parts for token in part])
        sentence_rows.append([row_of.get(text, 0) for text, part in parts for _ in part])
    tokens = padded(messages, SKIM_TOKENS).astype(np.uint16)

    labels = np.array([LABELS.get(record["label"], -1) for record in records])
    folds, languages = assign_folds(records), languages_of(records, tokens)
    (work / "folds.json").write_text(json.dumps({r["id"]: int(fold) for r, fold in zip(records, folds, strict=True)}))
    written = np.array([record["kind"] == "written" for record in records])
    sizes = np.array([OF_A_SENTENCE if record["source"] == "sentences" else 1 for record in records])
    features = piece_meanings(inherited, cache)
    shows, certainty = sentence_labels(records, labelled, row_of)
    arrays = {
        "tokens": tokens.astype(np.int32),
        "sentence_rows": padded(sentence_rows, SKIM_TOKENS),
        "body_starts": np.array([message.index(BODY) for message in messages]),
        "labels": labels,
        "lures": np.array([LURES.index(record["lure"]) if record["lure"] else -1 for record in records]),
        "folds": folds,
        "weights": level(balance(records, EMPHASIS) * sizes, labels, languages, written),
        "preambles": padded([tokens_of[each] for each in preambles], SENTENCE_TOKENS),
        "sentences": padded([tokens_of[each] for each in read], SENTENCE_TOKENS),
        "meanings": meanings_of(read, cache),
        "shows": shows,
        "certainty": certainty,
    }
    tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
    torch.save(tensors | {"features": features, "neighbours": nearest_pieces(features)}, work / "texts.partial")
    (work / "texts.partial").replace(work / "texts.pt")
