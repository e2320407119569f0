"""Integral distribution functions, memberships and the zones between them (Budnyk and colleagues, 2006).

Scores are oriented so that disease is higher. S is the share of the well above a value, F that of the ill below it.
"""

import numpy as np

from medsel_core.arrays import Floats, for_kernel, kernel


@kernel
def smooth_cdf(values: Floats, patients: Floats) -> Floats:
    """Knots, as two rows: through the middle of each step, and to 0 and 1 half a gap beyond the ends."""
    knots = np.empty((2, len(values) + 2))
    total, below, last = patients.sum(), 0.0, 0
    for k in range(len(values)):
        if patients[k] > 0:
            last += 1
            knots[0, last], knots[1, last] = values[k], (below + patients[k] / 2) / total
            below += patients[k]
    if last > 1:
        first_gap, last_gap = knots[0, 2] - knots[0, 1], knots[0, last] - knots[0, last - 1]
    else:  # a group with one value borrows the finest gap of both groups
        first_gap = last_gap = np.inf if len(values) > 1 else 1.0
        for k in range(1, len(values)):
            first_gap = last_gap = min(last_gap, values[k] - values[k - 1])
    knots[0, 0], knots[1, 0] = knots[0, 1] - first_gap / 2, 0.0
    knots[0, last + 1], knots[1, last + 1] = knots[0, last] + last_gap / 2, 1.0
    return knots[:, : last + 2]


@kernel
def _height(knots: Floats, after: int, x: float) -> float:
    if after == 0 or after == knots.shape[1]:
        return 0.0 if after == 0 else 1.0
    share = (x - knots[0, after - 1]) / (knots[0, after] - knots[0, after - 1])
    return knots[1, after - 1] + share * (knots[1, after] - knots[1, after - 1])


@kernel
def crossing(well: Floats, ill: Floats, s_weight: float, f_weight: float, level: float) -> float:
    """Solve s_weight * S - f_weight * F = level between two sets of knots; the midpoint, if an interval does."""
    i = j = 0
    first, before, gap_before = np.nan, np.nan, s_weight - level
    while i < well.shape[1] or j < ill.shape[1]:
        from_well = j == ill.shape[1] or (i < well.shape[1] and well[0, i] <= ill[0, j])
        x = well[0, i] if from_well else ill[0, j]
        i, j = i + from_well, j + (not from_well)
        gap = s_weight * (1 - _height(well, i, x)) - f_weight * _height(ill, j, x) - level
        if gap < -1e-12:
            return before + (x - before) * gap_before / (gap_before - gap) if np.isnan(first) else (first + before) / 2
        if gap <= 1e-12 and np.isnan(first):
            first = x
        before, gap_before = x, gap
    return before


class IntegralCurves:
    def __init__(self, values: Floats, well: Floats, ill: Floats) -> None:
        self._well, self._ill = (for_kernel(smooth_cdf(values, group)) for group in (well, ill))

    def at(self, x: Floats | float) -> tuple[Floats, Floats]:
        """S and F."""
        return 1 - np.asarray(np.interp(x, *self._well)), np.asarray(np.interp(x, *self._ill))

    def _solve(self, s_weight: float, f_weight: float, level: float = 0.0) -> float:
        return crossing(self._well, self._ill, s_weight, f_weight, level)

    @property
    def critical_value(self) -> float:
        """X_cr, where both error rates are alpha."""
        return self._solve(1.0, 1.0)

    @property
    def alpha(self) -> float:
        return float(self.at(self.critical_value)[1])

    @property
    def risk_zone(self) -> tuple[float, float]:
        return self._solve(1.0, 3.0), self._solve(3.0, 1.0)

    @property
    def intermediate_band(self) -> tuple[float, float]:
        return self._solve(1.0, 1.0, 0.5), self._solve(1.0, 1.0, -0.5)

    def memberships(self, x: Floats) -> dict[str, Floats]:
        s, f = self.at(x)
        intermediate = 1 - abs(s - f)
        risk = np.minimum(2 * np.minimum(s, f), intermediate)
        return {
            "healthy": np.maximum(s - f, 0),
            "disease": np.maximum(f - s, 0),
            "risk": risk,
            "undefined": intermediate - risk,
        }
