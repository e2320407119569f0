"""Settle the decimal mark, or ask."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from medsel_core.arrays import Bools, Ints
from medsel_core.data.cells.arrow import matching
from medsel_core.data.cells.ledger import Ambiguous
from medsel_core.data.conform.written import SIMPLE

_PROOF = (
    r"^[-+<>≤≥= ]*(\d+D(\d{1,2}|\d{4,})|(0|\d{4,})D\d+|\d{1,3}([T ]\d{3})+D\d+|\d{1,3}(T\d{3}){2,})( ?[^\d.,eE/-].*)?$"
)
_PROOFS = {mark: _PROOF.replace("D", f"[{mark}]").replace("T", other) for mark, other in (".,", ",.")}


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
            matching(cells.unique(), _PROOFS[","]).any()
            and matching(cells, _PROOFS[","]).sum() + matching(cells, SIMPLE).sum()
            > 0.5 * (len(cells) - cells.null_count)
            for cells in self.unusual
        )

    @cached_property
    def _of_file(self) -> list[str]:
        return [","] * self._has_commas + ["."] * any(matching(cells, _PROOFS["."]).any() for cells in self.columns)

    def decimal(self, name: str, cells: pa.Array, doubtful: Bools, rows: Ints) -> str:
        if self.chosen:
            return "." if self.chosen == "point" else ","
        has_commas = matching(cells.filter(doubtful), ",").any()
        if self.points_are_plain and not has_commas:
            return "."
        proven = [mark for mark, proof in _PROOFS.items() if matching(cells, proof).any()]
        if not proven and not (has_commas and self.has_semicolons and self._of_file == ["."]):
            proven = self._of_file  # semicolons speak for a decimal comma as much as other columns speak against it
        if len(proven) == 1:
            return proven[0]
        raise Ambiguous(
            f"{name} has numbers such as {cells[int(doubtful.argmax())]} (row {rows[doubtful.argmax()]}), which may be "
            "fractions or thousands; say which mark is the decimal one.",
            "decimal",
            {
                "Decimal comma: 1,250 is one and a quarter": "comma",
                "Decimal point: 1.250 is one and a quarter": "point",
            },
        )
