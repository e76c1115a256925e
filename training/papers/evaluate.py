"""The one evaluation loop. All models of a set are tested on the same rows, and ours is trained on each one's rows."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from training.links.examples import Floats, Rows
from training.papers.cache import Cache
from training.papers.dataset import Dataset
from training.papers.models import MODELS, OURS
from training.papers.protocols import Method, Protocol
from training.papers.results import Result
from training.papers.selection import rank_features
from training.papers.splits import SPLITS, folds_of
from training.papers.task import Task

TIMED_ROWS = 5


@dataclass(frozen=True)
class Run:
    scores: Floats
    batch_seconds: float
    single_seconds: float


def run_fold(method: Method, task: Task, test: Rows, cache: Cache, rows_key: object) -> Run:
    if method.selection:
        ranking, count = method.selection
        ranked = cache.get((rows_key, ranking), partial(rank_features, ranking, task))
        task = replace(task, columns=ranked[:count])
    scorer = MODELS[method.model](task)

    def timed(rows: Rows) -> tuple[Floats, float]:
        start = time.process_time()
        return scorer(rows), time.process_time() - start

    scores, seconds = timed(test)
    return Run(scores, seconds, float(np.median([timed(row)[1] for row in test[:TIMED_ROWS, None]])))


def with_ours(methods: tuple[Method, ...], training_rows: int) -> list[Method]:
    limits = sorted({method.rows for method in methods if method.rows and method.rows < training_rows})
    return [*methods, *(Method(name, rows=limit) for limit in (None, *limits) for name in OURS)]


def evaluate(name: str, dataset: Dataset, protocol: Protocol, cache: Cache) -> Iterator[Result]:
    for split in SPLITS:
        folds = folds_of(dataset.labels, dataset.groups(split), protocol.plan)
        tested = np.concatenate([fold.test for fold in folds])
        most = max(len(fold.train) for fold in folds)
        for method in with_ours(protocol.methods, most) if dataset.links else protocol.methods:
            runs, sizes = [], []
            for turn, fold in enumerate(folds):
                task = Task(dataset, split, fold.train[: method.rows], list(dataset.table), protocol.smote)
                rows_key = (dataset.digest, protocol.plan, split, turn, len(task.train))
                compute = partial(run_fold, method, task, fold.test, cache, rows_key)
                runs.append(cache.get((rows_key, method.name, protocol.smote), compute))
                sizes.append(len(task.train))
            yield Result(
                dataset=name,
                method=method,
                split=split,
                training_rows=round(float(np.mean(sizes))),
                subsampled=max(sizes) < most,
                labels=dataset.labels[tested],
                scores=np.concatenate([run.scores for run in runs]),
                batch_seconds=sum(run.batch_seconds for run in runs) / len(tested),
                single_seconds=float(np.median([run.single_seconds for run in runs])),
            )
