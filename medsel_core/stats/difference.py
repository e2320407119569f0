"""The difference between two groups by least squares, with an HC3 interval (MacKinnon and White, 1985)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from medsel_core.arrays import Bools, Floats
from medsel_core.stats.estimate import Estimate


@dataclass(frozen=True)
class Difference:
    """The first group minus the second. Where the fit is exact, there is neither interval nor p."""

    estimate: Estimate
    p: float | None = None
    p_pooled: float | None = None  # of the ordinary t-test, which takes the spread to be the same in everyone


def adjusted_difference(after: Floats, before: Floats, first: Bools) -> Difference:
    """ANCOVA: `after ~ group + before`."""
    if not np.ptp(before):
        return _fit(after, first, [], np.ptp(after))
    return _fit(after, first, [(before - before.mean()) / before.std()], np.ptp(after))


def difference_in_differences(after: Floats, before: Floats, first: Bools) -> Difference:
    return _fit(after - before, first, [], max(np.ptp(after), np.ptp(before)))


def standardised_difference(values: Floats, first: Bools) -> float | None:
    one, other = values[first], values[~first]
    if not (np.ptp(one) or np.ptp(other)):
        return None
    return float((one.mean() - other.mean()) / np.sqrt((one.var(ddof=1) + other.var(ddof=1)) / 2))


def mean_interval(values: Floats) -> Estimate:
    mean, margin = values.mean(), stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values))
    return Estimate(float(mean), float(mean - margin), float(mean + margin))


def _fit(outcome: Floats, first: Bools, covariates: list[Floats], span: float) -> Difference:
    """Beside `span`, the range of the measure, rounding error can be told from a real residual."""
    basis, triangle = np.linalg.qr(np.column_stack([np.ones(len(first)), *covariates, first]))
    if abs(triangle[-1, -1]) < 1e-7:
        return Difference(Estimate.undefined("the first visit alone tells the arms apart"))
    centred, weights = outcome - outcome[0], basis[:, -1] / triangle[-1, -1]
    value, residuals = float(weights @ centred), centred - basis @ (centred @ basis)
    if np.abs(residuals).max() <= 1e-9 * span:
        return Difference(Estimate(value if abs(value) > 1e-9 * span else 0.0))
    freedom, slack = len(first) - basis.shape[1], 1 - (basis**2).sum(axis=1)
    # A patient alone at their baseline value has leverage 1, and no say in the difference.
    error = np.linalg.norm(weights * residuals / np.where(slack > 1e-9, slack, np.inf))
    pooled = np.linalg.norm(weights) * np.linalg.norm(residuals) / np.sqrt(freedom)
    margin = float(stdtrit(freedom, 0.975) * error)
    p, p_pooled = (float(2 * stdtr(freedom, -abs(value) / each)) for each in (error, pooled))
    return Difference(Estimate(value, value - margin, value + margin), p, p_pooled)
