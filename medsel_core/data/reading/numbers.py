"""Numbers as they are typed: either decimal mark, thousands, detection limits, units and stray words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.reading.ledger import Ambiguous, Ledger, rows_named
from medsel_core.data.reading.words import NO_RESULT, UNDETECTED, UNIT, folded, tidy
from medsel_core.wording import exact, listing, plural

_SIMPLE = r"^[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$"
_IN_DOUBT = r"^[-+<>≤≥= ]*[1-9]\d{0,2}[.,]\d{3}( ?[^\d.,eE].*)?$"
_PROOF = (
    r"^[-+<>≤≥= ]*(\d+D(\d{1,2}|\d{4,})|(0|\d{4,})D\d+|\d{1,3}([T ]\d{3})+D\d+|\d{1,3}(T\d{3}){2,})( ?[^\d.,eE/-].*)?$"
)
_PROOFS = {mark: _PROOF.replace("D", f"[{mark}]").replace("T", other) for mark, other in (".,", ",.")}
_WRITTEN = re.compile(
    r"(?P<limit>[<>]=?|[≤≥])? ?(?P<sign>[-+]?)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<power>[eE][-+]?\d+)? ?(?P<unit>.*)"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_LIST = re.compile(r"\d{1,2}(, ?\d{1,2}){2,}")
_PAIR = r"^(?P<first>\d{1,3}(?:[.,]\d{1,2})?) ?[/\\] ?(?P<second>\d{1,3}(?:[.,]\d{1,2})?) ?(?i:mm ?hg)?$"


def matching(cells: pa.Array, pattern: str) -> Bools:
    return pc.match_substring_regex(cells, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def plain_numbers(cells: pa.Array) -> Floats | None:
    """The quick way, for a column that needs no cleaning."""
    try:
        cells.slice(0, 20).cast(pa.float64())  # a failure costs as much as the whole column
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


@dataclass(frozen=True)
class Marks:
    """Whether 1,250 and 1.250 are fractions or thousands: the user settles it, else the column, else the file."""

    chosen: str | None
    columns: Sequence[pa.Array]
    unusual: Sequence[pa.Array]  # those that are not plain numbers
    has_semicolons: bool

    @cached_property
    def points_are_plain(self) -> bool:
        return self.chosen == "point" if self.chosen else not (self._has_commas or self.has_semicolons)

    @cached_property
    def _has_commas(self) -> bool:
        return any(
            (proof := matching(cells, _PROOFS[","])).any()
            and proof.sum() + matching(cells, _SIMPLE).sum() > 0.5 * (len(cells) - cells.null_count)
            for cells in self.unusual
        )

    @cached_property
    def _of_file(self) -> list[str]:
        return [","] * self._has_commas + ["."] * any(matching(cells, _PROOFS["."]).any() for cells in self.columns)

    def decimal(self, name: str, cells: pa.Array, doubtful: Bools, rows: Ints) -> str:
        if self.chosen:
            return "." if self.chosen == "point" else ","
        if self.points_are_plain and not matching(cells.filter(doubtful), ",").any():
            return "."
        proven = [mark for mark, proof in _PROOFS.items() if matching(cells, proof).any()] or self._of_file
        if len(proven) == 1:
            return proven[0]
        raise Ambiguous(
            f"{name} has numbers such as {cells[int(doubtful.argmax())]} (row {rows[doubtful.argmax()]}), which may be "
            "fractions or thousands; say which mark is the decimal one (--decimal comma or --decimal point).",
            "decimal",
            {
                "Decimal comma: 1,250 is one and a quarter": "comma",
                "Decimal point: 1.250 is one and a quarter": "point",
            },
        )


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
        if not re.match(_SIMPLE, digits):
            if not (groups := _GROUPED.fullmatch(digits)):
                return cls()
            digits, grouped = digits.replace(groups[1], ""), True
        digits = parts["sign"] + digits + (parts["power"] or "e0" * grouped)
        return cls(digits, parts["limit"] or "", parts["unit"], grouped) if digits.isascii() else cls()


class TypedNumbers:
    """A column of text, looked at as numbers. Only its distinct unusual cells are handled one by one."""

    def __init__(self, name: str, cells: pa.Array) -> None:
        self.name, self.cells = name, cells
        self.simple = matching(cells, _SIMPLE)
        rest = pc.if_else(self.simple, None, cells).dictionary_encode()
        self.texts: list[str] = rest.dictionary.to_pylist()
        self.codes = rest.indices.fill_null(len(self.texts)).to_numpy()
        self.counts = np.bincount(self.codes, minlength=len(self.texts) + 1)[:-1].tolist()

    @cached_property
    def written(self) -> list[Written]:
        return list(map(Written.of, self.texts))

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
        if not strays:
            return True
        distinct = self.cells.filter(self.simple).unique()
        if len(distinct) and matching(distinct, r"^\d$").all():  # grades such as 0, 1, 2a, 3+
            return False
        return numbers >= sum(strays.values()) or len(distinct) >= 5 * len(strays)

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
        if (doubtful := matching(digits, _IN_DOUBT)).any():
            thousands = "," if marks.decimal(self.name, self.cells, doubtful, rows) == "." else "."
            if (grouped := doubtful & matching(digits, f"[{thousands}]")).any():
                ledger.count(self.name, grouped.sum(), "read without the mark between thousands")
                digits = pc.if_else(grouped, pc.replace_substring(digits, thousands, ""), digits)
        ledger.count(self.name, pc.sum(pc.match_substring(digits, ",")).as_py(), "read with a decimal comma")
        return np.array(pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy(zero_copy_only=False))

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


def pair_parts(name: str, cells: pa.Array) -> tuple[str, ...]:
    """Names for the halves of cells such as 140/90. Titres, visual acuities and other fractions have none."""
    sample = cells.drop_null().slice(0, 500)
    if not len(sample) or (is_pair := matching(sample, _PAIR)).mean() < 0.5:
        return ()
    first, second = (plain_numbers(pc.replace_substring(half, ",", ".")) for half in halves(sample.filter(is_pair)))
    assert first is not None and second is not None
    if 70 <= np.median(first) <= 260 and 30 <= np.median(second) <= np.median(first) - 20:
        return "systolic", "diastolic"
    return ("first", "second") if min(len(set(first)), len(set(second))) > 12 else ()


def halves(cells: pa.Array) -> list[pa.Array]:
    """A cell that is no pair stays whole in both halves, marked so that it cannot pass for a number."""
    pairs = pc.extract_regex(cells, _PAIR)
    whole = pc.replace_substring_regex(cells, r"^(.*\d.*)$", r"[\1]")
    return [pc.coalesce(half, whole) for half in pairs.flatten()]
