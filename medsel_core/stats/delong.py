"""Intervals and tests for the AUC.

DeLong, DeLong and Clarke-Pearson (1988), with Obuchowski's (1997) form for several rows to a patient.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr

from medsel_core.arrays import Floats
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.estimate import Z95, Estimate
from medsel_core.stats.roc import areas_and_placements


@dataclass(frozen=True)
class PairedTest:
    difference: Estimate
    z: float | None
    p: float | None
    patients: int


def auc_interval(score: Floats, outcomes: YesNo) -> Estimate:
    (area,), (placements,) = areas_and_placements(score, outcomes)
    variance = _variance(placements - area, outcomes)
    if variance < 1e-20:  # perfect or constant, where DeLong would claim certainty
        return Estimate(float(area), *score_interval(area, outcomes))
    margin = Z95 * variance**0.5
    return Estimate(float(area), float(max(area - margin, 0)), float(min(area + margin, 1)))


def score_interval(area: float, outcomes: YesNo, inflation: float = 1.0) -> tuple[float, float]:
    """Newcombe's (2006) interval, which takes the variance at each limit and so never shrinks to a point."""
    cases, controls = outcomes.cases, outcomes.controls

    def excess(limit: float) -> float:
        spread = 1 + ((cases + controls) / 2 - 1) * ((1 - limit) / (2 - limit) + limit / (1 + limit))
        return (area - limit) ** 2 - Z95**2 * inflation * limit * (1 - limit) * spread / (cases * controls)

    inside = min(max(area, 1e-9), 1 - 1e-9)
    return 0.0 if area < 1e-9 else brentq(excess, 0, inside), 1.0 if area > 1 - 1e-9 else brentq(excess, inside, 1)


def paired_test(first: Floats, second: Floats, outcomes: YesNo) -> PairedTest:
    """Compare two scores in the patients who have both."""
    both = ~np.isnan(first + second)
    outcomes = outcomes.take(both)
    if not outcomes.has_both:
        return PairedTest(Estimate.undefined("one group has no patient with both"), None, None, outcomes.patients)
    areas, placements = areas_and_placements(np.array([first[both], second[both]]), outcomes)
    difference = float(areas[0] - areas[1])
    error = _variance(placements[0] - placements[1] - difference, outcomes) ** 0.5
    if error < 1e-10:
        return PairedTest(Estimate(difference), None, None, outcomes.patients)
    interval = Estimate(difference, difference - Z95 * error, difference + Z95 * error)
    return PairedTest(interval, difference / error, float(2 * ndtr(-abs(difference / error))), outcomes.patients)


def rank_p(score: Floats, outcomes: YesNo) -> float:
    """The Mann-Whitney test of AUC = 0.5, by patient. It uses no cut-off, so searching for one cannot flatter it."""
    _, position = np.unique(score, return_inverse=True)
    tied = np.bincount(position, outcomes.weights)
    rank = outcomes.weights * (np.cumsum(tied) - tied / 2 - outcomes.patients / 2)[position]
    evidence = np.bincount(outcomes.patient, rank * (outcomes.ill - outcomes.prevalence))
    if outcomes.changing or np.ptp(outcomes.stands_for):  # outcomes cannot be permuted between such patients
        variance = float(evidence @ evidence)
    else:
        variance = (np.bincount(outcomes.patient, rank) ** 2).sum() * outcomes.ill_share.var(ddof=1)
    return float(2 * ndtr(-abs(evidence.sum()) / variance**0.5)) if variance > 1e-12 else 1.0


def _variance(deviations: Floats, outcomes: YesNo) -> float:
    def by_patient(group: np.ndarray) -> Floats:
        weights = outcomes.weights * group
        return np.bincount(outcomes.patient, weights * deviations) / weights.sum()

    ill, well = by_patient(outcomes.ill), by_patient(~outcomes.ill)
    parts = ((ill @ ill, outcomes.cases), (well @ well, outcomes.controls), (2 * ill @ well, outcomes.patients))
    return float(max(sum(total * n / (n - 1) for total, n in parts), 0)) if min(n for _, n in parts) > 1 else 0.0
