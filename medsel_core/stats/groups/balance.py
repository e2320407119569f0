"""Standardised differences between groups, as R's tableone gives them. Of several groups, the mean over all pairs."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from medsel_core.arrays import Floats


def moments(values: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Each column's mean, variance and skewness. Gaps are passed over, and the weights count patients."""
    known, filled = weights[:, None] * ~np.isnan(values), np.nan_to_num(values)
    count = known.sum(axis=0)
    with np.errstate(all="ignore"):
        mean = (known * filled).sum(axis=0) / count
        second, third = ((known * (filled - mean) ** power).sum(axis=0) / count for power in (2, 3))
        return mean, np.where(count > 1 + 1e-9, second * count / (count - 1), np.nan), third / second**1.5


def difference_of_means(means: Sequence[Floats], variances: Sequence[Floats]) -> Floats:
    """For each column. NaN where a group has too few values; infinite where constant groups differ."""
    pairs = []
    for one, other in combinations(range(len(means)), 2):
        gap, spread = np.abs(means[one] - means[other]), np.sqrt((variances[one] + variances[other]) / 2)
        with np.errstate(all="ignore"):
            pairs.append(np.where(np.isclose(means[one], means[other], 1e-12, 0), 0, gap / spread))
    return np.mean(pairs, axis=0)


def difference_of_shares(counts: Sequence[Floats]) -> float:
    """From each group's patients at each level (Yang and Dalton, 2012)."""
    if not all(each.sum() for each in counts):
        return np.nan
    pairs = []
    for one, other in combinations([each / each.sum() for each in counts], 2):
        spread = sum(np.diag(shares) - np.outer(shares, shares) for shares in (one, other)) / 2
        gap, do_overlap = one - other, (one * other).any()
        pairs.append(np.sqrt(abs(gap @ np.linalg.pinv(spread, 1e-10) @ gap)) if do_overlap else np.inf)
    return float(np.mean(pairs))
