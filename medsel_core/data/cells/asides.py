"""Rows below the header that are not patients: notes, section headings, keys and summaries.

The well-filled rows show what each column holds. An aside needs two signs against it, such as a label in place of its
first cell and little else in the row. One odd cell never costs a patient.
"""

from functools import cache

import numpy as np
import pyarrow.compute as pc

from medsel_core.arrays import Bools, Ints
from medsel_core.data.cells.arrow import matching, plain_numbers
from medsel_core.data.cells.grids import Grid
from medsel_core.data.cells.habits import FIGURE, NUMBER, Habit, among

_SUMMARY = (
    r"(?i)^((grand |sub-?|group )?totals?|sum|mean|average|avg|median|итого|всего|среднее|разом|всього|середнє"
    r"|summe|gesamt|mittelwert|moyenne|promedio)( ?[:(±].*| all| values?| patients)?$"
)
_SPREAD = r"(?i)^(sd|se|sem|st\.? ?dev|std|standard deviation|min(imum)?|max(imum)?|n|count|range|iqr)\W*$"
_LONGEST_FOOTER, _LONGEST_BLOCK, _LABEL_COLUMNS, _JUDGED_COLUMNS, _SAMPLED_ROWS = 15, 30, 3, 30, 500
_ENOUGH_TO_SHOW_LEVELS = 10  # rows
_MOST_SUBTOTALS = 100


def aside_rows(grid: Grid, rows: Ints) -> Ints:
    if len(rows) < 3:
        return rows[:0]
    body = _Body(grid, rows)
    is_aside = body.notes() | np.isin(rows, _labelled(grid, rows))
    is_aside |= body.foreign_blocks(is_aside)
    is_aside |= body.subtotals(is_aside)
    is_aside |= body.footer(is_aside)
    is_aside |= body.spreads(is_aside)
    return rows[:0] if is_aside.all() else rows[is_aside]


class _Body:
    """The rows below a header. Every mask has an entry for each of them."""

    def __init__(self, grid: Grid, rows: Ints) -> None:
        self.grid, self.rows = grid, rows
        self.widths, self.first = grid.widths[rows], grid.filled.argmax(axis=1)[rows]
        self.first_cells = grid.at(rows, self.first)
        usual = np.quantile(self.widths, 0.6, method="higher")
        is_narrow = (self.widths <= max(2, usual / 2)) & (self.widths < usual)
        self.full = rows[~is_narrow]
        sample = self.full[np.unique(np.linspace(0, len(self.full) - 1, _SAMPLED_ROWS).astype(int))]
        self.habit = cache(lambda column: Habit(grid.column(column, sample)))
        self.essential = np.flatnonzero(grid.filled[sample].mean(axis=0) >= 0.8)  # columns that patients fill
        self.has_gaps = grid.filled[:, self.essential].sum(axis=1, dtype=np.int32)[rows] < len(self.essential)
        self.lacks_its_start = self.first > self.essential.min(initial=grid.filled.shape[1])
        self.is_thin = is_narrow & self.has_gaps
        self.follows_blank = grid.widths[rows - 1] == 0

        # Of each row's first cell:
        self.is_label = np.zeros(len(rows), bool)
        self.is_misnamed = np.zeros(len(rows), bool)  # a label, in the column of the patients' codes
        self.is_new = np.zeros(len(rows), bool)  # a word that no other patient has, in a column of levels
        for column in np.unique(self.first):
            self._judge_first_cells(column, np.flatnonzero(self.first == column))

    def _judge_first_cells(self, column: int, at: Ints) -> None:
        cells, habit = self.first_cells.take(at), self.habit(column)
        if habit.holds_figures and plain_numbers(cells) is not None:  # the usual case, and far quicker
            return
        is_label = habit.labels(cells)
        if habit.holds_figures and not is_label.any():
            return
        counted = self.grid.column(column, self.rows[~self.has_gaps]).value_counts()
        is_level = among(cells, counted.field("values").filter(pc.greater(counted.field("counts"), 1)))
        is_level |= self.is_thin[at] & among(cells, habit.usual)
        self.is_label[at] = (is_label | matching(cells, _SUMMARY)) & ~is_level
        self.is_misnamed[at] = self.is_label[at] & habit.holds_codes
        names_patients = habit.never_repeats and column in self.essential
        if not (habit.holds_figures or names_patients) and len(self.full) >= _ENOUGH_TO_SHOW_LEVELS:
            self.is_new[at] = ~is_level & ~matching(cells, NUMBER)

    def _other_cells(self, is_asked: Bools) -> tuple[Ints, Bools]:
        """After the first cell of these rows: how many do not belong in their column, and whether any is a number."""
        at = np.flatnonzero(is_asked)
        misfits, has_numbers = np.zeros(len(self.rows), int), np.zeros(len(self.rows), bool)
        for column in np.flatnonzero(self.grid.filled[self.rows[at]].any(axis=0))[:_JUDGED_COLUMNS]:
            own = at[self.grid.filled[self.rows[at], column] & (self.first[at] < column)]
            cells = self.grid.column(column, self.rows[own])
            misfits[own] += self.habit(column).misfits(cells)
            has_numbers[own] |= matching(cells, NUMBER)
        return misfits, has_numbers

    def notes(self) -> Bools:
        """Rows that begin with a label and do not go on like a patient, and lone words."""
        misfits, has_numbers = self._other_cells(self.is_label | (self.is_new & self.is_thin))
        is_unlike_a_patient = self.is_thin | ((misfits > 0) & self.has_gaps) | ((misfits > 1) & ~has_numbers)
        is_lone_word = (self.widths == 1) & self.follows_blank & ~matching(self.first_cells, FIGURE)
        is_remark = (self.is_new & (~has_numbers | (misfits > 0))) | is_lone_word
        return (self.is_label & is_unlike_a_patient) | (self.is_thin & is_remark)

    def foreign_blocks(self, is_aside: Bools) -> Bools:
        """Short runs of rows, after a blank row or a note, of which most are odd: a key, or a table of their own."""
        starts = self.follows_blank | np.diff(is_aside.astype(int), prepend=0).clip(0).astype(bool)
        block = np.cumsum(starts)
        sizes = np.bincount(block)[block]
        is_short = (block > 0) & (sizes <= _LONGEST_BLOCK) & (sizes < len(self.rows) / 2)
        misfits, has_numbers = self._other_cells(is_short & ~is_aside)
        is_last = self.is_thin & (self.rows > self.full[-1])
        continues_a_key = (self.widths > 1) & ~has_numbers & _follows(is_aside)
        signs = misfits + (self.is_label | self.is_new) + (is_last & (self.lacks_its_start | continues_a_key))
        is_odd = is_aside | ((signs > 0) & self.has_gaps) | (signs > 1)
        is_foreign = is_short & (np.bincount(block, is_odd)[block] > sizes / 2)
        return is_foreign & (is_odd | ((signs > 0) & _follows(is_odd)))

    def subtotals(self, is_aside: Bools) -> Bools:
        """Labelled rows, in any language, that sum up the patients since the last such row, note or blank."""
        found, places = is_aside.copy(), np.arange(len(self.rows))
        for at in np.flatnonzero(self.is_label & self.has_gaps & ~is_aside)[:_MOST_SUBTOTALS]:
            start = places[: at + 1][(_follows(found) | self.follows_blank)[: at + 1]].max(initial=0)
            found[at] = _adds_up(self.grid, self.rows[start : at + 1])
        return found

    def footer(self, is_aside: Bools) -> Bools:
        """The last rows, as long as each sums up the patients, lacks what they all have, or opens the notes."""
        found, left = np.zeros(len(self.rows), bool), np.flatnonzero(~is_aside)
        is_nameless = self._nameless(left[-_LONGEST_FOOTER:])
        for end in range(len(left), max(2, len(left) - _LONGEST_FOOTER), -1):
            at, down_to_it = left[end - 1], self.rows[left[:end]]
            is_set_off = self.follows_blank[at] or self.has_gaps[at] or found.any() or is_aside[at - 1]
            is_word = self.first_cells[at].as_py().isalpha()
            found[at] = (
                (self.is_misnamed[at] and is_set_off)
                or is_nameless[at]
                or (self.widths[at] == 1 and self.is_thin[at] and is_word and is_aside[at:].any())
                or (len(left) >= 35 and _lacks_the_essentials(self.grid.filled[self.rows[at], self.essential]))
                or ((self.has_gaps[at] or self.is_label[at]) and _adds_up(self.grid, down_to_it))
            )
            if not found[at]:
                break
        return found

    def _nameless(self, at: Ints) -> Bools:
        """Which of these rows lack the patients' code and more, and hold what no patient does, as a bare mean."""
        lacks_more = np.zeros(len(self.rows), bool)
        lacks_more[at] = (~self.grid.filled[self.rows[at]][:, self.essential]).sum(axis=1) > 1
        is_asked = lacks_more & self.lacks_its_start
        if not (is_asked.any() and self.habit(self.essential[0]).holds_codes):
            return np.zeros(len(self.rows), bool)
        return self._other_cells(is_asked)[0] > 0

    def spreads(self, is_aside: Bools) -> Bools:
        """Rows such as SD and Max below a summary. Elsewhere, these words may be a patient's answer or initials."""
        found, is_odd = is_aside.copy(), self.has_gaps | self.is_label | self.is_new
        for at in np.flatnonzero(matching(self.first_cells, _SPREAD) & is_odd & _follows(self.widths > 1)):
            found[at] |= found[at - 1]
        return found


def _follows(is_such: Bools) -> Bools:
    return np.r_[False, is_such[:-1]]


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
    return bool(len(filled) >= 8 and not filled[:2].any() and filled.mean() <= 0.75)


def _adds_up(grid: Grid, rows: Ints) -> bool:
    """Whether the last row holds the sums or the rounded means of the others, without saying so."""
    sums, means, are_fractions = [], [], []
    for column in np.flatnonzero(grid.filled[rows[-1]])[:_JUDGED_COLUMNS]:
        values = plain_numbers(grid.column(column, rows))
        if values is None:
            continue
        last, above = values[-1], values[:-1][np.isfinite(values[:-1])]
        if len(np.unique(above[:_SAMPLED_ROWS])) > 3:
            sums.append(np.isclose(last, above.sum(), rtol=1e-6, atol=0))
            means.append(np.isclose(last, [above.mean().round(places) for places in (1, 2, 3, 12)], 1e-6, 0).any())
            are_fractions.append(last % 1 != 0 and not (above % 1).any())
    if not sums:
        return False
    return bool(np.mean(sums) > 0.7 or (np.mean(means) > 0.7 and (len(means) > 2 or any(are_fractions))))
