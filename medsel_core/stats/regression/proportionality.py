"""Does one ratio hold throughout: over follow-up, or from one cut between grades to the next?"""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc, expit
from scipy.stats import rankdata

from medsel_core.arrays import Floats
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.timed import EVENT, Timed
from medsel_core.stats.regression.fitting import fit, standardised
from medsel_core.stats.regression.likelihoods import Cox


def drift_p(x: Floats, slopes: Floats, outcome: Timed, terms: Sequence[Sequence[int]]) -> list[float]:
    """Grambsch and Therneau's (1994) test against the rank of time, for each term, which is given as its columns."""
    from statsmodels.duration.hazard_regression import PHRegResults

    z, _, scale = standardised(x)
    cox, had_event = Cox(z, outcome), outcome.event == EVENT
    covariance = np.linalg.pinv(cox.information(slopes * scale), hermitian=True)
    residuals = PHRegResults(cox.model, slopes * scale, covariance).schoenfeld_residuals[had_event]
    when = rankdata(outcome.time[had_event])
    when -= when.mean()
    if not when.any():
        return [1.0] * len(terms)
    trend = covariance @ (when @ np.nan_to_num(residuals))
    variance = covariance * (when @ when) / len(when)
    statistics = (trend[own] @ np.linalg.pinv(variance[np.ix_(own, own)]) @ trend[own] for own in map(list, terms))
    return [float(chdtrc(len(own), statistic)) for own, statistic in zip(terms, statistics, strict=True)]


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
