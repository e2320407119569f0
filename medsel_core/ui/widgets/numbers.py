"""Read a typed number. A browser's own number box drops a decimal comma, and so turns 0,2 into 2."""

import math
import re
from typing import TYPE_CHECKING

from medsel_core.errors import InputError

if TYPE_CHECKING:
    from pandas import Series

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?P<mark>[,. '])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?")
_ONE_POINT = re.compile(r"[^., ']*\.\d*")
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_SIGNS = str.maketrans("\u2212\u2019\u066b\uff0e\uff0c\u00a0\u202f", "-'..,  ")


def typed_number(text: str, whole: bool = False, low: float | None = None, high: float | None = None) -> float:
    """With a decimal point or comma. Where the comma could mark either decimals or thousands, it is not guessed."""
    digits = text.strip().translate(_SIGNS)
    readings = _readings(digits)
    if not readings:
        raise InputError(f"“{text}” is not a number.")
    if whole:
        readings = [int(value) for value in readings if value.is_integer()]
        if not readings:
            raise InputError(f"“{text}” is not a whole number.")
    allowed = [value for value in readings if (low is None or value >= low) and (high is None or value <= high)]
    if not allowed:
        raise InputError(f"“{text}” is out of range: {_range(low, high)}.")
    if len(allowed) > 1:
        raise InputError(f"“{text}” could be {number_text(allowed[0])} or {number_text(allowed[1])}; type one of them.")
    return allowed[0]


def without_commas(text: str, values: Series) -> str:
    """A comma between digits may part two limits or mark decimals. The column's own values say which."""

    def read(found: re.Match[str]) -> str:
        parts = found[0].split(",")
        limits = list(map(float, parts))
        as_list, as_decimal = "; ".join(parts), ".".join(parts)
        could_be_list = limits == sorted(set(limits)) and values.min() < limits[0] and limits[-1] <= values.max()
        if len(parts) > 2 or "." in found[0]:
            return as_list
        if not could_be_list:
            return as_decimal
        if len(parts[1]) > 1 and (values % 1 == 0).all():
            return as_list
        raise InputError(f"“{found[0]}” could be one limit or two; type {as_decimal} or {as_list}.")

    return re.sub(r"-?\d+(\.\d+)?(,\d+(\.\d+)?)+", read, text)


def number_text(value: float | None) -> str:
    return "" if value is None else f"{value:.12g}"


def _readings(digits: str) -> list[float]:
    spellings = [digits.replace(",", ".")]
    grouped = _GROUPED.fullmatch(digits)
    if grouped and not _ONE_POINT.fullmatch(digits):
        spellings.append(digits.replace(grouped["mark"], "").replace(",", "."))
    values = [float(spelling) for spelling in spellings if _PLAIN.fullmatch(spelling)]
    return [value for value in values if math.isfinite(value)]


def _range(low: float | None, high: float | None) -> str:
    if low is None:
        return f"at most {number_text(high)}"
    return f"at least {number_text(low)}" if high is None else f"from {number_text(low)} to {number_text(high)}"
