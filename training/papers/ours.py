"""The shipped link model's recipe, trained anew on a benchmark's rows."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from training.links.model import fit_model
from training.papers.task import Scorer, Task


def learn_ours(with_form: bool, task: Task) -> Scorer:
    links = task.dataset.require_links()
    examples = links.examples_with_form() if with_form else links.examples
    # The recipe weighs owners and classes alike, so its zero is not the set's even odds. As for the shipped model,
    # the threshold comes from a first fit's scores of rows that it did not see.
    inner = task.held_back()
    unseen = fit_model(examples, inner.train).score(examples, inner.test)
    calibration = LogisticRegression().fit(unseen[:, None], task.dataset.labels[inner.test])
    model = fit_model(examples, task.train)
    return lambda rows: np.asarray(calibration.decision_function(model.score(examples, rows)[:, None]))
