"""The table of bands and points. Printed, with the risk of each total, it is the whole model."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats, Ints
from medsel_core.data.features import Feature
from medsel_core.methods.predictor import Reason
from medsel_core.wording import exact

MISSING = "missing"


@dataclass(frozen=True, order=True)
class Limit:
    value: float
    belongs_below: bool = False  # as in a published "over 7", where 7 itself is in the lower band

    def is_passed_by(self, x: Floats) -> Floats:
        return x > self.value if self.belongs_below else x >= self.value


@dataclass(frozen=True)
class Item:
    """One measurement: the points of each band between a number's limits, or of each level of a category."""

    feature: Feature
    limits: tuple[Limit, ...]
    points: tuple[float, ...]
    if_missing: float

    def band(self, x: Floats) -> Ints:
        """A gap is the band after the last."""
        place = sum(limit.is_passed_by(x) for limit in self.limits) if self.feature.levels is None else x
        return np.where(np.isnan(x), len(self.points), place).astype(int)

    def __call__(self, x: Floats) -> Floats:
        return np.array([*self.points, self.if_missing], dtype=float)[self.band(x)]

    def rows(self) -> list[tuple[str, float]]:
        """Each band in words, with its points."""
        feature, points = self.feature, self.points
        if feature.has_two_codes:
            points = tuple(self(np.array([feature.low, feature.high])).tolist())
        bands = feature.answers or [_range(low, high) for low, high in pairwise([None, *self.limits, None])]
        return [*zip(bands, points, strict=True), (MISSING, self.if_missing)]

    def without_idle_limits(self) -> Self:
        """Neighbouring bands with equal points become one."""
        if self.feature.levels is not None:
            return self
        kept = [i for i in range(len(self.limits)) if self.points[i] != self.points[i + 1]]
        points = (self.points[0], *(self.points[i + 1] for i in kept))
        return replace(self, limits=tuple(self.limits[i] for i in kept), points=points)


def _range(low: Limit | None, high: Limit | None) -> str:
    if low is None and high is None:
        return "any"
    if high is None:
        assert low
        return f"{'>' if low.belongs_below else '≥'} {exact(low.value)}"
    if low is None:
        return f"{'≤' if high.belongs_below else '<'} {exact(high.value)}"
    if low.value == high.value:
        return exact(low.value)
    start = f"> {exact(low.value)}" if low.belongs_below else exact(low.value)
    end = exact(high.value) if high.belongs_below else f"< {exact(high.value)}"
    return f"{start} to {end}"


@dataclass(frozen=True)
class PointsTable:
    items: tuple[Item, ...]

    @property
    def features(self) -> tuple[Feature, ...]:
        return tuple(item.feature for item in self.items)

    def __call__(self, values: Floats) -> Floats:
        total = np.zeros(len(values))
        for j, item in enumerate(self.items):
            total += item(values[:, j])
        return total.round(9)

    def totals(self) -> list[float]:
        """All that a patient can reach."""
        totals = {0.0}
        for item in self.items:
            totals = {round(total + points, 9) for total in totals for points in {*item.points, item.if_missing}}
        return sorted(totals)

    def lines(self) -> list[str]:
        lines = ["total = the sum of the points, in brackets, of one band of each measurement"]
        for item in self.items:
            bands = ";  ".join(f"{band} [{exact(points)}]" for band, points in item.rows())
            lines.append(f"    {item.feature.name}:  {bands}")
        return lines

    def reasons(self, row: Floats) -> list[Reason]:
        return [Reason(item.feature.name, float(item(row[j : j + 1])[0])) for j, item in enumerate(self.items)]

    def frame(self) -> pd.DataFrame:
        rows = [(item.feature.name, band, points) for item in self.items for band, points in item.rows()]
        frame = pd.DataFrame(rows, columns=["measurement", "band", "points"])
        return frame.astype({"points": int}) if (frame["points"] % 1 == 0).all() else frame
