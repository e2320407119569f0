"""Rank every single marker for an outcome of several classes."""

from dataclasses import dataclass, replace

import numpy as np

from medsel_core.data.cohort.building import Cohort
from medsel_core.methods.markers import Marker, all_markers
from medsel_core.outcomes.classes import as_classes
from medsel_core.progress import raise_if_stopped
from medsel_core.stats.roc import auc


@dataclass(frozen=True)
class ClassMarker:
    name: str
    n: int
    aucs: tuple[float, ...]  # for each of the outcome's contrasts; NaN where it was measured on one side only
    when: tuple[str, ...]  # what points that way: higher, lower, or a level

    @property
    def auc(self) -> float:
        return float(np.nan_to_num(self.aucs, nan=0.5).mean())


def rank_for_classes(cohort: Cohort, direction: str = "auto") -> list[ClassMarker]:
    """Best mean AUC first. Each class has its own direction, but all grades share one."""
    sample, outcomes = cohort.sample, as_classes(cohort.outcomes)
    shared, found = all_markers(sample, direction) if outcomes.ordered else [], []
    for contrast in outcomes.contrasts:
        raise_if_stopped()
        markers = shared or all_markers(replace(sample, outcomes=contrast), direction)
        best = {each.position: each for each in sorted(markers, key=lambda each: each.auc)}
        found.append({j: replace(each, auc=auc(each.oriented(sample), contrast)) for j, each in best.items()})
    lines = [
        ClassMarker(
            sample.features[j].name,
            outcomes.take(~np.isnan(sample.values[:, j])).patients,
            tuple(each[j].auc if j in each else np.nan for each in found),
            tuple(_when(each[j], cohort) if j in each else "" for each in found),
        )
        for j in sorted(set().union(*found))
    ]
    return sorted(lines, key=lambda line: -line.auc)


def _when(marker: Marker, cohort: Cohort) -> str:
    feature = cohort.sample.features[marker.position]
    if marker.level is None:
        return "higher" if marker.higher_is_worse else "lower"
    # The levels of a column that the user put back may name patients.
    level = (feature.levels or ())[marker.level] if cohort.table.kinds[feature.name] == "category" else "one value"
    return level if marker.higher_is_worse else f"not {level}"
