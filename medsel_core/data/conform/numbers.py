"""Numbers as they are typed: either decimal mark, thousands, detection limits, flags, units and stray words."""

import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Bools, Floats
from medsel_core.data.cells.arrow import matching, truth_values
from medsel_core.data.cells.words import NO_RESULT, TICK, UNDETECTED, folded, is_a_visit
from medsel_core.data.conform import notations, unread
from medsel_core.data.conform.column import Column
from medsel_core.data.conform.levels import are_yes_and_no
from medsel_core.data.conform.marks import IN_DOUBT, Marks
from medsel_core.data.conform.missing import without_numbers
from medsel_core.data.conform.scales import usual_order
from medsel_core.data.conform.written import AS_IN_ACCOUNTS, SIMPLE, Written, as_numbers
from medsel_core.data.dictionary.kinds import names_a_person
from medsel_core.data.findings import Wording
from medsel_core.data.overrides import AS_MISSING, Kind
from medsel_core.errors import InputError
from medsel_core.wording import exact

_FAR = 10  # times
_FEW_STEPS = 12
_LIST = re.compile(r"\d{1,2}(, ?\d{1,2}){2,}")
_FAR_THOUSANDS = Wording(
    "far_thousands",
    "{column}: as thousands, the numbers in {rows} would lie far above the rest; say whether they are fractions typed "
    "with the other mark.",
    "question",
)
_WORDS_AS_LEVELS = Wording(
    "words_as_levels", "{column}: read as a category, as it has a word as often as any of its numbers."
)


def read_numbers(column: Column, kind: Kind | None, marks: Marks) -> Floats | None:
    """None if the column holds no numbers, which it always does where that is its `kind`."""
    if kind == "number" and (codes := [text for text in column.edits.meanings if as_numbers([text])]):
        raise InputError(f"medsel takes {column.entry.name} as a number, so its {codes[0]} is no level to match.")
    if column.plain is not None and (not column.is_text or marks.points_are_plain(column)):
        numbers = column.plain
    elif kind == "number" and (truths := truth_values(column.cells)) is not None:
        numbers = truths
    else:
        if kind != "number" and column.plain is None and (kind == "date" or names_a_person(column.name)):
            return None
        typed = _TypedNumbers(column)
        if kind != "number" and column.plain is None and not typed.are_numbers():
            return None
        numbers = typed.values(marks)
    if not np.isfinite(numbers).all():
        if not column.is_text:
            unread.report_marked(column, numbers)
        elif column.plain is not None:
            column.count(np.isnan(column.plain).sum() - column.cells.null_count, "marked NaN set to missing")
        column.count(np.isinf(numbers).sum(), "of infinite size set to missing")
        numbers = np.where(np.isfinite(numbers), numbers, np.nan)
    return without_numbers(column, numbers)


class _TypedNumbers:
    """A column of text, looked at as numbers. Only its distinct unusual cells are handled one by one."""

    def __init__(self, column: Column) -> None:
        self.column, self.cells = column, column.cells
        self.durations = notations.durations(column) if column.plain is None else {}
        self.simple = matching(self.cells, SIMPLE)
        if self.durations:
            self.simple &= ~np.isin(column.rows, column.rows_of(self.durations))
        rest = pc.if_else(self.simple, None, self.cells).dictionary_encode()
        self.texts: list[str] = rest.dictionary.to_pylist()
        self.codes = rest.indices.fill_null(len(self.texts)).to_numpy()
        self.counts = np.bincount(self.codes, minlength=len(self.texts) + 1)[:-1].tolist()
        self.said = dict(column.entry.spellings) | column.edits.meanings
        self._meanings = {folded(text): meaning for text, meaning in self.said.items()}

    def _meaning(self, text: str) -> str | None:
        return self._meanings.get(folded(notations.unmarked(text))) if self._meanings else None

    def _read(self, text: str) -> Written:
        meant = self._meaning(text) or self.durations.get(text, text)
        if re.match(AS_IN_ACCOUNTS, meant) and self._keeps_away_from_zero:
            return Written()  # a laboratory's sign for low, or a doubted value in brackets
        return Written.of(meant)

    @property
    def _keeps_away_from_zero(self) -> bool:
        return len(self._bare) >= _FEW_STEPS and self._bare_range[0] > np.ptp(self._bare_range)

    @cached_property
    def written(self) -> list[Written]:
        return list(map(self._read, self.texts))

    @cached_property
    def _bare(self) -> Floats:
        """Roughly: enough to tell which numbers are usual here."""
        return pc.replace_substring(self.cells.filter(self.simple), ",", ".").cast(pa.float64()).to_numpy()

    def are_numbers(self) -> bool:
        if not self.simple.any() and not any(self._read(text).digits for text in self.texts[:200]):
            return False
        if self.durations:
            return True
        numbers = exact_ones = len(self._bare)
        strays = {}
        for text, written, n in zip(self.texts, self.written, self.counts, strict=True):
            if written.digits or UNDETECTED.fullmatch(text):
                numbers += n
                exact_ones += n if written.digits and not written.limit else 0
            elif not NO_RESULT.fullmatch(text) and self._meaning(text) != AS_MISSING:
                strays[text] = n
        if not exact_ones or any(map(_LIST.fullmatch, strays)):  # bands such as <50, or several ticked answers
            return False
        distinct = np.unique(self._bare)
        if len(distinct) + len(self.texts) <= 2 * _FEW_STEPS and self._are_levels(distinct, strays):
            return False
        return numbers >= sum(strays.values()) or len(distinct) >= 5 * len(strays)

    def _are_levels(self, distinct: Floats, strays: dict[str, int]) -> bool:
        """Whether a few numbers and words are answers of one kind, and not a score with a stray cell."""
        answers = [text for text in self.texts if not NO_RESULT.fullmatch(text)]
        if not answers:  # one number beside a tick, as in 0 and x, makes two answers
            return len(distinct) == 1 and any(map(TICK.fullmatch, self.texts))
        if (distinct % 1).any() or len(distinct) > _FEW_STEPS:
            return False
        levels = [*map(exact, distinct), *answers]
        if are_yes_and_no(levels):
            return True
        are_grades = np.isin(distinct, range(10)).all() and any(re.fullmatch(r"\d?\+*|\d[a-dA-D]", t) for t in answers)
        if are_grades and (usual_order(levels) or len(levels) < 3):
            return True
        if any(map(is_a_visit, strays)):
            return True
        return self._has_a_usual_word()

    def _has_a_usual_word(self) -> bool:
        """As Baseline is beside 6 and 12, or 2 weeks beside 3 months and 6 months."""
        unit = self._common_unit()
        numbers, words = Counter(self._bare.tolist()), Counter[str]()
        for text, written, n in zip(self.texts, self.written, self.counts, strict=True):
            if (written.digits and _unit_key(written.unit) in ("", _unit_key(unit))) or UNDETECTED.fullmatch(text):
                numbers[text] = n
            elif not (NO_RESULT.fullmatch(text) or unread.AN_EXTREME.fullmatch(text)):
                words[text] = n
        if not words or len(numbers) > _FEW_STEPS:
            return False
        is_usual = max(words.values()) >= max(2, 0.8 * max(numbers.values(), default=0))
        if is_usual:
            self.column.report(_WORDS_AS_LEVELS, answers=[self.column.answer("Read as numbers", "kinds", "number")])
        return is_usual

    def _common_unit(self) -> str:
        """The unit that most numbers carry. A few "6 months" among bare ages are not the column's unit."""
        units = Counter({"": len(self._bare)})
        for written, n in zip(self.written, self.counts, strict=True):
            if written.digits:
                units[written.unit] += n
        if units["%"] and not units.keys() - {"", "%"} and (self._bare > 1).any():
            return "%"
        flags = {written.flag for written in self.written if written.digits}
        if flags == {"L"} and not len(self._bare) and set(units) == {""}:
            return "L"
        return units.most_common(1)[0][0]

    def values(self, marks: Marks) -> Floats:
        column = self.column
        unit = column.entry.unit or ("" if column.known else self._common_unit())
        column.describe(unit=unit, spellings=tuple(self.said.items()))
        own = {"", _unit_key(column.edits.unit or unit), *map(_unit_key, re.split(r"[\s_()\[\],]+", column.name))}
        written = [self._in_own_unit(each, own) for each in self.written]
        digits = pa.array([*(each.digits for each in written), None], pa.string()).take(self.codes)
        values = self._parse(pc.if_else(self.simple, self.cells, digits), marks)

        strays: list[int] = []
        undetected: list[int] = []
        for code, (text, each) in enumerate(zip(self.texts, written, strict=True)):
            if each.digits:
                self._finish(values, code, each)
            elif self._meaning(text) == AS_MISSING:
                column.count(self.counts[code], f"of “{text}” set to missing, as declared")
            else:
                (undetected if UNDETECTED.fullmatch(text) else strays).append(code)
        if undetected and not self._fill_undetected(values, undetected, written):
            strays += undetected
        unread.report_texts(column, [self.texts[code] for code in strays], values)
        if unit == "%":
            unread.report_fractions(column, values, self.simple)
        return values

    def _in_own_unit(self, written: Written, own: set[str]) -> Written:
        """No number, if it is in another unit: as 2 L is among millilitres, or 2 H among minutes."""
        if written.flag in ("H", "L") and written.digits and not written.unit:
            if _unit_key(written.flag) in own:
                return replace(written, flag="", unit=written.flag)
            usual = self.column.known.seen if self.column.known and self.column.known.seen else self._bare_range
            value = as_numbers([written.digits])[0]
            is_litres = written.flag == "L" and ("ml" in own or (usual and 0 < value * 50 < usual[0] and usual[1] > 99))
            if is_litres or (written.flag == "H" and usual and value < usual[0]):
                return Written()
        return written if _unit_key(written.unit) in own else Written()

    @cached_property
    def _bare_range(self) -> tuple[float, ...]:
        return tuple(np.quantile(self._bare, [0.25, 0.75])) if len(self._bare) else ()

    def _finish(self, values: Floats, code: int, written: Written) -> None:
        column, text, n = self.column, self.texts[code], self.counts[code]
        if written.limit:
            at = self.codes == code
            limit = values[at][0]
            if not np.isnan(limit):
                values[at], change = _past_limit(written, limit)
                column.count(n, change)
        meaning = self._meaning(text)
        if meaning:
            column.count(n, f"of “{text}” read as {meaning}, as declared")
        elif text in self.durations:
            column.count(n, f"read as {column.entry.unit}")
        elif re.match(AS_IN_ACCOUNTS, text):
            column.count(n, "written as (5) or 5- read as negative")
        if written.is_grouped:
            column.count(n, "read without the mark between thousands")
        if written.unit:
            column.count(n, f"read without the unit {written.unit}")
        if written.flag:
            column.count(n, f"read without the flag {written.flag}")

    def _fill_undetected(self, values: Floats, codes: list[int], written: list[Written]) -> bool:
        """Words such as "not detected" tie with the lowest limit, or lie below every number."""
        stand_in = self.column.entry.undetected
        if stand_in is None and self.column.known and self.column.known.seen:
            stand_in = max(0.0, self.column.known.seen[0] / 2)
        if stand_in is None and (values > 0).any():
            lowest = np.flatnonzero(values == values[values > 0].min())[0]
            is_halved = self.codes[lowest] < len(written) and written[self.codes[lowest]].limit
            stand_in = 0.0 if (values == 0).any() else float(values[lowest] / (1 if is_halved else 2))
        if stand_in is None:
            return False
        at = np.isin(self.codes, codes)
        values[at] = stand_in
        self.column.describe(undetected=stand_in)
        self.column.count(at.sum(), f"below the detection limit set to {exact(stand_in)}")
        return True

    def _parse(self, digits: pa.Array, marks: Marks) -> Floats:
        column, doubtful = self.column, matching(digits, IN_DOUBT)
        grouped: Bools = np.zeros(len(digits), bool)
        if doubtful.any():
            decimal = marks.decimal(column, digits, doubtful)
            if decimal is None and not column.known:
                return np.full(len(digits), np.nan)  # the rest alone would mislead
            if decimal is None:
                digits = pc.if_else(doubtful, None, digits)
            else:
                thousands = "," if decimal == "." else "."
                grouped = doubtful & matching(digits, f"[{thousands}]")
                digits = pc.if_else(grouped, pc.replace_substring(digits, thousands, ""), digits)
        column.count(grouped.sum(), "read without the mark between thousands")
        column.count(pc.match_substring(digits, ",").true_count, "read with a decimal comma")
        values = np.array(pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy(zero_copy_only=False))
        others = np.abs(values[~grouped & ~np.isnan(values)])
        may_be_slips = grouped.any() and not column.edits.mark and (others % 1).any()
        if may_be_slips and np.abs(values[grouped]).min() > _FAR * others.max():
            read_with, other = ("comma", "point") if decimal == "," else ("point", "comma")
            answers = [column.answer("Fractions", "marks", other), column.answer("Thousands", "marks", read_with)]
            column.report(_FAR_THOUSANDS, column.rows[grouped], answers)
        return values


def _unit_key(unit: str) -> str:
    return folded(unit).replace(" ", "").removesuffix("s") or unit


def _past_limit(written: Written, limit: float) -> tuple[float, str]:
    """Half of a lower limit; one step of the last digit past any other, so that >90 ranks above 90."""
    number = Decimal(exact(limit))
    step = Decimal(1).scaleb(min(0, int(number.as_tuple().exponent))) if written.limit in "<>" else 0
    if written.limit[0] in "<≤":
        value = limit / 2 if limit > 0 else float(number - step)
        return value, f"below the detection limit set to {exact(value)}"
    value = float(number + step)
    return value, f"above the measuring range set to {exact(value)}"
