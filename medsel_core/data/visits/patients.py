"""Whose row is whose, which arm each patient is in, and what else describes them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats, Ints
from medsel_core.data.cohort.roles import matching_level, proposed_patient
from medsel_core.data.table import Table
from medsel_core.data.visits.design import VisitDesign
from medsel_core.data.visits.proposals import MOST_ARMS, arms_of_rows
from medsel_core.errors import InputError
from medsel_core.wording import listing, plural

EVERYONE = "all patients"


@dataclass(frozen=True, eq=False)
class Patients:
    arms: tuple[str, ...]  # the control is the last, if there are several
    arm: pd.Series  # of each patient who is analysed, as a place in `arms`
    of_row: pd.Series  # the patient of each of their rows; named after the column that says so
    in_other_arms: int

    def rows(self, where: str, among: pd.Series | None = None) -> Ints:
        """Each patient's one row `among` these, or -1."""
        patient = self.of_row if among is None else self.of_row[among[self.of_row.index]]
        twice = patient[patient.duplicated()].nunique()
        if twice:
            raise InputError(
                f"{patient.name} lists {plural(twice, 'patient')} twice or more {where}; keep one row each."
            )
        return pd.Series(patient.index, patient.to_numpy()).reindex(self.arm.index, fill_value=-1).to_numpy()


def find_patients(table: Table, design: VisitDesign) -> Patients:
    if design.group:
        arm_of_row = arms_of_rows(table, design.group, design.visit)
        arms = _chosen_arms(arm_of_row, design, design.group)
    elif design.treated or design.control:
        raise InputError("Name the group column that holds the arms.")
    else:
        arm_of_row, arms = pd.Series(EVERYONE, table.frame.index), (EVERYONE,)
    patient = _patient_of_row(table, design, arm_of_row.isin(arms))
    by_patient = arm_of_row[patient.index].groupby(patient.to_numpy())
    torn = int((by_patient.nunique() > 1).sum())
    if torn:
        raise InputError(
            f"{design.group} puts {plural(torn, 'patient')} in both arms; give each patient one arm, "
            f"and a {patient.name} of their own."
        )
    arm = by_patient.first()  # one row is enough to give the arm, since REDCap writes it at enrolment only
    chosen = arm[arm.isin(arms)].map(arms.index).astype(int)
    return Patients(arms, chosen, patient[patient.isin(chosen.index)], len(arm) - len(chosen))


def covariate_terms(
    table: Table, design: VisitDesign, patients: Patients, first_rows: Ints
) -> tuple[Floats, list[str]]:
    """Patients by terms, with notes. A gap gets a term of its own, so that it costs no patient."""
    terms, notes = [np.empty((len(first_rows), 0))], []
    if design.covariates and len(patients.arms) == 1:
        raise InputError("Covariates adjust a comparison between arms; with one arm, leave them out.")
    for name in dict.fromkeys(design.covariates):
        if table.kinds[name] not in ("number", "category"):
            raise InputError(f"{name} is neither a number nor a category, so it cannot be a covariate.")
        if name == design.visit or name in (later for _, later in design.pairs):
            raise InputError(f"{name} was not known at the first visit, so it cannot be a covariate.")
        values = _at_first_visit(table.column(name), patients, first_rows)
        gaps = values.isna()
        if gaps.all():
            raise InputError(f"{name} is empty at the first visit, so it cannot be a covariate.")
        if table.kinds[name] == "number":
            terms.append(np.column_stack([values.fillna(values.mean()), gaps]))
        else:
            terms.append(pd.get_dummies(values, dummy_na=True).to_numpy(float))
        lacking = f"; a term of its own stands for the {plural(int(gaps.sum()), 'patient')} without it"
        notes.append(f"Adjusted for {name}, as a {table.kinds[name]}{lacking if gaps.any() else ''}.")
    matrix = np.hstack(terms)
    matrix = matrix[:, np.ptp(matrix, axis=0) > 0]
    matrix = (matrix - matrix.mean(axis=0)) / matrix.std(axis=0)
    if matrix.size and _tells_arms_apart(matrix, patients):
        raise InputError(f"The arm follows from {listing(design.covariates)}; adjust for fewer covariates.")
    return matrix, notes


def _at_first_visit(column: pd.Series, patients: Patients, first_rows: Ints) -> pd.Series:
    """What never changes, such as the centre, may stand on any of a patient's rows."""
    by_patient = column[patients.of_row.index].groupby(patients.of_row.to_numpy())
    if by_patient.nunique().max() <= 1:
        return by_patient.first().reindex(patients.arm.index)
    return column.reindex(first_rows)


def _tells_arms_apart(terms: Floats, patients: Patients) -> bool:
    with_arms = np.column_stack([terms, np.eye(len(patients.arms))[patients.arm]])
    return bool(np.linalg.matrix_rank(with_arms) < np.linalg.matrix_rank(terms) + len(patients.arms))


def _chosen_arms(arm: pd.Series, design: VisitDesign, group: str) -> tuple[str, ...]:
    levels = list(arm.dropna().unique())
    treated = list(dict.fromkeys(matching_level(wanted, levels, group) for wanted in design.treated_arms))
    if design.alone:
        if len(treated) != 1 or design.control:
            raise InputError("To look at an arm alone, name one treated arm and no control.")
        return (treated[0],)
    if len(levels) < 2:
        raise InputError(
            f"{group} has only {plural(len(levels), 'arm')} in its {plural(len(arm), 'row')}; "
            "name no group to see the change in one arm, or choose the column that tells the arms apart."
        )
    others = sorted(level for level in levels if level not in treated)
    if design.control is None and not (treated and len(others) == 1):
        raise InputError(f"{group} has {len(levels):,} arms; name the control arm too, or take one arm alone.")
    control = others[0] if design.control is None else matching_level(design.control, levels, group)
    if control in treated:
        raise InputError(f"The treated and control arms of {group} are both {control}; choose two arms.")
    if not treated and len(levels) > MOST_ARMS:
        raise InputError(f"{group} has {len(levels):,} different values; choose the column that names the arm.")
    return *(treated or [level for level in others if level != control]), control


def _patient_of_row(table: Table, design: VisitDesign, needed: pd.Series) -> pd.Series:
    """Numbered from 0, and named after the column. Without one, each row is a patient."""
    name = design.patient or proposed_patient(table)
    if name is None or (name in design.ignore and not design.patient):
        return table.frame.index.to_series()
    column = table.column(name)
    unnamed = int(column[needed].isna().sum())
    if unnamed:
        raise InputError(f"The patient column {name} is empty in {plural(unnamed, 'row')}; fill it in.")
    return pd.Series(pd.factorize(column.array)[0], name=name)[column.notna()]
