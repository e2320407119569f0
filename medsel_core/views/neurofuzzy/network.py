"""Closer looks at a trained neuro-fuzzy network."""

from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats
from medsel_core.methods.neurofuzzy.memberships import Bells
from medsel_core.methods.neurofuzzy.predictor import NeuroFuzzyPredictor
from medsel_core.wording import exact, percent
from medsel_core.workflows.result import Result

_GRID = 80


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
