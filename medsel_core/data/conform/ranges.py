"""Hold a column's numbers to their valid range, and to the range that a model has seen."""

from collections.abc import Iterator

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.data.conform.column import Column
from medsel_core.data.conform.suspects import (
    HIGHEST_GRADE,
    LIKE_A_CODE,
    USUAL_CODES,
    Doubt,
    codes_apart,
    doubted,
    is_short_scale,
    names_a_vital,
)
from medsel_core.data.conform.unread import few_cells
from medsel_core.data.conform.written import as_numbers
from medsel_core.data.dictionary.entries import Entry
from medsel_core.data.findings import SUSPECT, Wording
from medsel_core.data.overrides import WHOLE_RANGE, Range
from medsel_core.wording import exact, listing, number, significant

_FAR = 10  # times
_NEXT_UNIT = 4  # times; a month has a little over as many weeks
_NARROW = 25  # a range whose ends are no more times apart than this keeps well away from zero
_FEWEST_TO_SHOW_A_RANGE = 5
_LONGEST_SCALE = 10
_SUSPECTED = "{column}: {n:value} of {shown}, {why}; not changed."
_SUSPECT = Wording(SUSPECT, _SUSPECTED, "caution")
_SUSPECT_WAITS = Wording(SUSPECT, _SUSPECTED, "question")
_INVALID = Wording("invalid", "{column}: {n:value} outside the valid range ({span}) set to missing, in {rows}.")
_INVALID_BY_FILE = Wording(_INVALID.code, _INVALID.template, "caution")
OTHER_RANGE = Wording(
    "other_range",
    "{column}: most values lie outside the training range ({span}), as in another unit; convert them, or keep them "
    "as real.",
    "question",
)
_SHIFTED = Wording(
    OTHER_RANGE.code,
    "{column}: the scale ran from {span} in training, and here both of its ends lie one step away; renumber it, or "
    "keep the values as real.",
    "question",
)
_OTHER_TIME_UNIT = Wording(
    OTHER_RANGE.code,
    "{column}: the median follow-up is {here}, against {before} in training, as in another unit of time; convert it "
    "with a formula, or keep it as real.",
    "question",
)


def checked(column: Column, numbers: Floats) -> Floats:
    """Suspect values are pointed out, and never changed unasked."""
    if column.known and column.known.seen:
        _check_new(column, numbers, column.known.seen)
        return numbers
    if column.known and column.known.median_follow_up:
        _check_time_unit(column, numbers, column.known.median_follow_up)
    if column.entry.valid:
        numbers = _within(column, numbers, column.entry.valid)
    trusted = numbers[~np.isnan(numbers)]
    for values, why in list(doubted(column.name, trusted)):
        unsettled = _raise(column, numbers, values, why)
        if unsettled:
            trusted = trusted[~np.isin(trusted, unsettled)]
    if len(trusted):
        column.describe(seen=(float(trusted.min()), float(trusted.max())))
    if column.raw.labels and len(np.unique(trusted)) == 2:
        column.describe(spellings=tuple((label, code) for code, label in column.raw.labels.items()))
    return numbers


def _within(column: Column, numbers: Floats, valid: Range) -> Floats:
    """REDCap lets a value past its limits once it is confirmed, so a file's range may cost a true extreme."""
    invalid = _outside(numbers, valid) & ~np.isin(numbers, as_numbers(column.edits.real))
    rows, texts = column.rows[invalid], list(map(exact, np.unique(numbers[invalid])))
    if texts and valid == column.declared.valid:
        answers = [column.answer("Declare missing", "missing", texts), column.answer("Keep as real", "real", texts)]
        column.report(_INVALID_BY_FILE, rows, answers, n=len(rows), span=span(valid))
    elif texts:
        column.report(_INVALID, rows, n=len(rows), span=span(valid))
    return np.where(invalid, np.nan, numbers)


def _check_new(column: Column, numbers: Floats, seen: tuple[float, float]) -> None:
    """A doubt about the whole column displaces those about its values, since 99 in another unit is no code."""
    outside = _outside(numbers, seen)
    if not (outside.any() or column.entry.valid):
        return
    is_measured = ~np.isnan(numbers) & ~np.isin(numbers, [0, *USUAL_CODES])
    is_elsewhere = is_measured.sum() >= _FEWEST_TO_SHOW_A_RANGE and outside[is_measured].mean() > 0.5
    if WHOLE_RANGE not in column.edits.real and (is_elsewhere or _is_shifted(numbers, seen)):
        keep = column.answer("Keep as real", "real", [WHOLE_RANGE])
        column.report(
            OTHER_RANGE if is_elsewhere else _SHIFTED, column.rows[~np.isnan(numbers)], [keep], span=span(seen)
        )
        return
    for values, why in doubted_beyond(column.entry, numbers):
        _raise(column, numbers, values, why)


def _check_time_unit(column: Column, times: Floats, before: float) -> None:
    """A horizon of 60 months would otherwise be read as 60 days."""
    known = ~np.isnan(times)
    if known.sum() < _FEWEST_TO_SHOW_A_RANGE or WHOLE_RANGE in column.edits.real:
        return
    here = float(np.median(times[known]))
    if not before / _NEXT_UNIT < here < before * _NEXT_UNIT:
        keep = column.answer("Keep as real", "real", [WHOLE_RANGE])
        column.report(_OTHER_TIME_UNIT, column.rows[known], [keep], here=number(here), before=exact(before))


def _is_shifted(numbers: Floats, seen: tuple[float, float]) -> bool:
    """As 0 to 4 is from 1 to 5. Only a scale that starts at 0 or 1 is numbered in both ways."""
    low, high = seen
    if low not in (0, 1) or high not in range(2, _LONGEST_SCALE + 1):
        return False
    step = -1 if low else 1
    return np.unique(numbers[~np.isnan(numbers)]).tolist() == np.arange(low + step, high + step + 1).tolist()


def _raise(column: Column, numbers: Floats, values: list[float], why: str) -> list[float]:
    """Returns those that the user has not vouched for."""
    real = as_numbers(column.edits.real)
    vouched = [value for value in values if value in real]
    if vouched:
        column.count(np.isin(numbers, vouched).sum(), f"of {_listed(vouched)} confirmed as real")
    rest = [value for value in values if value not in real]
    if rest:
        texts, rows = list(map(exact, rest)), column.rows[np.isin(numbers, rest)]
        answers = [column.answer("Declare missing", "missing", texts), column.answer("Keep as real", "real", texts)]
        waits = column.known or (why == LIKE_A_CODE and len(rows) > few_cells(column))
        wording = _SUSPECT_WAITS if waits else _SUSPECT
        column.report(wording, rows, answers, n=len(rows), values=texts, shown=_listed(rest), why=why)
    return rest


def doubted_beyond(entry: Entry, numbers: Floats) -> Iterator[Doubt]:
    """By the training range, and so alike for one patient and for many."""
    seen, valid = entry.seen, entry.valid
    assert seen
    outside = np.unique(numbers[_outside(numbers, seen)])
    codes = [code for code in outside[np.isin(outside, USUAL_CODES)].tolist() if _is_a_code(code, seen)]
    if codes:
        yield codes, LIKE_A_CODE
    if valid:
        far, why = numbers[_outside(numbers, valid)], f"outside the valid range ({span(valid)})"
    else:
        far = outside[_outside(outside, plausible_range(seen))]
        far = far[far != 0] if _may_be_zero(entry) else far
        why = "far outside the training range, like a slip or another unit"
    far = np.setdiff1d(far, codes)
    if len(far):
        yield far.tolist(), why


def _may_be_zero(entry: Entry) -> bool:
    """A count or a grade may, although training began at 1, 2 or 3."""
    assert entry.seen
    low, high = entry.seen
    return low in range(1, HIGHEST_GRADE + 1) and high % 1 == 0 and not names_a_vital(entry.name)


def _is_a_code(code: float, seen: tuple[float, float]) -> bool:
    """For one of the usual codes that lies outside the range seen."""
    if is_short_scale(np.array(seen)) or code >= max(999, seen[1]):
        return True
    return code in codes_apart(*np.unique([*np.linspace(*seen, 9), code], return_counts=True))


def plausible_range(seen: tuple[float, float]) -> tuple[float, float]:
    """Each side goes by its own end of the range, so that a slip in training leaves the other side alone."""
    low, high = seen
    widest = _FAR * max(-low, high)
    is_narrow = low > 0 and high <= _NARROW * low
    # 3 times catches glucose in mmol/L for mg/dL. What hardly varies gets less, which catches °F for °C.
    room = float(np.clip((high / low) ** 3, 1.5, 3)) if is_narrow and low > HIGHEST_GRADE else 3
    if is_narrow:
        lowest = low / room
    elif low > high / _FAR**2:
        lowest = low / _FAR
    else:
        lowest = -widest if low < 0 else 0.0
    highest = room * high if is_narrow and high > HIGHEST_GRADE else widest
    return significant(lowest, 3), significant(highest, 3)


def usable_values(entry: Entry) -> str:
    """The numbers that were seen, and those for which a new patient gets a decision, in words."""
    assert entry.seen
    ends = entry.valid or plausible_range(entry.seen)
    unit = f" {entry.unit}" if entry.unit not in entry.name else ""
    zero = "0 or " if not entry.valid and _may_be_zero(entry) and ends[0] and ends[0] > 0 else ""
    low, high = (significant(end, 3) for end in entry.seen)
    return f"{span((low, high))}{unit} (valid {zero}{span(ends)})"


def span(ends: Range) -> str:
    low, high = ends
    if low is None or high is None:
        return f"{exact(low)} or more" if low is not None else f"up to {exact(np.inf if high is None else high)}"
    return f"{exact(low)} to {exact(high)}"


def _outside(numbers: Floats, ends: Range) -> Bools:
    low, high = ends
    return (numbers < (-np.inf if low is None else low)) | (numbers > (np.inf if high is None else high))


def _listed(values: list[float]) -> str:
    return listing((number(value, 6) for value in values), last="or")
