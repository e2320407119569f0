"""When a study is large enough to believe what a model shows on its own patients."""

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.design import prepared_columns
from medsel_core.data.sample import Sample

LARGE_STUDY = 2000  # patients
_MOST_LUCK = 0.1  # of a score's evidence; Riley and colleagues (2019) ask for a shrinkage factor of 0.9


def may_flatter(score: Floats, sample: Sample) -> bool:
    """Whether a score made from this sample needs inner folds to show how far it can be trusted.

    Luck adds about 1 to its chi-squared for each column that it could have used (van Houwelingen and le Cessie, 1990).
    In a large study with a clear signal that is next to nothing, and less than the inner folds' own noise.
    """
    outcomes = sample.outcomes
    if outcomes.effective_patients < LARGE_STUDY or not np.ptp(score):
        return True
    (spread, shared), (_, variance) = np.cov(score, outcomes.ill, aweights=outcomes.weights)
    chi_squared = outcomes.effective_patients * shared**2 / (spread * variance)
    return len(prepared_columns(sample)) > _MOST_LUCK * chi_squared
