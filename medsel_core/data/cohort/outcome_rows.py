"""The rows of a table that have an outcome, and whose they are."""

from dataclasses import dataclass

from medsel_core.arrays import Bools
from medsel_core.data.cohort.roles import Roles, proposed_patient, split_outcome
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.outcomes.yes_no import Labels, YesNo
from medsel_core.wording import plural


@dataclass(frozen=True, eq=False)
class OutcomeRows:
    rows: Bools
    outcomes: YesNo
    labels: Labels
    patient: str | None
    notes: tuple[str, ...]


def outcome_rows(table: Table, roles: Roles) -> OutcomeRows:
    ill, well, labels = split_outcome(table, roles)
    if not (ill.any() and well.any()):
        empty = labels.well if ill.any() else labels.ill
        raise InputError(f"The outcome has only one class, as nobody has {empty}; choose another threshold.")
    rows, notes = (ill | well).to_numpy(), []
    if lost := int((~rows).sum()):
        notes.append(f"Not analysed, as {roles.outcome} is missing or at another level: {plural(lost, 'row')}.")
    patient = _patient_column(table, roles)
    if patient and not roles.patient:
        notes.append(f"{patient} repeats, so it is taken as the patient column; ignore it if each row is a patient.")
    groups = table.frame[patient][rows] if patient else None
    if groups is not None and (unnamed := int(groups.isna().sum())):
        raise InputError(
            f"The patient column {patient} is empty in {plural(unnamed, 'row')}; fill it in, so that no patient "
            "is tested on their own data, or leave the column out if each row is a patient."
        )
    return OutcomeRows(rows, YesNo.of(ill[rows], groups), labels, patient, tuple(notes))


def _patient_column(table: Table, roles: Roles) -> str | None:
    if roles.patient is None:
        proposed = proposed_patient(table)
        return None if proposed in (roles.outcome, *roles.ignore, *roles.keep) else proposed
    if roles.patient == roles.outcome:
        raise InputError(f"{roles.outcome} cannot be both the outcome and the patient column; choose another for one.")
    table.column(roles.patient)
    return roles.patient
