"""The grid of text cells that both text files and worksheets become."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Bools, Ints
from medsel_core.data.cells import limits
from medsel_core.data.table import Layout

_CELLS_AT_ONCE = 4_000


@dataclass(frozen=True, eq=False)
class Grid:
    cells: pa.Array  # row after row, trimmed
    lengths: Ints  # of each row: lines of text may differ
    layout: Layout = field(default_factory=Layout)
    ends_abruptly: bool = False

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def filled(self) -> Bools:
        """Rows by columns."""
        filled = np.arange(self.lengths.max(initial=0)) < self.lengths[:, None]
        filled[filled.copy()] = pc.not_equal(self.cells, "").to_numpy(zero_copy_only=False)
        return filled

    def row(self, row: int) -> list[str]:
        cells = self.cells.slice(self.starts[row], self.lengths[row]).to_pylist()
        return cells + [""] * (self.filled.shape[1] - len(cells))

    def column(self, column: int, rows: Ints) -> pa.Array:
        return self.cells.take(pa.array(self.starts[rows] + column, mask=~self.filled[rows, column]))


def pack(rows: Iterator[list[str]]) -> tuple[pa.Array, Ints]:
    """A few rows at a time, since Python's strings take ten times the memory of Arrow's."""
    cells, lengths = [pa.array([], pa.string())], [np.zeros(0, int)]
    height, width = 0, 1
    while batch := list(islice(rows, max(1, min(height, _CELLS_AT_ONCE // width)))):
        height, width = height + len(batch), max(width, *map(len, batch))
        limits.check_shape(height, width, margin=limits.MARGIN)
        packed = pa.array(list(chain.from_iterable(batch)), pa.string())
        cells.append(pc.utf8_trim(packed, " \t\r\n\x00\xa0\u202f\u200b\ufeff"))
        lengths.append(np.fromiter(map(len, batch), int))
    return pa.concat_arrays(cells), np.concatenate(lengths)
