"""One cell as a number with its trimmings: a sign, thousands, a limit, a unit."""

import re
import unicodedata
from dataclasses import dataclass

from medsel_core.data.cells.words import UNIT, tidy

SIMPLE = r"^[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$"
_WRITTEN = re.compile(
    r"(?P<limit>[<>]=?|[≤≥])? ?(?P<sign>[-+]?)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<power>[eE][-+]?\d+)? ?(?P<unit>.*)"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


@dataclass(frozen=True)
class Written:
    """A cell that is more than a plain number."""

    digits: str | None = None  # None if it is no number
    limit: str = ""
    unit: str = ""
    is_grouped: bool = False

    @classmethod
    def of(cls, cell: str) -> "Written":
        text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", tidy(cell))).replace("’", "'").lstrip("'")
        text = re.sub(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", text)
        parts = _WRITTEN.fullmatch(text)
        if not parts or (parts["unit"] and not UNIT.fullmatch(parts["unit"])):
            return cls()
        digits, grouped = parts["digits"], False
        if not re.match(SIMPLE, digits):
            if not (groups := _GROUPED.fullmatch(digits)):
                return cls()
            digits, grouped = digits.replace(groups[1], ""), True
        digits = parts["sign"] + digits + (parts["power"] or "e0" * grouped)
        return cls(digits, parts["limit"] or "", parts["unit"], grouped) if digits.isascii() else cls()
