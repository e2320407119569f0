"""Whether a model holds in new patients. A difference counts when it is beyond chance, and large enough to matter."""

from collections.abc import Sequence
from typing import Literal

from medsel_core.stats.estimate import Estimate
from medsel_core.stats.risk_accuracy import RiskAccuracy

Verdict = Literal["holds", "needs recalibrating", "fails", "unclear"]
ENOUGH_CASES = 100  # in each group (Collins, Ogundimu and Altman, 2016)
_AUC_LOST = 0.1
_INTERCEPTS, _SLOPES = (-0.2, 0.2), (0.8, 1.25)
_FAR_INTERCEPTS, _FAR_SLOPES = (-0.5, 0.5), (0.6, 1.67)


def verdict_on(auc: Estimate, before: Estimate, risks: Sequence[RiskAccuracy]) -> Verdict:
    """`before` is the validated AUC of development. Figures far off, yet within chance, leave it unclear."""
    has_dropped = (auc.high or 0) < (before.value or 0)
    is_far_lower = (auc.value or 0) < (before.value or 0) - _AUC_LOST
    if (auc.low or 0) <= 0.5:
        return "fails" if has_dropped or (before.low or 0) <= 0.5 else "unclear"
    if has_dropped and is_far_lower:
        return "fails"
    if any(level_is_off(each) or spread_is_off(each) for each in risks):
        return "needs recalibrating"
    is_far_off = any(_beyond(each.intercept, _FAR_INTERCEPTS) or _beyond(each.slope, _FAR_SLOPES) for each in risks)
    lacks_a_class = any(each.intercept.value is None for each in risks)
    return "unclear" if is_far_off or is_far_lower or lacks_a_class else "holds"


def level_is_off(risks: RiskAccuracy) -> bool:
    return _excludes(risks.intercept, 0) and _beyond(risks.intercept, _INTERCEPTS)


def spread_is_off(risks: RiskAccuracy) -> bool:
    return _excludes(risks.slope, 1) and _beyond(risks.slope, _SLOPES)


def _excludes(estimate: Estimate, ideal: float) -> bool:
    return estimate.low is not None and estimate.high is not None and not estimate.low <= ideal <= estimate.high


def _beyond(estimate: Estimate, limits: tuple[float, float]) -> bool:
    return estimate.value is not None and not limits[0] <= estimate.value <= limits[1]
