"""Linear discriminants of many subsets, from means and a covariance that are computed once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from medsel_core.arrays import Floats, Ints, for_kernel, kernel
from medsel_core.data.design import Design
from medsel_core.data.sample import Sample

_MOST_CANDIDATES = 300  # a wider table is screened by t-test first, which keeps the covariance small
_RIDGE = 1e-8  # lets twin columns be solved without shrinkage


@kernel
def _solve(covariance: Floats, difference: Floats, starts: Ints, subsets: Ints, widest: int) -> Floats:
    """No subset has more columns than `widest`."""
    weights = np.zeros((len(subsets), len(difference)))
    columns, lower, x = np.empty(widest, np.int64), np.empty((widest, widest)), np.empty(widest)
    for s in range(len(subsets)):
        n = 0
        for marker in subsets[s]:
            for column in range(starts[marker], starts[marker + 1]):
                columns[n] = column
                n += 1
        for i in range(n):  # Cholesky, with the forward substitution alongside
            x[i] = difference[columns[i]]
            for j in range(i + 1):
                rest = covariance[columns[i], columns[j]]
                for k in range(j):
                    rest -= lower[i, k] * lower[j, k]
                lower[i, j] = np.sqrt(max(rest, _RIDGE)) if i == j else rest / lower[j, j]
                x[i] = x[i] / lower[i, i] if i == j else x[i] - lower[i, j] * x[j]
        for i in range(n - 1, -1, -1):
            for k in range(i + 1, n):
                x[i] -= lower[k, i] * x[k]
            x[i] /= lower[i, i]
            weights[s, columns[i]] = x[i]
    return weights


class Discriminants:
    """Subsets number the `markers`, which stand in order of their t-test, best first, unless they are given."""

    calibration_folds = 5

    def __init__(self, sample: Sample, clip: float, shrinkage: float, markers: Sequence[int] | None = None) -> None:
        sample = sample.answered()
        self.outcomes = sample.outcomes
        design = Design.learn(sample, clip)
        prepared, weights, ill = design.apply(sample.values), self.outcomes.weights, self.outcomes.ill
        means = np.array([(weights * group) @ prepared / (weights @ group) for group in (~ill, ill)])
        residuals = (prepared - means[ill.astype(int)]) * np.sqrt(weights / max(weights.sum() - 2, 1))[:, None]
        if markers is None:
            t_squared = (means[1] - means[0]) ** 2 / ((residuals**2).sum(axis=0) + _RIDGE)
            best_column = np.maximum.reduceat(t_squared, np.searchsorted(design.feature, range(len(sample.features))))
            markers = np.argsort(-best_column.round(9), kind="stable")[:_MOST_CANDIDATES].tolist()
        self.markers = list(markers)
        self.log_shifts: list[float | None] = [None] * len(sample.features)  # as `Term` has them
        self.design = design.select(self.markers)
        columns = design.columns_of(self.markers)
        self.difference = for_kernel((means[1] - means[0])[columns])
        self.midpoint = means.mean(axis=0)[columns]
        self.within = residuals[:, columns].T @ residuals[:, columns]
        self._covariance = (1 - shrinkage) * self.within + (shrinkage + _RIDGE) * np.eye(len(columns))

    @cached_property
    def _starts(self) -> Ints:
        return np.searchsorted(self.design.feature, range(len(self.markers) + 1))

    @cached_property
    def _widths(self) -> Ints:
        return np.diff(self._starts)

    def weights(self, subsets: Ints) -> Floats:
        """Subsets by prepared columns, on the scale of log-odds; zero outside the subset."""
        return self._solved(self._covariance, self.difference, subsets)

    def _solved(self, matrix: Floats, vector: Floats, subsets: Ints) -> Floats:
        widest = min(subsets.shape[1] * int(self._widths.max()), len(self.difference))
        return _solve(matrix, vector, self._starts, for_kernel(subsets, np.int64), widest)

    def centred(self, values: Floats) -> Floats:
        """Prepared columns by rows, so that `weights @ centred` is 0 midway between the groups."""
        return (self.design.apply(values[:, self.markers]) - self.midpoint).T

    def luck(self, candidates: int) -> float:
        """The more candidates there are, the more the best of them gains by luck (Foster and George, 1994)."""
        return float(np.log(candidates))

    def criterion(self, subsets: Ints, penalty: float) -> Floats:
        """Like AIC: the likelihood gained by the separation, less `penalty` for each column used."""
        share = self.outcomes.prevalence
        separation = self.weights(subsets) @ self.difference
        gain = self.outcomes.effective_patients * np.log1p(share * (1 - share) * separation)
        return gain - penalty * self._widths[subsets].sum(axis=1)
