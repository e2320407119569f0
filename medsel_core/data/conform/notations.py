"""Two numbers in one cell: a pressure such as 140/90, weeks and days as 38+2, a duration as 1:35, or 7 lb 3 oz."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.data.cells.arrow import matching, plain_numbers
from medsel_core.data.conform.column import Column
from medsel_core.data.conform.scales import are_titres
from medsel_core.data.dictionary.kinds import naming

PRESSURES, FIRST_AND_SECOND = ("systolic", "diastolic"), ("first", "second")
WEEKS, HOURS, MINUTES = "decimal weeks", "decimal hours", "decimal minutes"
_PAIR = r"^(?P<first>\d{1,3}(?:[.,]\d{1,2})?) ?[/\\] ?(?P<second>\d{1,3}(?:[.,]\d{1,2})?) ?(?i:mm ?hg)?$"
_WEEKS_AND_DAYS = (
    r"(?i)^([1-4]\d|[6-9]) ?(?:\+| |(?:w(?:ks?|eeks?)?|s(?:a|sw|em)?) ?\+?) ?([0-6]) ?(?:[djt]|days?|/7)?$"
)
_CLOCK = r"(?i)^(\d{1,3}) ?[:h] ?([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:h|m|min)?$"
# How a unit and its parts are written, and how many parts it has.
_TWO_UNITS = {
    WEEKS: ("w|wks?|weeks?|s|sa|ssw|sem", "[djt]|days?", 7),
    HOURS: ("h|hrs?|hours?", "m|mins?", 60),
    "decimal years": ("y|yrs?|years?|j|jahre?|a|ans?|años?", "m|mos?|months?|monate?|mois|mes|meses", 12),
    "decimal pounds": ("lbs?", "oz", 16),
    "decimal feet": ("['’′]|ft", "[\"”″]|''|in", 12),
}
IMPLIED_UNITS = MINUTES, *_TWO_UNITS
_IN_MINUTES = naming(r"min|mins|minutes|mm?:ss")
_IN_HOURS = naming(r"h|hh|hours?")
_SAMPLE = 500


def pair_parts(cells: pa.Array) -> tuple[str, ...]:
    """Names for the halves of cells such as 140/90. Titres, visual acuities and other fractions have none."""
    sample = cells.drop_null().slice(0, _SAMPLE)
    is_pair = matching(sample, _PAIR)
    if not len(sample) or is_pair.mean() < 0.5:
        return ()
    first, second = (plain_numbers(pc.replace_substring(half, ",", ".")) for half in halves(sample.filter(is_pair)))
    assert first is not None and second is not None
    if 70 <= np.median(first) <= 260 and 30 <= np.median(second) <= np.median(first) - 20:
        return PRESSURES
    return FIRST_AND_SECOND if min(len(set(first)), len(set(second))) > 12 else ()


def halves(cells: pa.Array) -> list[pa.Array]:
    """A cell that is no pair stays whole in both halves, marked so that it cannot pass for a number."""
    pairs = pc.extract_regex(cells, _PAIR)
    whole = pc.replace_substring_regex(cells, r"^(.*\d.*)$", r"[\1]")
    return [pc.coalesce(half, whole) for half in pairs.flatten()]


def unmarked(half: str) -> str:
    """Such a cell as the file has it."""
    return half[1:-1] if half.startswith("[") and half.endswith("]") else half


def durations(column: Column) -> dict[str, str]:
    """If the column holds 38+2, 1:35 or 3y 2m, what each such text comes to. The entry gets the unit."""
    unit = column.known.unit if column.known else _proposed_unit(column)
    if unit not in IMPLIED_UNITS:
        return {}
    column.describe(unit=unit)
    texts, larger = column.texts(), HOURS if unit == MINUTES else unit
    amounts = {}
    for parts in filter(None, map(re.compile(_in_two_units(larger)).match, texts)):
        amount = int(parts[1] or 0) + int(parts[2] or 0) / _TWO_UNITS[larger][2]
        amounts[parts[0]] = amount * 60 if unit == MINUTES else amount
    if unit == WEEKS:
        found = filter(None, map(re.compile(_WEEKS_AND_DAYS).match, texts))
        amounts |= {parts[0]: int(parts[1]) + int(parts[2]) / 7 for parts in found}
        return {text: f"{amount!r}e0" for text, amount in amounts.items()}
    for parts in filter(None, map(re.compile(_CLOCK).match, texts if larger == HOURS else ())):
        amount = int(parts[1]) + int(parts[2]) / 60 + float(parts[3] or 0) / 3600
        is_in_hours = parts[3] or "h" in parts[0].lower()
        amounts[parts[0]] = amount * 60 if unit == MINUTES and is_in_hours else amount
    meant = {text: f"{amount:.12f}e0" for text, amount in amounts.items()}
    if not column.known:  # a bare 45 among these may be in either unit
        meant |= {text: f"[{text}]" for text in texts if text.isdecimal() and int(text)}
    return meant


def _in_two_units(unit: str, optional: str = "?") -> str:
    larger, smaller, _ = _TWO_UNITS[unit]
    return rf"(?i)^(?:(\d{{1,3}}) ?(?:{larger}),?){optional} ?(?:(\d{{1,3}}) ?(?:{smaller})){optional}$"


def _proposed_unit(column: Column) -> str:
    sample = column.cells.drop_null().slice(0, _SAMPLE)
    if not matching(sample, r"\d[^\d.,]+\d").any():
        return ""
    weeks = matching(sample, _WEEKS_AND_DAYS)
    if weeks.any() and (weeks | matching(sample, r"^[1-4]\d$")).mean() > 0.5:
        return WEEKS
    for unit in _TWO_UNITS:
        is_clock = matching(sample, _CLOCK) & (unit == HOURS)
        has_both = (is_clock | matching(sample, _in_two_units(unit, optional=""))).any()
        if has_both and (is_clock | matching(sample, _in_two_units(unit))).mean() > 0.5:
            in_minutes = unit == HOURS and _IN_MINUTES.search(column.name) and not _IN_HOURS.search(column.name)
            return "" if are_titres(column.texts()) else MINUTES if in_minutes else unit
    return ""
