"""Does one ratio hold throughout: over follow-up, or from one cut between grades to the next?"""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc, expit
from scipy.stats import rankdata

from medsel_core.arrays import Floats
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.timed import Timed
from medsel_core.stats.regression.efron import Events
from medsel_core.stats.regression.fitting import fit, standardised


def drift_p(x: Floats, slopes: Floats, outcome: Timed, terms: Sequence[Sequence[int]]) -> list[float]:
    """For each term, given as its columns: the score test of its product with the rank of time, as R's cox.zph."""
    z, _, scale = standardised(x)
    events = Events(z, z @ (slopes * scale), outcome)
    when = rankdata(outcome.time)[events.rows]
    when -= when.mean()
    residuals = z[events.rows] - events.means
    steady, crossed, drifting = (events.information(when**power) for power in range(3))
    explained = crossed @ np.linalg.pinv(steady, hermitian=True)
    trend, variance = when @ residuals - explained @ residuals.sum(axis=0), drifting - explained @ crossed
    statistics = (trend[own] @ np.linalg.pinv(variance[np.ix_(own, own)]) @ trend[own] for own in map(list, terms))
    return [float(chdtrc(len(own), max(statistic, 0))) for own, statistic in zip(terms, statistics, strict=True)]


def brant_p(x: Floats, outcome: Classes, terms: Sequence[Sequence[int]]) -> list[float]:
    """Brant's (1990) test that a term has one slope in the logistic models of all cuts. Each patient counts once."""
    z, weights = standardised(x)[0], outcome.weights
    fits = [fit(z, cut, weights) for cut in outcome.contrasts]
    design = np.column_stack([np.ones(len(z)), z])
    risks = [expit(each.intercepts + z @ each.slopes[0]) for each in fits]

    def shared(a: int, b: int) -> Floats:
        return design.T * (weights * risks[max(a, b)] * (1 - risks[min(a, b)])) @ design

    cuts = range(len(fits))
    inverses = [np.linalg.pinv(shared(a, a), hermitian=True)[1:] for a in cuts]
    covariance = np.block([[inverses[a] @ shared(a, b) @ inverses[b].T for b in cuts] for a in cuts])
    slopes, found = np.concatenate([each.slopes[0] for each in fits]), []
    for own in terms:
        steps = np.kron(np.diff(np.eye(len(fits)), axis=0), np.eye(z.shape[1])[list(own)])
        statistic = steps @ slopes @ np.linalg.pinv(steps @ covariance @ steps.T, hermitian=True) @ steps @ slopes
        found.append(float(chdtrc(len(steps), max(statistic, 0))))
    return found
