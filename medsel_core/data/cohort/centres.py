"""Where and when each patient was seen. These columns divide the patients for validation, and never predict."""

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.wording import as_text, plural

_MOST_CENTRES, _FEWEST_IN_A_CENTRE = 200, 5  # the latter on average
_EARLIER_SHARE = 2 / 3


def check_dividers(table: Table, roles: Roles) -> None:
    for name in roles.dividers:
        table.column(name)
        # The start of follow-up may well tell earlier patients from later ones.
        if name in (roles.outcome, roles.time, roles.patient) or name == roles.start == roles.centre:
            raise InputError(f"{name} already has another part, so it cannot divide the patients; choose another.")
        if name in roles.keep:
            raise InputError(f"{name} divides the patients for validation, so it cannot be put back as a predictor.")
    table.check_labels([roles.centre])
    table.check_settled([roles.split_by])
    if roles.centre:
        centres = table.frame[roles.centre].nunique()
        if not 2 <= centres <= min(_MOST_CENTRES, len(table.frame) / _FEWEST_IN_A_CENTRE):
            raise InputError(
                f"{roles.centre} has {plural(centres, 'different value')} in {plural(len(table.frame), 'row')}; "
                f"choose a column that names from 2 to {_MOST_CENTRES} centres, each with several patients."
            )
    if roles.split_by:
        divided_in_time(table.frame[roles.split_by], roles.split_at)
    elif roles.split_at:
        raise InputError("A split by date needs the column that holds the date; name that too.")


def divider_reasons(candidates: pd.DataFrame, roles: Roles) -> dict[str, str]:
    """Why these columns may not predict. A centre's code or country is the centre under another name."""
    reasons = {}
    if roles.centre:
        centre = candidates[roles.centre]
        varies_within = candidates.groupby(centre, observed=True).nunique(dropna=False).max() > 1
        for name in candidates.columns.intersection(varies_within.index[~varies_within]):
            if name not in roles.keep and candidates[name].nunique() > 1:
                reasons[name] = f"follows from {roles.centre}"
        reasons[roles.centre] = "names the centre"
    if roles.split_by and roles.split_by in candidates:
        reasons.setdefault(roles.split_by, "divides earlier from later patients")
    return reasons


def divided_in_time(column: pd.Series, at: str | None) -> tuple[Bools, Bools, str]:
    """The earlier rows, the later ones, and where the later begin: `at`, or else after about two thirds."""
    is_date = pd.api.types.is_datetime64_any_dtype(column)
    if not (is_date or pd.api.types.is_float_dtype(column)) or column.nunique() < 2:
        raise InputError(f"{column.name} cannot order the patients in time; choose a date, or a number such as a year.")
    if is_date:
        column = column.dt.tz_localize(None).dt.normalize()
    if at is None:
        counts = column.value_counts(normalize=True).sort_index()
        start = (counts.cumsum().shift() - _EARLIER_SHARE).abs().idxmin()
    else:
        start = pd.to_datetime(at, format="ISO8601", errors="coerce") if is_date else pd.to_numeric(at, errors="coerce")
    if pd.isna(start) or getattr(start, "tzinfo", None):
        raise InputError(
            f"Say where the later patients begin as {'a date like 2020-12-31' if is_date else 'a number'}."
        )
    earlier, later = (column < start).to_numpy(), (column >= start).to_numpy()
    text = f"{start:%Y-%m-%d}" if is_date else as_text(start)
    if not (earlier.any() and later.any()):
        raise InputError(f"All patients lie on one side of {text} in {column.name}; split them elsewhere.")
    return earlier, later, text


def with_reused_numbers_parted(outcomes: YesNo, centre: pd.Series) -> tuple[YesNo, list[str]]:
    """Centres reuse patient numbers. One number is one patient only if outcomes agree across centres beyond chance."""
    rows = pd.DataFrame({"patient": outcomes.patient, "centre": pd.factorize(centre)[0], "truth": outcomes.truth})
    stays = rows.drop_duplicates(["patient", "centre"])
    before = stays.groupby("patient")["truth"].shift().dropna()
    by_chance = 1 - np.square(stays["truth"].value_counts(normalize=True)).sum()
    if before.empty or (before != stays["truth"][before.index]).mean() < by_chance / 2:
        return outcomes, []
    note = f"The centres reuse patient numbers, so one number in two centres of {centre.name} counts as two patients."
    return outcomes.regrouped(rows.groupby(["patient", "centre"]).ngroup()), [note]
