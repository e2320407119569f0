"""Find the table in a grid: its header, its patients, and what merely stands around them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pyarrow.compute as pc

from medsel_core.arrays import Ints
from medsel_core.data.cells import limits
from medsel_core.data.cells.footers import summary_rows
from medsel_core.data.cells.grids import Grid
from medsel_core.data.cells.ledger import Ambiguous, Ledger, rows_named
from medsel_core.data.cells.raw import RawColumn, RawTable, distinct_names
from medsel_core.data.cells.words import UNIT, as_typed, is_value
from medsel_core.data.overrides import ReadOptions
from medsel_core.errors import InputError
from medsel_core.wording import listing, plural

_SEARCHED_ROWS, _SEARCHED_COLUMNS = 60, 200


def find_table(grid: Grid, options: ReadOptions, ledger: Ledger) -> RawTable:
    used = np.flatnonzero(grid.filled.any(axis=1))
    if not len(used):
        raise InputError("The file is empty; open one with a header row and a row for each patient.")
    header = _propose_header(grid, used) if options.header_row is None else options.header_row - 1
    if header != -1 and header not in used:
        raise InputError(
            f"Row {header + 1} is empty, so it cannot be the header; choose the row with the column names."
        )
    rows = used[used > header]
    names = _names(grid, header, ledger)
    if len(rows) > 1 and header >= 0 and (units := _units(grid, rows)):
        names = list(map(_beside_unit, names, units))
        ledger.sentences.append(f"Row {rows[0] + 1} holds units, which were added to the column names.")
        rows = rows[1:]

    def leave_out(unwanted: Ints, why: str) -> Ints:
        if len(unwanted):
            ledger.sentences.append(
                f"{plural(len(unwanted), 'row')} left out {why}: {rows_named((unwanted + 1).tolist())}."
            )
        return np.setdiff1d(rows, unwanted, assume_unique=True)

    leave_out(used[used < header], "above the header")
    if len(rows) > 1 and not "".join(grid.row(rows[0])).strip("-–—"):
        rows = leave_out(rows[:1], "for holding only dashes")
    rows = leave_out(_repeated_headers(grid, header, rows), "for repeating the header")
    if options.last_row is None:
        rows = leave_out(summary_rows(grid, rows), "as a summary or a footnote")
    else:
        rows = leave_out(rows[rows >= options.last_row], "below the last row")
    if not len(rows):
        raise InputError("The table is empty below its header; open a file with a row for each patient.")
    leave_out(np.setdiff1d(np.arange(rows[0], rows[-1]), used, assume_unique=True), "as blank")
    limits.check_shape(len(rows))
    if grid.layout.separator:
        _check_lengths(grid, rows, grid.lengths[header if header >= 0 else rows[0]], ledger)

    holds_values = np.count_nonzero(grid.filled[rows], axis=0)
    kept = [j for j, name in enumerate(names) if name or holds_values[j]]
    if blank := kept[-1] + 1 - len(kept):
        ledger.sentences.append(f"{plural(blank, 'blank column')} left out.")
    if header >= 0 and (unnamed := [f"column {j + 1}" for j in kept if not names[j]]):
        ledger.sentences.append(f"Named here, as the header is blank: {listing(unnamed, 30)}.")
    names = distinct_names([names[j] or f"column {j + 1}" for j in kept], ledger)
    columns = [RawColumn(name, grid.column(j, rows)) for name, j in zip(names, kept, strict=True)]
    return RawTable(columns, rows + 1, replace(grid.layout, header_row=header + 1, last_row=int(rows[-1]) + 1))


def _propose_header(grid: Grid, used: Ints) -> int:
    """The well-filled row with the most words that its columns do not hold as values."""
    top = used[:_SEARCHED_ROWS]
    widths = grid.filled[top].sum(axis=1)
    wide = {int(r): tuple(grid.row(r)[:_SEARCHED_COLUMNS]) for r in top[widths >= widths.max() / 2]}
    seen = [Counter(column) for column in zip(*set(wide.values()), strict=True)]
    merits, patients = {}, 0
    for row, cells in wide.items():
        words = [
            cell for cell, column in zip(cells, seen, strict=True) if cell and column[cell] == 1 and not is_value(cell)
        ]
        merits[row] = len(words), len(set(words))
        patients += any(map(is_value, cells)) and grid.filled[row].sum() >= 0.8 * widths.max()
        if patients == 3:
            break
    header = max(merits, key=lambda row: merits[row])
    below = [cells for row, cells in wide.items() if row > header]
    numeric = [is_value(cell) for cell in wide[header]]
    pairs = zip(wide[header], below[0], strict=True) if below else ()
    if below and sum(numeric) > len(numeric) / 4 and all(is_value(a) == is_value(b) for a, b in pairs if a and b):
        first = min(wide) + 1
        raise Ambiguous(
            f"Row {first} looks like a patient, not like column names; say whether it is the header "
            f"(--header-row {first}) or the file has none (--header-row 0).",
            "header_row",
            {f"Row {first} holds the column names": first, "The file has no header": 0},
        )
    return header


def _names(grid: Grid, header: int, ledger: Ledger) -> list[str]:
    """A row of headings above the names tells repeated ones apart, and stands in for blank ones."""
    if header < 0:
        return [""] * grid.filled.shape[1]
    names = list(map(as_typed, grid.row(header)))
    above = grid.row(header - 1) if header else []
    if sum(map(bool, above)) < 2 or any(map(is_value, above)):
        return names
    uses = Counter(names)
    groups: Iterator[str] = accumulate(above, lambda left, own: own or left)
    joined = [
        f"{group} {name}".strip() if name and uses[name] > 1 else name or own
        for name, own, group in zip(names, above, groups, strict=True)
    ]
    if joined != names:
        ledger.sentences.append(f"Headings in row {header} were added to column names that are repeated or blank.")
    return joined


def _units(grid: Grid, rows: Ints) -> list[str] | None:
    """The first row, if it has no value, and mostly units where the rows below have numbers."""
    cells = [re.sub(r"^[(\[](.*)[)\]]$", r"\1", cell).strip("-–") for cell in grid.row(rows[0])]
    if any(map(is_value, cells)):
        return None
    over_numbers = [cell for cell, below in zip(cells, grid.row(rows[1]), strict=True) if cell and is_value(below)]
    units = sum(bool(UNIT.fullmatch(cell)) for cell in over_numbers)
    return cells if units and (units >= len(over_numbers) / 2 or units > 2) else None


def _beside_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if name and unit and not name.endswith((f"({unit})", f"[{unit}]")) else name


def _repeated_headers(grid: Grid, header: int, rows: Ints) -> Ints:
    if header < 0:
        return rows[:0]
    names, first = grid.row(header), int(grid.filled[header].argmax())
    alike = rows[pc.indices_nonzero(pc.equal(grid.column(first, rows), names[first])).to_numpy()]
    return np.array([row for row in alike if grid.row(row) == names], dtype=int)


def _check_lengths(grid: Grid, rows: Ints, expected: int, ledger: Ledger) -> None:
    """A separator too many or too few moves every later value of the row into the wrong column."""
    lengths = grid.lengths[rows]
    odd_one_out = (lengths > expected) & (np.median(lengths) == expected)
    if len(long := rows[grid.filled[rows, expected:].any(axis=1) | (odd_one_out & grid.filled[rows, expected - 1])]):
        raise InputError(
            f"There are more cells than column names in {rows_named((long + 1).tolist())}, with the "
            f"{grid.layout.separator} as separator; put quotes around values that hold one, or name every column."
        )
    short = rows[lengths < expected]
    if grid.ends_abruptly and short.tolist() == [len(grid.lengths) - 1]:
        raise InputError(f"The file stops in the middle of row {short[0] + 1}; copy or export it again.")
    if len(short):
        ledger.cautions.append(
            f"There are fewer cells than column names in {rows_named((short + 1).tolist())}; the last columns were "
            "taken as missing, so check that no value has moved."
        )
