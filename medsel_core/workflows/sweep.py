"""Vary one or two settings of any method, over seeds, on fixed folds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.data.cohort.building import Cohort
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.outcomes.outcome import Outcome
from medsel_core.progress import Stopped, each_finished, raise_if_stopped
from medsel_core.settings import find, resolve
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.stats.roc import mean_auc
from medsel_core.validation.crossvalidation import FOLDS
from medsel_core.validation.folds import patient_folds
from medsel_core.validation.performance import Assessment
from medsel_core.validation.permutation import shuffled
from medsel_core.workflows.catalogue import Method

MOST_RUNS = 2000


@dataclass(frozen=True, eq=False)
class Sweep:
    """`runs` has a row for each combination and seed: the varied settings, `seed`, and means over the folds.

    Those are `auc`, `accuracy` (the forced call) and `coverage`, each as `apparent_` (the fold's training rows) and
    `validated_`; `measurements`; the method's own `measures()`; and `shuffled_auc`, if it was asked for.
    """

    method: Method
    cohort: Cohort
    vary: Mapping[str, Sequence[Any]]
    settings: Mapping[str, Any]
    seed: int
    seeds: int
    runs: pd.DataFrame
    is_complete: bool  # False after Stop

    def summary(self, statistic: str = "mean") -> pd.DataFrame:
        """Over seeds, for each combination, in the order given. `statistic` is a pandas name such as "min"."""
        return (
            self.runs.drop(columns="seed")
            .groupby(list(self.vary), sort=False, dropna=False)
            .agg(statistic)
            .reset_index()
        )

    def points(self) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
        """Each finished combination with its means over seeds."""
        return zip(_grid(self.vary), self.summary().to_dict("records"), strict=False)


def _grid(vary: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]


def sweep(
    method: Method,
    cohort: Cohort,
    vary: Mapping[str, Sequence[Any]],
    settings: Mapping[str, Any] | None = None,
    seeds: int = 3,
    seed: int = 0,
    with_shuffled: bool = False,
) -> Sweep:
    """`seed` fixes the folds; the models' seeds count up from it. Everything is checked before any work starts."""
    settings = resolve(method.estimator, settings)
    vary = {name: list(dict.fromkeys(map(find(method.estimator, name).parse, values))) for name, values in vary.items()}
    if len(vary) not in (1, 2) or not all(vary.values()):
        raise InputError("Vary one or two settings, each over at least one value.")
    idle = sorted(method.estimator.idle_settings(cohort.outcomes.form) & vary.keys())
    if idle:
        raise InputError(f"With three or more classes, {idle[0]} has no effect; vary another setting.")
    grid = _grid(vary)
    if not 1 <= len(grid) * seeds <= MOST_RUNS:
        raise InputError(f"A sweep takes from 1 to {MOST_RUNS:,} runs (values times seeds); use fewer.")
    cohort.check_enough()
    marker = settings.get("marker")
    if marker:
        cohort = cohort.having(marker)
    # Seeds go outermost, so that a stopped sweep has seen every value.
    tasks = [(point, seed + number) for number in range(seeds) for point in grid]
    runs = each_finished(partial(_run, method, cohort.sample, settings, seed, with_shuffled), tasks)
    if not runs:
        raise Stopped
    return Sweep(method, cohort, vary, settings, seed, seeds, pd.DataFrame(runs), len(runs) == len(tasks))


def _run(
    method: Method,
    sample: Sample,
    settings: Mapping[str, Any],
    fold_seed: int,
    with_shuffled: bool,
    task: tuple[dict[str, Any], int],
) -> dict[str, Any]:
    point, seed = task
    over_folds = partial(_over_folds, method, {**settings, **point, "random_state": seed}, fold_seed)
    figures = over_folds(sample)
    if with_shuffled:
        figures["shuffled_auc"] = over_folds(replace(sample, outcomes=shuffled(sample.outcomes, seed)))["validated_auc"]
    return point | {"seed": seed} | figures


def _over_folds(method: Method, parameters: Mapping[str, Any], fold_seed: int, sample: Sample) -> dict[str, float]:
    folds = []
    for train, test in patient_folds(sample.outcomes, FOLDS, seed=fold_seed):
        raise_if_stopped()
        parts = {"apparent": sample.take(train), "validated": sample.weighed(test)}
        model = method.estimator(**parameters).fit_sample(parts["apparent"])
        figures = {"measurements": len(model.selected_features_), **model.measures()}
        for kind, part in parts.items():
            judged = _judge(model.predictor_.assess_sample(part), part.outcomes)
            figures |= {f"{kind}_{name}": value for name, value in judged.items()}
        folds.append(figures)
    return {name: float(np.nanmean([fold[name] for fold in folds])) for name in folds[0]}


def _judge(assessment: Assessment, outcomes: Outcome) -> dict[str, float]:
    return {
        "auc": mean_auc(assessment.risk, outcomes),
        "accuracy": float(np.average(assessment.call == outcomes.truth, weights=outcomes.weights)),
        "coverage": float(np.average(assessment.verdict != UNDECIDED, weights=outcomes.weights)),
    }
