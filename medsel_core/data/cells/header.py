"""Find a grid's header, and the rows that belong to it: headings above, and units and labels below."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np
import pyarrow as pa

from medsel_core.arrays import Ints
from medsel_core.data.cells.arrow import plain_numbers
from medsel_core.data.cells.grids import Grid
from medsel_core.data.cells.habits import is_answer
from medsel_core.data.cells.ledger import Ambiguous
from medsel_core.data.cells.words import UNIT, as_typed, is_value, tidy
from medsel_core.errors import InputError

_SEARCHED_ROWS, _SEARCHED_COLUMNS = 60, 200
_MOST_ROWS = 3  # of headings above the names, and of units and labels below them
_FEWEST_COUNTED = 5  # a patient may hold 1, 2, 3 and 4
_BRACKETS = re.compile(r"^[(\[](.*)[)\]]$")


@dataclass
class Header:
    row: int  # -1 if there is none
    names: list[str]
    labels: list[str]
    headings: list[int] = field(default_factory=list)  # rows above that went into the names
    below: dict[str, list[int]] = field(default_factory=dict)  # rows of "units", "labels", "counts" or "dashes"

    @property
    def last_row(self) -> int:
        return max([self.row, *(row for rows in self.below.values() for row in rows)])


def find_header(grid: Grid, used: Ints, chosen: int | None) -> Header:
    """`used` are the rows that hold something. `chosen` counts as a spreadsheet does."""
    blank = [""] * grid.filled.shape[1]
    if chosen == 0:
        return Header(-1, blank, blank)
    if chosen is not None and chosen - 1 not in used:
        raise InputError(f"Row {chosen} is empty, so it cannot be the header; choose the row with the column names.")
    first_wide = np.argmax(grid.widths[used] >= np.quantile(grid.widths[used], 0.9) / 2)  # past any number of titles
    top = used[max(first_wide - _MOST_ROWS, 0) :][:_SEARCHED_ROWS]
    row = _Top(grid, top).header() if chosen is None else chosen - 1
    header = Header(row, list(map(as_typed, grid.row(row))), blank)
    _add_headings(grid, header)
    _add_rows_below(grid, header, used[used > row][:_SEARCHED_ROWS])
    return header


class _Top:
    """The first rows of a grid, and the columns in which they go on to hold numbers."""

    def __init__(self, grid: Grid, rows: Ints) -> None:
        self.grid, self.rows = grid, rows.tolist()
        self.columns = np.flatnonzero(grid.filled[rows].any(axis=0))[:_SEARCHED_COLUMNS]
        self.cells = {row: grid.at(row, self.columns).fill_null("").to_pylist() for row in self.rows}
        self.widths = {row: int(grid.filled[row, self.columns].sum()) for row in self.rows}
        self.full = sorted(self.widths.values())[-2 if len(rows) > 3 else -1]  # one long title sets no standard
        with_values = [cells for cells in self.cells.values() if any(map(is_value, cells))]
        self.held = [list(filter(None, column)) for column in zip(*with_values, strict=True)]
        self.numeric = [j for j, held in enumerate(self.held) if sum(map(is_value, held)) > len(held) / 2]

    def header(self) -> int:
        header = self._wordiest()
        for row in self.rows[self.rows.index(header) + 1 :]:
            is_second = self._ends_merge(row, header) or self._names_the_rest(row, header)
            if is_second or (self.is_all_words(row) and self._displaces(row, header)):
                header = row
            elif any(map(is_value, self.cells[row])):
                break
        return header

    def is_all_words(self, row: int) -> bool:
        """Whether a row has words where patients have numbers, and nothing that a patient has."""
        cells = self.cells[row]
        words = {cells[j] for j in self.numeric if cells[j] and not _may_be_result(cells[j])}
        if not words or any(map(is_value, cells)):
            return False
        others = [(cells[j], held) for j, held in enumerate(self.held) if cells[j] and j not in self.numeric]
        if any(_shape(cell) in map(_shape, held) for cell, held in others):
            return False
        return len(words) + sum(len(set(held)) < len(held) for _, held in others) > 1

    def holds_units(self, row: int) -> bool:
        """Whether a row has no value, and mostly units where patients have numbers."""
        cells = list(map(_bare_unit, self.cells[row]))
        over_numbers = [cells[j] for j in self.numeric if cells[j]]
        units = sum(bool(UNIT.fullmatch(cell)) for cell in over_numbers)
        return not any(map(is_value, cells)) and units > 0 and (units >= len(over_numbers) / 2 or units > 2)

    def _wordiest(self) -> int:
        """The well-filled row with the most words that its columns do not hold as values."""
        wide = {row: tuple(cells) for row, cells in self.cells.items() if self.widths[row] >= self.full / 2}
        seen = [Counter(column) for column in zip(*set(wide.values()), strict=True)]
        merits, patients = {}, 0
        for row, cells in wide.items():
            own = [
                cell for j, cell in enumerate(cells) if self.grid.filled[row, self.columns[j]] and seen[j][cell] == 1
            ]
            words = [] if _is_form(cells) else [cell for cell in own if not is_value(cell)]
            merits[row] = len(words), len(set(words))
            patients += any(map(is_value, cells)) and self.widths[row] >= 0.8 * self.full and not _is_form(cells)
            if patients == 3:
                break
        header = max(merits, key=lambda row: merits[row])
        below = next((cells for row, cells in wide.items() if row > header), None)
        if below and _are_alike(wide[header], below):
            first = min(wide) + 1
            raise Ambiguous(
                f"Row {first} looks like a patient, not like column names; say whether it is the header.",
                "header_row",
                {f"Row {first} holds the column names": first, "The file has no header": 0},
            )
        return header

    def _displaces(self, row: int, header: int) -> bool:
        """Whether a lower row of words holds the names, and the upper one only titles, headings or labels."""
        upper, lower = self.cells[header], self.cells[row]
        names = list(filter(None, lower))
        if row == header + 1 and _leaves_unnamed(upper, lower):
            return not all(UNIT.fullmatch(_bare_unit(name)) for name in names)
        if self.holds_units(row) or _is_form(lower) or upper == lower:
            return False
        if not all(lower[j] for j in self.numeric) or len(set(names)) < 0.75 * len(names):
            return False
        is_apart = row > header + 1 and self.widths[row] >= self.full > self.widths.get(row - 1, 0)
        return is_apart or (len(names) >= self.widths[header] and _wordiness(upper) > _wordiness(lower) + 0.5)

    def _names_the_rest(self, row: int, header: int) -> bool:
        """Whether a row is filled only under headings that span columns, as 0, 60 and 120 are under Glucose."""
        upper, lower = self.cells[header], self.cells[row]
        spanned = {k for j in range(1, len(upper)) if not upper[j] and lower[j] and lower[j - 1] for k in (j - 1, j)}
        is_elsewhere = any(cell for j, cell in enumerate(lower) if j not in spanned)
        return row == header + 1 and bool(spanned) and not (lower[0] or is_elsewhere or self.holds_units(row))

    def _ends_merge(self, row: int, header: int) -> bool:
        """Whether a name is merged down into this row, which is then the header's second, even if it holds numbers."""
        pairs = zip(self.cells[header], self.cells[row], self.grid.filled[row, self.columns], strict=True)
        is_merged = any(upper and upper == lower and not is_own for upper, lower, is_own in pairs)
        return is_merged and not self.holds_units(row)


def _may_be_result(cell: str) -> bool:
    return cell[0] in "<>≤≥0123456789" or is_answer(cell)


def _shape(cell: str) -> str:
    """The same for P041 and P7."""
    return re.sub(r"\d+", "0", cell.casefold())


def _is_form(cells: list[str] | tuple[str, ...]) -> bool:
    """Such as "Hospital:", "North site", "Ward:", "4"."""
    asks = [cell.endswith((":", "：")) for cell in cells if cell]
    return len(asks) > 1 and all(asks[::2]) and not any(asks[1::2])


def _are_alike(upper: tuple[str, ...], lower: tuple[str, ...]) -> bool:
    """Whether two rows have values, and in the same columns."""
    are_in_step = all(is_value(a) == is_value(b) for a, b in zip(upper, lower, strict=True) if a and b)
    return are_in_step and sum(map(is_value, upper)) > len(upper) / 4


def _leaves_unnamed(upper: list[str], lower: list[str]) -> bool:
    """Whether a heading of the upper row spans columns that only the lower row tells apart."""
    return any(
        upper[j - 1] and upper[j] in ("", upper[j - 1]) and lower[j - 1] and lower[j] not in ("", lower[j - 1])
        for j in range(1, len(upper))
    )


def _wordiness(cells: list[str]) -> float:
    return float(np.mean([len(cell.split()) for cell in cells if cell]))


def _bare_unit(cell: str) -> str:
    return _BRACKETS.sub(r"\1", cell).strip("-–")


def _add_headings(grid: Grid, header: Header) -> None:
    """A row of headings above the names tells repeated ones apart, and stands in for blank ones."""
    for row in range(header.row - 1, max(header.row - 1 - _MOST_ROWS, -1), -1):
        above = grid.row(row)
        if grid.widths[row] < 2 or any(map(is_value, above)) or _is_form(above):
            return
        uses = Counter(header.names)
        groups: Iterator[str] = accumulate(above, lambda left, own: own or left)
        joined = [
            f"{group} {name}".strip() if name and (uses[name] > 1 or is_value(name)) and group != name else name or own
            for name, own, group in zip(header.names, above, groups, strict=True)
        ]
        if joined == header.names:
            return
        header.names = joined
        header.headings.insert(0, row)


def _add_rows_below(grid: Grid, header: Header, rows: Ints) -> None:
    if len(rows) < 2:
        return
    top = _Top(grid, rows)
    for row in top.rows[: min(_MOST_ROWS, len(rows) - 1)]:
        cells = grid.row(row)
        if not "".join(cells).strip("-–—"):
            kind = "dashes"
        elif _counts_the_columns(cells) and _is_unlike_those_below(grid, row, rows):
            kind = "counts"
        elif top.holds_units(row):
            kind, header.names = "units", list(map(_beside_unit, header.names, map(_bare_unit, cells), strict=True))
        elif top.is_all_words(row) and cells != grid.row(header.row):
            kind, header.labels = "labels", [old or tidy(new) for old, new in zip(header.labels, cells, strict=True)]
        else:
            return
        header.below.setdefault(kind, []).append(row)


def _counts_the_columns(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    return len(filled) >= _FEWEST_COUNTED and filled == [str(place) for place in range(1, len(filled) + 1)]


def _is_unlike_those_below(grid: Grid, row: int, rows: Ints) -> bool:
    """Whether two of its cells stand over words, or far under every number of their column."""
    odd = 0
    for column in np.flatnonzero(grid.filled[row])[:_SEARCHED_COLUMNS]:
        own, *below = grid.column(column, rows[rows >= row]).drop_null().to_pylist()
        numbers = plain_numbers(pa.array(below, pa.string()))
        odd += numbers is None or (len(below) > 2 and numbers.min() > 2 * float(own))
    return odd > 1


def _beside_unit(name: str, unit: str) -> str:
    if not name or unit in ("", name) or name.endswith((f"({unit})", f"[{unit}]")):
        return name
    return f"{name} ({unit})"
