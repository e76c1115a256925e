"""Fits a teacher and a student for each fold, for out-of-fold scores, and then the student that ships.

Needs only what `prepare` wrote, uses a GPU if there is one, and goes on from its checkpoints.
"""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import torch

from training.records import FOLDS
from training.wording.batches import Sampler, Texts
from training.wording.learn import STUDENT_MIX, TEACHER_MIX, distil, fine_tune
from training.wording.networks import Shape, Student, Teacher

SHAPE = Shape(layers=2, width=192, inner=384, heads=3)
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
ALL = FOLDS
"""In place of a fold's number: no fold is left out."""


@dataclass(frozen=True)
class Effort:
    teacher_steps: int
    teacher_batch: int
    student_steps: int
    student_batch: int


EFFORTS = {"full": Effort(1200, 64, 3000, 384), "light": Effort(900, 16, 1500, 32), "trial": Effort(2, 4, 40, 8)}
DEFAULT_EFFORT = "full" if DEVICE.type == "cuda" else "light"


def load_teacher(work: Path, fold: int) -> Teacher:
    teacher = Teacher(work / "pretrained")
    teacher.load_state_dict(torch.load(work / f"teacher-{fold}.pt", "cpu")["model"])
    return teacher.to(DEVICE).eval()


def fit_teacher(work: Path, effort: Effort, fold: int) -> None:
    torch.manual_seed(fold)
    texts = Texts.load(work / "texts.npz", DEVICE)
    teacher = Teacher(work / "pretrained").to(DEVICE)
    sampler = Sampler(texts, texts.folds != fold, TEACHER_MIX)
    fine_tune(teacher, sampler, effort.teacher_steps, effort.teacher_batch, work / f"teacher-{fold}.pt")


def fit_student(work: Path, effort: Effort, fold: int) -> None:
    torch.manual_seed(fold)
    texts = Texts.load(work / "texts.npz", DEVICE)
    teachers = [load_teacher(work, each) for each in range(FOLDS) if fold in (each, ALL)]
    student = Student(SHAPE, teachers[0].embeddings).to(DEVICE)
    sampler = Sampler(texts, texts.folds != fold, STUDENT_MIX)
    distil(student, teachers, sampler, effort.student_steps, effort.student_batch, work / f"learning-{fold}.pt")
    with torch.no_grad():
        embeddings, skim_weights = student.tables(torch.arange(len(student.inherited), device=DEVICE))
    scale = float(embeddings.abs().max()) / 127
    table = (embeddings / scale).round().to(torch.int8)
    parts = {"table": table, "scale": scale, "skim": skim_weights, "encoder": student.encoder.state_dict()}
    torch.save(parts, work / f"student-{fold}.pt")


def for_each_fold(job: Callable[[int], None], count: int) -> None:
    # One of these small models leaves a GPU mostly idle, and fills the cores of a CPU.
    with ProcessPoolExecutor(count if DEVICE.type == "cuda" else 1, get_context("spawn")) as pool:
        list(pool.map(job, range(count)))


def fit(work: Path, effort: Effort) -> None:
    for_each_fold(partial(fit_teacher, work, effort), FOLDS)
    for_each_fold(partial(fit_student, work, effort), FOLDS + 1)
