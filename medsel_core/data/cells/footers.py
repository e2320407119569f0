"""Rows that are not patients: totals, means and footnotes."""

import re

import numpy as np
import pyarrow.compute as pc

from medsel_core.arrays import Ints
from medsel_core.data.cells.arrow import plain_numbers
from medsel_core.data.cells.grids import Grid
from medsel_core.data.cells.words import is_value

_SUMMARY = (
    r"(?i)^((grand |sub-?|group )?totals?|sum|mean|average|avg|median|итого|всего|среднее|разом|всього|середнє"
    r"|summe|gesamt|mittelwert|moyenne|promedio)( ?[:(±].*| all| values?| patients)?$"
)
_SPREAD = re.compile(r"(sd|se|sem|st\.? ?dev|std|standard deviation|min(imum)?|max(imum)?|n|count|range|iqr)\W*", re.I)
_LONGEST_FOOTER, _LABEL_COLUMNS, _SUMMED_COLUMNS = 15, 3, 30


def summary_rows(grid: Grid, rows: Ints) -> Ints:
    if len(rows) < 3:
        return rows[:0]
    labelled = _labelled(grid, rows)
    patients = np.setdiff1d(rows, labelled, assume_unique=True)
    upper = grid.filled[patients[: max(2, len(patients) - _LONGEST_FOOTER)]]
    always, usual = np.flatnonzero(upper.all(axis=0)), np.median(upper.sum(axis=1))
    end = len(patients)
    while end > max(2, len(patients) - _LONGEST_FOOTER):
        row = patients[end - 1]
        cells = [cell for cell in grid.row(row) if cell]
        if end == len(patients) and not len(labelled[labelled < row]) and _is_only_a_name(grid, row, patients[:-1]):
            break
        has_gaps = not grid.filled[row, always].all()
        if not (
            (_SPREAD.fullmatch(cells[0]) and row > labelled.min(initial=row) - 1 - has_gaps and len(labelled))
            or (has_gaps and len(cells) <= usual / 2 and _is_remark(grid, row, patients[: end - 1]))
            or (len(upper) >= 20 and has_gaps and _lacks_the_essentials(grid.filled[row, always]))
            or (has_gaps and _adds_up(grid, patients[:end]))
        ):
            break
        end -= 1
    return np.union1d(labelled, patients[end:])


def _labelled(grid: Grid, rows: Ints) -> Ints:
    """Rows that begin with a word such as Mean. Among categories ("total" gastrectomy) it must be last and alone."""
    found = []
    for j in range(min(_LABEL_COLUMNS, grid.filled.shape[1])):
        cells = grid.column(j, rows)
        at = pc.indices_nonzero(pc.match_substring_regex(cells, _SUMMARY)).to_numpy()
        if not len(at):
            continue
        others = cells.take(np.setdiff1d(np.arange(len(rows)), at)).drop_null()
        holds_categories = len(others.unique()) <= len(others) * 0.8 and plain_numbers(others) is None
        if holds_categories and (at[0] < len(rows) - len(at) - 4 or len(cells.take(at).unique()) < len(at)):
            continue
        if holds_categories and len(at) == 1 and _is_like_a_patient(grid, rows[: at[0] + 1], j):
            continue
        found += [row for row in rows[at] if not grid.filled[row, :j].any()]
    return np.array(sorted(found), dtype=int)


def _is_like_a_patient(grid: Grid, rows: Ints, label: int) -> bool:
    """Whether the last row is complete, is no sum, and has a label that can also be a level."""
    is_complete = grid.filled[rows[-1], grid.filled[rows[:-1]].all(axis=0)].all()
    can_be_level = grid.row(rows[-1])[label].casefold() in ("total", "subtotal", "average", "median")
    return bool(can_be_level and is_complete and not _adds_up(grid, rows))


def _is_only_a_name(grid: Grid, row: int, above: Ints) -> bool:
    """A patient with nothing recorded: right below the others, and no wordier than they are."""
    filled = np.flatnonzero(grid.filled[row])
    if len(filled) > 1 or above[-1] != row - 1 or not grid.filled[above, filled[0]].all():
        return False
    cell, others = grid.row(row)[filled[0]], grid.column(filled[0], above)
    is_plain = cell[0].isalnum() and cell[-1].isalnum() and plain_numbers(others) is None
    return is_plain and cell.count(" ") <= pc.max(pc.count_substring(others, " ")).as_py()


def _is_remark(grid: Grid, row: int, above: Ints) -> bool:
    """Words that no patient has, and that are not a code such as P041."""
    return all(
        not is_value(cell)
        and (" " in cell or not re.search(r"\d", cell))
        and not pc.any(pc.equal(grid.column(j, above), cell)).as_py()
        for j, cell in enumerate(grid.row(row))
        if cell
    )


def _lacks_the_essentials(filled: np.ndarray) -> bool:
    """Of the columns that every patient fills, the first two and a quarter in all are empty."""
    return len(filled) >= 8 and not filled[:2].any() and filled.mean() <= 0.75


def _adds_up(grid: Grid, rows: Ints) -> bool:
    """Whether the last row holds the sums or the means of the others, without saying so."""
    matches = []
    for j in np.flatnonzero(grid.filled[rows[-1]])[:_SUMMED_COLUMNS]:
        values = plain_numbers(grid.column(j, rows))
        if values is not None and len(np.unique(above := values[:-1][~np.isnan(values[:-1])])) > 3:
            matches.append(np.isclose(values[-1], [above.sum(), above.mean()], rtol=1e-6, atol=0))
    if not matches:
        return False
    sums, means = np.mean(matches, axis=0)
    return bool(sums > 0.7 or (means > 0.7 and len(matches) > 2))
