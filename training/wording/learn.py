"""The student's losses, and the loop that lowers a loss."""

import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.wording.batches import Batch
from training.wording.networks import Student

# The share of phishing whose words are harmless (a picture with filler, a wrong label), and of legitimate mail that
# reads as a lure. Without this allowance the model learns that any text unlike the legitimate mail is phishing.
HARMLESS_PHISHING = 0.03
LURING_LEGITIMATE = 0.005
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
    return (-likelihood.log() * (batch.labels >= 0)).mean() + 0.5 * lure + 0.001 * logits[:, 0].square().mean()


def meaning_loss(student: Student, states: Tensor, batch: Batch, meanings: Tensor) -> Tensor:
    """How far the mean state of each sentence's tokens is from what that sentence means to the encoder."""
    rows, places = torch.unique(batch.sentence_rows, return_inverse=True)
    counts = torch.bincount(places.flatten())
    sums = states.new_zeros(len(rows), states.shape[2]).index_add(0, places.flatten(), states.flatten(0, 1))
    distances = 1 - functional.cosine_similarity(student.imitate(sums / counts[:, None]).float(), meanings[rows])
    weights = counts.sqrt() * (rows > 0)
    return torch.div((distances * weights).sum(), weights.sum().clamp(min=1))
