"""Distils the encoder's meanings into a student, which then learns the labels: once without each fold, for the
fusion, and once from all mail. Needs only what `prepare` wrote, and goes on from its checkpoints.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from training.records import FOLDS
from training.wording.batches import Sampler, Texts
from training.wording.learn import label_loss, meaning_loss, optimise
from training.wording.meanings import main_directions
from training.wording.networks import Shape, Student

SHAPE = Shape(layers=2, width=64, inner=128, heads=2)
ALL = FOLDS
"""In place of a fold's number: no fold is left out."""

BATCH = 48
MEANING_WIDTH = 96


@dataclass(frozen=True)
class Effort:
    distilling_steps: int
    label_steps: int
    sentence_steps: int


EFFORTS = {"full": Effort(12000, 1400, 4000), "trial": Effort(10, 10, 10)}


class Trainer:
    def __init__(self, texts: Texts, effort: Effort, work: Path) -> None:
        self.texts, self.effort, self.work = texts, effort, work
        self.meanings = main_directions(texts.meanings.float(), MEANING_WIDTH)
        self.distilled = self.distil()

    def distil(self) -> Student:
        """It reads all the mail, and none of the labels."""
        torch.manual_seed(0)
        student, weights = Student(SHAPE, self.texts.features, MEANING_WIDTH), self.texts.weights
        batches = Sampler(self.texts, weights + weights.mean()).batches(BATCH)

        def loss() -> Tensor:
            batch = next(batches)
            return meaning_loss(student, student(batch.tokens)[1], batch, self.meanings)

        student.embed.own.requires_grad_(False)
        optimise(student, loss, self.effort.distilling_steps, 5e-3, self.work / "distilling.pt")
        student.embed.own.requires_grad_(True)
        return student

    def student_without(self, fold: int) -> Student:
        torch.manual_seed(fold)
        student = deepcopy(self.distilled)
        batches = Sampler(self.texts, self.texts.weights * (self.texts.folds != fold)).batches(BATCH)

        def loss() -> Tensor:
            batch = next(batches)
            logits, states = student(batch.tokens)
            # On labels alone, it would forget what carries over into other words and languages.
            return label_loss(logits, batch) + meaning_loss(student, states, batch, self.meanings)

        optimise(student, loss, self.effort.label_steps, 2e-3, self.work / f"student-{fold}.pt")
        return student


def averaged(students: Sequence[Student]) -> Student:
    """They began from the same weights, so their mean is a student too, and depends less on chance than each."""
    mean, states = deepcopy(students[0]), [student.state_dict() for student in students]
    mean.load_state_dict({name: torch.stack([state[name] for state in states]).mean(0) for name in states[0]})
    return mean
