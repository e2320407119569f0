"""Settings that give columns a number, each written as COLUMN=NUMBER."""

from collections.abc import Iterable
from math import isfinite
from typing import Any

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.wording import listing

_MOST_CUTS = 59


def typed_cuts(texts: Iterable[str], sample: Sample[Any]) -> dict[int, tuple[float, ...]]:
    """Texts such as `systolic=140` or `protein=2+`, as ascending cuts by the column's position."""
    cuts: dict[int, set[float]] = {}
    for text in texts:
        position, value = _level(text, sample) or _parsed(text, sample, "of your own cuts", "systolic=140")
        name = sample.features[position].name
        if not sample.features[position].has_order:
            raise InputError(f"{name} is a category, so it cannot be cut; give cuts only for numbers.")
        cuts.setdefault(position, set()).add(value)
        if len(cuts[position]) > _MOST_CUTS:
            raise InputError(f"{name} has too many cuts; give fewer than {_MOST_CUTS + 1}.")
    return {position: tuple(sorted(values)) for position, values in cuts.items()}


def typed_costs(texts: Iterable[str], sample: Sample[Any]) -> Floats:
    """Texts such as `scan=120`, as a cost for each column. One that is not named costs 1."""
    costs = np.ones(len(sample.features))
    for text in texts:
        position, cost = _parsed(text, sample, "cost", "scan=120")
        costs[position] = cost
    if (costs < 0).any():
        raise InputError("A cost cannot be negative; give 0 for a measurement that is free.")
    return costs


def _level(text: str, sample: Sample[Any]) -> tuple[int, float] | None:
    """An ordered scale is cut at the level where the upper bin starts. None for any other column."""
    name, _, level = (part.strip() for part in text.rpartition("="))
    for position, feature in enumerate(sample.features):
        if feature.name == name and feature.ordered and feature.levels:
            if level not in feature.levels[1:]:
                raise InputError(f"Cut {name} at one of its levels: {listing(feature.levels[1:], last='or')}.")
            return position, float(feature.levels.index(level))
    return None


def _parsed(text: str, sample: Sample[Any], what: str, example: str) -> tuple[int, float]:
    name, _, number = (part.strip() for part in text.rpartition("="))
    try:
        value = float(number)
    except ValueError:
        value = np.nan
    if not (name and isfinite(value)):
        raise InputError(f"Write each {what} as COLUMN=NUMBER, with a point for decimals: {example}.")
    return sample.positions([name])[0], value
