"""Cuts rows into training and test parts that keep the classes' shares. A group is never on both sides."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from training.links.examples import Rows

Integers = NDArray[np.int64]

SPLITS = ("paper", "disjoint")
SEED = 0
SLICE_PERCENT = 5
SLICES = 100 // SLICE_PERCENT


@dataclass(frozen=True)
class Plan:
    """Shares in per cent. What is left over is the paper's validation part, which stays unused."""

    train: int
    test: int
    rounds: int = 1


@dataclass(frozen=True)
class Fold:
    train: Rows
    """In random order, so that any head of it is a sample."""
    test: Rows


def join_groups(*keys: "pd.Series[str]") -> Integers:
    """Rows that agree in any key, also by way of other rows, get one number."""
    rows = np.arange(len(keys[0]))
    firsts = [pd.Series(rows).groupby(key.to_numpy()).transform("first") for key in keys]
    edges = (np.tile(rows, len(keys)), np.concatenate(firsts))
    graph = coo_matrix((np.ones(len(edges[0])), edges), shape=(len(rows), len(rows)))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


def deal(labels: Integers, groups: Integers, hands: int) -> Integers:
    """Each row's hand: the largest groups go first, each to the hand with least of its main class.

    StratifiedGroupKFold does the like, but takes many seconds for tens of thousands of groups.
    """
    random = np.random.default_rng(SEED)
    members = np.unique(groups, return_inverse=True)[1]
    counts = pd.crosstab(members, labels).to_numpy()
    shuffled = random.permutation(len(counts))
    held = np.zeros((hands, counts.shape[1]), np.int64)
    hand_of = np.zeros(len(counts), np.int64)
    for group in shuffled[np.argsort(-counts.sum(1)[shuffled], kind="stable")]:
        hand_of[group] = held[:, counts[group].argmax()].argmin()
        held[hand_of[group]] += counts[group]
    return np.asarray(random.permutation(hands)[hand_of[members]], np.int64)


def folds_of(labels: Integers, groups: Integers, plan: Plan) -> list[Fold]:
    slices = deal(labels, groups, SLICES)
    random = np.random.default_rng(SEED)
    folds = []
    for turn in range(plan.rounds):
        percent = (slices * SLICE_PERCENT - turn * plan.test) % 100
        train = np.flatnonzero(percent >= 100 - plan.train)
        folds.append(Fold(random.permutation(train), np.flatnonzero(percent < plan.test)))
    return folds


def hold_back(labels: Integers, groups: Integers, train: Rows) -> Fold:
    """Cuts training rows again in the same way, for choices that must not see the test."""
    held = deal(labels[train], groups[train], 4) == 0
    return Fold(train[~held], train[held])
