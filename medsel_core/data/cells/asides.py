"""Rows below the header that are not patients: notes, section headings, keys and summaries.

The well-filled rows show what each column holds. A row is an aside if it begins with something that its column does
not hold, and something else sets it apart too: it is thin, or has only words, or stands in a block of such rows, or
sums up the rows above. One odd cell never costs a patient.
"""

import re
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Bools, Ints
from medsel_core.data.cells.arrow import matching, plain_numbers
from medsel_core.data.cells.grids import Grid
from medsel_core.data.cells.header import is_answer

_SUMMARY = (
    r"(?i)^((grand |sub-?|group )?totals?|sum|mean|average|avg|median|итого|всего|среднее|разом|всього|середнє"
    r"|summe|gesamt|mittelwert|moyenne|promedio)( ?[:(±].*| all| values?| patients)?$"
)
_SPREAD = re.compile(r"(sd|se|sem|st\.? ?dev|std|standard deviation|min(imum)?|max(imum)?|n|count|range|iqr)\W*", re.I)
_FIGURE = r"^([<>≤≥] ?)?[^\s\d]*\d"  # a number, a date or a code such as P041
_NUMBER = r"^[-−+<>≤≥(]? ?[.,]?\d[^\pL]*(e-?\d+%?)?$"
_LONGEST_FOOTER, _LABEL_COLUMNS, _SUMMED_COLUMNS, _SAMPLED_ROWS = 15, 3, 30, 500


def aside_rows(grid: Grid, rows: Ints) -> Ints:
    if len(rows) < 3:
        return rows[:0]
    body = _Body(grid, rows)
    is_aside = body.notes() | np.isin(rows, _labelled(grid, rows))
    is_aside |= body.foreign_blocks(is_aside)
    is_aside |= body.footer(is_aside)
    return rows[is_aside] if not is_aside.all() else rows[:0]


class _Body:
    """The rows below a header. Its masks have an entry for each."""

    def __init__(self, grid: Grid, rows: Ints) -> None:
        self.grid, self.rows = grid, rows
        self.widths, self.first = grid.widths[rows], grid.filled.argmax(axis=1)[rows]
        usual = np.quantile(self.widths, 0.6, method="higher")
        self.is_thin = (self.widths <= max(2, usual / 2)) & (self.widths < usual)
        self.full = rows[~self.is_thin]
        self.sample = self.full[np.unique(np.linspace(0, len(self.full) - 1, _SAMPLED_ROWS).astype(int))]
        self.essential = np.flatnonzero(grid.filled[self.sample].mean(axis=0) >= 0.9)
        self.has_gaps = ~grid.filled[:, self.essential].all(axis=1)[rows]
        self.is_worded = ~matching(grid.at(rows, self.first), _FIGURE)  # its first cell
        self.is_foreign = np.zeros(len(rows), bool)  # its first cell is not what that column holds
        self.is_misnamed = np.zeros(len(rows), bool)  # and that column names the patients
        for column in np.unique(self.first):
            self._judge(column, np.flatnonzero(self.first == column))

    def _judge(self, column: int, at: Ints) -> None:
        cells, usual = self.grid.column(column, self.rows[at]), self.grid.column(column, self.sample).drop_null()
        are_distinct = len(usual.unique()) > 0.8 * len(usual)
        if len(usual) and matching(usual, _FIGURE).mean() >= 0.7:
            is_phrase = matching(cells, r"\s\pL{3}|=") & (self.widths[at] == 1) & (_spaces(cells) > _most_spaces(usual))
            is_odd = self.is_worded[at] | is_phrase
            answers = pa.array(filter(is_answer, cells.filter(is_odd).unique().to_pylist()), pa.string())
            self.is_foreign[at] = is_odd & ~_among(cells, answers)
            self.is_misnamed[at] = self.is_foreign[at] & _are_codes(usual)
            return
        counted = self.grid.column(column, self.full).value_counts()
        levels = counted.field("values").filter(pc.greater(counted.field("counts"), 1))
        is_new = ~_among(cells, levels)
        if are_distinct and column in self.essential:  # names: a new one is a patient, unless it reads like a note
            is_unlike = (_spaces(cells) > _most_spaces(usual)) | (_spaces(cells) < _spaces(usual).min())
            stands_alone = (self.grid.widths[self.rows[at] - 1] == 0) & (self.widths[at] == 1)
            is_new &= is_unlike | stands_alone | matching(cells, r"^[^\pL\d]|[:=!]")
        self.is_foreign[at] = is_new

    @cached_property
    def _has_numbers(self) -> Bools:
        """Looked into only where the first cell is foreign."""
        found = ~self.is_foreign
        at = np.flatnonzero(self.is_foreign)
        places, columns = np.nonzero(self.grid.filled[self.rows[at]])
        found[at[places[matching(self.grid.at(self.rows[at][places], columns), _NUMBER)]]] = True
        return found

    def notes(self) -> Bools:
        """Words with no number beside them, and a thin row that has words in place of a patient's code."""
        is_note = self.is_thin & self.has_gaps & (self.is_misnamed | (self.is_foreign & ~self._has_numbers))
        return is_note | (self.is_misnamed & ~self._has_numbers & self._has_numbers_elsewhere())

    def _has_numbers_elsewhere(self) -> bool:
        return matching(self.grid.at(self.sample[len(self.sample) // 2], self.essential), _NUMBER).sum() > 1

    def foreign_blocks(self, is_aside: Bools) -> Bools:
        """Runs of rows, set off by blank rows or notes, that are a key or a table of their own."""
        starts = np.r_[True, (np.diff(self.rows) > 1) | is_aside[:-1]]
        block = np.cumsum(starts) - 1
        sizes = np.bincount(block)
        is_stray = self.is_thin & ~self.grid.filled[:, self.essential[:2]].any(axis=1)[self.rows] & self.has_gaps
        is_last = self.rows > self.full[-1]
        is_entry = self.is_worded & (self.widths <= 2)  # as in a key
        is_odd = is_aside | self.is_misnamed | (is_last & (self.is_foreign | is_stray | is_entry))
        has_own_header = (self.is_foreign & ~self._has_numbers)[starts] | np.r_[False, is_aside[:-1]][starts]
        is_odd |= self.is_foreign & has_own_header[block] & (sizes[block] > 1)
        is_set_apart = has_own_header | (np.bincount(block, self.has_gaps) == sizes)
        is_foreign = is_set_apart & (np.bincount(block, is_odd) > sizes / 2) & (sizes < len(self.rows) / 2)
        return is_foreign[block] & (is_odd | self.has_gaps | is_last)

    def footer(self, is_aside: Bools) -> Bools:
        """The last rows, as long as each sums up the patients or trails a row that does."""
        found, left = np.zeros(len(self.rows), bool), np.flatnonzero(~is_aside)
        for end in range(len(left), max(2, len(left) - _LONGEST_FOOTER), -1):
            at, upper = left[end - 1], self.rows[left[:end]]
            filled = self.grid.filled[upper[-1], self.essential]
            label = self.grid.row(upper[-1])[self.first[at]]
            is_set_off = upper[-1] > upper[-2] + 1 or found[at:].any() or self.has_gaps[at]
            opens_a_note = self.widths[at] == 1 and self.has_gaps[at] and label.isalpha() and is_aside[at:].any()
            found[at] = (
                (self.is_misnamed[at] and (is_set_off or _adds_up(self.grid, upper, tolerance=0.01)))
                or opens_a_note
                or (self.is_foreign[at] and self.is_thin[at] and _reads_as_label(label))
                or (bool(_SPREAD.fullmatch(label)) and is_aside[at - 1 :].any() and self._is_rare(label, at))
                or (len(left) >= 35 and _lacks_the_essentials(filled))
                or (self.has_gaps[at] and _adds_up(self.grid, upper))
            )
            if not found[at]:
                break
        return found

    def _is_rare(self, label: str, at: int) -> bool:
        """ "N" and "SD" are answers too, in a column that has them elsewhere."""
        return pc.equal(self.grid.column(self.first[at], self.rows), label).true_count == 1


def _among(cells: pa.Array, texts: pa.Array) -> Bools:
    return pc.is_in(cells, texts).to_numpy(zero_copy_only=False)


def _spaces(cells: pa.Array) -> Ints:
    return pc.count_substring(cells, " ").to_numpy()


def _most_spaces(cells: pa.Array) -> float:
    return float(np.quantile(_spaces(cells), 0.9, method="higher"))


def _are_codes(cells: pa.Array) -> bool:
    """Whether the figures of a column name patients or rows: they rise, or have letters, or are dates."""
    figures = cells.filter(matching(cells, _FIGURE))
    numbers = plain_numbers(figures)
    if numbers is None:
        return bool(matching(figures, r"^\pL|^\d+[-/.]\d+[-/.]\d").mean() > 0.5 and len(figures.unique()) > 4)
    is_whole = (numbers % 1 == 0).all()
    return bool(
        is_whole and len(np.unique(numbers)) > 2 and ((np.diff(numbers) >= 0).mean() > 0.9 or numbers.min() > 9999)
    )


def _reads_as_label(cell: str) -> bool:
    return " " in cell or cell.endswith(":")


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


def _lacks_the_essentials(filled: Bools) -> bool:
    """Of the columns that every patient fills, the first two and a quarter in all are empty."""
    return len(filled) >= 8 and not filled[:2].any() and filled.mean() <= 0.75


def _adds_up(grid: Grid, rows: Ints, tolerance: float = 1e-6) -> bool:
    """Whether the last row holds the sums or the means of the others, without saying so."""
    matches = []
    for j in np.flatnonzero(grid.filled[rows[-1]])[:_SUMMED_COLUMNS]:
        values = plain_numbers(grid.column(j, rows))
        if values is None:
            continue
        above = values[:-1][~np.isnan(values[:-1])]
        if len(np.unique(above)) > 3:
            matches.append(np.isclose(values[-1], [above.sum(), above.mean()], rtol=tolerance, atol=0))
    if not matches:
        return False
    sums, means = np.mean(matches, axis=0)
    return bool(sums > 0.7 or (means > 0.7 and len(matches) > 2))
