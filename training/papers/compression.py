"""Size, speed and accuracy of the wording model at each step from the teacher to the shipped int8 graph."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
import torch
from sklearn.metrics import roc_auc_score
from transformers import AutoConfig

from training.constants import LURES, WINDOW
from training.links.examples import Floats
from training.links.measure import caught
from training.records import FOLDS
from training.wording.graph import write_graph
from training.wording.networks import Teacher
from training.wording.prepare import TEACHER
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


def measure_compression(work: Path) -> list[dict[str, str]]:
    texts = np.load(work / "texts.npz")
    judged = texts["labels"] >= 0
    windows = torch.from_numpy(texts["tokens"][judged, :WINDOW].astype(np.int64))
    folds, labels = texts["folds"][judged], texts["labels"][judged]
    full_window = windows[(windows != PAD).sum(1).argmax()]

    teacher = Teacher(work / "pretrained").eval()
    with torch.inference_mode():
        teacher_time = milliseconds(lambda: teacher(full_window[None]))
    pruned_size = FLOAT_BYTES * sum(weights.numel() for weights in teacher.parameters())
    pieces, width = teacher.embeddings.shape
    whole_size = pruned_size + FLOAT_BYTES * width * (AutoConfig.from_pretrained(TEACHER).vocab_size - pieces)
    teacher_scores = np.load(work / "teacher.npy")[judged] if (work / "teacher.npy").exists() else None

    def student(name: str, files: list[Path]) -> dict[str, str]:
        graphs = [open_graph(file) for file in files]
        scores = np.array([graphs[fold](window) for fold, window in zip(folds, windows, strict=True)])
        return describe(name, files[0].stat().st_size, milliseconds(lambda: graphs[0](full_window)), labels, scores)

    with tempfile.TemporaryDirectory() as scratch:
        float_graphs = [Path(scratch, f"{fold}.onnx") for fold in range(FOLDS)]
        for fold, file in enumerate(float_graphs):
            write_graph(torch.load(work / f"student-{fold}.pt", "cpu"), file)
        return [
            describe("Teacher, whole vocabulary", whole_size, None, labels, None),
            describe("Teacher, pruned (PyTorch)", pruned_size, teacher_time, labels, teacher_scores),
            student("Student, float32 layers on int8 embeddings (ONNX)", float_graphs),
            student("Student, int8, as shipped (ONNX)", [work / f"fold-{fold}/student.onnx" for fold in range(FOLDS)]),
        ]
