"""Size, speed and accuracy of the wording model at each step from the encoder to the shipped graph."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
import torch
from sklearn.metrics import roc_auc_score

from training.constants import LURES, WINDOW
from training.links.examples import Floats
from training.links.measure import caught
from training.records import FOLDS
from training.wording.batches import Texts
from training.wording.fit import MEANING_WIDTH, SHAPE
from training.wording.meanings import load_encoder
from training.wording.networks import Student
from training.wording.vocabulary import PAD

TIMED_CALLS = 15
FLOAT_BYTES = 4


def milliseconds(call: Callable[[], object]) -> float:
    times = []
    for _ in range(TIMED_CALLS):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return 1e3 * float(np.median(times))


def open_graph(file: Path) -> Callable[[torch.Tensor], float]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options)
    return lambda window: session.run(None, {"tokens": window[window != PAD].int().numpy()})[0][len(LURES) :].sum()


def describe(name: str, size: int, duration: float | None, labels: Floats, scores: Floats | None) -> dict[str, str]:
    row = {"Model": name, "Size, MB": f"{size / 1e6:.1f}", "CPU time, ms": f"{duration:.2f}" if duration else "–"}
    figures = ["–"] * 3
    if scores is not None:
        at_one_percent = caught(pd.DataFrame({"phishing": labels, "score": scores}), 0.01)
        figures = [
            f"{((scores > 0) == labels).mean():.2%}",
            f"{roc_auc_score(labels, scores):.4f}",
            f"{at_one_percent}%",
        ]
    return row | dict(zip(("Accuracy", "AUC", "Caught at 1% false positives"), figures, strict=True))


@torch.no_grad()
def measure_compression(work: Path) -> list[dict[str, str]]:
    texts = Texts.load(work / "texts.pt")
    judged = texts.labels >= 0
    windows, folds, labels = texts.tokens[judged, :WINDOW].long(), texts.folds[judged], texts.labels[judged].numpy()
    full_window = windows[(windows != PAD).sum(1).argmax()]

    def size_of(model: torch.nn.Module) -> int:
        return FLOAT_BYTES * sum(weights.numel() for weights in (*model.parameters(), *model.buffers()))

    student, scores = Student(SHAPE, texts.features, MEANING_WIDTH).eval(), torch.zeros(len(windows))
    for fold in range(FOLDS):
        student.load_state_dict(torch.load(work / f"student-{fold}.pt")["model"])
        for rows in torch.split((folds == fold).nonzero()[:, 0], 256):
            scores[rows] = student(windows[rows])[0][:, 0]
    encoder, files = load_encoder().float(), [work / f"fold-{fold}/student.onnx" for fold in range(FOLDS)]
    graphs = [open_graph(file) for file in files]
    shipped = np.array([graphs[fold](window) for fold, window in zip(folds, windows, strict=True)])
    steps = [
        ("Encoder (PyTorch)", size_of(encoder), lambda: encoder(full_window[None]), None),
        ("Student, float32 (PyTorch)", size_of(student), lambda: student(full_window[None]), scores.numpy()),
        (
            "Student, int8 embeddings, as shipped (ONNX)",
            files[0].stat().st_size,
            lambda: graphs[0](full_window),
            shipped,
        ),
    ]
    return [describe(name, size, milliseconds(call), labels, scored) for name, size, call, scored in steps]
