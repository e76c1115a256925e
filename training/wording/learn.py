"""Fine-tunes a teacher, and distils teachers into a student."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.wording.batches import WINDOW, Batch, Mix, Sampler, Texts
from training.wording.networks import Student, Teacher

TEACHER_MIX = Mix(spam=0.0, from_the_middle=0.1, reworded=0.2)
STUDENT_MIX = Mix(spam=0.1, from_the_middle=0.3, reworded=0.7)
# A few per cent of the labels are wrong.
LABEL_SMOOTHING = 0.01
TEMPERATURE = 2.0
CHECKPOINT_STEPS = 500


def half_precision(device: torch.device) -> torch.autocast:
    native = device.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def optimise(model: nn.Module, loss: Callable[[], Tensor], steps: int, rate: float, checkpoint: Path) -> None:
    """Runs AdamW with a warm-up and a linear decay, going on from the checkpoint if there is one."""
    learnt = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(learnt, rate, weight_decay=0.05, fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, learnt[0].device)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]
    model.train()
    for step in range(done + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = rate * min(step / (0.06 * steps), 1 - (step - 1) / steps)
        with half_precision(learnt[0].device):
            value = loss()
        optimiser.zero_grad()
        value.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(learnt, 1.0)
        optimiser.step()
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save({"model": model.state_dict(), "optimiser": optimiser.state_dict(), "done": step}, partial)
            partial.replace(checkpoint)
            print(f"{checkpoint.stem}: step {step} of {steps}, loss {value.item():.3f}", flush=True)
    model.eval()


def label_loss(logits: Tensor, batch: Batch) -> Tensor:
    smoothed = batch.labels.clamp(LABEL_SMOOTHING, 1 - LABEL_SMOOTHING)
    trust = torch.where(batch.whole | (batch.labels == 0), 1.0, 0.3) * (batch.labels >= 0)
    lure = functional.cross_entropy(logits[:, 1:], batch.lures, ignore_index=-1, reduction="none").mean()
    return functional.binary_cross_entropy_with_logits(logits[:, 0], smoothed, trust) + 0.3 * lure


def fine_tune(teacher: Teacher, sampler: Sampler, steps: int, size: int, checkpoint: Path) -> None:
    def loss() -> Tensor:
        batch = sampler.draw(size)
        return label_loss(teacher(batch.tokens)[0].float(), batch)

    optimise(teacher, loss, steps, 6e-5, checkpoint)


def imitation_loss(student: Student, batch: Batch, taught: Tensor, meaning: Tensor) -> Tensor:
    logits, imitated, skimmed = (output.float() for output in student(batch.tokens))
    risk = taught[:, 0].sigmoid()
    softened = (taught[:, 0] / TEMPERATURE).sigmoid()
    lures = functional.cross_entropy(logits[:, 1:], taught[:, 1:].softmax(1), reduction="none")
    return (
        TEMPERATURE**2 * functional.binary_cross_entropy_with_logits(logits[:, 0] / TEMPERATURE, softened)
        + 0.5 * (lures * risk).mean()
        + 2 * (1 - functional.cosine_similarity(imitated, meaning - meaning.mean(0))).mean()
        + 0.3 * label_loss(logits, batch)
        + functional.binary_cross_entropy_with_logits(skimmed, risk)
    )


def distil(
    student: Student, teachers: Sequence[Teacher], sampler: Sampler, steps: int, size: int, checkpoint: Path
) -> None:
    """Each batch is judged by one of the teachers, so that the student learns their mean at the price of one."""

    def loss() -> Tensor:
        batch = sampler.draw(size)
        with torch.no_grad():
            taught, meaning = teachers[int(torch.randint(len(teachers), ()))](batch.tokens)
        return imitation_loss(student, batch, taught.float(), meaning.float())

    optimise(student, loss, steps, 2e-3, checkpoint)


@torch.no_grad()
def read_openings(model: nn.Module, texts: Texts, rows: Tensor, window: int = WINDOW) -> Tensor:
    parts: Iterable[Tensor] = texts.tokens[rows, :window].split(256)
    with half_precision(rows.device):
        return torch.cat([model(part)[0].float() for part in parts])
