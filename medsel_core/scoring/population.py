"""A model's patients in totals: enough to compare them with new ones, and never a row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats, spread
from medsel_core.data.features import Feature, encode
from medsel_core.outcomes.outcome import Outcome
from medsel_core.wording import significant

Doubted = tuple[tuple[str, float], ...]  # column, value
_FEWEST = 5  # a mean of fewer says too much about each
_DIGITS = 6


@dataclass(frozen=True)
class Summary:
    """Of one measurement. A category counts by the position of its level."""

    known: int
    mean: float | None = None
    sd: float = 0.0
    mean_when_ill: float | None = None
    shares: tuple[float, ...] = ()  # of a category's levels

    @classmethod
    def of(cls, feature: Feature, values: Floats, ill: Bools) -> Summary:
        is_known = ~np.isnan(values)
        values, ill = values[is_known], ill[is_known]
        if len(values) < _FEWEST:
            return cls(len(values))
        when_ill = significant(values[ill].mean(), _DIGITS) if min(ill.sum(), (~ill).sum()) >= _FEWEST else None
        shares = tuple(significant((values == k).mean(), _DIGITS) for k in range(len(feature.levels or ())))
        return cls(
            len(values), significant(values.mean(), _DIGITS), significant(spread(values), _DIGITS), when_ill, shares
        )


@dataclass(frozen=True)
class Population:
    rows: int
    ill_rows: int
    measurements: tuple[Summary, ...]  # in the order of the model's features

    @classmethod
    def of(cls, features: Sequence[Feature], values: Floats, outcomes: Outcome) -> Population:
        ill = in_last_class(outcomes)
        summaries = (Summary.of(feature, column, ill) for feature, column in zip(features, values.T, strict=True))
        return cls(len(values), int(ill.sum()), tuple(summaries))


def in_last_class(outcomes: Outcome) -> Bools:
    """The ill, for a yes/no outcome."""
    return np.asarray(outcomes.truth == outcomes.classes - 1)


def trusted_values(frame: pd.DataFrame, features: Sequence[Feature], doubted: Doubted) -> Floats:
    """As `encode` gives them, and the same whether or not the `doubted` values have since been declared missing."""
    frame = frame.copy(deep=False)
    for name, value in doubted:
        frame[name] = frame[name].replace(value, np.nan)
    return encode(frame, features)
