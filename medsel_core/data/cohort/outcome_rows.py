"""The rows of a table that have an outcome, and whose they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from medsel_core.arrays import Bools
from medsel_core.data.cohort.classes import class_name, class_of, classes_of
from medsel_core.data.cohort.patients import patient_column, patients_in
from medsel_core.data.cohort.roles import Roles, levels_of, split_outcome
from medsel_core.data.cohort.timing import endings, follow_up_times, unit_of
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.patients import Patients
from medsel_core.outcomes.timed import EVENT, Timed
from medsel_core.outcomes.yes_no import Labels, YesNo
from medsel_core.wording import as_text, listing, plural

_MOST_NAMED = 12  # a longer list may be of patients' own values


@dataclass(frozen=True, eq=False)
class OutcomeRows:
    rows: Bools
    outcomes: Any  # an `Outcome`
    labels: Labels
    patient: str | None
    notes: tuple[str, ...]
    not_for: tuple[str, ...] = ()  # whom a model of these rows is not made for


def outcome_rows(table: Table, roles: Roles, classes: Sequence[str] = ()) -> OutcomeRows:
    """The roles pick the type of outcome, and each type has its function. `classes` are those of a finished model."""
    if roles.has_classes and table.column(roles.outcome).nunique() > 1:  # one level gets the message of yes or no
        return _one_of_several(table, roles, classes)
    if roles.merge or roles.omit:
        raise InputError("Levels are joined or left out only where all classes are analysed; name no positive level.")
    if roles.is_timed:
        return _by_a_time(table, roles)
    return _yes_or_no(table, roles)


def _yes_or_no(table: Table, roles: Roles) -> OutcomeRows:
    ill, well, labels = split_outcome(table, roles)
    if not (ill.any() and well.any()):
        empty = labels.well if ill.any() else labels.ill
        raise InputError(f"The outcome has only one class, as nobody has {empty}; choose another threshold.")
    rows, notes = (ill | well).to_numpy(), []
    lost = int((~rows).sum())
    if lost:
        notes.append(f"Not analysed, as {roles.outcome} is missing or at another level: {plural(lost, 'row')}.")
    patient, groups, on_patients = _whose(table, roles, ill[rows])
    not_for = _not_for(table.frame[roles.outcome][~rows])
    return OutcomeRows(rows, YesNo.of(ill[rows], groups), labels, patient, (*notes, *on_patients), not_for)


def _one_of_several(table: Table, roles: Roles, names: Sequence[str]) -> OutcomeRows:
    column = table.column(roles.outcome)
    text, ordered = column.map(as_text, na_action="ignore").astype("str"), bool(roles.order)
    if names:
        codes = text.map({level: class_of(level, names, roles) for level in levels_of(column)}).astype(float)
    else:
        classes, ordered = classes_of(table, roles)
        names = [class_name(levels) for levels in classes]
        codes = text.map({level: k for k, levels in enumerate(classes) for level in levels})
    rows, notes = codes.notna().to_numpy(), []
    if codes.nunique() < 2:
        raise InputError(f"{roles.outcome} holds fewer than two of the model's classes.")
    lost = int((~rows).sum())
    if lost:
        notes.append(f"Not analysed, as {roles.outcome} is missing or at another level: {plural(lost, 'row')}.")
    patient, groups, on_patients = _whose(table, roles, codes[rows] == codes.mode()[0])
    outcomes = Classes(Patients.of(int(rows.sum()), groups), codes[rows].to_numpy(int), tuple(names), ordered)
    labels, not_for = Labels(roles.outcome, "", outcomes.names), _not_for(column[~rows], "give them a class")
    return OutcomeRows(rows, outcomes, labels, patient, (*notes, *on_patients), not_for)


def _by_a_time(table: Table, roles: Roles) -> OutcomeRows:
    time = follow_up_times(table, roles)
    event, labels, censored = endings(table, roles)
    if roles.horizon is None:
        raise InputError("Say by when the risk is wanted: give a horizon, in the unit of the follow-up times.")
    rows, notes = (time.notna() & event.notna()).to_numpy(), []
    lost = int((~rows).sum())
    if lost:
        columns = listing(roles.outcome_columns, last="or")
        notes.append(f"Not analysed, as {columns} is missing: {plural(lost, 'row')}.")
    _check_times_of_both(event, time.notna(), roles)
    if len(censored) > 1:
        notes.append(
            f"{roles.outcome} = {listing(censored, last='or')} counts as censored: the event could still have come. "
            "Name a level as competing if it rules the event out."
        )
    patient, groups, on_patients = _whose(table, roles, event[rows] == EVENT)
    outcomes = Timed.by(roles.horizon, time[rows], event[rows], groups, unit_of(roles))
    return OutcomeRows(rows, outcomes, outcomes.worded(labels), patient, (*notes, *on_patients))


def whole_follow_up(table: Table, roles: Roles) -> Timed:
    """Up to the last contact, for choosing a horizon from."""
    time, event = follow_up_times(table, roles), endings(table, roles)[0]
    _check_times_of_both(event, time.notna(), roles)
    rows = time.notna() & event.notna()
    who = Patients.of(int(rows.sum()), table.frame[roles.patient][rows] if roles.patient else None)
    return Timed.weighted(who, time[rows].to_numpy(), event[rows].to_numpy(int), time[rows].max(), unit_of(roles))


def _check_times_of_both(event: pd.Series, has_time: pd.Series, roles: Roles) -> None:
    """A date of death is empty in all who live. Without them, everybody would seem to die."""
    for who, members in (("with", event == EVENT), ("without", event.notna() & (event != EVENT))):
        if members.any() and has_time[members].mean() < 0.5:
            raise InputError(
                f"The follow-up is missing in most patients {who} the event. {roles.time} must hold the time of the "
                "event or else of the last contact; derive such a column under Prepare, or choose another."
            )


def _whose(table: Table, roles: Roles, ill: pd.Series) -> tuple[str | None, pd.Series | None, list[str]]:
    """The patient column, its values in the analysed rows, which `ill` holds, and notes."""
    patient, groups, notes = patient_column(table, roles, ill), None, []
    if patient and not roles.patient:
        notes.append(f"{patient} repeats, so it is taken as the patient column; ignore it if each row is a patient.")
    if patient:
        groups, carried = patients_in(table.frame[patient], ill)
        notes += carried
    return patient, groups, notes


def _not_for(unused: pd.Series, answer: str = "call them ill or well") -> tuple[str, ...]:
    """`unused` is the outcome column in the rows that are not analysed."""
    levels = levels_of(unused)
    if not levels:
        return ()
    who = f"{unused.name} = {listing(levels, last='or')}" if len(levels) <= _MOST_NAMED else f"another {unused.name}"
    return (
        f"Not made for patients with {who} ({plural(sum(levels.values()), 'row')} left out). It will {answer} "
        "all the same, and where they are among those tested, its figures do not hold.",
    )
