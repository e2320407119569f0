"""Rank every single marker, and compare two."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from medsel_core.data.cohort.building import Cohort
from medsel_core.methods.cut import printable
from medsel_core.methods.markers import Marker, all_markers
from medsel_core.progress import raise_if_stopped, report
from medsel_core.stats.delong import auc_interval, paired_test, rank_p
from medsel_core.stats.diagnostic import TwoByTwo
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.integral import IntegralCurves
from medsel_core.stats.multiplicity import holm
from medsel_core.stats.roc import Tally
from medsel_core.wording import exact, p_value, percent, two_places

RANKING_IS_APPARENT = (
    "These are apparent figures: direction and cut-off come from the same patients, and the top of a long list is "
    "partly luck. V is the share of each group classed rightly at X_cr; V_ave is the mean of Se, Sp, PPV and NPV."
)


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
    elif len(tally.values) > 1:
        v_ave = TwoByTwo.of(score == tally.values[-1], outcomes).v_ave.value
    auc, p = auc_interval(score, outcomes), rank_p(score, outcomes)
    return {"n": outcomes.patients, "auc": auc, "p": p, "x_cr": x_cr, "v": v, "v_ave": v_ave}


def ranking_notes(cohort: Cohort, ranked: list[RankedMarker]) -> list[str]:
    names = {line.name for line in ranked}
    notes = [f"{name} is not ranked: one outcome group has no value." for name in cohort.X if name not in names]
    notes += [
        f"{line.name} separates the groups perfectly; check that it did not help to define the outcome."
        for line in ranked
        if line.marker.auc > 1 - 1e-9
    ]
    return [*notes, cohort.too_few] if cohort.too_few else notes


def ranking_table(ranked: list[RankedMarker]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Marker": line.name,
            "Worse when": line.worse_when,
            "Patients": line.n,
            "AUC (95% interval)": line.auc.text(two_places),
            "p (Holm)": p_value(line.p_holm),
            "X_cr": "–" if line.x_cr is None else exact(line.x_cr),
            "V": "–" if line.v is None else percent(line.v),
            "V_ave": "–" if line.v_ave is None else percent(line.v_ave),
        }
        for line in ranked
    )


def comparison_table(cohort: Cohort, chosen: list[RankedMarker]) -> pd.DataFrame:
    """The paired DeLong test for every pair."""
    rows = []
    for first, second in combinations(chosen, 2):
        test = paired_test(first.marker.oriented(cohort.sample), second.marker.oriented(cohort.sample), cohort.outcomes)
        better = first if (test.difference.value or 0) > 0 else second
        rows.append(
            {
                "Pair": f"{first.name} against {second.name}",
                "Patients": test.patients,
                "Difference in AUC": test.difference.text("{:+.3f}".format),
                "p (unadjusted)": "–" if test.p is None else p_value(test.p),
                "Reading": f"{better.name} is better"
                if test.p is not None and test.p < 0.05
                else "no difference shown",
            }
        )
    return pd.DataFrame(rows)
