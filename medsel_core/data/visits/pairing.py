"""A long or a wide table becomes two arms of patients, each with a value before and after."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats
from medsel_core.data.cohort.exclusions import REASON_BY_KIND, exclusion_notes
from medsel_core.data.cohort.roles import matching_level, proposed_patient
from medsel_core.data.table import Table
from medsel_core.data.visits.design import VisitDesign, arms_and_visits
from medsel_core.data.visits.names import pair_names
from medsel_core.data.visits.scales import Scored, score
from medsel_core.errors import InputError
from medsel_core.wording import listing, plural

Columns = dict[str, tuple[pd.Series, pd.Series]]  # measure -> each patient's value before, and after


@dataclass(frozen=True)
class Attendance:
    """The patients of one arm, by the visits at which something was measured."""

    arm: str
    analysed: int
    dropped_out: int  # measured at the first visit only
    other: int  # with no first visit, or no measure taken at both

    @property
    def enrolled(self) -> int:
        return self.analysed + self.dropped_out + self.other


@dataclass(frozen=True, eq=False)
class Visits:
    """Patients by measures. A value is NaN at both visits unless it was measured at both."""

    names: tuple[str, ...]
    levels: tuple[tuple[str, ...], ...]  # of each answer, scored 0, 1, 2...; none for a number
    before: Floats
    after: Floats
    treated: Bools
    attendance: tuple[Attendance, Attendance]  # treated, control
    notes: tuple[str, ...]


def pair_visits(table: Table, design: VisitDesign) -> Visits:
    _check_form(table, design)
    arm_of_row, visit_of_row = arms_and_visits(table, design.group, design.visit)
    arms = _two_arms(arm_of_row, design)
    patient = _patient_of_row(table, design, arm_of_row.isin(arms))
    arm = _arm_of_patient(patient, arm_of_row, design.group)
    chosen = arm[arm.isin(arms)]
    if design.pairs:
        columns, left_out = _wide(table, design, patient, chosen.index), _unpaired(table, design)
    else:
        columns, left_out = _long(table, design, patient, visit_of_row, chosen.index)
    treated = (chosen == arms[0]).to_numpy()
    _check_pairs(columns, treated, arms, design)

    scored = {name: _changing(score(*pair)) for name, pair in columns.items()}
    left_out |= {name: each for name, each in scored.items() if isinstance(each, str)}
    notes = exclusion_notes(left_out)
    measures = {name: each for name, each in scored.items() if isinstance(each, Scored)}
    if not measures:
        raise InputError(
            f"No column can be compared between the visits ({listing(scored or left_out, 6) or 'none is left'}); "
            "add numbers, yes/no or ordered answers that were taken at both."
        )
    if lost := len(arm) - len(chosen):
        notes.append(f"Not analysed, as {design.group} is missing or at another level: {plural(lost, 'patient')}.")
    return _complete(measures, treated, arms, notes)


def _check_form(table: Table, design: VisitDesign) -> None:
    long = (design.visit, design.before, design.after)
    if any(long) if design.pairs else not (design.patient and all(long)):
        raise InputError(
            "Name either the patient and visit columns with the visits before and after, or pairs of columns."
        )
    for name in design.ignore:
        table.column(name)
    if design.patient and design.patient in (design.group, design.visit):
        raise InputError(f"{design.patient} cannot name the patient and also the arm or visit; choose another column.")


def _level(wanted: str, values: pd.Series, column: str) -> str:
    return matching_level(wanted, list(values.dropna().unique()), column)


def _two_arms(arm: pd.Series, design: VisitDesign) -> tuple[str, str]:
    levels = arm.dropna().unique()
    if len(levels) < 2:
        raise InputError(
            f"{design.group} has only {plural(len(levels), 'arm')} in its {plural(len(arm), 'row')}; "
            "add a comparison group, or choose the column that tells the two groups apart."
        )
    treated = _level(design.treated, arm, design.group)
    if design.control is None and len(levels) > 2:
        raise InputError(f"{design.group} has {len(levels):,} arms; name the control arm too.")
    control = _level(design.control, arm, design.group) if design.control else next(a for a in levels if a != treated)
    if control == treated:
        raise InputError(f"The treated and control arms of {design.group} are both {treated}; choose two arms.")
    return treated, control


def _patient_of_row(table: Table, design: VisitDesign, needed: pd.Series) -> pd.Series:
    """Numbered from 0, and named after the column. Without one, each row is a patient."""
    name = design.patient or proposed_patient(table)
    if name is None or (name in design.ignore and not design.patient):
        return table.frame.index.to_series()
    column = table.column(name)
    if unnamed := int(column[needed].isna().sum()):
        raise InputError(f"The patient column {name} is empty in {plural(unnamed, 'row')}; fill it in.")
    return pd.Series(pd.factorize(column.array)[0], name=name)[column.notna()]


def _arm_of_patient(patient: pd.Series, arm: pd.Series, group: str) -> pd.Series:
    """One row is enough to give the arm, since REDCap writes it at enrolment only."""
    arms = arm[patient.index].groupby(patient.to_numpy())
    if torn := int((arms.nunique() > 1).sum()):
        raise InputError(
            f"{group} puts {plural(torn, 'patient')} in both arms; give each patient one arm, "
            f"and a {patient.name} of their own."
        )
    return arms.first()


def _rows_of(table: Table, patient: pd.Series, patients: pd.Index, where: str) -> pd.DataFrame:
    """A row for each of `patients`, from among the rows that `patient` holds; empty for those absent."""
    patient = patient[patient.isin(patients)]
    if twice := patient[patient.duplicated()].nunique():
        raise InputError(f"{patient.name} lists {plural(twice, 'patient')} twice or more {where}; keep one row each.")
    return table.frame.loc[patient.index].set_axis(patient.to_numpy()).reindex(patients)


def _wide(table: Table, design: VisitDesign, patient: pd.Series, patients: pd.Index) -> Columns:
    pairs = [pair for pair in dict.fromkeys(design.pairs) if not set(pair) & set(design.ignore)]
    for first, second in pairs:
        if table.column(first).name == table.column(second).name:
            raise InputError(f"{first} is paired with itself; pair it with its column at the other visit.")
    rows = _rows_of(table, patient, patients, "in a table of pairs")
    return {name: (rows[first], rows[second]) for name, (first, second) in zip(pair_names(pairs), pairs, strict=True)}


def _unpaired(table: Table, design: VisitDesign) -> dict[str, str]:
    placed = {design.group, design.patient, *design.ignore, *(name for pair in design.pairs for name in pair)}
    names = (name for name, kind in table.kinds.items() if name not in placed and kind not in REASON_BY_KIND)
    return dict.fromkeys(names, "is not paired with a column of the other visit")


def _long(
    table: Table, design: VisitDesign, patient: pd.Series, visit: pd.Series, patients: pd.Index
) -> tuple[Columns, dict[str, str]]:
    levels = [_level(str(wanted), visit, str(design.visit)) for wanted in (design.before, design.after)]
    if levels[0] == levels[1]:
        raise InputError(f"Before and after are both {design.visit} = {levels[0]}; choose two different visits.")
    before, after = (
        _rows_of(table, patient[visit[patient.index] == level], patients, f"at {design.visit} = {level}")
        for level in levels
    )
    names = [name for name in table.kinds if name not in (design.group, design.patient, design.visit)]
    left_out = {name: reason for name in names if (reason := _not_a_measure(name, table, design))}
    return {name: (before[name], after[name]) for name in names if name not in left_out}, left_out


def _not_a_measure(name: str, table: Table, design: VisitDesign) -> str | None:
    if name in design.ignore:
        return "is not wanted"
    if design.visit == "redcap_event_name" and (name.endswith("_complete") or name.startswith("redcap_")):
        return "is REDCap's own bookkeeping"
    return REASON_BY_KIND.get(table.kinds[name])


def _check_pairs(columns: Columns, treated: Bools, arms: tuple[str, str], design: VisitDesign) -> None:
    paired = np.any([before.notna() & after.notna() for before, after in columns.values()], axis=0)
    for arm, members in zip(arms, (treated, ~treated), strict=True):
        if columns and not (paired & members).any():
            visits = f"{design.visit} = {design.before} and {design.after}" if design.visit else listing(columns, 4)
            raise InputError(
                f"No patient has both visits ({visits}) among the {members.sum():,} with {design.group} = {arm}; "
                "check that each patient keeps one identifier, and that these are the right visits."
            )


def _changing(measure: Scored | str) -> Scored | str:
    """Age or sex, copied to every visit, describes the patient. A measure that is constant stays, to be reported."""
    if isinstance(measure, str):
        return measure
    known = ~np.isnan(measure.before + measure.after)
    is_copied = np.array_equal(measure.before[known], measure.after[known]) and np.ptp(measure.before[known]) > 0
    return "is the same at both visits in every patient" if is_copied else measure


def _complete(measures: dict[str, Scored], treated: Bools, arms: tuple[str, str], notes: list[str]) -> Visits:
    before = np.column_stack([measure.before for measure in measures.values()])
    after = np.column_stack([measure.after for measure in measures.values()])
    gaps = np.isnan(before + after)
    analysed = ~gaps.all(axis=1)
    dropped_out = ~np.isnan(before).all(axis=1) & np.isnan(after).all(axis=1)
    fates = (analysed, dropped_out, ~analysed & ~dropped_out)
    one, other = (
        Attendance(arm, *(int(fate[members].sum()) for fate in fates))
        for arm, members in zip(arms, (treated, ~treated), strict=True)
    )
    before[gaps] = after[gaps] = np.nan
    # Patients are sorted by their values, so that a seed draws the same resamples however the file is laid out.
    order = np.lexsort([*after.T, *before.T, treated])
    order = order[analysed[order]]
    levels = tuple(measure.levels for measure in measures.values())
    return Visits(tuple(measures), levels, before[order], after[order], treated[order], (one, other), tuple(notes))
