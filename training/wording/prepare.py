"""Turns the exported words into token arrays, and the pretrained teacher into one with the pruned vocabulary."""

import json
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from transformers import AutoModel

from training.constants import GIST_TOKENS, LURES
from training.records import Record, assign_folds, balance, read_records
from training.wording.vocabulary import BODY, build_tokenizer, nearest_pieces, prune

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SUBJECT_TOKENS = 32
LABELS = {"legit": 0, "phishing": 1, "spam": -1}


def encode(tokenizer: Tokenizer, record: Record) -> list[int]:
    return [*tokenizer.encode(record["subject"]).ids[:SUBJECT_TOKENS], BODY, *tokenizer.encode(record["text"]).ids]


def prepare(exported: Path, work: Path) -> None:
    records = read_records(exported)
    teacher_tokenizer = Path(hf_hub_download(TEACHER, "tokenizer.json")).read_text(encoding="utf-8")
    inherited = prune(teacher_tokenizer, [f"{record['subject']} {record['text']}" for record in records])
    tokenizer = build_tokenizer(inherited)

    teacher = AutoModel.from_pretrained(TEACHER, add_pooling_layer=False)
    embeddings = teacher.get_input_embeddings().weight[list(inherited.values())].detach()
    teacher.set_input_embeddings(torch.nn.Embedding.from_pretrained(embeddings))  # type: ignore[no-untyped-call]
    teacher.config.vocab_size = len(inherited)
    teacher.save_pretrained(work / "pretrained")
    tokenizer.save(str(work / "tokenizer.json"), pretty=False)

    tokens = np.zeros((len(records), GIST_TOKENS), np.uint16)
    body_starts = np.zeros(len(records), np.int64)
    for row, record in enumerate(records):
        ids = encode(tokenizer, record)[:GIST_TOKENS]
        tokens[row, : len(ids)] = ids
        body_starts[row] = ids.index(BODY)
    tokenizer.enable_padding()
    preambles = tokenizer.encode_batch(exported.with_name("preambles.txt").read_text(encoding="utf-8").splitlines())
    folds = assign_folds(records)
    (work / "folds.json").write_text(json.dumps({r["id"]: int(fold) for r, fold in zip(records, folds, strict=True)}))
    np.savez_compressed(
        work / "texts.npz",
        tokens=tokens,
        body_starts=body_starts,
        labels=[LABELS[record["label"]] for record in records],
        lures=[LURES.index(record["lure"]) if record["lure"] else -1 for record in records],
        folds=folds,
        neighbours=nearest_pieces(embeddings).numpy().astype(np.uint16),
        preambles=[preamble.ids for preamble in preambles],
        weights=balance(records, {"commercial": 1.5, "written": 2.0}),
    )
