"""The likelihood-ratio statistic of thousands of markers, each added to one base."""

from functools import lru_cache

import numpy as np
from scipy.special import expit

from medsel_core.arrays import Bools, Floats
from medsel_core.outcomes.timed import Timed
from medsel_core.progress import raise_if_stopped
from medsel_core.stats.cox import RiskSets
from medsel_core.stats.regression.fitting import standardised

_CELLS_IN_A_BATCH = 200_000
_STEPS = 25
_NEAR_ENOUGH = 0.01  # a last step, in log hazard; the error that it leaves in the likelihood is its fourth power


def added_chi_squared(base: Floats, markers: Floats, ill: Bools) -> Floats:
    """Logistic, in a few matrix products. `base` has no gaps. Each marker is judged on the rows that have it."""
    design = np.column_stack([np.ones(len(ill)), standardised(base)[0]])
    everyone = np.ones((1, len(ill)))
    of_base, start = _highest(design, 0 * everyone, everyone, ill, np.zeros(design.shape[1] + 1))
    statistics = []
    for batch in np.array_split(markers, min(1 + markers.size // _CELLS_IN_A_BATCH, markers.shape[1]), axis=1):
        raise_if_stopped()
        known = ~np.isnan(batch.T)
        z = standardised(np.where(known.T, batch, np.nanmean(batch, axis=0)))[0].T
        without, has_gaps = np.repeat(of_base, len(z)), ~known.all(axis=1)
        if has_gaps.any():
            without[has_gaps] = _highest(design, 0 * z[has_gaps], known[has_gaps], ill, start[0])[0]
        statistics.append(2 * (_highest(design, z, known, ill, start[0])[0] - without))
    return np.concatenate(statistics).clip(min=0)


def added_cox_chi_squared(base: Floats, markers: Floats, outcome: Timed) -> Floats:
    """The same for Cox, where each fit starts from that of the base."""
    design = standardised(base)[0]

    @lru_cache(maxsize=8)  # markers that have the same gaps share one
    def of_base(known: bytes) -> tuple[RiskSets, Floats, Floats, float]:
        rows = np.frombuffer(known, bool)
        sets, x = RiskSets.of(outcome.take(rows)), design[rows]
        slopes = sets.fit(x)
        return sets, x, np.append(slopes, 0), sets.log_likelihood(x @ slopes)

    statistics = []
    for marker in markers.T:
        raise_if_stopped()
        known = ~np.isnan(marker)
        sets, x, start, without = of_base(known.tobytes())
        x = np.hstack([x, standardised(marker[known, None])[0]])
        statistics.append(2 * (sets.log_likelihood(x @ sets.fit(x, start=start, within=_NEAR_ENOUGH)) - without))
    return np.array(statistics).clip(min=0)


def _highest(design: Floats, z: Floats, used: Floats, ill: Bools, start: Floats) -> tuple[Floats, Floats]:
    """The log likelihood and parameters for each row of `z`, whose own slope comes last."""
    k = design.shape[1]
    pairs = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    parameters = np.tile(start, (len(z), 1))
    log_odds = parameters[:, :k] @ design.T
    for _ in range(_STEPS):
        risk = expit(log_odds)
        error, weight = used * (ill - risk), used * risk * (1 - risk)
        gradient = np.column_stack([error @ design, (error * z).sum(axis=1)])
        information = np.empty((len(z), k + 1, k + 1))
        information[:, :k, :k] = (weight @ pairs).reshape(-1, k, k)
        information[:, k, :k] = information[:, :k, k] = (weight * z) @ design
        information[:, k, k] = (weight * z * z).sum(axis=1)
        step = np.linalg.solve(information + 1e-9 * np.eye(k + 1), gradient[..., None])[..., 0]
        change = step[:, :k] @ design.T + step[:, k:] * z
        damping = np.maximum(1, np.abs(change).mean(axis=1, keepdims=True) / 2)
        parameters, log_odds = parameters + step / damping, log_odds + change / damping
        if (step * gradient).sum(axis=1).max() < 1e-7:
            break
    return -(used * np.logaddexp(0, np.where(ill, -log_odds, log_odds))).sum(axis=1), parameters
