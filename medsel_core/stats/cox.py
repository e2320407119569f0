"""Cox regression with Efron's ties. It runs at every step of a search, where a library's own checks would dominate."""

from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints, for_kernel, kernel
from medsel_core.outcomes.timed import EVENT, Timed

LONGEST_STEP = 4  # of log hazard; undamped, Newton can diverge
_LEAST_RIDGE = 1e-9  # lets twin columns be solved


@kernel
def _efron(
    x: Floats, log_hazard: Floats, hazard: Floats, order: Ints, time: Floats, is_event: Bools, weights: Floats
) -> tuple[float, Floats, Floats]:
    """The log likelihood, each row's expected events, and for each event the mean of `x` among those at risk.

    `hazard` is weighted, and `order` runs from the longest time. Each mean is scaled by the root of its event's weight.
    """
    rows, columns = x.shape
    means, sums, tied_sums = np.empty((rows, columns)), np.zeros(columns), np.zeros(columns)
    steps, spared = np.zeros(rows), np.zeros(rows)
    likelihood, at_risk, first, filled = 0.0, 0.0, 0, 0
    while first < rows:
        last, events, tied, weight = first, 0, 0.0, 0.0
        while last < rows and time[order[last]] == time[order[first]]:
            i = order[last]
            at_risk += hazard[i]
            for j in range(columns):
                sums[j] += hazard[i] * x[i, j]
            if is_event[i]:
                events, tied, weight = events + 1, tied + hazard[i], weight + weights[i]
                likelihood += weights[i] * log_hazard[i]
                for j in range(columns):
                    tied_sums[j] += hazard[i] * x[i, j]
            last += 1
        for k in range(events):  # tied events leave the risk set a share at a time
            gone, each = k / events, weight / events
            left = at_risk - gone * tied
            likelihood -= each * np.log(left)
            steps[last - 1] += each / left
            for place in range(first, last):
                spared[place] += each * gone / left
            scale = np.sqrt(each) / left
            for j in range(columns):
                means[filled, j] = (sums[j] - gone * tied_sums[j]) * scale
            filled += 1
        for j in range(columns if events else 0):
            tied_sums[j] = 0.0
        first = last
    expected, cumulative = np.empty(rows), 0.0
    for place in range(rows - 1, -1, -1):
        i = order[place]
        cumulative += steps[place]
        expected[i] = hazard[i] * (cumulative - is_event[i] * spared[place])
    return likelihood, expected, means[:filled]


@dataclass(frozen=True, eq=False)
class Maximum:
    """Of the penalised log likelihood."""

    slopes: Floats
    merit: float
    gradient: Floats
    information: Floats


@dataclass(frozen=True, eq=False)
class RiskSets:
    """Who was still followed at each event. Any other ending censors, so hazards are cause-specific."""

    order: Ints
    time: Floats
    is_event: Bools
    weights: Floats

    @classmethod
    def of(cls, outcomes: Timed, cause: int = EVENT) -> RiskSets:
        time, weights = for_kernel(outcomes.time), for_kernel(outcomes.who.shares)
        return cls(np.argsort(-time, kind="stable"), time, outcomes.event == cause, weights)

    @property
    def events(self) -> float:
        return float(self.weights @ self.is_event)

    def log_likelihood(self, log_hazard: Floats) -> float:
        return self._sums(np.empty((len(self.time), 0)), log_hazard)[0]

    def derivatives(self, x: Floats, log_hazard: Floats) -> tuple[float, Floats, Floats]:
        """The log likelihood; and, for the columns of `x`, its gradient and the information matrix."""
        likelihood, expected, means = self._sums(x, log_hazard)
        return likelihood, (self.weights * self.is_event - expected) @ x, (x.T * expected) @ x - means.T @ means

    def fit(self, x: Floats, ridge: float = 0.0, start: Floats | None = None, within: float = 1e-6) -> Floats:
        """Log hazard ratios, by Newton's method. It stops once no log hazard moves by `within`."""
        slopes = np.zeros(x.shape[1]) if start is None else start
        return self.maximum(for_kernel(x), np.arange(len(slopes)), ridge, slopes, within).slopes

    def maximum(self, x: Floats, free: Ints, ridge: float, slopes: Floats, within: float) -> Maximum:
        """Over the `free` columns, from these `slopes`. The others' derivatives come along, for a score test."""
        ridge, step, best = ridge + _LEAST_RIDGE, np.zeros(len(slopes)), -np.inf
        for _ in range(100):
            likelihood, gradient, information = self.derivatives(x, x @ slopes)
            merit = float(likelihood - ridge * slopes @ slopes / 2)
            gradient -= ridge * slopes
            information.flat[:: len(slopes) + 1] += ridge
            if merit < best - 1e-9:  # it overshot, as it can on a skewed marker
                step /= 2
                slopes = slopes - step
                continue
            best, step[free] = merit, np.linalg.solve(information[free][:, free], gradient[free])
            largest_move = np.abs(x @ step).max()
            step /= max(1, largest_move / LONGEST_STEP)
            slopes = slopes + step
            if largest_move < within:
                break
        # Over so small a last step, the likelihood is a parabola.
        return Maximum(slopes, best + float(step @ gradient) / 2, gradient - information @ step, information)

    def baseline(self, log_hazard: Floats, times: Floats) -> Floats:
        """Breslow's cumulative hazard by each of `times`, where the log hazard is 0."""
        distinct, position = np.unique(self.time, return_inverse=True)
        at_risk = np.cumsum(np.bincount(position, self.weights * np.exp(log_hazard))[::-1])[::-1]
        cumulative = np.cumsum(np.bincount(position, self.weights * self.is_event) / at_risk)
        return np.append(0, cumulative)[np.searchsorted(distinct, times, side="right")]

    def _sums(self, x: Floats, log_hazard: Floats) -> tuple[float, Floats, Floats]:
        log_hazard = log_hazard - log_hazard.max()
        hazard = self.weights * np.exp(np.maximum(log_hazard, -300.0))
        return _efron(for_kernel(x), log_hazard, hazard, self.order, self.time, self.is_event, self.weights)
