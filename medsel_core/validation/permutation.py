"""Outcomes shuffled between whole patients, which shows what chance alone gives."""

import numpy as np
import pandas as pd

from medsel_core.outcomes.yes_no import YesNo


def shuffled(outcomes: YesNo, seed: int) -> YesNo:
    """Each patient takes another's outcomes. Where those vary from row to row, they are stretched to fit in order."""
    patient = outcomes.patient
    rows = np.bincount(patient)
    donor = np.random.default_rng(seed).permutation(outcomes.patients)[patient]
    place = pd.Series(patient).groupby(patient).cumcount().to_numpy()
    by_patient = outcomes.ill[np.argsort(patient, kind="stable")]
    first_row = np.cumsum(rows) - rows
    return YesNo(by_patient[first_row[donor] + place * rows[donor] // rows[patient]], patient)
