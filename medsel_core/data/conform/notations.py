"""Two numbers in one cell: a pressure such as 140/90, weeks and days as 38+2, a duration as 1:35."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.data.cells.arrow import matching, plain_numbers
from medsel_core.data.conform.column import Column
from medsel_core.data.conform.scales import are_titres
from medsel_core.data.dictionary.kinds import naming

PRESSURES, FIRST_AND_SECOND = ("systolic", "diastolic"), ("first", "second")
WEEKS, HOURS, MINUTES = IMPLIED_UNITS = "decimal weeks", "decimal hours", "decimal minutes"
_PAIR = r"^(?P<first>\d{1,3}(?:[.,]\d{1,2})?) ?[/\\] ?(?P<second>\d{1,3}(?:[.,]\d{1,2})?) ?(?i:mm ?hg)?$"
_WEEKS_AND_DAYS = (
    r"(?i)^([1-4]\d|[6-9]) ?(?:\+| |(?:w(?:ks?|eeks?)?|s(?:a|sw|em)?) ?\+?) ?([0-6]) ?(?:[djt]|days?|/7)?$"
)
_CLOCK = r"(?i)^(\d{1,3}) ?[:h] ?([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:h|m|min)?$"
_HOURS_AND_MINUTES = re.compile(r"(?:(\d{1,3}) ?h(?:rs?|ours?)?)? ?(?:(\d{1,2}) ?m(?:ins?)?)?", re.I)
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
    """If the column holds 38+2 or 1:35, what each such text comes to. The entry gets the unit."""
    unit = column.known.unit if column.known else _proposed_unit(column)
    if unit not in IMPLIED_UNITS:
        return {}
    column.describe(unit=unit)
    texts = column.texts()
    if unit == WEEKS:
        found = filter(None, map(re.compile(_WEEKS_AND_DAYS).match, texts))
        return {parts[0]: f"{int(parts[1]) + int(parts[2]) / 7!r}e0" for parts in found}
    meant = {}
    for parts in filter(None, map(re.compile(_CLOCK).match, texts)):
        amount = int(parts[1]) + int(parts[2]) / 60 + float(parts[3] or 0) / 3600
        meant[parts[0]] = f"{amount * 60 if unit == MINUTES and parts[3] else amount:.12f}e0"
    for parts in filter(None, map(_HOURS_AND_MINUTES.fullmatch, texts)):
        minutes = 60 * int(parts[1] or 0) + int(parts[2] or 0)
        meant[parts[0]] = f"{minutes if unit == MINUTES else minutes / 60:.12f}e0"
    if not column.known:  # a bare 45 among these may be minutes or hours
        meant |= {text: f"[{text}]" for text in texts if text.isdecimal() and int(text)}
    return meant


def _proposed_unit(column: Column) -> str:
    sample = column.cells.drop_null().slice(0, _SAMPLE)
    if not len(sample):
        return ""
    weeks = matching(sample, _WEEKS_AND_DAYS)
    if weeks.any() and (weeks | matching(sample, r"^[1-4]\d$")).mean() > 0.5:
        return WEEKS
    if matching(sample, rf"{_CLOCK}|^\d+ ?h\pL* ?\d+ ?m\pL*$").mean() <= 0.5 or are_titres(column.texts()):
        return ""
    return MINUTES if _IN_MINUTES.search(column.name) and not _IN_HOURS.search(column.name) else HOURS
