"""The losses that fine-tune the teacher and distil it into a student, and the loop that lowers them."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.wording.batches import Batch, by_length, reword
from training.wording.networks import Student, Teacher

# A lesson is reworded anew each time that the student meets it, so that it cannot be learnt by heart.
REWORDED_AGAIN = 0.25
# The share of phishing whose words are harmless (a picture with filler, a wrong label), and of legitimate mail that
# reads as a lure. Without this allowance the model learns that any text unlike the legitimate mail is phishing.
HARMLESS_PHISHING = 0.03
LURING_LEGITIMATE = 0.005
TEMPERATURE = 2.0
CHECKPOINT_SECONDS = 120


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
    saved_at = time.monotonic()
    for step in range(done + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = rate * min(step / (0.06 * steps), 1 - (step - 1) / steps)
        with half_precision(learnt[0].device):
            value = loss()
        optimiser.zero_grad()
        value.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(learnt, 1.0)
        optimiser.step()
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS or step == steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save({"model": model.state_dict(), "optimiser": optimiser.state_dict(), "done": step}, partial)
            partial.replace(checkpoint)
            saved_at = time.monotonic()
            print(f"{checkpoint.stem}: step {step} of {steps}, loss {value.item():.3f}", flush=True)
    model.eval()


def label_loss(logits: Tensor, batch: Batch) -> Tensor:
    risk, is_phishing = logits[:, 0].sigmoid(), batch.labels == 1
    harmless = torch.where(batch.whole, HARMLESS_PHISHING, 0.25)
    likelihood = torch.where(is_phishing, risk + harmless * (1 - risk), 1 - risk + LURING_LEGITIMATE * risk)
    lure = functional.cross_entropy(logits[:, 1:], batch.lures, ignore_index=-1, reduction="none").mean()
    # The last term keeps the log-odds of mail that was learnt by heart from growing without end.
    return (-likelihood.log() * (batch.labels >= 0)).mean() + 0.3 * lure + 0.001 * logits[:, 0].square().mean()


def fine_tune(teacher: Teacher, batches: Iterator[Batch]) -> Callable[[], Tensor]:
    def loss() -> Tensor:
        batch = next(batches)
        return label_loss(teacher(batch.tokens)[0].float(), batch)

    return loss


@dataclass(frozen=True)
class Lessons:
    """Windows with the teacher's answers. They are worked out once, as the teacher costs ten times the student."""

    windows: Batch
    logits: Tensor
    meanings: Tensor


@torch.no_grad()
def teach(teacher: Teacher, windows: Batch, size: int) -> Lessons:
    groups = by_length(windows.tokens, torch.arange(len(windows.tokens), device=windows.tokens.device), size)
    with half_precision(windows.tokens.device):
        answers = [teacher(windows.take(rows).tokens) for rows in groups]
    logits, meanings = (torch.cat(parts).float()[torch.cat(groups).argsort()] for parts in zip(*answers, strict=True))
    return Lessons(windows, logits, meanings - meanings.mean(0))


def distil(student: Student, lessons: Lessons, groups: Iterator[Tensor], neighbours: Tensor) -> Callable[[], Tensor]:
    def loss() -> Tensor:
        rows = next(groups)
        batch, taught = lessons.windows.take(rows), lessons.logits[rows]
        logits, meanings = (output.float() for output in student(reword(batch.tokens, neighbours, REWORDED_AGAIN)))
        softened = (taught[:, 0] / TEMPERATURE).sigmoid()
        lures = functional.cross_entropy(logits[:, 1:], taught[:, 1:].softmax(1), reduction="none")
        return (
            TEMPERATURE**2 * functional.binary_cross_entropy_with_logits(logits[:, 0] / TEMPERATURE, softened)
            + 0.5 * (lures * taught[:, 0].sigmoid()).mean()
            + 3 * (1 - functional.cosine_similarity(meanings, lessons.meanings[rows])).mean()
            + 0.3 * label_loss(logits, batch)
        )

    return loss
