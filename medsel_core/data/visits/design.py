"""What the user says about a before-and-after table, and what its names suggest."""

import re
from dataclasses import dataclass

import pandas as pd

from medsel_core.data.cohort.roles import proposed_patient
from medsel_core.data.dictionary.kinds import PATIENT_NAME
from medsel_core.data.table import Table
from medsel_core.data.visits.names import by_measure, in_time_order
from medsel_core.errors import InputError
from medsel_core.wording import as_text

MOST_ARMS = 12
_ARM_NAME = re.compile(r"(?<![a-z])(arm|group|grp|treat|trt|tx|allocat|interven|randomi[sz]|cohort|condition)", re.I)
_VISIT_NAME = re.compile(r"(?<![a-z])(visit|event|time|period|wave|phase|occasion|session|week|month)", re.I)
_REDCAP_EVENT = r"^(.+)_(arm_\d+)$"


@dataclass(frozen=True)
class VisitDesign:
    """Long form names `patient`, `visit`, `before` and `after`; wide form names `pairs` of columns."""

    group: str
    treated: str
    control: str | None = None  # needed when there are more than two arms
    patient: str | None = None
    visit: str | None = None
    before: str | None = None
    after: str | None = None
    pairs: tuple[tuple[str, str], ...] = ()
    ignore: tuple[str, ...] = ()


def arms_and_visits(table: Table, group: str, visit: str | None) -> tuple[pd.Series, pd.Series]:
    """Each row's arm and visit, as text. One column can give both, as REDCap's `baseline_arm_1` does."""
    if group != visit:
        return _texts(table.column(group)), _texts(table.column(visit)) if visit else pd.Series(dtype=object)
    if not _holds_arms(table.column(group)):
        raise InputError(f"{group} cannot say both the arm and the visit; choose another column for one of them.")
    parts = _texts(table.column(group)).str.extract(_REDCAP_EVENT)
    return parts[1], parts[0]


def visit_levels(table: Table, group: str, visit: str) -> list[str]:
    """Earliest first, as far as the names tell."""
    column, visits = table.column(visit), arms_and_visits(table, group, visit)[1]
    if pd.api.types.is_float_dtype(column) or pd.api.types.is_datetime64_any_dtype(column):
        return list(visits[column.sort_values().index].dropna().unique())
    return in_time_order(visits.dropna().unique())


def proposed_long(table: Table) -> tuple[str | None, str | None]:
    """The patient and visit columns, if the table seems to have a row for each visit."""
    named = [name for name in table.kinds if PATIENT_NAME.fullmatch(name) and table.frame[name].duplicated().any()]
    patient = proposed_patient(table) or next(iter(named), None)
    if patient is None:
        return None, None
    candidates = [name for name in _few_levels(table, 50) if name != patient]
    repeats = {name: table.frame.duplicated([patient, name]).sum() for name in candidates}
    fitting = [name for name in candidates if _VISIT_NAME.search(name) or not repeats[name]]
    return patient, min(fitting, key=lambda name: (not _VISIT_NAME.search(name), repeats[name]), default=None)


def proposed_group(table: Table, visit: str | None = None) -> str | None:
    named = (name for name in _few_levels(table, MOST_ARMS) if name != visit and _ARM_NAME.search(name))
    fallback = visit if visit and _holds_arms(table.frame[visit]) else None
    return min(named, key=len, default=fallback)  # "group" before "age group"


def wide_visits(table: Table) -> list[str]:
    """The visits to pick two from, if some measure has columns for more than two."""
    return in_time_order(dict.fromkeys(visit for each in _repeated(table) if len(each) > 2 for visit in each))


def proposed_pairs(table: Table, visits: tuple[str, str] | None = None) -> dict[str, str]:
    """First-visit column -> second-visit column: at these `visits`, or else at each measure's first and last."""
    pairs, offered = {}, set(wide_visits(table))
    for columns in _repeated(table):
        first, *_, last = visits if visits and offered & set(columns) else in_time_order(columns)
        if first in columns and last in columns:
            pairs[columns[first]] = columns[last]
    return pairs


def _repeated(table: Table) -> list[dict[str, str]]:
    """Each measure's columns by visit. Beside `bp_pre` and `bp_post`, `q1` to `q9` are items and not visits."""
    measures = list(by_measure(table.kinds).values())
    is_numbered = [all(not visit[0].isalpha() and not visit[-1].isalpha() for visit in each) for each in measures]
    if all(is_numbered):
        return measures
    return [each for each, numbered in zip(measures, is_numbered, strict=True) if not numbered or len(each) == 2]


def _few_levels(table: Table, most: int) -> list[str]:
    return [name for name, levels in table.frame.nunique().items() if 2 <= levels <= most]


def _holds_arms(column: pd.Series) -> bool:
    return _texts(column.drop_duplicates()).str.extract(_REDCAP_EVENT)[1].nunique() > 1


def _texts(column: pd.Series) -> pd.Series:
    return column.map({level: as_text(level) for level in column.dropna().unique()}).astype(object)
