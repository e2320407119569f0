"""A Cox model event by event, for residuals and for tests over time. Every row counts once.

statsmodels' residuals ignore Efron's ties, which made clustered intervals too narrow.
"""

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.outcomes.timed import EVENT, Timed


class Events:
    """In order of time. `rows` says whose each is, and `means` holds the mean of `x` among those then at risk."""

    def __init__(self, x: Floats, log_hazard: Floats, outcome: Timed) -> None:
        self._x, self._is_event = x, (outcome.event == EVENT)[:, None]
        self._hazard = np.exp(np.maximum(log_hazard - log_hazard.max(), -300.0))[:, None]
        self._day = np.unique(outcome.time, return_inverse=True)[1]
        self.rows = np.flatnonzero(self._is_event)
        self.rows = self.rows[np.argsort(self._day[self.rows], kind="stable")]
        self._days = days = self._day[self.rows]
        self._tied = np.bincount(days)[days, None]
        # Tied events leave the risk set a share at a time.
        self._gone = (np.arange(len(days)) - np.searchsorted(days, days))[:, None] / self._tied
        weighed = self._hazard * np.column_stack([np.ones(len(x)), x])
        followed = self._by_day(weighed, self._day)[::-1].cumsum(axis=0)[::-1]
        left = followed[days] - self._gone * self._by_day(weighed[self.rows], days)[days]
        self._at_risk, self.means = left[:, :1], left[:, 1:] / left[:, :1]

    def row_gradients(self) -> Floats:
        """The score residuals."""
        observed = self._x - self._by_day(self.means / self._tied, self._days)[self._day]
        expected = self._x * self._shared_out(np.ones_like(self._gone)) - self._shared_out(self.means)
        return self._is_event * observed - expected

    def information(self, weights: Floats) -> Floats:
        """With a weight for each event."""
        return self._x.T @ (self._x * self._shared_out(weights[:, None])) - self.means.T * weights @ self.means

    def _shared_out(self, amounts: Floats) -> Floats:
        """What each row gets when each event's amount is shared among those at risk, by their hazards."""
        each = amounts / self._at_risk
        so_far, spared = self._by_day(each, self._days).cumsum(axis=0), self._by_day(each * self._gone, self._days)
        return self._hazard * (so_far[self._day] - self._is_event * spared[self._day])

    def _by_day(self, values: Floats, days: np.ndarray) -> Floats:
        sums = np.zeros((self._day.max() + 1, values.shape[1]))
        np.add.at(sums, days, values)
        return sums
