"""Rules that choose a cut-off on a score where disease is higher, and how much the choice varies."""

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints, kernel
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.markers.bootstrap import resampled_patients
from medsel_core.stats.markers.density import density_crossing
from medsel_core.stats.markers.integral import crossing, smooth_cdf
from medsel_core.stats.roc import Tally

RULES = ("equal_error", "youden", "sensitivity", "specificity", "density", "counts")
_EQUAL_ERROR, _YOUDEN, _SENSITIVITY, _SPECIFICITY, _DENSITY, _COUNTS = range(len(RULES))


@kernel
def _optima(values: Floats, well: Floats, ill: Floats, rule: int, target: float) -> Floats:
    if len(values) < 2:
        return np.empty(0)
    if rule == _DENSITY:
        return np.full(1, density_crossing(values, well, ill))
    all_well, all_ill = well.sum(), ill.sum()
    if rule in (_EQUAL_ERROR, _COUNTS):
        s_weight = all_well / all_ill if rule == _COUNTS else 1.0
        return np.full(1, crossing(smooth_cdf(values, well), smooth_cdf(values, ill), s_weight, 1.0, 0.0))

    # As in pROC, cuts lie midway between neighbouring values; the outer two stay finite.
    n = len(values)
    cuts, found, best = np.empty(n + 1), 0, -np.inf
    sensitivity, specificity = 1.0, 0.0
    for k in range(n + 1):
        if rule == _YOUDEN:
            merit = sensitivity + specificity if 0 < k < n else -1.0
        else:
            held, other = (sensitivity, specificity) if rule == _SENSITIVITY else (specificity, sensitivity)
            merit = other + 1e-4 * held if held >= target - 1e-9 else -1.0
        if merit > best + 1e-11:
            found, best = 0, merit
        if merit >= best - 1e-11:
            below = values[k - 1] if k > 0 else 2 * values[0] - values[1]
            above = values[k] if k < n else 2 * values[-1] - values[-2]
            cuts[found] = (below + above) / 2
            found += 1
        if k < n:
            sensitivity -= ill[k] / all_ill
            specificity += well[k] / all_well
    return cuts[:found]


def optimal_cutoffs(tally: Tally, rule: str, target: float = 0.9) -> list[float]:
    """All tied optima, the most sensitive first; none for a score that never varies."""
    return _optima(tally.values, tally.well, tally.ill, RULES.index(rule), float(target)).tolist()


@kernel
def _resample(
    values: Floats, position: Ints, ill: Bools, weights: Floats, patient: Ints, draws: Ints, rule: int, target: float
) -> Floats:
    cuts = np.full(len(draws), np.nan)
    drawn_values, tally = np.empty(len(values)), np.empty((2, len(values)))
    for b in range(len(draws)):
        tally[:] = 0
        for row in range(len(position)):
            tally[int(ill[row]), position[row]] += weights[row] * draws[b, patient[row]]
        n = 0
        for k in range(len(values)):
            drawn_values[n], tally[0, n], tally[1, n] = values[k], tally[0, k], tally[1, k]
            n += tally[0, k] + tally[1, k] > 0
        if tally[0, :n].sum() > 0 and tally[1, :n].sum() > 0:
            optima = _optima(drawn_values[:n], tally[0, :n], tally[1, :n], rule, target)
            if len(optima):
                cuts[b] = optima[b % len(optima)]  # ties take turns, so that neither end is favoured
    return cuts


def cutoff_interval(
    score: Floats, outcomes: YesNo, rule: str, target: float = 0.9, resamples: int = 2000, seed: int = 0
) -> tuple[float, float] | None:
    """The 95% percentile interval from a patient bootstrap."""
    tally = Tally.of(score, outcomes)
    rows = (tally.values, tally.position, outcomes.ill, outcomes.weights, outcomes.patient)
    batches = resampled_patients(outcomes, resamples, seed)
    cuts = np.concatenate([_resample(*rows, draws, RULES.index(rule), float(target)) for draws in batches])
    if np.isnan(cuts).all():
        return None
    low, high = np.nanquantile(cuts, [0.025, 0.975])
    return float(low), float(high)
