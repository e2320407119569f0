"""Stratified folds that keep each patient's rows together."""

from collections.abc import Callable
from typing import Any

import numpy as np

from medsel_core.arrays import Floats, Ints
from medsel_core.data.sample import Sample
from medsel_core.outcomes.outcome import Outcome

Split = tuple[Ints, Ints]  # training rows, held-out rows
_LARGE_GROUP = 1000  # patients; two thirds of such groups give nearly the model that all do


def patient_folds(outcomes: Outcome, folds: int, repeats: int = 1, seed: int = 0) -> list[Split]:
    """Shuffle the patients, line them up by outcome and deal them out. Repeats follow one another."""
    rng = np.random.default_rng(seed)
    splits: list[Split] = []
    for _ in range(repeats):
        shuffled = rng.permutation(outcomes.patients)
        line = shuffled[np.argsort(outcomes.strata[shuffled], kind="stable")]
        fold = (np.argsort(line) % folds)[outcomes.patient]
        splits += [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(folds)]
    return splits


def inner_folds(outcomes: Outcome, folds: int, seed: int) -> list[Split]:
    """Folds for use inside `fit`, fewer if a group is small or all are large, and none if one has only one patient."""
    smallest = min(outcomes.counts)
    folds = min(folds, smallest if smallest < _LARGE_GROUP else 3)
    splits = patient_folds(outcomes, folds, seed=seed) if folds > 1 else []
    return splits if all(outcomes.has_every_class(train) for train, _ in splits) else []


def held_out_scores(
    learn: Callable[[Sample[Any]], Callable[[Floats], Floats]], sample: Sample[Any], folds: int, seed: int
) -> Floats | None:
    """Score each row by what `learn` makes of the other patients; None if the sample is too small to split."""
    splits = inner_folds(sample.outcomes, folds, seed)
    if not splits:
        return None
    scores = np.hstack([learn(sample.take(train))(sample.values[test]) for train, test in splits])
    return scores[..., np.argsort(np.concatenate([test for _, test in splits]))].astype(float)
