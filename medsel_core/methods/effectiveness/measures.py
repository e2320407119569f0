"""Each measure on its own, in each treated arm at each later visit: the differences, J, and E with its interval."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.visits.programme import Pair, Programme, TwoArms
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.progress import raise_if_stopped, step
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.groups.difference import (
    Difference,
    adjusted_differences,
    between_clusters,
    differences_in_differences,
    mean_interval,
    paired_change,
    standardised_difference,
)
from medsel_core.stats.groups.scatter import Scatter, powers_of
from medsel_core.stats.markers.bootstrap import resampled_patients

FEWEST_IN_AN_ARM = 5
_CONSTANT, _SEPARATION = "constant", "perfect separation"
_TOO_FEW = Estimate.undefined("too few patients")
_RESAMPLED_AT_ONCE = 200_000  # resamples times measures
_ENDS = (0.025, 0.975)
_Ratio = tuple[float, float, tuple[float, float]]  # J before, J after, and the limits of E


@dataclass(frozen=True, slots=True)
class Measure:
    """Of the patients who have it at both visits. Differences are treated minus control, on the measure's scale."""

    pair: Pair = field(compare=False, repr=False)
    arm: str
    n_treated: int
    n_control: int | None  # None if there is one arm
    j_before: Estimate = _TOO_FEW
    j_after: Estimate = _TOO_FEW
    e: Estimate = _TOO_FEW
    adjusted: Difference = Difference(_TOO_FEW)  # ANCOVA
    change: Difference = Difference(_TOO_FEW)  # less the controls' change, if there are controls
    mixed: Difference | None = None  # by the model of all visits, where many patients were lost
    treated_means: tuple[Estimate, Estimate] = (_TOO_FEW, _TOO_FEW)  # before, after
    control_means: tuple[Estimate, Estimate] = (_TOO_FEW, _TOO_FEW)
    baseline_difference: float | None = None  # standardised
    spread: float = 0.0  # SD at the first visit, or at the second if nobody differed at the first

    @property
    def name(self) -> str:
        return self.pair.name

    @property
    def levels(self) -> tuple[str, ...]:
        return self.pair.course.levels

    @property
    def has_control(self) -> bool:
        return self.n_control is not None

    @property
    def main(self) -> Difference:
        """The figure that is reported."""
        return self.adjusted if self.has_control else self.change

    @property
    def n(self) -> int:
        return self.n_treated + (self.n_control or 0)

    @property
    def has_enough(self) -> bool:
        return all(n >= FEWEST_IN_AN_ARM for n in (self.n_treated, self.n_control) if n is not None)

    @property
    def separation(self) -> str:
        """At which visit the arms separate perfectly, in words; empty if at neither."""
        return next((j.reason for j in (self.j_after, self.j_before) if j.reason.startswith(_SEPARATION)), "")

    @property
    def ends_constant(self) -> bool:
        return self.j_after.reason.startswith(_CONSTANT)

    @property
    def direction(self) -> str | None:
        """Where the treated ended, against controls who started alike or, without any, against their own start."""
        value = self.main.estimate.value
        if not value:
            return None
        return "higher" if value > 0 else "lower"

    @property
    def needed_to_treat(self) -> Estimate | None:
        """For one more, or one fewer, yes. It has no interval where the risk difference could be 0."""
        risk = self.adjusted.estimate
        if not (self.pair.course.is_yes_no and risk.value):
            return None
        if risk.low is None or risk.high is None or risk.low * risk.high <= 0:
            return Estimate(1 / abs(risk.value))
        low, high = sorted((1 / abs(risk.low), 1 / abs(risk.high)))
        return Estimate(1 / abs(risk.value), low, high)


def measure_each(programme: Programme, resamples: int, seed: int) -> list[Measure]:
    """Arm by arm; within an arm, in the order of the programme's pairs."""
    if not programme.has_control:
        return [_change(pair, programme.arms[0]) for pair in programme.pairs]
    by_pair = {pair: _against_control(programme, pair) for pair in programme.pairs}
    described = [pair for pair in programme.pairs if not pair.is_judged]
    measures = []
    for place in range(len(programme.treated_arms)):
        ratios: dict[Pair, _Ratio] = {}
        for pairs in filter(None, (programme.judged, described)):
            ratios |= dict(zip(pairs, _ratios(programme.against_control(place, pairs), resamples, seed), strict=True))
        measures += [_with_e(by_pair[pair][place], *ratios[pair]) for pair in programme.pairs]
    return measures


def _change(pair: Pair, arm: str) -> Measure:
    raise_if_stopped()
    before, after = (values[pair.known] for values in pair.values)
    if len(before) < 2:
        return Measure(pair, arm, len(before), None)
    change, means = paired_change(after, before, pair.course.is_yes_no), (mean_interval(before), mean_interval(after))
    return Measure(pair, arm, len(before), None, change=change, treated_means=means, spread=_spread(before, after))


def _against_control(programme: Programme, pair: Pair) -> list[Measure]:
    """Every treated arm, from one model."""
    raise_if_stopped()
    known, control = pair.known, len(programme.arms) - 1
    sizes = np.bincount(programme.arm[known], minlength=control + 1)
    measures = [Measure(pair, programme.arms[place], int(sizes[place]), int(sizes[-1])) for place in range(control)]
    places = np.flatnonzero(sizes[:-1] >= 2)
    if sizes[-1] < 2 or not len(places):
        return measures
    rows = known & (sizes >= 2)[programme.arm]
    before, after, arm = pair.values[0][rows], pair.values[1][rows], programme.arm[rows]
    model = after, before, arm[:, None] == places, programme.covariates[rows]
    control_means = mean_interval(before[arm == control]), mean_interval(after[arm == control])
    if programme.cluster is None:
        fits = adjusted_differences(*model), differences_in_differences(*model)
    else:
        fits = between_clusters(*model, programme.cluster[rows])
    for place, adjusted, change in zip(places, *fits, strict=True):
        treated = arm == place
        both = treated | (arm == control)
        measures[place] = replace(
            measures[place],
            adjusted=adjusted,
            change=change,
            treated_means=(mean_interval(before[treated]), mean_interval(after[treated])),
            control_means=control_means,
            baseline_difference=standardised_difference(before[both], treated[both]),
            spread=_spread(before, after),
        )
    return measures


def _spread(before: Floats, after: Floats) -> float:
    return float((before if np.ptp(before) else after).std(ddof=1))


def _ratios(visits: TwoArms, resamples: int, seed: int) -> Iterator[_Ratio]:
    """For each measure. Every block of measures meets the same resamples."""
    count, width = len(visits.names), max(_RESAMPLED_AT_ONCE // resamples, 100)
    if len(set(visits.treated.tolist())) < 2:
        yield from [(np.nan, np.nan, (np.nan, np.nan))] * count
        return
    treated, control = visits.treated.astype(float), (~visits.treated).astype(float)

    def j_at_both(powers: list[Floats], draws: Floats) -> list[Floats]:
        return [Scatter.of_powers(each, draws * treated, draws * control).j for each in powers]

    for start in range(0, count, width):
        powers = [powers_of(values[:, start : start + width]) for values in (visits.before, visits.after)]
        before, after = j_at_both(powers, np.ones((1, len(treated))))
        with step(start / count, min(start + width, count) / count), np.errstate(invalid="ignore"):
            draws = resampled_patients(YesNo.of(visits.treated), resamples, seed)
            resampled = np.vstack([j1 / j0 for j0, j1 in (j_at_both(powers, batch) for batch in draws)])
        yield from zip(before[0], after[0], _limits(resampled), strict=True)


def _limits(resampled: Floats) -> list[tuple[float, float]]:
    """Of each column, among the resamples in which it is defined."""
    undefined = np.isnan(resampled)
    has_gaps = undefined.any(axis=0) & ~undefined.all(axis=0)
    with np.errstate(invalid="ignore"):
        limits = np.quantile(resampled, _ENDS, axis=0)
        if has_gaps.any():
            limits[:, has_gaps] = np.nanquantile(resampled[:, has_gaps], _ENDS, axis=0)
    return list(zip(*limits.tolist(), strict=True))


def _with_e(measure: Measure, j_before: float, j_after: float, limits: tuple[float, float]) -> Measure:
    if min(measure.n_treated, measure.n_control or 0) < 2:
        return measure
    first, second = _j(j_before, "first"), _j(j_after, "second")
    reason = second.reason or first.reason
    if reason:
        e = Estimate.undefined(reason)
    elif measure.has_enough and limits[0] > 0 and np.isfinite(limits[1]):
        e = Estimate(float(j_after / j_before), *limits)
    else:  # if many resamples separate perfectly, the interval has no upper end
        e = Estimate(float(j_after / j_before))
    return replace(measure, j_before=first, j_after=second, e=e)


def _j(value: float, visit: str) -> Estimate:
    if np.isfinite(value):
        return Estimate(float(value))
    return Estimate.undefined(f"{_CONSTANT if np.isnan(value) else _SEPARATION} at the {visit} visit")
