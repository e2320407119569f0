"""Wald intervals and tests from one fit, or by Rubin's rules from a fit to each imputed table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc, stdtr, stdtrit

from medsel_core.arrays import Floats
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.regression.fitting import Fit

_LARGEST_LOG = 700  # beyond it, exp overflows
_NO_GAPS = 1e-12  # a share of variance between imputations that is only rounding


@dataclass(frozen=True)
class Ratio:
    estimate: Estimate
    p: float | None = None


@dataclass(frozen=True, eq=False)
class Pooled:
    fits: Sequence[Fit]

    @property
    def equations(self) -> int:
        return len(self.fits[0].slopes)

    def ratio(self, contrast: Floats, equation: int = 0) -> Ratio:
        """`contrast` is the difference in the columns between two patients."""
        mean, within, between = (
            part.item() for part in self._moments(np.kron(np.eye(self.equations)[equation], [contrast]))
        )
        if within <= 0:
            return Ratio(Estimate(1.0))
        error, freedom = np.sqrt(within + between), np.inf
        if between > _NO_GAPS * within:
            freedom = (len(self.fits) - 1) * (1 + within / between) ** 2
        logs = mean + stdtrit(freedom, 0.975) * error * np.array([0, -1, 1])
        value, low, high = np.exp(logs.clip(-_LARGEST_LOG, _LARGEST_LOG)).tolist()
        return Ratio(Estimate(value, low, high), float(2 * stdtr(freedom, -abs(mean) / error)))

    def test(self, columns: Sequence[int]) -> float:
        """That these columns have no slope in any equation (Li, Raghunathan and Rubin, 1991)."""
        chosen = np.eye(self.fits[0].slopes.shape[1])[list(columns)]
        mean, within, between = self._moments(np.kron(np.eye(self.equations), chosen))
        inverse, k = np.linalg.pinv(within, hermitian=True), len(mean)
        statistic, increase = mean @ inverse @ mean, np.trace(between @ inverse) / k
        if increase <= _NO_GAPS:
            return float(chdtrc(k, statistic))
        t = k * (len(self.fits) - 1)
        if t > 4:
            freedom = 4 + (t - 4) * (1 + (1 - 2 / t) / increase) ** 2
        else:
            freedom = t * (1 + 1 / k) * (1 + 1 / increase) ** 2 / 2
        return float(fdtrc(k, freedom, statistic / (k * (1 + increase))))

    def _moments(self, contrasts: Floats) -> tuple[Floats, Floats, Floats]:
        """The mean, the variance within a table, and what the imputing adds to it."""
        values, m = np.array([contrasts @ each.slopes.ravel() for each in self.fits]), len(self.fits)
        within = np.mean([contrasts @ each.covariance @ contrasts.T for each in self.fits], axis=0)
        deviations = values - values.mean(axis=0)
        return values.mean(axis=0), within, (1 + 1 / m) * deviations.T @ deviations / max(m - 1, 1)
