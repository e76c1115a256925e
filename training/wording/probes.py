"""Records Python's tokens and scores for some of the model-written mail, for the TypeScript tests to match."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from training.constants import LURES, WINDOW
from training.records import Record
from training.wording.prepare import laid_out
from training.wording.sentence_model import read_sentence
from training.wording.terms import term_matrix
from training.wording.vocabulary import SIZE, tokenise

PROBES = 40


def write_probes(records: Sequence[Record], folder: Path) -> None:
    vocabulary = json.loads((folder / "vocabulary.json").read_text(encoding="utf-8"))
    student = onnxruntime.InferenceSession(folder / "student.onnx")
    skim_weights = np.fromfile(folder / "skim.bin", "<f4")
    written = [record for record in records if "original" in record]
    with (folder / "probes.jsonl").open("w", encoding="utf-8") as probes:
        for record in written[:: max(1, len(written) // PROBES)]:
            tokens = [token for part in laid_out(tokenise(vocabulary, record["sentences"])) for token in part][:WINDOW]
            scores = student.run(None, {"tokens": np.array(tokens, np.int32)})[0]
            probe = {name: record["original"][name] for name in ("subject", "text")}
            probe |= {"tokens": tokens, "student": round(float(scores[len(LURES) :].sum()), 4)}
            probe["skimmer"] = round(float((term_matrix(np.array([tokens]), SIZE) @ skim_weights)[0]), 4)
            probe["sentence"] = round(float(sum(read_sentence(folder / "sentences.bin", tokens))), 4)
            print(json.dumps(probe, ensure_ascii=False), file=probes)
