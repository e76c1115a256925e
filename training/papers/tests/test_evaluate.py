"""The splits keep apart what they promise to, and the loop lets nothing of a test row reach training."""

import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from training.papers.cache import Cache
from training.papers.dataset import Dataset, build_dataset
from training.papers.evaluate import evaluate
from training.papers.models import MODELS
from training.papers.protocols import FIVE_FOLDS, Method, own_protocol
from training.papers.report import Section
from training.papers.results import Result, mcnemar
from training.papers.splits import Plan, folds_of
from training.papers.task import Task

PROTOCOL = own_protocol("made-up.csv", ["decision-tree"])
SITES = 160


def made_up_urls() -> pd.DataFrame:
    """Each site has repeated URLs on several hosts. One site in four is phishing, as its path shows."""
    paths = ["verify/account/login.php?id=48121", "news", "about/team", "shop"]
    rows = [
        (f"{start}site{site}.example/{paths[site % 4]}", site % 4 == 0, site)
        for site in range(SITES)
        for start in ("http://", "http://", "HTTPS://WWW.", "mail.")
    ]
    return pd.DataFrame(rows, columns=["url", "phishing", "site"])


def repeated_noise() -> Dataset:
    """Random labels, which only a model that has seen the row can know."""
    random = np.random.default_rng(1)
    rows = pd.DataFrame(random.normal(size=(300, 3)), columns=["a", "b", "c"]).assign(phishing=np.arange(300) % 3 == 0)
    return build_dataset(pd.concat([rows] * 4, ignore_index=True), PROTOCOL)


class Splits(unittest.TestCase):
    def test_no_site_is_on_both_sides_of_a_disjoint_split(self) -> None:
        rows = made_up_urls()
        sites = rows.pop("site").to_numpy()
        dataset = build_dataset(rows, PROTOCOL)
        for split, shares_sites in (("paper", True), ("disjoint", False)):
            folds = folds_of(dataset.labels, dataset.groups(split), FIVE_FOLDS)
            self.assertEqual(sorted(row for fold in folds for row in fold.test), list(range(len(rows))))
            for fold in folds:
                self.assertFalse(set(fold.train) & set(fold.test))
                self.assertEqual(bool(set(sites[fold.train]) & set(sites[fold.test])), shares_sites)
                self.assertEqual(dataset.labels[fold.test].mean(), 0.25)

    def test_the_papers_shares_are_kept(self) -> None:
        [fold] = folds_of(np.arange(1000) % 2, np.arange(1000), Plan(train=70, test=15))
        self.assertEqual((len(fold.train), len(fold.test)), (700, 150))

    def test_smote_and_scaling_see_only_training_rows(self) -> None:
        dataset = repeated_noise()
        fold = folds_of(dataset.labels, dataset.kin, FIVE_FOLDS)[0]
        task = Task(dataset, "disjoint", fold.train, list(dataset.table), smote=True)
        features, labels, every_row = task.matrices()
        self.assertEqual((labels.mean(), len(every_row)), (0.5, len(dataset.labels)))

        altered = replace(dataset, table=dataset.table.copy(), labels=dataset.labels.copy())
        altered.table.iloc[fold.test] = 1e6
        altered.labels[fold.test] = 1
        np.testing.assert_array_equal(replace(task, dataset=altered).matrices()[0], features)


class Loop(unittest.TestCase):
    def setUp(self) -> None:
        self.cache = Cache(Path(self.enterContext(tempfile.TemporaryDirectory())))

    def results(self, dataset: Dataset, *methods: Method) -> list[Result]:
        return list(evaluate("made-up", dataset, replace(PROTOCOL, methods=methods), self.cache))

    def test_learning_rows_by_heart_pays_only_on_the_papers_split(self) -> None:
        paper, disjoint = self.results(repeated_noise(), Method("decision-tree"))
        self.assertGreater(paper.right.mean(), 0.9)
        self.assertLess(disjoint.right.mean(), 0.7)

    def test_a_second_run_trains_only_what_is_new(self) -> None:
        dataset = repeated_noise()
        first = self.results(dataset, Method("decision-tree"))
        with patch.dict(MODELS, clear=True):
            again = self.results(dataset, Method("decision-tree"))
            with self.assertRaises(KeyError):
                self.results(replace(dataset, labels=1 - dataset.labels), Method("decision-tree"))
        self.assertEqual([result.figures() for result in again], [result.figures() for result in first])

    def test_a_subsampled_model_is_compared_with_ours_on_the_same_rows(self) -> None:
        dataset = build_dataset(made_up_urls().drop(columns="site"), PROTOCOL)
        results = self.results(dataset, Method("svm", selection=("rfe", 8), rows=300))
        svm, rival = results[0], Section(PROTOCOL, results, []).rival(results[0])
        self.assertEqual((svm.name, svm.training_rows, rival.name), ("svm+rfe8", 300, "ours@300"))
        self.assertGreater(min(result.right.mean() for result in results), 0.9)

    def test_figures_and_mcnemars_test(self) -> None:
        labels = np.array([1, 1, 1, 1, 0, 0, 0, 0, 0, 0])
        some = Result("set", Method("svm"), "paper", 1, False, labels, np.array([1.0] * 3 + [-1] * 5 + [1] * 2), 0, 0)
        figures = [some.figures()[name] for name in ("accuracy", "precision", "recall", "f1", "falsePositiveRate")]
        self.assertEqual(figures, [70, 60, 75, 66.67, 33.33])
        self.assertEqual(mcnemar(some, replace(some, scores=labels - 0.5)), (0, 3, 0.25))
