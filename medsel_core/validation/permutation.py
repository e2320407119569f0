"""Outcomes shuffled between whole patients, which shows what chance alone gives."""

import numpy as np
import pandas as pd

from medsel_core.outcomes.outcome import Outcome


def shuffled[Kind: Outcome](outcomes: Kind, seed: int) -> Kind:
    """Each patient takes another's outcomes. Where those vary from row to row, they are stretched to fit in order."""
    patient, rows = outcomes.patient, outcomes.who.rows
    donor = np.random.default_rng(seed).permutation(outcomes.patients)[patient]
    place = pd.Series(patient).groupby(patient).cumcount().to_numpy()
    by_patient = np.argsort(patient, kind="stable")
    first_row = np.cumsum(rows) - rows
    return outcomes.reassigned(by_patient[first_row[donor] + place * rows[donor] // rows[patient]], outcomes.who)
