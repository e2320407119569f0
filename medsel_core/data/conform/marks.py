"""Settle the decimal mark, or ask."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Bools
from medsel_core.data.cells.arrow import matching
from medsel_core.data.conform.column import Column
from medsel_core.data.conform.written import SIMPLE
from medsel_core.data.findings import Answer, Wording

IN_DOUBT = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_PROOF = (
    r"^[-+<>≤≥= ]*(\d+D(\d{1,2}|\d{4,})|(0|\d{4,})D\d+|\d{1,3}([T ]\d{3})+D\d+|\d{1,3}(T\d{3}){2,})( ?[^\d.,eE/-].*)?$"
)
_PROOFS = {".": _PROOF.replace("D", r"\.").replace("T", ","), ",": _PROOF.replace("D", ",").replace("T", r"\.")}
_MARKS = {"point": ".", "comma": ","}
_FAR = 10  # times
_ENOUGH_TO_SHOW_A_SPREAD = 10
WHICH_MARK = Wording(
    "decimal_mark",
    "{column} has numbers such as {example} (row {row}), which may be fractions or thousands; say which mark is the "
    "decimal one.",
    "question",
)


@dataclass(frozen=True)
class Marks:
    """Whether 1,250 and 1.250 are fractions or thousands: the user settles it, else the column, else the file."""

    columns: Sequence[Column]
    separator: str | None

    def points_are_plain(self, column: Column) -> bool:
        if column.edits.mark:
            return column.edits.mark == "point"
        return not (self._has_commas or self.separator == "semicolon")

    @cached_property
    def _has_commas(self) -> bool:
        unusual = (column.cells for column in self.columns if column.is_text and column.plain is None)
        return any(map(_is_numbers_with_commas, unusual))

    @cached_property
    def _has_points(self) -> bool:
        return any(matching(column.cells, _PROOFS["."]).any() for column in self.columns if column.is_text)

    def decimal(self, column: Column, digits: pa.Array, doubtful: Bools) -> str | None:
        """None, and a question in the ledger, if nothing settles it."""
        if column.edits.mark:
            return _MARKS[column.edits.mark]
        in_doubt = digits.filter(doubtful)
        used = {mark for mark in ".," if pc.any(pc.match_substring(in_doubt, mark)).as_py()}
        if self.points_are_plain(column) and used == {"."}:
            return "."
        proven = [mark for mark, proof in _PROOFS.items() if matching(column.cells, proof).any()]
        if len(proven) == 1:
            return proven[0]
        of_file = self._of_file(used)
        if not proven:
            mark = _by_range_seen(column, in_doubt, used)
            if mark:
                return mark
            if of_file and (of_file in used or not _look_like_fractions(digits, in_doubt)):
                return of_file
        self._ask(column, doubtful, is_alone=bool(proven or of_file))
        return None

    def _of_file(self, used: set[str]) -> str | None:
        if self._has_commas:
            return None if self._has_points else ","
        if self.separator == "semicolon":  # it speaks for a decimal comma as much as other columns speak against
            return "." if self._has_points and "," not in used else None
        return "." if self._has_points or self.separator == "comma" else None

    def _ask(self, column: Column, doubtful: Bools, is_alone: bool) -> None:
        """Where other columns are already settled, the answer must not change them."""
        option, name = ("marks", column.name) if is_alone else ("decimal", "")
        answers = [
            Answer("Decimal comma: 1,250 is one and a quarter", option, "comma", name),
            Answer("Decimal point: 1.250 is one and a quarter", option, "point", name),
        ]
        first = int(doubtful.argmax())
        example = column.cells[first].as_py()
        column.report(WHICH_MARK, column.rows[doubtful], answers, example=example, row=column.rows[first])


def _is_numbers_with_commas(cells: pa.Array) -> bool:
    if not matching(cells.unique(), _PROOFS[","]).any():
        return False
    return bool(matching(cells, _PROOFS[","]).sum() + matching(cells, SIMPLE).sum() > len(cells.drop_null()) / 2)


def _by_range_seen(column: Column, in_doubt: pa.Array, used: set[str]) -> str | None:
    """The two readings are a thousand times apart, so at most one lies near what a model has met."""
    if not (column.known and column.known.seen) or len(used) > 1:
        return None
    (mark,), (low, high) = used, column.known.seen
    typical = np.median(pc.replace_substring(in_doubt, ",", ".").cast(pa.float64()))
    readings = {mark: typical, "." if mark == "," else ",": typical * 1000}
    near = [decimal for decimal, value in readings.items() if low / _FAR <= value <= high * _FAR]
    return near[0] if len(near) == 1 else None


def _look_like_fractions(digits: pa.Array, in_doubt: pa.Array) -> bool:
    """As a specific gravity or a pH does. True thousands would spread more widely, or some lie below a thousand."""
    if not len(in_doubt) == len(digits.drop_null()) > 2:
        return False
    sizes = np.abs(pc.replace_substring(in_doubt, ",", ".").cast(pa.float64()).to_numpy())
    return bool(sizes.max() < sizes.min() * (1.1 if len(sizes) < _ENOUGH_TO_SHOW_A_SPREAD else 1.4))
