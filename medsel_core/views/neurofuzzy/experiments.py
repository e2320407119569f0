"""The neuro-fuzzy paper's three experiments."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.data.cohort.building import Cohort
from medsel_core.methods.neurofuzzy import NeuroFuzzyClassifier
from medsel_core.search.bbo import VARIANTS
from medsel_core.settings import find
from medsel_core.wording import thousandths
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.sweep import Sweep, sweep

EXPERIMENTS: dict[str, tuple[Any, ...]] = {
    "n_rules": (2, 3, 4, 5),
    "variant": tuple(VARIANTS),
    "mutation_rate": (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1),
}
SEARCH_ALONE = {"refine": False, "smoothing": 0.0}  # as in the paper: the search lowers the training error itself
SEEDS = 10


def experiment(name: str, cohort: Cohort, settings: Mapping[str, Any], seeds: int = SEEDS, seed: int = 0) -> Sweep:
    """Vary the setting `name` as the paper did, with the other `settings` held."""
    return sweep(METHODS["neurofuzzy"], cohort, {name: EXPERIMENTS[name]}, settings, seeds, seed)


def majority_rate(cohort: Cohort) -> float:
    """The CCR of giving everyone the commoner answer."""
    return max(cohort.outcomes.prevalence, 1 - cohort.outcomes.prevalence)


def experiment_table(done: Sweep) -> pd.DataFrame:
    """The paper's table: best and mean over the seeds, here with the standard deviation."""
    (name,) = done.vary
    setting = find(NeuroFuzzyClassifier, name)
    mean, spread = done.summary(), done.summary("std")
    table = {setting.label: mean[name].map(setting.show)}
    for column, title, best, style in (
        ("training_error", "Training error", "min", thousandths),
        ("apparent_accuracy", "Training CCR", "max", "{:.1%}".format),
        ("validated_accuracy", "Test CCR", "max", "{:.1%}".format),
    ):
        table[f"{title}, best"] = done.summary(best)[column].map(style)
        plus_minus = spread[column].map(lambda sd, style=style: "" if np.isnan(sd) else f" ± {style(sd)}")
        table[f"{title}, mean ± SD"] = mean[column].map(style) + plus_minus
    return pd.DataFrame(table)


def experiment_sentence(done: Sweep) -> str:
    (name,) = done.vary
    setting = find(NeuroFuzzyClassifier, name)
    means, spread = done.summary().set_index(name).validated_accuracy, done.summary("std").validated_accuracy.mean()
    noise = "" if np.isnan(spread) else f"; the seed alone moves it by about {spread * 100:.1f} points"
    return (
        f"Mean test CCR runs from {means.min():.1%} (at {setting.show(means.idxmin())}) to {means.max():.1%} "
        f"(at {setting.show(means.idxmax())}){noise}. "
        f"Giving everyone the commoner answer scores {majority_rate(done.cohort):.1%}."
    )
