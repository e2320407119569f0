"""The rows of a table that have an outcome, and whose they are."""

from dataclasses import dataclass

import pandas as pd

from medsel_core.arrays import Bools
from medsel_core.data.cohort.patients import patient_column, patients_in
from medsel_core.data.cohort.roles import Roles, levels_of, split_outcome
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.outcomes.yes_no import Labels, YesNo
from medsel_core.wording import listing, plural

_MOST_NAMED = 12  # a longer list may be of patients' own values


@dataclass(frozen=True, eq=False)
class OutcomeRows:
    rows: Bools
    outcomes: YesNo
    labels: Labels
    patient: str | None
    notes: tuple[str, ...]
    not_for: tuple[str, ...]  # whom a model of these rows is not made for


def outcome_rows(table: Table, roles: Roles) -> OutcomeRows:
    ill, well, labels = split_outcome(table, roles)
    if not (ill.any() and well.any()):
        empty = labels.well if ill.any() else labels.ill
        raise InputError(f"The outcome has only one class, as nobody has {empty}; choose another threshold.")
    rows, notes = (ill | well).to_numpy(), []
    if lost := int((~rows).sum()):
        notes.append(f"Not analysed, as {roles.outcome} is missing or at another level: {plural(lost, 'row')}.")
    patient, groups = patient_column(table, roles, ill[rows]), None
    if patient and not roles.patient:
        notes.append(f"{patient} repeats, so it is taken as the patient column; ignore it if each row is a patient.")
    if patient:
        groups, carried = patients_in(table.frame[patient], ill[rows])
        notes += carried
    not_for = _not_for(table.frame[roles.outcome][~rows])
    return OutcomeRows(rows, YesNo.of(ill[rows], groups), labels, patient, tuple(notes), not_for)


def _not_for(unused: pd.Series) -> tuple[str, ...]:
    """`unused` is the outcome column in the rows that are not analysed."""
    levels = levels_of(unused)
    if not levels:
        return ()
    who = f"{unused.name} = {listing(levels, last='or')}" if len(levels) <= _MOST_NAMED else f"another {unused.name}"
    return (
        f"Not made for patients with {who} ({plural(sum(levels.values()), 'row')} left out). It will call them ill or "
        "well all the same, and where they are among those tested, its figures do not hold.",
    )
