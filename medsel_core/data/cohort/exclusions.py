"""Columns that should not predict, each with its reason."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from medsel_core.data.overrides import Kind
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.signals.columns import BOOKKEEPING
from medsel_core.wording import listing, percent

REASON_BY_KIND = {"identifier": "identifies a patient or a row", "date": "is a date", "text": "is free text"}
_FEW_LEVELS = 20
_ENOUGH_AT_A_LEVEL = 5
_ENOUGH_IN_ALL = 20
_NEARLY_ALL = 0.97


def reason_to_leave_out(column: pd.Series, kind: Kind, outcomes: YesNo) -> str | None:
    if column.name in BOOKKEEPING:
        return "only says where in a recording a row came from"
    if kind in REASON_BY_KIND:
        return REASON_BY_KIND[kind]
    level, levels = pd.factorize(column.array)
    if len(levels) < 2:
        return "never varies" if len(levels) else "is empty"
    if len(levels) <= _FEW_LEVELS and _agreement(level, outcomes) == 1:
        return "gives the outcome away"
    if _is_known_in_one_group(level >= 0, outcomes):
        return "is recorded in one outcome group only"
    return None


def doubt_about(column: pd.Series, outcomes: YesNo) -> str | None:
    """A leak survives a typing slip or two. But so good a finding could be real, so it stays."""
    level, levels = pd.factorize(column.array)
    if len(levels) > _FEW_LEVELS or (agreement := _agreement(level, outcomes)) < _NEARLY_ALL:
        return None
    return (
        f"{column.name} alone all but settles the outcome ({percent(agreement)}); check that it did not help to "
        "define it."
    )


def _agreement(level: np.ndarray, outcomes: YesNo) -> float:
    """The balanced accuracy of calling each level by its majority. Thin levels are pure by chance, and give 0."""
    known = level >= 0
    well, ill = (
        np.bincount(level[known], (outcomes.weights * group)[known]) for group in (~outcomes.ill, outcomes.ill)
    )
    patients = (well + ill).round(6)
    well_filled = patients[patients >= _ENOUGH_AT_A_LEVEL].sum()
    if patients.sum() < _ENOUGH_IN_ALL or well_filled < 0.9 * patients.sum() or not (well.any() and ill.any()):
        return 0.0
    return 1 - float(np.minimum(well / well.sum(), ill / ill.sum()).sum()) / 2


def _is_known_in_one_group(known: np.ndarray, outcomes: YesNo) -> bool:
    """As the date of an event is. A model would learn the outcome from the gaps."""
    if known.all() or (measured := outcomes.take(known)).has_both:
        return False
    share = outcomes.prevalence if measured.ill.all() else 1 - outcomes.prevalence
    return share**measured.patients < 0.001


def exclusion_notes(left_out: Mapping[str, str]) -> list[str]:
    """A sentence for each reason."""
    return [
        f"Left out, as it {reason}: {listing(name for name, why in left_out.items() if why == reason)}."
        for reason in dict.fromkeys(left_out.values())
    ]
