"""What a part of a formula can be worth, and how one sort of value is taken as another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats
from medsel_core.data.conform.levels import YES_NO
from medsel_core.wording import as_text, listing

# A number or date (one, or an array), a `Truth`, a `pd.Categorical`, a typed text, or a typed list.
Value = Any

_TRUTHS = {word: float(meaning == "yes") for word, meaning in YES_NO.items()}
_TRUTHS |= dict.fromkeys(("1", "present", "positive", "pos", "checked"), 1.0)
_TRUTHS |= dict.fromkeys(("0", "absent", "negative", "neg", "unchecked"), 0.0)
_DIGITS = 12


class Unfit(Exception):
    """A value cannot be used so. The evaluator adds the place."""


@dataclass(frozen=True, eq=False)
class Truth:
    values: Floats  # 1, 0 or NaN

    @classmethod
    def of(cls, holds: Bools, gaps: Bools) -> Truth:
        return cls(np.where(gaps, np.nan, holds))


def from_column(column: pd.Series) -> Value:
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(float, na_value=np.nan)
    if pd.api.types.is_datetime64_dtype(column):
        return column.to_numpy("datetime64[us]")
    levels = pd.Categorical(column)
    return levels.rename_categories(as_text)


def to_column(value: Value, rows: int) -> Floats | pd.Categorical:
    if is_date(value):
        return np.broadcast_to(value, rows).copy()
    if isinstance(value, Truth | str | pd.Categorical):
        found = levels(value)
        return found if len(found) == rows else found.take(np.zeros(rows, int))
    return np.broadcast_to(settled(number(value)), rows).copy()


def is_date(value: Value) -> bool:
    return isinstance(value, np.ndarray | np.datetime64) and value.dtype.kind == "M"


def is_words(value: Value) -> bool:
    return isinstance(value, str | pd.Categorical)


def gaps(value: Value) -> Bools:
    return pd.isna(value.values if isinstance(value, Truth) else single(value))


def single(value: Value) -> Value:
    if isinstance(value, list):
        raise Unfit("a list belongs after “in”; write a decimal number with a point, as in 1.5.")
    return value


def sense(level: str) -> float | str:
    """1 for a word that means yes, 0 for one that means no, and otherwise the word."""
    return _TRUTHS.get(level.casefold(), level)


def number(value: Value) -> Floats:
    """Yes counts 1 and no counts 0."""
    if isinstance(value, Truth):
        return value.values
    if is_date(value):
        raise Unfit("a date is not a number; use days(from, to), years(from, to) or year(date).")
    if not is_words(single(value)):
        return value
    found = levels(value)
    known = [sense(level) for level in found.categories]
    numbers = pd.to_numeric(np.array(known, object), errors="coerce").astype(float)
    looked_up = np.append(numbers, np.nan)[found.codes]
    if (np.isnan(looked_up) & (found.codes >= 0)).any():
        raise Unfit('this holds words, not numbers or yes and no; compare it with a level, as in sex == "female".')
    return looked_up[0] if isinstance(value, str) else looked_up


def truth(value: Value) -> Floats:
    found = number(value)
    if not (np.isnan(found) | (found == 0) | (found == 1)).all():
        raise Unfit("yes or no is needed here, and this holds other numbers than 0 and 1; compare it, as in x > 0.")
    return found


def date(value: Value) -> np.ndarray:
    if is_date(value):
        return value
    if isinstance(value, str):
        typed = pd.to_datetime(value, format="ISO8601", errors="coerce")
        if pd.notna(typed):
            return typed.tz_localize(None).as_unit("us").to_numpy()
    elif np.all(gaps(value)):  # an empty column has no kind
        return np.full(np.shape(gaps(value)), np.datetime64("NaT", "us"))
    raise Unfit('a date is needed here; use a date column, or type one as "2024-01-31".')


def levels(value: Value) -> pd.Categorical:
    """Of one row, where the value is the same for all."""
    if isinstance(value, pd.Categorical):
        return value
    if isinstance(value, str):
        return pd.Categorical([value])
    if isinstance(value, Truth):
        codes = np.nan_to_num(np.atleast_1d(value.values), nan=-1).astype(int)
        return pd.Categorical.from_codes(codes, ["no", "yes"])
    return pd.Categorical(np.atleast_1d(number(value))).rename_categories(as_text)


def recoded(column: pd.Categorical, names: Sequence[str], order: Sequence[str]) -> np.ndarray:
    """Each row's place in `order`, where `names` gives the new name of each level; -1 for a gap."""
    return np.append(pd.Index(order).get_indexer(names), -1)[column.codes]


def constant(value: Value) -> float:
    if not isinstance(value, float):
        raise Unfit("a typed number is needed here.")
    return value


def settled(numbers: Floats) -> Floats:
    """Without the last bits' noise, so that 1.4 - 1.1 reaches a limit of 0.3 as it does by hand."""
    with np.errstate(all="ignore"):
        decimals = _DIGITS - 1 - np.floor(np.log10(np.abs(numbers)))
        scale = 10.0**decimals
        return np.where((decimals > 0) & (decimals <= 22), np.round(numbers * scale) / scale, numbers)


def no_such_level(typed: str, known: Sequence[str]) -> Unfit:
    # A long list may be of patients' own values.
    offered = f"choose {listing(known, last='or')}" if 0 < len(known) <= 12 else "check its spelling"
    return Unfit(f"there is no level “{typed}”; {offered}.")
