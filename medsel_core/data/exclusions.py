"""Columns that should not predict, each with its reason."""

import numpy as np
import pandas as pd

from medsel_core.data.outcomes import Outcomes
from medsel_core.data.overrides import Kind
from medsel_core.signals.columns import BOOKKEEPING

REASON_BY_KIND = {"identifier": "identifies a patient or a row", "date": "is a date", "text": "is free text"}
_FEW_LEVELS = 20
_ENOUGH_AT_A_LEVEL = 5
_ENOUGH_IN_ALL = 20


def reason_to_leave_out(column: pd.Series, kind: Kind, outcomes: Outcomes) -> str | None:
    if column.name in BOOKKEEPING:
        return "only says where in a recording a row came from"
    if kind in REASON_BY_KIND:
        return REASON_BY_KIND[kind]
    level, levels = pd.factorize(column.array)
    if len(levels) < 2:
        return "never varies" if len(levels) else "is empty"
    if len(levels) <= _FEW_LEVELS and _determines_outcome(level, outcomes):
        return "gives the outcome away"
    return None


def _determines_outcome(level: np.ndarray, outcomes: Outcomes) -> bool:
    """Thin levels are pure by chance, so nearly all patients must stand at a well-filled one."""
    known = level >= 0
    patients = np.bincount(level[known], outcomes.weights[known])
    ill = np.bincount(level[known], (outcomes.weights * outcomes.ill)[known])
    if not ((ill == 0) | (ill == patients)).all():
        return False
    well_filled = patients[patients.round(6) >= _ENOUGH_AT_A_LEVEL].sum()
    return bool(round(patients.sum(), 6) >= _ENOUGH_IN_ALL and well_filled >= 0.9 * patients.sum())
