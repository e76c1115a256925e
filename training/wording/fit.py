"""Fine-tunes the teacher, and distils and settles a student: once without each fold, for the fusion, and once on all.

Needs only what `prepare` wrote, uses a GPU if there is one, and goes on from its checkpoints.
"""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from training.constants import WINDOW
from training.records import FOLDS
from training.wording.batches import Batch, Mix, Sampler, Texts, by_length
from training.wording.learn import Lessons, distil, fine_tune, optimise, teach
from training.wording.networks import Encoder, Shape, Student, Teacher
from training.wording.settle import settle
from training.wording.skimmer import fit_skimmer

SHAPE = Shape(layers=2, width=128, inner=256, heads=4)
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
ALL = FOLDS
"""In place of a fold's number: no fold is left out."""

LABELLED_MIX = Mix(spam=0.0, from_the_middle=0.1, reworded=0.2)
SETTLING_MIX = Mix(spam=0.0, from_the_middle=0.1, reworded=0.3)
SETTLING_BATCH = 32
LESSON_MIX = Mix(spam=0.05, from_the_middle=0.3, reworded=0.6)


@dataclass(frozen=True)
class Effort:
    teacher_steps: int
    teacher_batch: int
    lessons: int
    student_steps: int
    student_batch: int
    settling_steps: int
    teacher_for_each_fold: bool
    """Otherwise the folds' students share the teacher that saw all mail, and their scores are slightly flattered."""


EFFORTS = {
    "gpu": Effort(900, 64, 600_000, 6000, 384, 900, True),
    "cpu": Effort(1200, 16, 40_000, 4000, 32, 900, False),
    "trial": Effort(2, 4, 64, 20, 8, 2, False),
}
DEFAULT_EFFORT = "gpu" if DEVICE.type == "cuda" else "cpu"


def lessons_for(work: Path, texts: Texts, effort: Effort, fold: int) -> Lessons:
    path = work / f"lessons-{fold}.pt"
    if not path.exists():
        teacher = Teacher(work / "pretrained").to(DEVICE)
        loss = fine_tune(teacher, Sampler(texts, LABELLED_MIX, fold).batches(effort.teacher_batch))
        optimise(teacher, loss, effort.teacher_steps, 6e-5, work / f"teacher-{fold}.pt")
        lessons = teach(teacher, Sampler(texts, LESSON_MIX, fold).draw(effort.lessons), effort.student_batch)
        torch.save(vars(lessons) | {"windows": vars(lessons.windows)}, path)
    saved = torch.load(path, DEVICE)
    return Lessons(**saved | {"windows": Batch(**saved["windows"])})


def distil_student(work: Path, texts: Texts, effort: Effort, fold: int) -> dict[str, Any]:
    lessons = lessons_for(work, texts, effort, fold if effort.teacher_for_each_fold else ALL)

    def groups() -> Iterator[Tensor]:
        rows = lessons.windows.outside(fold)
        while True:
            yield from by_length(lessons.windows.tokens, rows[torch.randperm(len(rows))], effort.student_batch)

    student = Student(SHAPE, Teacher(work / "pretrained").embeddings).to(DEVICE)
    loss = distil(student, lessons, groups(), texts.neighbours)
    optimise(student, loss, effort.student_steps, 2e-3, work / f"learning-{fold}.pt")
    with torch.no_grad():
        embeddings = student.embed(torch.arange(len(student.inherited), device=DEVICE))
    scale = float(embeddings.abs().max()) / 127
    return {
        "table": (embeddings / scale).round().to(torch.int8),
        "scale": scale,
        "encoder": student.encoder.state_dict(),
    }


def fit_student(work: Path, effort: Effort, fold: int) -> None:
    torch.manual_seed(fold)
    texts, distilled = Texts.load(work / "texts.npz", DEVICE), work / f"distilled-{fold}.pt"
    if not distilled.exists():
        torch.save(distil_student(work, texts, effort, fold), distilled)
    parts = torch.load(distilled, DEVICE)

    encoder = Encoder(SHAPE).to(DEVICE)
    encoder.load_state_dict(parts["encoder"])
    batches = Sampler(texts, SETTLING_MIX, fold).batches(SETTLING_BATCH)
    settle(encoder, parts["table"] * parts["scale"], batches, effort.settling_steps, work / f"settling-{fold}.pt")
    labelled = Sampler(texts, LABELLED_MIX, fold).draw(min(effort.lessons * 2, 80_000))
    parts["encoder"] = encoder.state_dict()
    parts["skim"] = torch.from_numpy(fit_skimmer(labelled.tokens.cpu().numpy(), labelled.labels.cpu().numpy()))
    torch.save(parts, work / f"student-{fold}.pt")


@torch.no_grad()
def score_teachers(work: Path) -> None:
    """Writes the log-odds of each message's opening by the teacher that did not see it."""
    texts, teacher = Texts.load(work / "texts.npz", DEVICE), Teacher(work / "pretrained").to(DEVICE).eval()
    scores = torch.zeros(len(texts.labels), device=DEVICE)
    for fold in range(FOLDS):
        teacher.load_state_dict(torch.load(work / f"teacher-{fold}.pt", DEVICE)["model"])
        for rows in torch.split((texts.folds == fold).nonzero()[:, 0], 256):
            scores[rows] = teacher(texts.tokens[rows, :WINDOW])[0][:, 0]
    np.save(work / "teacher.npy", scores.cpu().numpy())


def fit(work: Path, effort: Effort) -> None:
    # One of these small models leaves a GPU mostly idle, and fills the cores of a CPU.
    at_once = FOLDS + 1 if effort.teacher_for_each_fold and DEVICE.type == "cuda" else 1
    with ProcessPoolExecutor(at_once, get_context("spawn")) as pool:
        list(pool.map(partial(fit_student, work, effort), range(FOLDS + 1)))
    if effort.teacher_for_each_fold:
        score_teachers(work)
