"""Numbers as they are typed: either decimal mark, thousands, detection limits, units and stray words."""

import re
from collections import Counter
from decimal import Decimal
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.cells.arrow import matching
from medsel_core.data.cells.ledger import Ledger, rows_named
from medsel_core.data.cells.words import NO_RESULT, TICK, UNDETECTED, folded
from medsel_core.data.conform.marks import Marks
from medsel_core.data.conform.written import SIMPLE, Written
from medsel_core.wording import exact, listing, plural

_IN_DOUBT = r"^[-+<>≤≥= ]*[1-9]\d{0,2}[.,]\d{3}( ?[^\d.,eE].*)?$"
_FAR = 10
_LIST = re.compile(r"\d{1,2}(, ?\d{1,2}){2,}")


class TypedNumbers:
    """A column of text, looked at as numbers. Only its distinct unusual cells are handled one by one."""

    def __init__(self, name: str, cells: pa.Array) -> None:
        self.name, self.cells = name, cells
        self.simple = matching(cells, SIMPLE)
        rest = pc.if_else(self.simple, None, cells).dictionary_encode()
        self.texts: list[str] = rest.dictionary.to_pylist()
        self.codes = rest.indices.fill_null(len(self.texts)).to_numpy()
        self.counts = np.bincount(self.codes, minlength=len(self.texts) + 1)[:-1].tolist()

    @cached_property
    def written(self) -> list[Written]:
        return list(map(Written.of, self.texts))

    @cached_property
    def _distinct(self) -> pa.Array:
        return self.cells.filter(self.simple).unique()

    def are_numbers(self) -> bool:
        if not self.simple.any() and not any(Written.of(text).digits for text in self.texts[:200]):
            return False
        numbers, exact_ones, strays = int(self.simple.sum()), int(self.simple.sum()), {}
        for text, written, n in zip(self.texts, self.written, self.counts, strict=True):
            if written.digits or UNDETECTED.fullmatch(text):
                numbers += n
                exact_ones += n * bool(written.digits and not written.limit)
            elif not NO_RESULT.fullmatch(text):
                strays[text] = n
        if not exact_ones or any(map(_LIST.fullmatch, strays)):  # bands such as <50, or several ticked answers
            return False
        if not strays:  # one number beside a tick, as in 0 and x, makes two answers
            return not (self._has_ticks() and exact_ones == self.simple.sum() and len(self._distinct) == 1)
        distinct = self._distinct
        if len(distinct) and matching(distinct, r"^\d$").all():  # grades such as 0, 1, 2a, 3+
            return False
        return numbers >= sum(strays.values()) or len(distinct) >= 5 * len(strays)

    def has_words(self) -> bool:
        """Other than those for no result, such as "haemolysed"."""
        return self._has_ticks() or not all(map(NO_RESULT.fullmatch, self.texts))

    def _has_ticks(self) -> bool:
        return any(map(TICK.fullmatch, self.texts))

    def unread(self, values: Floats) -> tuple[list[str], Ints]:
        """The texts that may hold a result but gave no number, and their positions."""
        is_word = np.array([*(not NO_RESULT.fullmatch(text) for text in self.texts), False])
        positions = np.flatnonzero(is_word[self.codes] & np.isnan(values))
        return [self.texts[code] for code in np.unique(self.codes[positions])], positions

    def common_unit(self) -> str:
        """The unit that most numbers carry. A few "6 months" among bare ages are not the column's unit."""
        units = Counter({"": int(self.simple.sum())})
        for written, n in zip(self.written, self.counts, strict=True):
            units[written.unit] += n * bool(written.digits)
        return units.most_common(1)[0][0]

    def values(
        self, unit: str, undetected: float | None, marks: Marks, rows: Ints, ledger: Ledger
    ) -> tuple[Floats, float | None]:
        """The numbers, and the value that stood in for words such as "not detected"."""
        own = {"", _unit_key(unit), *map(_unit_key, re.split(r"[\s_()\[\],]+", self.name))}
        written = [each if _unit_key(each.unit) in own else Written() for each in self.written]
        digits = pa.array([*(each.digits for each in written), None], pa.string()).take(self.codes)
        values = self._parse(pc.if_else(self.simple, self.cells, digits), marks, rows, ledger)

        is_stray, words = np.zeros(len(written) + 1, bool), []
        for code, (text, each, n) in enumerate(zip(self.texts, written, self.counts, strict=True)):
            if each.digits is None:
                is_stray[code] = True
                words += [code] if UNDETECTED.fullmatch(text) else []
                continue
            if each.limit:
                at = self.codes == code
                values[at], change = _past_limit(each, values[at][0])
                ledger.count(self.name, n, change)
            ledger.count(self.name, n * each.is_grouped, "read without the mark between thousands")
            ledger.count(self.name, n * bool(each.unit), f"read without the unit {each.unit}")
            ledger.count(self.name, n * (text[0] == "(" or text[-1] == "-"), "written as (5) or 5- read as negative")
        if words and undetected is None and (values > 0).any():
            lowest = np.flatnonzero(values == values[values > 0].min())[0]
            is_halved = self.codes[lowest] < len(written) and written[self.codes[lowest]].limit
            undetected = 0.0 if (values == 0).any() else float(values[lowest] / (1 if is_halved else 2))
        if words and undetected is not None:
            at, is_stray[words] = np.isin(self.codes, words), False
            values[at] = undetected
            ledger.count(self.name, at.sum(), f"below the detection limit set to {exact(undetected)}")
        self._list_strays(is_stray, rows, ledger)
        return values, undetected

    def _parse(self, digits: pa.Array, marks: Marks, rows: Ints, ledger: Ledger) -> Floats:
        grouped = np.zeros(len(digits), bool)
        if (doubtful := matching(digits, _IN_DOUBT)).any():
            thousands = "," if marks.decimal(self.name, self.cells, doubtful, rows) == "." else "."
            if (grouped := doubtful & matching(digits, f"[{thousands}]")).any():
                ledger.count(self.name, grouped.sum(), "read without the mark between thousands")
                digits = pc.if_else(grouped, pc.replace_substring(digits, thousands, ""), digits)
        ledger.count(self.name, pc.sum(pc.match_substring(digits, ",")).as_py(), "read with a decimal comma")
        values = np.array(pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy(zero_copy_only=False))
        others = np.abs(values[~grouped & ~np.isnan(values)])
        if grouped.any() and len(others) and np.abs(values[grouped]).min() > _FAR * others.max():
            ledger.cautions.append(
                f"{self.name}: numbers read as thousands lie far above the rest, in "
                f"{rows_named(rows[grouped].tolist())}; check that they are not fractions typed with the other mark."
            )
        return values

    def _list_strays(self, is_stray: Bools, rows: Ints, ledger: Ledger) -> None:
        if not len(at := rows[is_stray[self.codes]].tolist()):
            return
        texts = {folded(self.texts[code]) for code in np.flatnonzero(is_stray)}
        known = sorted(filter(NO_RESULT.fullmatch, texts))
        quoted = f" ({listing(known + ['other text'] * (len(known) < len(texts)), 5)})" if known else ""
        note = (
            f"{self.name}: {plural(len(at), 'value')} with no plain number{quoted} set to missing, in {rows_named(at)}."
        )
        (ledger.sentences if len(known) == len(texts) else ledger.cautions).append(note)


def _unit_key(unit: str) -> str:
    return folded(unit).replace(" ", "").removesuffix("s") or unit


def _past_limit(written: Written, limit: float) -> tuple[float, str]:
    """Half of a lower limit; one step of the last digit past any other, so that >90 ranks above 90."""
    step = Decimal(1).scaleb(min(0, int(Decimal(exact(limit)).as_tuple().exponent))) * (written.limit in "<>")
    if written.limit[0] in "<≤":
        value = limit / 2 if limit > 0 else float(Decimal(exact(limit)) - step)
        return value, f"below the detection limit set to {exact(value)}"
    value = float(Decimal(exact(limit)) + step)
    return value, f"above the measuring range set to {exact(value)}"
