"""Find the table in a grid: its header, its patients, and what merely stands around them."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from medsel_core.arrays import Ints
from medsel_core.data.cells import limits
from medsel_core.data.cells.asides import aside_rows
from medsel_core.data.cells.grids import Grid
from medsel_core.data.cells.header import Header, find_header
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.cells.raw import RawColumn, RawTable, distinct_names
from medsel_core.data.findings import Answer, Wording, rows_named
from medsel_core.data.overrides import ReadOptions
from medsel_core.errors import InputError

# Why a row of the file is not a patient. Each reason completes "3 rows left out ...".
_HEADER, _ABOVE, _BLANK = "as the header", "above the header", "as blank"
_REPEATED, _ASIDE, _BELOW = "for repeating the header", "as a summary or a footnote", "below the last row"
_UNDER_THE_NAMES = {
    "units": "for holding the units that the column names now have",
    "labels": "for holding the columns' labels",
    "counts": "for counting the columns",
    "dashes": "for holding only dashes",
}
_LEFT_OUT = Wording("rows_left_out", "{n:row} left out {reason}: {rows}.")
ROWS_ACCOUNTED = Wording(
    "rows_accounted", "Of the file's {total:row}, the table has {kept}. The others are left out: {others}."
)
_HEADINGS = Wording("headings", "Headings in {rows} were added to column names that are repeated or blank.")
_BLANK_COLUMNS = Wording("blank_columns", "{n:blank column} left out.")
_UNNAMED = Wording("unnamed_columns", "Named here, as the header is blank: {names}.")
_ROW_NAMES = Wording(
    "row_names",
    "The header is one name short, as R writes it, so the first cell of each row was taken as its name, in {column}.",
    "caution",
)
_SHORT_ROWS = Wording(
    "short_rows",
    "There are fewer cells than column names in {rows}; the last columns were taken as missing, so check that no "
    "value has moved.",
    "caution",
)
_NAMES_A_ROW = re.compile(r"(^|[\W_])(id|no|nr|number)\b|patient|subject|record", re.I)


def find_table(grid: Grid, options: ReadOptions, ledger: Ledger) -> RawTable:
    used = np.flatnonzero(grid.widths)
    if not len(used):
        raise InputError("The file is empty; open one with a header row and a row for each patient.")
    header = find_header(grid, used, options.header_row)
    rows, left_out = _patients(grid, header, used, options.last_row)
    limits.check_shape(len(rows))
    _tell_left_out(left_out, rows, ledger)
    if header.headings:
        ledger.add(_HEADINGS(rows=np.add(header.headings, 1)))
    if grid.lengths is not None:
        expected = grid.lengths[header.row if header.row >= 0 else rows[0]]
        if header.row >= 0 and _has_row_names(grid, grid.lengths[rows], header, rows, expected):
            header = replace(header, names=["row id", *header.names[:-1]], labels=["", *header.labels[:-1]])
            ledger.add(_ROW_NAMES("row id"))
        else:
            _check_lengths(grid, grid.lengths[rows], rows, expected, ledger)
    layout = replace(grid.layout, header_row=header.row + 1, last_row=int(rows[-1]) + 1)
    numbers = {reason: each + 1 for reason, each in left_out.items()}
    return RawTable(_columns(grid, header, rows, ledger), rows + 1, layout, numbers)


def _patients(grid: Grid, header: Header, used: Ints, last_row: int | None) -> tuple[Ints, dict[str, Ints]]:
    """The patients' rows, and by their reason all others down to the last that holds something."""
    own = np.array([*header.headings, header.row] if header.row >= 0 else [], int)
    left_out = {_HEADER: own, _ABOVE: np.setdiff1d(used[used < header.row], own)}
    left_out |= {_UNDER_THE_NAMES[kind]: np.array(rows) for kind, rows in header.below.items()}
    rows = used[used > header.last_row]

    def leave_out(reason: str, unwanted: Ints) -> Ints:
        left_out[reason] = unwanted
        return np.setdiff1d(rows, unwanted, assume_unique=True) if len(unwanted) else rows

    rows = leave_out(_REPEATED, _repeated_headers(grid, header, rows))
    if last_row is not None:
        rows = leave_out(_BELOW, rows[rows >= last_row])
    asides = aside_rows(grid, rows)
    if last_row is not None and len(asides):  # the user says that the patients go on to there
        asides = asides[asides < np.setdiff1d(rows, asides)[-1]]
    rows = leave_out(_ASIDE, asides)
    if not len(rows):
        raise InputError("The table is empty below its header; open a file with a row for each patient.")
    left_out[_BLANK] = np.flatnonzero(grid.widths[: used[-1]] == 0)
    return rows, {reason: each for reason, each in left_out.items() if len(each)}


def _repeated_headers(grid: Grid, header: Header, rows: Ints) -> Ints:
    """Rows that repeat one of the header's, in any letter case."""
    if header.row < 0:
        return rows[:0]
    found = []
    for own in (*header.headings, header.row, *header.below.get("units", []), *header.below.get("labels", [])):
        cells, first = [cell.lower() for cell in grid.row(own)], int(grid.filled[own].argmax())
        begins_alike = pc.equal(pc.utf8_lower(grid.column(first, rows)), cells[first])
        alike = rows[pc.indices_nonzero(begins_alike).to_numpy()]
        found += [row for row in alike if [cell.lower() for cell in grid.row(row)] == cells]
    return np.unique(np.array(found, int))


def _tell_left_out(left_out: dict[str, Ints], patients: Ints, ledger: Ledger) -> None:
    for reason, rows in left_out.items():
        answers = []
        if reason == _BLANK:  # only those that part patients are worth a word
            rows = rows[(rows > patients[0]) & (rows < patients[-1])]
        elif reason == _ASIDE and rows[-1] > patients[-1]:
            following = int(rows[rows > patients[-1]][0]) + 1
            answers.append(Answer(f"Row {following} is the last patient", "last_row", following))
        if reason != _HEADER and len(rows):
            ledger.add(_LEFT_OUT(rows=rows + 1, answers=answers, n=len(rows), reason=reason))
    if set(left_out) - {_HEADER, _BLANK}:
        counts = {reason: len(rows) for reason, rows in left_out.items()}
        others = [f"{n:,} {reason}" for reason, n in counts.items()]
        total = len(patients) + sum(counts.values())
        ledger.add(ROWS_ACCOUNTED(total=total, kept=len(patients), others=others, counts=counts))


def _columns(grid: Grid, header: Header, rows: Ints, ledger: Ledger) -> list[RawColumn]:
    is_patient = np.zeros((len(grid.filled), 1), bool)
    is_patient[rows] = True
    holds_values = set(np.flatnonzero((grid.filled & is_patient).any(axis=0)))
    is_named = grid.filled[[*header.headings, header.row]].sum(axis=0) > 0
    kept = [j for j, name in enumerate(header.names) if j in holds_values or (name and is_named[j])]
    blank = kept[-1] + 1 - len(kept)
    if blank:
        ledger.add(_BLANK_COLUMNS(n=blank))
    if header.row >= 0 and (unnamed := [f"column {j + 1}" for j in kept if not header.names[j]]):
        ledger.add(_UNNAMED(names=unnamed))
    names = distinct_names([header.names[j] or f"column {j + 1}" for j in kept], ledger)
    return [
        RawColumn(name, grid.column(j, rows), label=header.labels[j], place=j)
        for name, j in zip(names, kept, strict=True)
    ]


def _has_row_names(grid: Grid, lengths: Ints, header: Header, rows: Ints, expected: int) -> bool:
    """Whether every row has one more cell than the header, and begins with a name of its own that the header lacks."""

    def never_repeats(column: int) -> bool:
        return len(grid.column(column, rows).drop_null().unique()) == len(rows)

    if not ((lengths == expected + 1).all() and grid.filled[rows, expected].mean() > 0.5 and never_repeats(0)):
        return False
    if _NAMES_A_ROW.search(header.names[0]) and not never_repeats(1):
        return False  # the first name fits the first column, so it is the last that is missing
    counts_rows = grid.column(0, rows).to_pylist() == [str(number) for number in range(1, len(rows) + 1)]
    return counts_rows or grid.layout.separator in ("space", "tab")


def _check_lengths(grid: Grid, lengths: Ints, rows: Ints, expected: int, ledger: Ledger) -> None:
    """A separator too many or too few moves every later value of the row into the wrong column."""
    odd_one_out = (lengths > expected) & (np.median(lengths) == expected)
    long = rows[grid.filled[rows, expected:].any(axis=1) | (odd_one_out & grid.filled[rows, expected - 1])]
    if len(long):
        raise InputError(
            f"There are more cells than column names in {rows_named((long + 1).tolist())}, with the "
            f"{grid.layout.separator} as separator; put quotes around values that hold one, or name every column."
        )
    short = rows[lengths < expected]
    if grid.ends_abruptly and short.tolist() == [len(grid.filled) - 1]:
        raise InputError(f"The file stops in the middle of row {short[0] + 1}; copy or export it again.")
    if len(short):
        ledger.add(_SHORT_ROWS(rows=short + 1))
