"""How a finding is named and ranked, and how its sizes are written."""

import math
from collections.abc import Iterable

from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.measures import Measure
from medsel_core.methods.effectiveness.records import as_ratio
from medsel_core.methods.effectiveness.verdicts import Finding, Verdict
from medsel_core.stats.estimate import Estimate

_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """The primary measure, then harm; within a verdict, the largest E first, or in one arm the clearest change."""

    def place(finding: Finding) -> tuple[bool, int, float]:
        measure = finding.measure
        size = -round(measure.e.value or 0, 9) if measure.has_control else measure.change.p or 0
        return not finding.is_primary, _RANKS[finding.verdict], size

    return sorted(findings, key=place)


def title(finding: Finding, result: Effect) -> str:
    """The measure, with whatever else tells this finding from the others."""
    measure = finding.measure
    parts = [f"{measure.name} (primary)" if finding.is_primary else measure.name]
    if result.has_several_arms:
        parts.append(measure.arm)
    if not measure.pair.is_judged:
        parts.append(f"at {measure.pair.span[1]}")
    return ", ".join(parts)


def amount(estimate: Estimate, measure: Measure) -> str:
    """A difference in the measure's units: percentage points for a yes/no answer, and percent on a log scale."""
    return _written(_in_units(estimate, measure), measure, "+")


def size(estimate: Estimate, measure: Measure) -> str:
    """The same without a sign, for a sentence that says which way it went."""
    shown = _in_units(estimate, measure)
    value, low, high = shown.value or 0, shown.low, shown.high
    if value < 0 and low is not None and high is not None:
        low, high = -high, -low
    return _written(Estimate(abs(value), low, high), measure, "")


def _in_units(estimate: Estimate, measure: Measure) -> Estimate:
    course = measure.pair.course
    if not (course.is_log or course.is_yes_no):
        return estimate
    share, unchanged = (as_ratio(estimate), 1) if course.is_log else (estimate, 0)
    value, low, high = (None if x is None else 100 * (x - unchanged) for x in (share.value, share.low, share.high))
    return Estimate(value, low, high, estimate.reason)


def _written(estimate: Estimate, measure: Measure, sign: str) -> str:
    course = measure.pair.course
    largest = max(abs(part or 0) for part in (estimate.value, estimate.low, estimate.high))
    places = max(2 - math.floor(math.log10(largest)), 0) if largest else 0
    unit = "%" if course.is_log else ""
    text = estimate.text(lambda value: f"{value:{sign}.{places}f}{unit}".replace("-", "−"))
    if estimate.value is None or len(course.levels) < 2:
        return text
    return f"{text} percentage points of “{course.levels[1]}”" if course.is_yes_no else f"{text} steps"
