"""Preparation learned from training rows: clip, fill gaps, expand categories, standardise."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from medsel_core.arrays import Floats, ascending
from medsel_core.data.sample import Sample

NUMBER = -1


def weighted_quantiles(values: Floats, weights: Floats, shares: Sequence[float]) -> Floats:
    """Shares by columns. Each is an observed value; gaps are passed over, and an empty column gives NaN."""
    columns = np.ascontiguousarray(values.T)
    ordered = np.sort(columns)
    below = np.cumsum(~np.isnan(ordered) * (weights[ascending(columns)] if np.ptp(weights) else 1.0), axis=1)
    ranks = [(below >= share * below[:, -1:] * (1 - 1e-9)).argmax(axis=1) for share in shares]
    return ordered[np.arange(len(ordered)), np.array(ranks)]


@dataclass(frozen=True)
class Design:
    """One entry for each prepared column. A category has a 0/1 column for every level but its commonest.

    An ordered scale is one number: its level's position.
    """

    feature: tuple[int, ...]  # in ascending order
    level: tuple[int, ...]  # NUMBER for a number
    low: tuple[float, ...]
    high: tuple[float, ...]
    fill: tuple[float, ...]
    centre: tuple[float, ...]
    scale: tuple[float, ...]

    @classmethod
    def learn(cls, sample: Sample, clip: float = 0.02) -> "Design":
        """`clip` is the share of patients pulled in at each end of a number's range."""
        weights = sample.outcomes.weights
        pairs = [(j, level) for j in range(len(sample.features)) for level in _levels_to_expand(sample, j)]
        feature, level = np.array(pairs, dtype=int).reshape(-1, 2).T
        raw = _expand(sample.values, feature, level)
        least, low, fill, high, most = np.nan_to_num(weighted_quantiles(raw, weights, [0, clip, 0.5, 1 - clip, 1]))
        collapsed = low == high  # clipping would erase a rare finding
        low, high = np.where(collapsed, least, low), np.where(collapsed, most, high)
        gaps = np.isnan(raw)
        share = weights @ np.where(gaps, 0, raw) / np.maximum(weights @ ~gaps, 1e-12)
        fill = np.where(level == NUMBER, fill, share)
        filled = np.where(gaps, fill, raw.clip(low, high))
        # Dividing by a power of two loses no digit, and keeps the squares of 1e300 and of 1e-300 within range.
        unit = np.ldexp(0.5, np.frexp(np.maximum(np.abs(low), np.abs(high)))[1])
        filled /= unit
        mean = weights @ filled / weights.sum()
        centre = np.where(low < high, unit * mean, low)
        scale = np.where(low < high, unit * np.sqrt(weights @ (filled - mean) ** 2 / weights.sum()), 1.0)
        return cls(*(tuple(np.asarray(part).tolist()) for part in (feature, level, low, high, fill, centre, scale)))

    def apply(self, values: Floats) -> Floats:
        """Rows by prepared columns, with mean 0 and SD 1 in training, and never NaN."""
        raw = _expand(values, np.array(self.feature, dtype=int), np.array(self.level, dtype=int))
        return (np.where(np.isnan(raw), self.fill, raw.clip(self.low, self.high)) - self.centre) / self.scale

    def columns_of(self, features: Sequence[int]) -> list[int]:
        return [c for j in features for c in range(bisect_left(self.feature, j), bisect_right(self.feature, j))]

    def select(self, features: Sequence[int]) -> "Design":
        """The design for values that hold only these features, in this order."""
        columns = self.columns_of(features)
        place = {j: place for place, j in enumerate(features)}
        renumbered = tuple(place[self.feature[column]] for column in columns)
        rest = (tuple(getattr(self, part.name)[column] for column in columns) for part in fields(self)[1:])
        return Design(renumbered, *rest)


def _levels_to_expand(sample: Sample, j: int) -> list[int]:
    levels = sample.features[j].levels
    if levels is None or sample.features[j].ordered:
        return [NUMBER]
    known = ~np.isnan(sample.values[:, j])
    patients = np.bincount(sample.values[known, j].astype(int), sample.outcomes.weights[known], minlength=1).round(6)
    commonest = int(patients.argmax())
    return [level for level in range(len(levels)) if level != commonest] or [0]


def _expand(values: Floats, feature: np.ndarray, level: np.ndarray) -> Floats:
    raw = values[:, feature]
    dummies = np.flatnonzero(level != NUMBER)
    raw[:, dummies] = np.where(np.isnan(raw[:, dummies]), np.nan, raw[:, dummies] == level[dummies])
    return raw
