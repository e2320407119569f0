"""Whose each row is. Rows of one patient that pass for several patients make noise look like skill."""

import math

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats, Ints
from medsel_core.data.cohort.roles import Roles, proposed_patient
from medsel_core.data.dictionary.kinds import PATIENT_NAME
from medsel_core.data.findings import Answer
from medsel_core.data.overrides import Kind
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.wording import plural

_BEYOND_CHANCE = 1e-4
_MANY_GAPS = 0.2
_FEWEST_PATIENTS = 5
_MOST_DIAGNOSES = 20
_DITTO = (
    '"',
    "''",
    "”",
    "“",
    "„",
    "〃",
    '-"-',
    "-//-",
    "ditto",
    "Ditto",
    "dto.",
    "idem",
    "Idem",
    "s.o.",
    "то же",
    "同上",
)


class WhoseRows(InputError):
    """Only the user can say whether a row without an ID belongs to the patient above it."""

    def __init__(self, name: str, column: pd.Series) -> None:
        super().__init__(
            f"{name} is filled in only {column.count():,} of {len(column):,} rows, as if typed on each patient's first "
            "row; make it the patient column if the rows below belong to that patient, or else leave it out."
        )
        self.answers = (
            Answer("The rows below are the same patient", "patient", name),
            Answer("Each row is a patient", "ignore", (name,)),
        )


def identifiers(table: Table, roles: Roles) -> list[str]:
    """Those to which the user has given no other part."""
    return [name for name, kind in table.kinds.items() if kind == "identifier" and name not in _placed(roles)]


def patient_column(table: Table, roles: Roles, ill: pd.Series) -> str | None:
    """`ill` holds the rows that are analysed."""
    if roles.patient == roles.outcome:
        raise InputError(f"{roles.outcome} cannot be both the outcome and the patient column; choose another for one.")
    if roles.patient is not None:
        table.column(roles.patient)
        return roles.patient
    proposed = proposed_patient(table)
    if proposed:
        return None if proposed in _placed(roles) else proposed
    for name, kind in table.kinds.items():
        if kind != "date" and name not in _placed(roles) and _names_patients(table.frame[name], kind, ill):
            return name
    return None


def _placed(roles: Roles) -> tuple[str, ...]:
    return (*roles.outcome_columns, *roles.dividers, *roles.ignore, *roles.keep)


def _names_patients(column: pd.Series, kind: Kind, ill: pd.Series) -> bool:
    """By its values, so that it shows under any name. One that seems typed on first rows only is asked about."""
    if kind == "number" and (column.to_numpy() % 1 > 0).any():
        return False
    column = _without_dittos(column)
    analysed = column if len(ill) == len(column) else column[ill.index]
    if not analysed.hasnans:
        is_candidate = kind == "identifier" or _is_laid_out_as_codes(analysed, kind, ill)
        return is_candidate and _keeps_its_outcome(analysed, ill, mostly=kind != "number")
    is_named = kind == "identifier" and bool(PATIENT_NAME.fullmatch(str(column.name)))
    if not (column.dropna().is_unique and _is_on_first_rows(column, ill, is_named)):
        return False
    if kind == "identifier" or _keeps_its_outcome(column.ffill()[ill.index], ill):
        raise WhoseRows(str(column.name), column)
    return False


def _without_dittos(column: pd.Series) -> pd.Series:
    return column if pd.api.types.is_numeric_dtype(column) else column.mask(column.isin(_DITTO))


def _is_laid_out_as_codes(column: pd.Series, kind: Kind, ill: pd.Series) -> bool:
    """As short codes for patients are. A diagnosis has fewer values, and a marker changes the outcome once."""
    block, values = pd.factorize(column.array)
    if not 2 * _FEWEST_PATIENTS <= len(values) < len(block):
        return False
    if (np.diff(block) < 0).any():  # not in blocks, but perhaps visit by visit
        if pd.Index(np.asarray(values)).is_monotonic_increasing:
            return True
        return _are_regular(np.bincount(block)) and (kind != "number" or _are_evenly_spaced(np.asarray(values)))
    changes = int(np.count_nonzero(np.diff(ill.to_numpy(int))))
    return _are_regular(np.bincount(block)) or (len(values) > _MOST_DIAGNOSES and (kind != "number" or changes > 1))


def _are_evenly_spaced(values: Floats) -> bool:
    steps = np.diff(np.sort(values))
    return bool((steps == steps.min()).mean() >= 0.8)


def patients_in(column: pd.Series, ill: pd.Series) -> tuple[pd.Series, list[str]]:
    """The patient of each analysed row, with a note if an ID had to be carried down."""
    column = _without_dittos(column)
    unnamed = int(column[ill.index].isna().sum())
    if not unnamed:
        return column[ill.index], []
    if _is_on_first_rows(column, ill, is_named=True):
        note = f"{column.name} is empty in {plural(unnamed, 'row')}; each counts for the patient named above it."
        return column.ffill()[ill.index], [note]
    raise InputError(
        f"The patient column {column.name} is empty in {plural(unnamed, 'row')}; fill it in, so that no patient "
        "is tested on their own data, or leave the column out if each row is a patient."
    )


def _is_on_first_rows(column: pd.Series, ill: pd.Series, is_named: bool) -> bool:
    """Unlike an identifier that only some patients have, such as a biopsy number."""
    filled = column.notna().to_numpy()
    if not filled[0] or filled.sum() < _FEWEST_PATIENTS:
        return False
    if is_named and 1 - filled.mean() >= _MANY_GAPS:
        return True
    block = pd.Series(filled.cumsum(), column.index)
    return _are_regular(np.bincount(block)[1:]) or _changes_only_between(block[ill.index], ill)


def _are_regular(sizes: Ints) -> bool:
    usual = np.bincount(sizes).argmax()
    return bool(usual > 1 and (sizes == usual).mean() >= 0.8)


def _changes_only_between(block: pd.Series, ill: pd.Series) -> bool:
    """Whether the outcome changes only where a block starts, beyond chance."""
    starts, changes = np.diff(block) != 0, np.diff(ill.to_numpy(int)) != 0
    return bool(not (changes & ~starts).any() and starts.mean() ** changes.sum() < _BEYOND_CHANCE)


def _keeps_its_outcome(column: pd.Series, ill: pd.Series, mostly: bool = False) -> bool:
    """Whether rows that share a value share their outcome, beyond chance. A strong marker's rows `mostly` do."""
    repeats = len(column) - column.nunique()
    if not repeats:
        return False
    share, groups = ill.mean(), ill.groupby(column.to_numpy()).agg(["size", "mean"])
    if not groups["mean"].isin([0, 1]).all():
        return mostly and _mostly_agree(groups["size"].to_numpy(), groups["mean"].to_numpy(), share)
    with np.errstate(divide="ignore"):
        chance = np.log(share ** groups["size"] + (1 - share) ** groups["size"]).sum()
    return bool(chance < math.log(_BEYOND_CHANCE))


def _mostly_agree(sizes: Ints, shares: Floats, share: float) -> bool:
    """As a patient's visits or two eyes do, and the patients of a ward do not. By the intraclass correlation."""
    variance = share * (1 - share)
    within = (sizes * shares * (1 - shares)).sum() / (sizes - 1).sum()
    correlation, pairs = 1 - within / variance, (sizes - 1).sum()
    return bool(correlation > 0.5 and correlation * math.sqrt(pairs * min(1, 8 * variance)) > 4)
