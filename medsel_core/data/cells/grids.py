"""The grid of text cells that both text files and worksheets become."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Bools, Ints
from medsel_core.data.table import Layout

_PADDING = " \t\r\n\x00\xa0\u202f\u200b\ufeff"


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows and columns count from 0. A merged cell's text is in every cell of its range."""

    cells: pa.Array  # column after column, trimmed, with null for an empty cell
    filled: Bools  # rows by columns; of a merged range, only its first cell
    layout: Layout = field(default_factory=Layout)
    lengths: Ints | None = None  # of each line, in a text file
    ends_abruptly: bool = False

    @cached_property
    def widths(self) -> Ints:
        """How many cells each row fills."""
        return self.filled.sum(axis=1)

    def at(self, rows: Ints | int, columns: Ints | int) -> pa.Array:
        return self.cells.take(np.asarray(columns) * len(self.filled) + rows)

    def row(self, row: int) -> list[str]:
        return self.at(row, np.arange(self.filled.shape[1])).fill_null("").to_pylist()

    def column(self, column: int, rows: Ints) -> pa.Array:
        """`rows` are in ascending order."""
        if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
            return self.cells.slice(column * len(self.filled) + rows[0], len(rows))
        return self.at(rows, column)


def trimmed(cells: pa.Array) -> pa.Array:
    """Without padding, and null where nothing else is there."""
    letters = np.frombuffer(cells.buffers()[2], np.int8)  # negative outside ASCII
    if letters.min(initial=ord("a")) <= ord(" "):
        cells = pc.utf8_trim(cells, _PADDING)
    is_filled = pc.greater(pc.binary_length(cells), 0).fill_null(False)
    return pa.Array.from_buffers(pa.string(), len(cells), [is_filled.buffers()[1], *cells.buffers()[1:]])
