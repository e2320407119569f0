"""When a study is large enough to believe what a model shows on its own patients."""

from typing import Any

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.design import prepared_columns
from medsel_core.data.sample import Sample
from medsel_core.outcomes.yes_no import YesNo

LARGE_STUDY = 2000  # patients
_MOST_LUCK = 0.1  # of a score's evidence; Riley and colleagues (2019) ask for a shrinkage factor of 0.9


def may_flatter(score: Floats, sample: Sample[Any], parameters: int = 0) -> bool:
    """Whether a score made from this sample needs inner folds to show how far it can be trusted.

    Luck adds about 1 to its chi-squared for each column that it could have used, and for each of its other
    `parameters` (van Houwelingen and le Cessie, 1990). In a large study with a clear signal that is next to nothing,
    and less than the inner folds' own noise.
    """
    evidence = min(_chi_squared(score, question) for question in sample.outcomes.contrasts)
    return not evidence or len(prepared_columns(sample)) + parameters > _MOST_LUCK * evidence


def _chi_squared(score: Floats, outcomes: YesNo) -> float:
    """Zero in a study that is not large."""
    if outcomes.effective_patients < LARGE_STUDY or not np.ptp(score):
        return 0.0
    (spread, shared), (_, variance) = np.cov(score, outcomes.ill, aweights=outcomes.weights)
    return float(outcomes.effective_patients * shared**2 / (spread * variance))
