"""Every column as a single marker. A category counts as "this level or not", unless it is an ordered scale."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.design import weighted_quantiles
from medsel_core.data.sample import Sample
from medsel_core.stats.calibration import Link
from medsel_core.stats.roc import areas_and_placements


@dataclass(frozen=True)
class Marker:
    position: int  # among the sample's features
    level: int | None
    auc: float  # with the direction applied
    higher_is_worse: bool
    measured: float  # share of the patients

    @property
    def merit(self) -> float:
        """A marker tells nothing of the patients who lack it."""
        return round((self.auc - 0.5) * self.measured**2, 12)

    def values(self, sample: Sample[Any]) -> Floats:
        return marker_values(sample.values[:, self.position], self.level)

    def oriented(self, sample: Sample) -> Floats:
        """With disease higher."""
        return self.values(sample) * (1 if self.higher_is_worse else -1)


def marker_values(column: Floats, level: int | None) -> Floats:
    return column if level is None else np.where(np.isnan(column), np.nan, column == level)


def marker_link(x: Floats, weights: Floats, higher_is_worse: bool) -> Link:
    """Tames a long tail. Gaps are passed over."""
    low, centre, high = np.nan_to_num(weighted_quantiles(x[:, None], weights, [0.1, 0.5, 0.9])[:, 0]).tolist()
    spread = (high - low) / 2 or float(np.nan_to_num(np.fmax.reduce(x) - np.fmin.reduce(x))) or 1.0
    return Link("asinh", centre, spread if higher_is_worse else -spread)


def all_markers(sample: Sample[Any], direction: str = "auto") -> list[Marker]:
    """Those measured in both groups, in column order. `direction` applies to numbers.

    For grades, the AUC is the mean over the cuts between neighbours.
    """
    places = [
        (j, level)
        for j, feature in enumerate(sample.features)
        for level in ([None] if feature.has_order else range(len(feature.levels or ())))
    ]
    scores = np.array([marker_values(sample.values[:, j], level) for j, level in places]).reshape(
        -1, len(sample.values)
    )
    areas = np.mean([areas_and_placements(scores, each)[0] for each in sample.outcomes.contrasts], axis=0).tolist()
    measured = (~np.isnan(scores) @ sample.outcomes.weights / sample.outcomes.patients).tolist()
    markers = []
    for (j, level), area, share in zip(places, areas, measured, strict=True):
        higher = area >= 0.5 - 1e-12 if direction == "auto" or level is not None else direction == "higher"
        is_mirror = not higher and len(sample.features[j].levels or ()) == 2  # "not female" is "male"
        if area == area and not is_mirror:
            markers.append(Marker(j, level, area if higher else 1 - area, higher, share))
    return markers
