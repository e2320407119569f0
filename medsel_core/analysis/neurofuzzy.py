"""The neuro-fuzzy paper's three experiments, and closer looks at a trained network."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd

from medsel_core.analysis.catalogue import METHODS
from medsel_core.analysis.result import Result
from medsel_core.analysis.sweep import Sweep, sweep
from medsel_core.arrays import Floats
from medsel_core.data.cohort import Cohort
from medsel_core.methods.neurofuzzy import NeuroFuzzyClassifier
from medsel_core.methods.neurofuzzy.memberships import Bells
from medsel_core.methods.neurofuzzy.predictor import NeuroFuzzyPredictor
from medsel_core.search.bbo import VARIANTS
from medsel_core.settings import find
from medsel_core.wording import exact, percent

EXPERIMENTS: dict[str, tuple[Any, ...]] = {
    "n_rules": (2, 3, 4, 5),
    "variant": tuple(VARIANTS),
    "mutation_rate": (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1),
}
SEARCH_ALONE = {"refine": False, "smoothing": 0.0}  # as in the paper: the search lowers the training error itself
SEEDS = 10
_GRID = 80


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
        ("training_error", "Training error", "min", "{:.3f}".format),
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


def network_of(result: Result) -> NeuroFuzzyPredictor:
    return cast(NeuroFuzzyPredictor, result.predictor)


def rules_table(result: Result) -> pd.DataFrame:
    network, cohort = network_of(result), result.cohort
    says = network.rules.shares(cohort.sample.values_for(network.features))
    rules = range(len(says))
    return pd.DataFrame(
        {
            "Rule": [str(rule + 1) for rule in rules],
            "IF": [network.conditions(rule) for rule in rules],
            "THEN lean to": network.conclusions(cohort.labels),
            "Output": list(map(exact, network.rules.outputs)),
            "Mean say": list(map(percent, np.average(says, axis=1, weights=cohort.outcomes.weights))),
        }
    )


def axis_of(network: NeuroFuzzyPredictor, j: int) -> Floats:
    """The stretch of input `j` that is worth drawing. A category's levels lie at 0, 1, 2..."""
    each = network.rules.inputs[j]
    if isinstance(each, Bells):
        feature, margin = network.features[j], (each.high - each.low) / 10
        return np.linspace(max(each.low - margin, feature.low), min(each.high + margin, feature.high), _GRID)
    return np.linspace(-0.49, max(len(network.features[j].levels or ()), 1) - 0.51, _GRID)


@dataclass(frozen=True, eq=False)
class Surface:
    x: Floats
    y: Floats
    output: Floats  # y by x
    risk: Floats


def surface(network: NeuroFuzzyPredictor, across: int, up: int) -> Surface:
    """Over two of the inputs, with the others at their typical values."""
    axes = axis_of(network, across), axis_of(network, up)
    values = np.full((_GRID**2, len(network.features)), np.nan)
    for j, grid in zip((across, up), np.meshgrid(*axes), strict=True):
        values[:, j] = grid.ravel() if network.features[j].levels is None else grid.ravel().round()
    output = network.score(values).reshape(_GRID, _GRID)
    return Surface(*axes, output, network.risk(output))


def surface_inputs(network: NeuroFuzzyPredictor) -> list[int]:
    """Numbers first, as they draw the more telling surface."""
    return sorted(range(len(network.features)), key=lambda j: network.features[j].levels is not None)
