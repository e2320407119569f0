"""How far a large study can believe what a model shows on its own patients, without inner folds."""

from typing import Any

import numpy as np
from scipy.special import entr

from medsel_core.arrays import Floats
from medsel_core.data.design import prepared_columns
from medsel_core.data.sample import Sample
from medsel_core.outcomes.outcome import Outcome
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.calibration import logistic_line

_LARGE_STUDY, _LARGE_GROUP = 2000, 200  # patients
_MOST_LUCK = 0.15  # of a score's evidence; up to here, the formula errs no more than inner folds do


def is_large(outcomes: Outcome) -> bool:
    return all(
        each.effective_patients >= _LARGE_STUDY and min(each.counts) >= _LARGE_GROUP for each in outcomes.contrasts
    )


def shrinkage(score: Floats, sample: Sample[Any], parameters: int = 0) -> float | None:
    """The share of its slope that a score made from this sample keeps in new patients; None if inner folds must tell.

    Luck adds about 1 to the likelihood ratio's chi-squared for each column that the score could have used, and for
    each of its other `parameters` (van Houwelingen and le Cessie, 1990).
    """
    if not is_large(sample.outcomes) or not np.ptp(score):
        return None
    columns, questions = len(prepared_columns(sample)), sample.outcomes.contrasts
    if score.ndim == 1:
        luck, evidence = columns + parameters, min(_chi_squared(score, question) for question in questions)
    else:  # a score for each class: together they show at least what the best one does
        luck, evidence = columns * (len(score) - 1) + parameters, max(map(_chi_squared, score, questions, strict=True))
    return 1 - luck / evidence if luck <= _MOST_LUCK * evidence else None


def _chi_squared(score: Floats, outcomes: YesNo) -> float:
    intercept, slope = logistic_line(score, outcomes.ill * 1.0, outcomes.weights)
    log_odds = intercept + slope * score
    loss = np.average(np.logaddexp(0, log_odds) - outcomes.ill * log_odds, weights=outcomes.weights)
    loss_without = entr(outcomes.prevalence) + entr(1 - outcomes.prevalence)
    return float(2 * outcomes.effective_patients * (loss_without - loss))
