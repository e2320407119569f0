"""Each measure on its own: J, E with its bootstrap interval, and the two differences."""

from dataclasses import dataclass, replace

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.data.visits.pairing import Visits
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.progress import raise_if_stopped
from medsel_core.stats.bootstrap import resampled_patients
from medsel_core.stats.difference import (
    Difference,
    adjusted_difference,
    difference_in_differences,
    mean_interval,
    standardised_difference,
)
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.scatter import Scatter

FEWEST_IN_AN_ARM = 5
_CONSTANT, _SEPARATION = "constant", "perfect separation"
_TOO_FEW = Estimate.undefined("too few patients")


@dataclass(frozen=True)
class Measure:
    """Of the patients who have it at both visits. Differences are treated minus control, in the measure's units."""

    name: str
    levels: tuple[str, ...]
    n_treated: int
    n_control: int
    j_before: Estimate = _TOO_FEW
    j_after: Estimate = _TOO_FEW
    e: Estimate = _TOO_FEW
    adjusted: Difference = Difference(_TOO_FEW)  # ANCOVA
    change: Difference = Difference(_TOO_FEW)  # difference in differences
    treated_means: tuple[Estimate, Estimate] = (_TOO_FEW, _TOO_FEW)  # before, after
    control_means: tuple[Estimate, Estimate] = (_TOO_FEW, _TOO_FEW)
    baseline_difference: float | None = None  # standardised
    spread: float = 0.0  # SD at the first visit, or at the second if nobody differed at the first

    @property
    def n(self) -> int:
        return self.n_treated + self.n_control

    @property
    def has_enough(self) -> bool:
        return min(self.n_treated, self.n_control) >= FEWEST_IN_AN_ARM

    @property
    def separation(self) -> str:
        """At which visit the arms separate perfectly, in words; empty if at neither."""
        return next((j.reason for j in (self.j_after, self.j_before) if j.reason.startswith(_SEPARATION)), "")

    @property
    def ends_constant(self) -> bool:
        return self.j_after.reason.startswith(_CONSTANT)

    @property
    def direction(self) -> str | None:
        """Where the treated ended, against controls who started alike."""
        value = self.adjusted.estimate.value
        return ("higher" if value > 0 else "lower") if value else None


def measure_each(visits: Visits, resamples: int, seed: int) -> tuple[Measure, ...]:
    before, after = (j[0] for j in _j_at_both(visits, np.ones((1, len(visits.treated)))))
    measures = [_measure(visits, column, before[column], after[column]) for column in range(len(visits.names))]
    if not any(measure.has_enough for measure in measures):
        return tuple(measures)
    draws = resampled_patients(YesNo.of(visits.treated), resamples, seed)
    with np.errstate(invalid="ignore"):
        resampled = np.vstack([j1 / j0 for j0, j1 in (_j_at_both(visits, batch) for batch in draws)])
    return tuple(map(_with_interval, measures, resampled.T))


def _j_at_both(visits: Visits, draws: Floats) -> tuple[Floats, Floats]:
    arms = draws * visits.treated.astype(float), draws * (~visits.treated).astype(float)
    return Scatter.of(visits.before, *arms).j, Scatter.of(visits.after, *arms).j


def _measure(visits: Visits, column: int, j_before: float, j_after: float) -> Measure:
    raise_if_stopped()
    known = ~np.isnan(visits.before[:, column])
    before, after, treated = visits.before[known, column], visits.after[known, column], visits.treated[known]
    counted = Measure(visits.names[column], visits.levels[column], int(treated.sum()), int((~treated).sum()))
    if min(counted.n_treated, counted.n_control) < 2:
        return counted

    def means(arm: Bools) -> tuple[Estimate, Estimate]:
        return mean_interval(before[arm]), mean_interval(after[arm])

    first, second = _j(j_before, "first"), _j(j_after, "second")
    reason = second.reason or first.reason
    return replace(
        counted,
        j_before=first,
        j_after=second,
        e=Estimate.undefined(reason) if reason else Estimate(float(j_after / j_before)),
        adjusted=adjusted_difference(after, before, treated),
        change=difference_in_differences(after, before, treated),
        treated_means=means(treated),
        control_means=means(~treated),
        baseline_difference=standardised_difference(before, treated),
        spread=float((before if np.ptp(before) else after).std(ddof=1)),
    )


def _j(value: float, visit: str) -> Estimate:
    if np.isfinite(value):
        return Estimate(float(value))
    return Estimate.undefined(f"{_CONSTANT if np.isnan(value) else _SEPARATION} at the {visit} visit")


def _with_interval(measure: Measure, resampled: Floats) -> Measure:
    """There is no interval if many resamples separate perfectly, since it would have no upper end."""
    defined = resampled[~np.isnan(resampled)]
    if measure.e.value is None or not measure.has_enough or not len(defined):
        return measure
    with np.errstate(invalid="ignore"):
        low, high = np.quantile(defined, [0.025, 0.975]).tolist()
    return replace(measure, e=Estimate(measure.e.value, low, high)) if low > 0 and np.isfinite(high) else measure
