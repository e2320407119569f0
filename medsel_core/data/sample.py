"""What a method learns from: encoded predictors and outcomes, free of pandas."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.features import Feature, by_level, encode, features_of
from medsel_core.errors import InputError
from medsel_core.outcomes.outcome import UNKNOWN, Outcome
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.wording import listing


@dataclass(frozen=True, eq=False)
class Sample[Kind: Outcome = YesNo]:
    features: tuple[Feature, ...]
    values: Floats  # as `encode` gives them
    outcomes: Kind

    @classmethod
    def of(cls, X: pd.DataFrame, outcomes: Kind) -> Sample[Kind]:
        features = features_of(X)
        return cls(features, encode(X, features), outcomes)

    def take(self, rows: Ints | Bools) -> Sample[Kind]:
        return Sample(self.features, self.values[rows], self.outcomes.take(rows))

    def weighed(self, rows: Ints | Bools) -> Sample[Kind]:
        """As `take`, but with the weights that the rows have here: a few held-out rows cannot estimate their own."""
        return Sample(self.features, self.values[rows], self.outcomes.weighed(rows))

    def answered(self) -> Sample[Kind]:
        """The rows whose outcome is known, weighted to speak for all. A method learns from these."""
        known = self.outcomes.truth != UNKNOWN
        return self if known.all() else self.weighed(known)

    def select(self, positions: Iterable[int]) -> Sample[Kind]:
        chosen = list(positions)
        return Sample(tuple(self.features[j] for j in chosen), self.values[:, chosen], self.outcomes)

    def positions(self, names: Iterable[str]) -> list[int]:
        wanted = list(names)
        unknown = [name for name in wanted if name not in self._position]
        if unknown:
            choices = listing(self._position, last="or")
            raise InputError(f"{unknown[0]} is not among the predictors; choose from {choices}.")
        return [self._position[name] for name in wanted]

    def values_for(self, features: Sequence[Feature]) -> Floats:
        """These rows as a model sees them, whose levels are only those of its own training rows."""
        positions = self.positions(feature.name for feature in features)
        values = self.values[:, positions]
        for j, (feature, position) in enumerate(zip(features, positions, strict=True)):
            levels = self.features[position].levels
            if feature.levels is not None and levels is not None and feature.levels != levels:
                codes = [feature.levels.index(level) if level in feature.levels else np.nan for level in levels]
                values[:, j] = by_level([*codes, np.nan], values[:, j])
        return values

    def as_seen(self) -> Sample[Kind]:
        """With the ranges and levels that these rows show, so that no model knows of rows it was not given."""
        lows, highs = (np.nan_to_num(end.reduce(self.values, axis=0)).tolist() for end in (np.fmin, np.fmax))
        features = tuple(
            _as_seen(feature, self.values[:, j], lows[j], highs[j]) for j, feature in enumerate(self.features)
        )
        return Sample(features, self.values_for(features), self.outcomes)

    @cached_property
    def _position(self) -> dict[str, int]:
        return {feature.name: j for j, feature in enumerate(self.features)}


def _as_seen(feature: Feature, values: Floats, low: float, high: float) -> Feature:
    if feature.levels is None:
        return Feature(feature.name, None, low, high, _are_two_codes(values, low, high))
    if feature.ordered:  # a level that nobody had still has its place on the scale
        return feature
    return Feature(feature.name, tuple(compress(feature.levels, np.bincount(values[values >= 0].astype(int)))))


def _are_two_codes(values: Floats, low: float, high: float) -> bool:
    return high - low == 1 and low % 1 == 0 and not ((values > low) & (values < high)).any()
