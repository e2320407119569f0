"""Rank every single marker, and compare two."""

from dataclasses import dataclass

import numpy as np

from medsel_core.data.cohort.building import Cohort
from medsel_core.methods.cut import printable
from medsel_core.methods.markers import Marker, all_markers
from medsel_core.progress import raise_if_stopped, report
from medsel_core.stats.delong import auc_interval, rank_p
from medsel_core.stats.diagnostic import TwoByTwo
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.markers.integral import IntegralCurves
from medsel_core.stats.multiplicity import holm
from medsel_core.stats.roc import Tally


@dataclass(frozen=True)
class RankedMarker:
    name: str
    level: str | None  # the most telling level of a category
    marker: Marker
    n: int
    auc: Estimate
    p: float
    p_holm: float
    x_cr: float | None
    v: float | None
    v_ave: float | None

    @property
    def direction(self) -> str:
        return "higher" if self.marker.higher_is_worse else "lower"

    @property
    def worse_when(self) -> str:
        if self.level is None:
            return self.direction
        return self.level if self.marker.higher_is_worse else f"not {self.level}"


def rank_markers(cohort: Cohort, direction: str = "auto") -> list[RankedMarker]:
    """One line for each column, best AUC first. Holm's adjustment counts every level that was tried."""
    sample = cohort.sample
    markers, measured = all_markers(sample, direction), []
    for done, marker in enumerate(markers):
        raise_if_stopped()
        report(done / len(markers))
        measured.append(_measure(cohort, marker))
    adjusted = holm([figures["p"] for figures in measured]).tolist()
    best: dict[str, RankedMarker] = {}
    for i in np.argsort([-marker.auc for marker in markers], kind="stable"):
        feature, level = sample.features[markers[i].position], markers[i].level
        level_name = None if level is None else (feature.levels or ())[level]
        best.setdefault(
            feature.name, RankedMarker(feature.name, level_name, markers[i], p_holm=adjusted[i], **measured[i])
        )
    return list(best.values())


def _measure(cohort: Cohort, marker: Marker) -> dict:
    score = marker.oriented(cohort.sample)
    known = ~np.isnan(score)
    score, outcomes = score[known], cohort.outcomes if known.all() else cohort.outcomes.take(known)
    tally = Tally.of(score, outcomes)
    x_cr = v = v_ave = None
    if len(tally.values) > 1 and marker.level is None:
        curves = IntegralCurves(tally.values, tally.well, tally.ill)
        cutoff = printable(curves.critical_value, tally.values)
        x_cr, v = cutoff if marker.higher_is_worse else -cutoff, 1 - curves.alpha
        v_ave = TwoByTwo.of(score >= cutoff, outcomes).v_ave.value
        if cohort.sample.features[marker.position].ordered:  # a position on a scale is no value that was measured
            x_cr = None
    elif len(tally.values) > 1:
        v_ave = TwoByTwo.of(score == tally.values[-1], outcomes).v_ave.value
    auc, p = auc_interval(score, outcomes), rank_p(score, outcomes)
    return {"n": outcomes.patients, "auc": auc, "p": p, "x_cr": x_cr, "v": v, "v_ave": v_ave}
