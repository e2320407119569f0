"""One column on its way from cells to values."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Floats, Ints
from medsel_core.data.cells.arrow import as_cells, plain_numbers
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.cells.raw import RawColumn
from medsel_core.data.dictionary.entries import Entry
from medsel_core.data.findings import Answer, Wording
from medsel_core.data.overrides import Declared, Edits


@dataclass(eq=False)
class Column:
    """Each step of `conform` narrows `values`, fills in `entry`, and tells the ledger."""

    raw: RawColumn
    entry: Entry
    known: Entry | None  # as the dictionary has it; None if the entry is being proposed
    edits: Edits
    declared: Declared
    rows: Ints
    ledger: Ledger

    def __post_init__(self) -> None:
        self.hold(self.raw.values)

    def hold(self, values: np.ndarray | pa.Array) -> None:
        self.values = values
        self.plain: Floats | None = None  # the values, if all of them are plain numbers
        if isinstance(values, pa.Array):
            self.plain = plain_numbers(values)
        elif values.dtype.kind == "f":
            self.plain = values

    @property
    def name(self) -> str:
        return self.raw.name

    @property
    def is_text(self) -> bool:
        return isinstance(self.values, pa.Array)

    @property
    def cells(self) -> pa.Array:
        return as_cells(self.values)

    def texts(self) -> list[str]:
        """The distinct ones."""
        return self.cells.unique().drop_null().to_pylist()

    def rows_of(self, texts: Collection[str]) -> Ints:
        return self.rows[self._is_in(texts).to_numpy(zero_copy_only=False)]

    def blank(self, texts: Collection[str], why: str) -> None:
        if texts:
            found = self._is_in(texts)
            self.count(found.true_count, why)
            self.hold(pc.if_else(found, None, self.cells))

    def _is_in(self, texts: Collection[str]) -> pa.Array:
        return pc.is_in(self.cells, pa.array(list(texts), pa.string()))

    def describe(self, **fields: Any) -> None:
        self.entry = replace(self.entry, **fields)

    def count(self, values: int | np.integer, change: str) -> None:
        self.ledger.count(self.name, int(values), change)

    def report(self, wording: Wording, rows: Any = (), answers: Collection[Answer] = (), **parameters: Any) -> None:
        self.ledger.add(wording(self.name, rows, answers, **parameters))

    def answer(self, label: str, option: str, value: Any) -> Answer:
        return Answer(label, option, value, self.name)
