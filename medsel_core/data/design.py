"""Preparation learned from training rows: clip, fill gaps, expand categories, standardise."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from medsel_core.arrays import Floats, ascending
from medsel_core.data.sample import Sample

NUMBER = -1
MOST_LEVELS = 60  # of a category, that a model tells apart


def weighted_quantiles(values: Floats, weights: Floats, shares: Sequence[float]) -> Floats:
    """Shares by columns. Each is an observed value; gaps are passed over, and an empty column gives NaN."""
    columns = np.ascontiguousarray(values.T)
    ordered = np.sort(columns)
    reached = np.array(shares)[:, None] * (1 - 1e-9)
    if np.ptp(weights):
        below = np.cumsum(~np.isnan(ordered) * weights[ascending(columns)], axis=1)
        ranks = np.array([(below >= share * below[:, -1:]).argmax(axis=1) for share in reached])
    else:
        ranks = np.ceil(reached * np.count_nonzero(~np.isnan(ordered), axis=1)).clip(1).astype(int) - 1
    return ordered[np.arange(len(ordered)), ranks]


@dataclass(frozen=True)
class Design:
    """One entry for each prepared column. A category has a 0/1 column for every level but its commonest.

    Beyond `MOST_LEVELS`, the rarer levels together take its place.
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
    def learn(cls, sample: Sample[Any], clip: float = 0.02) -> Design:
        """`clip` is the share of patients pulled in at each end of a number's range."""
        weights = sample.outcomes.weights
        feature, level = np.array(prepared_columns(sample), dtype=int).reshape(-1, 2).T
        raw = _expand(sample.values, feature, level)
        least, low, fill, high, most = np.nan_to_num(weighted_quantiles(raw, weights, [0, clip, 0.5, 1 - clip, 1]))
        collapsed = low == high  # clipping would erase a rare finding
        low, high = np.where(collapsed, least, low), np.where(collapsed, most, high)
        gaps = np.isnan(raw)
        is_level = level != NUMBER
        fill[is_level] = weights @ (raw[:, is_level] == 1) / np.maximum(weights @ ~gaps[:, is_level], 1e-12)
        filled = raw.clip(low, high, out=raw)
        np.copyto(filled, fill, where=gaps)
        # Dividing by a power of two loses no digit, and keeps the squares of 1e300 and of 1e-300 within range.
        unit = np.ldexp(0.5, np.frexp(np.maximum(np.abs(low), np.abs(high)))[1])
        filled /= unit
        mean = weights @ filled / weights.sum()
        centre = np.where(low < high, unit * mean, low)
        filled -= mean
        scale = np.where(low < high, unit * np.sqrt(weights @ filled**2 / weights.sum()), 1.0)
        return cls(*(tuple(np.asarray(part).tolist()) for part in (feature, level, low, high, fill, centre, scale)))

    def apply(self, values: Floats) -> Floats:
        """Rows by prepared columns, with mean 0 and SD 1 in training, and never NaN."""
        raw = _expand(values, np.array(self.feature, dtype=int), np.array(self.level, dtype=int))
        raw.clip(self.low, self.high, out=raw)  # in place, since fresh memory costs more than the sums do
        np.copyto(raw, self.fill, where=np.isnan(raw))
        raw -= self.centre
        raw /= self.scale
        return raw

    def columns_of(self, features: Sequence[int]) -> list[int]:
        return [c for j in features for c in range(bisect_left(self.feature, j), bisect_right(self.feature, j))]

    def select(self, features: Sequence[int]) -> Design:
        """The design for values that hold only these features, in this order."""
        columns = self.columns_of(features)
        place = {j: place for place, j in enumerate(features)}
        renumbered = tuple(place[self.feature[column]] for column in columns)
        rest = (tuple(getattr(self, part.name)[column] for column in columns) for part in fields(self)[1:])
        return Design(renumbered, *rest)


def prepared_columns(sample: Sample) -> list[tuple[int, int]]:
    """The feature and the level of each column of a design."""
    return [(j, level) for j in range(len(sample.features)) for level in _levels_to_expand(sample, j)]


def commonest_levels(sample: Sample[Any], j: int) -> list[int]:
    """Of a category, from the one with the most patients; no more than `MOST_LEVELS`."""
    codes, levels = sample.values[:, j], len(sample.features[j].levels or ())
    known = ~np.isnan(codes)
    patients = np.bincount(codes[known].astype(int), sample.outcomes.weights[known], minlength=levels).round(6)
    return np.argsort(-patients, kind="stable")[:MOST_LEVELS].tolist()


def _levels_to_expand(sample: Sample, j: int) -> list[int]:
    levels = sample.features[j].levels
    if levels is None or sample.features[j].ordered:
        return [NUMBER]
    common = commonest_levels(sample, j)
    return sorted(common if len(levels) > MOST_LEVELS else common[1:]) or [0]


def _expand(values: Floats, feature: np.ndarray, level: np.ndarray) -> Floats:
    """A new array, whose columns are contiguous."""
    columns = values.T[feature].astype(float, copy=False)
    for c in np.flatnonzero(level != NUMBER):
        np.equal(columns[c], level[c], out=columns[c], where=~np.isnan(columns[c]))
    return columns.T
