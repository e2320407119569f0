"""Does a hazard ratio drift over follow-up? Grambsch and Therneau's (1994) test, against the rank of time."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc
from scipy.stats import rankdata

from medsel_core.arrays import Floats
from medsel_core.outcomes.timed import EVENT, Timed
from medsel_core.stats.regression.fitting import standardised
from medsel_core.stats.regression.likelihoods import Cox


def drift_p(x: Floats, slopes: Floats, outcome: Timed, terms: Sequence[Sequence[int]]) -> list[float]:
    """A p-value for each term, which is given as its columns."""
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
