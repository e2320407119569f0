"""One cell as a number with its trimmings: a sign, thousands, a limit, a unit, a laboratory's flag."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from medsel_core.data.cells.words import UNIT, tidy

SIMPLE = r"^[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$"
_WRITTEN = re.compile(
    r"(?P<limit>[<>]=?|[≤≥])? ?(?P<sign>[-+]?)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<power>[eE][-+]?\d+)? ?(?P<unit>.*)"
)
# In threes, or as in India: 1,50,000.
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(?:(?<=,)\d\d,)*\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
AS_IN_ACCOUNTS = r"^\(([\d.,]+)\)$|^([\d.,]+)-$"  # a negative number
# A letter that ends a unit, as in mmol/L, is no flag.
_FLAG = re.compile(r"(?:(?<=\d)|(?<=%)| |(?=[(\[*!↑↓]))[(\[]?(HH?|LL?|(?i:high|low)|[*!↑↓]+)[)\]]?\*?$")
_LEADING_FLAG = re.compile(r"^([*↑↓]+|[HL](?= )) ?(.+)$")
_RAISED = re.compile("(?<=10)(?=[⁻⁰¹²³⁴-⁹]+(?:$| ))")
_BELOW = (
    "less than|lower than|under|below|unter|kleiner(?: als)?|weniger als|moins de|menos de|menor (?:de|que|a)|менее"
    r"|inf(?:\.|[eé]rieur|eriore?)? [aà]"
)
_ABOVE = (
    "(?:more|greater|higher) than|over|above|über|größer(?: als)?|mehr als|plus de|más de|ma[yi]or (?:de|que|a)|более"
    r"|sup(?:\.|[eé]rieur|eriore?)? [aà]"
)
_OTHER_FORMS = [
    (re.compile(pattern, re.I), usual)
    for pattern, usual in (
        (AS_IN_ACCOUNTS, r"-\1\2"),
        (rf"^(?:{_BELOW}) ?", "<"),
        (rf"^(?:{_ABOVE}) ?", ">"),
        (r"^(?:up to|at most|=<) ?|^(\d.*) (?:or|and) (?:less|under|below|fewer)$", r"≤\1"),
        (r"^(?:at least|=>) ?|^(\d.*) (?:or|and) (?:more|over|above|older)$", r"≥\1"),
        (r"^([\d.,]+) ?\+( .+)?$", r"≥\1\2"),
        (r"^= ?", ""),
        ("^≦", "≤"),
        ("^≧", "≥"),
        (r" ?[x×*·] ?10[\^e]([-+]?\d\d?)(?=$| [^/])", r"e\1"),  # before a stroke, as in ×10^9/L, it is the unit
    )
]


@dataclass(frozen=True)
class Written:
    """A cell that is more than a plain number."""

    digits: str | None = None  # None if it is no number
    limit: str = ""
    unit: str = ""
    is_grouped: bool = False
    flag: str = ""  # a lone H or L may yet turn out to be a unit

    @classmethod
    def of(cls, cell: str) -> Written:
        text = _RAISED.sub("^", tidy(cell))  # or else 10³ would become 103
        text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)).replace("’", "'").lstrip("'")
        text, flag = _without_flag(text)
        for form, usual in _OTHER_FORMS:
            text = form.sub(usual, text)
        parts = _WRITTEN.fullmatch(text)
        if not parts or (parts["unit"] and not UNIT.fullmatch(parts["unit"])):
            return cls()
        digits, power = parts["digits"], parts["power"] or ""
        is_grouped = not re.match(SIMPLE, digits)
        if is_grouped:
            groups = _GROUPED.fullmatch(digits)
            if not groups:
                return cls()
            digits, power = digits.replace(groups[1], ""), power or "e0"  # an exponent marks the digits as settled
        if not digits.isascii():
            return cls()
        return cls(parts["sign"] + digits + power, parts["limit"] or "", parts["unit"], is_grouped, flag)


def _without_flag(text: str) -> tuple[str, str]:
    leading = _LEADING_FLAG.match(text)
    if leading:
        return leading[2], leading[1]
    trailing = _FLAG.search(text)
    if trailing:
        return text[: trailing.start()], trailing[1]
    return text, ""


def as_numbers(texts: Iterable[str]) -> list[float]:
    """Those that are plain numbers, with either decimal mark."""
    return [float(text.replace(",", ".")) for text in texts if re.match(SIMPLE, text)]
