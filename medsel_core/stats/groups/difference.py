"""Differences between arms by least squares, with HC3 intervals (MacKinnon and White, 1985), and change in one arm."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, stdtr, stdtrit

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.stats.estimate import Estimate


@dataclass(frozen=True, slots=True)
class Difference:
    """An arm minus the control, or after minus before. Where the fit is exact, there is neither interval nor p."""

    estimate: Estimate
    p: float | None = None
    p_pooled: float | None = None  # of the ordinary t-test, which takes the spread to be the same in everyone
    reach: float | None = None  # how far from 0 the wider of the two intervals goes

    @classmethod
    def of(cls, value: float, error: float, freedom: int, pooled_error: float | None = None) -> Difference:
        pooled_error = pooled_error or error
        t = float(stdtrit(freedom, 0.975))
        p, p_pooled = (float(2 * stdtr(freedom, -abs(value) / each)) for each in (error, pooled_error))
        estimate = Estimate(value, value - t * error, value + t * error)
        return cls(estimate, p, p_pooled, abs(value) + t * max(error, pooled_error))


def adjusted_differences(after: Floats, before: Floats, arms: Bools, covariates: Floats) -> list[Difference]:
    """ANCOVA, `after ~ arms + before + covariates`. `arms` is patients by treated arms; the rest are controls."""
    return _fit(after, arms, _with_first_visit(covariates, before), np.ptp(after))


def differences_in_differences(after: Floats, before: Floats, arms: Bools, covariates: Floats) -> list[Difference]:
    return _fit(after - before, arms, covariates, max(np.ptp(after), np.ptp(before)))


def between_clusters(
    after: Floats, before: Floats, arms: Bools, covariates: Floats, cluster: Ints
) -> tuple[list[Difference], list[Difference]]:
    """Both differences where whole clusters joined an arm: patients are adjusted, then clusters' means compared."""
    _, member, level = np.unique(cluster, return_index=True, return_inverse=True)

    def compared(outcome: Floats, terms: Floats) -> list[Difference]:
        terms = independent_terms(terms)
        slopes = np.linalg.lstsq(np.column_stack([terms, arms, np.ones(len(arms))]), outcome)[0][: terms.shape[1]]
        means = np.bincount(level, outcome - terms @ slopes) / np.bincount(level)
        return _fit(means, arms[member], np.empty((len(means), 0)), max(np.ptp(after), np.ptp(before)))

    return compared(after, _with_first_visit(covariates, before)), compared(after - before, covariates)


def paired_change(after: Floats, before: Floats, is_yes_no: bool) -> Difference:
    """The paired t-test. For yes/no answers, McNemar's exact test takes the place of the ordinary one."""
    change, noise = after - before, 1e-9 * max(np.ptp(after), np.ptp(before))
    mean = float(change.mean())
    if np.ptp(change) <= noise:
        return Difference(Estimate(mean if abs(mean) > noise else 0.0))
    paired = Difference.of(mean, float(change.std(ddof=1) / np.sqrt(len(change))), len(change) - 1)
    if not is_yes_no:
        return paired
    rose, fell = int((change > 0).sum()), int((change < 0).sum())
    return Difference(
        paired.estimate, paired.p, min(2 * float(bdtr(min(rose, fell), rose + fell, 0.5)), 1), paired.reach
    )


def standardised_difference(values: Floats, first: Bools) -> float | None:
    one, other = values[first], values[~first]
    if not (np.ptp(one) or np.ptp(other)):
        return None
    return float((one.mean() - other.mean()) / np.sqrt((one.var(ddof=1) + other.var(ddof=1)) / 2))


def mean_interval(values: Floats) -> Estimate:
    if len(values) < 2:
        return Estimate(float(values[0])) if len(values) else Estimate.undefined("nobody was seen")
    mean, margin = values.mean(), stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values))
    return Estimate(float(mean), float(mean - margin), float(mean + margin))


def independent_terms(terms: Floats) -> Floats:
    """Centred, orthonormal columns that say what `terms` do, however many of those repeat each other."""
    if not terms.size:
        return terms
    basis, sizes, _ = np.linalg.svd(terms - terms.mean(axis=0), full_matrices=False)
    return basis[:, sizes > 1e-7]


def _with_first_visit(covariates: Floats, before: Floats) -> Floats:
    return np.column_stack([covariates, (before - before.mean()) / before.std()]) if np.ptp(before) else covariates


def _fit(outcome: Floats, arms: Bools, covariates: Floats, span: float) -> list[Difference]:
    """Beside `span`, the range of the measure, rounding error can be told from a real residual."""
    patients, count = arms.shape
    basis, triangle = np.linalg.qr(np.column_stack([np.ones(patients), independent_terms(covariates), arms]))
    if triangle.shape[0] < triangle.shape[1] or np.abs(triangle.diagonal()).min() < 1e-7:
        return [Difference(Estimate.undefined("the first visit alone tells the arms apart"))] * count
    centred = outcome - outcome[0]
    weights = np.linalg.solve(triangle[-count:, -count:], basis[:, -count:].T)
    values, residuals = (weights @ centred).tolist(), centred - basis @ (centred @ basis)
    if np.abs(residuals).max() <= 1e-9 * span:
        return [Difference(Estimate(value if abs(value) > 1e-9 * span else 0.0)) for value in values]
    freedom, slack = patients - basis.shape[1], 1 - (basis**2).sum(axis=1)
    # A patient alone at their baseline value has leverage 1, and no say in the difference.
    robust = np.linalg.norm(weights * residuals / np.where(slack > 1e-9, slack, np.inf), axis=1)
    pooled = np.linalg.norm(weights, axis=1) * np.linalg.norm(residuals) / np.sqrt(freedom)
    # Two arms in which nobody differs, beside a third in which some do, have no robust error.
    robust = np.where(robust > 1e-9 * span, robust, pooled)
    errors = zip(values, robust.tolist(), pooled.tolist(), strict=True)
    return [Difference.of(value, error, freedom, ordinary) for value, error, ordinary in errors]
