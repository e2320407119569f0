"""Every figure of a finding, as plain values. None stands for what is undefined."""

import math
from typing import Any

import numpy as np

from medsel_core.data.visits.programme import Course, Programme
from medsel_core.methods.effectiveness.measures import Measure
from medsel_core.methods.effectiveness.verdicts import Finding
from medsel_core.stats.estimate import Estimate, flattened
from medsel_core.stats.groups.difference import mean_interval


def finding_record(finding: Finding) -> dict[str, Any]:
    measure = finding.measure
    record = {"name": measure.name, "verdict": finding.verdict.value, **measure_record(measure)}
    record |= {"p_holm": finding.p_holm, "mixed_p_holm": finding.mixed_p_holm, "primary": finding.is_primary}
    if measure.has_control:
        return record | {"difference_in_differences_p_holm": finding.change_p_holm}
    return record | dict(zip(("fell", "stayed", "rose"), moves(finding), strict=True))


def measure_record(measure: Measure) -> dict[str, Any]:
    before, after = measure.pair.span
    mixed = measure.mixed
    return {
        "name": measure.name,
        "arm": measure.arm,
        "before": before,
        "after": after,
        "direction": measure.direction,
        "n": measure.n,
        **(_against_control(measure) if measure.has_control else _in_one_arm(measure)),
        "p": measure.main.p,
        **flattened(mixed=mixed.estimate if mixed else Estimate(None)),
        "mixed_p": mixed.p if mixed else None,
        **(flattened(ratio=as_ratio(measure.main.estimate)) if measure.pair.course.is_log else {}),
    }


def moves(finding: Finding) -> tuple[int, int, int]:
    """How many of one arm's patients fell, stayed and rose. Less than the change that matters counts as staying."""
    before, after = finding.measure.pair.values
    change = (after - before)[finding.measure.pair.known]
    moved = abs(change) > (finding.margin or 0) * (1 - 1e-9)
    return int((moved & (change < 0)).sum()), int((~moved).sum()), int((moved & (change > 0)).sum())


def course_means(programme: Programme, course: Course, place: int) -> list[tuple[int, Estimate]]:
    """For one arm at each visit: how many were seen, and their mean in the measure's own units."""
    seen = [values[~np.isnan(values)] for values in course.values[programme.arm == place].T]
    return [(len(values), natural(mean_interval(values), course)) for values in seen]


def natural(mean: Estimate, course: Course) -> Estimate:
    """On a log scale, the geometric mean; for yes/no answers, a share between 0 and 1."""
    if course.is_yes_no and mean.low is not None and mean.high is not None:
        return Estimate(mean.value, max(mean.low, 0), min(mean.high, 1))
    return as_ratio(mean) if course.is_log else mean


def as_ratio(estimate: Estimate) -> Estimate:
    """Back from the log scale."""
    value, low, high = (
        None if part is None else math.exp(min(part, 700)) for part in (estimate.value, estimate.low, estimate.high)
    )
    return Estimate(value, low, high, estimate.reason)


def _in_one_arm(measure: Measure) -> dict[str, Any]:
    before, after = (natural(mean, measure.pair.course) for mean in measure.treated_means)
    return {**flattened(change=measure.change.estimate), "mean_before": before.value, "mean_after": after.value}


def _against_control(measure: Measure) -> dict[str, Any]:
    estimates = {
        "e": measure.e,
        "adjusted_difference": measure.adjusted.estimate,
        "difference_in_differences": measure.change.estimate,
    }
    if measure.pair.course.is_yes_no:
        estimates |= {"risk_difference": measure.adjusted.estimate, "nnt": measure.needed_to_treat or Estimate(None)}
    means = {
        f"mean_{arm}_{visit}": natural(mean, measure.pair.course).value
        for arm, pair in (("treated", measure.treated_means), ("control", measure.control_means))
        for visit, mean in zip(("before", "after"), pair, strict=True)
    }
    return {
        "n_treated": measure.n_treated,
        "n_control": measure.n_control,
        "j_before": measure.j_before.value,
        "j_after": measure.j_after.value,
        **flattened(**estimates),
        "difference_in_differences_p": measure.change.p,
        "baseline_difference": measure.baseline_difference,
        **means,
        "note": f"E is undefined: {measure.e.reason}." if measure.e.reason else None,
    }
