"""What a table's names suggest about its arms, patients and visits."""

import re

import pandas as pd

from medsel_core.data.cohort.roles import proposed_patient
from medsel_core.data.dictionary.kinds import PATIENT_NAME
from medsel_core.data.table import Table
from medsel_core.data.time_order import in_time_order, starting_visit
from medsel_core.data.visits.names import by_measure
from medsel_core.errors import InputError
from medsel_core.wording import as_text

MOST_ARMS = 12
_ARM_NAME = re.compile(r"(?<![a-z])(arm|group|grp|treat|trt|tx|allocat|interven|randomi[sz]|cohort|condition)", re.I)
_VISIT_NAME = re.compile(r"(?<![a-z])(visit|event|time|period|wave|phase|occasion|session|week|month)", re.I)
_REDCAP_EVENT = r"^(.+)_(arm_\d+)$"


def arms_of_rows(table: Table, group: str, visit: str | None) -> pd.Series:
    """As text. One column can give both arm and visit, as REDCap's `baseline_arm_1` does."""
    return _event_parts(table, group)[1] if group == visit else texts(table.column(group))


def visits_of_rows(table: Table, group: str | None, visit: str) -> pd.Series:
    return _event_parts(table, visit)[0] if group == visit else texts(table.column(visit))


def visit_levels(table: Table, group: str | None, visit: str) -> list[str]:
    return list(visits_of_rows(table, group, visit).dropna().unique())


def visit_order(table: Table, group: str | None, visit: str) -> list[str] | None:
    """Earliest first, by the user's order of levels, by numbers or dates, or by names; None where it must be asked."""
    column, visits = table.column(visit), visits_of_rows(table, group, visit)
    if visit in table.options.orders or table.kinds[visit] in ("number", "date"):
        return list(visits[column.sort_values().index].dropna().unique())
    return in_time_order(visits.dropna().unique())


def proposed_long(table: Table) -> tuple[str | None, str | None]:
    """The patient and visit columns, if the table seems to have a row for each visit."""
    named = [name for name in table.kinds if PATIENT_NAME.fullmatch(name) and table.frame[name].duplicated().any()]
    patient = proposed_patient(table) or next(iter(named), None)
    if patient is None:
        return None, None
    candidates = [name for name, levels in table.frame.nunique().items() if 2 <= levels <= 50 and name != patient]
    named = [name for name in candidates if _VISIT_NAME.search(name)]
    if named:
        return patient, min(named, key=lambda name: table.frame.duplicated([patient, name]).sum())
    # A measure can differ at every visit too, but it has more values than any patient has rows.
    most_rows = table.frame[patient].value_counts().max()
    few = (name for name in candidates if table.kinds[name] == "category" or table.frame[name].nunique() <= most_rows)
    return patient, next((name for name in few if not table.frame.duplicated([patient, name]).any()), None)


def proposed_group(table: Table, visit: str | None = None) -> str | None:
    named = (name for name in table.kinds if name != visit and _ARM_NAME.search(name))
    fitting = (name for name in named if 2 <= table.frame[name].nunique() <= MOST_ARMS)
    fallback = visit if visit and _holds_arms(table.frame[visit]) else None
    return min(fitting, key=len, default=fallback)  # "group" before "age group"


class WideLayout:
    """The measures that have a column for each visit."""

    def __init__(self, table: Table) -> None:
        self.measures = by_measure(table.kinds)
        self._orders = {visits: in_time_order(visits) for visits in set(map(frozenset, self.measures))}
        to_ask = [each for each in self.measures if len(each) > 2 or not self._orders[frozenset(each)]]
        offered = list(dict.fromkeys(visit for each in to_ask for visit in each))
        self.order = in_time_order(offered)
        self.visits = self.order or offered  # to pick two from, where there are more or their order is not known

    def courses(self, chosen: tuple[str, str] | None = None) -> dict[str, list[str]]:
        """First column -> later columns, with the one to be judged last: at the `chosen` visits, or else the last."""
        courses = {}
        for columns in self.measures:
            order = self._orders[frozenset(columns)] or []
            if chosen and not columns.keys().isdisjoint(self.visits):
                first, last = chosen
            elif order:
                first, last = starting_visit(order), order[-1]
            else:
                continue
            if first in columns and last in columns:
                later = order[order.index(first) + 1 :] if order else []
                others = [visit for visit in later if visit != last] if last in later else []
                courses[columns[first]] = [columns[visit] for visit in (*others, last)]
        return courses


def texts(column: pd.Series) -> pd.Series:
    return column.map({level: as_text(level) for level in column.dropna().unique()}).astype(object)


def _event_parts(table: Table, name: str) -> pd.DataFrame:
    if not _holds_arms(table.column(name)):
        raise InputError(f"{name} cannot say both the arm and the visit; choose another column for one of them.")
    return texts(table.column(name)).str.extract(_REDCAP_EVENT)


def _holds_arms(column: pd.Series) -> bool:
    return texts(column.drop_duplicates()).str.extract(_REDCAP_EVENT)[1].nunique() > 1
