"""What a column usually holds, so that a cell can be seen not to belong there."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Bools, Ints
from medsel_core.data.cells.arrow import matching, plain_numbers
from medsel_core.data.cells.words import BLANKS, NO_RESULT, UNDETECTED

# A number, a date or a code such as P041. Chinese and Japanese have no spaces to end a word.
FIGURE = r"^([<>≤≥] ?)?(\p{Han}{1,3}[-_]?|[^\s\d=:：\p{Han}\p{Hiragana}]*)\d"
NUMBER = r"^[-−+<>≤≥(]? ?[.,]?\d[^\pL]*(e-?\d+%?)?$"
_FRACTION = r"^-?\d+[.,]\d*[1-9]"

_PHRASE = r"\s\pL{3,}\W+\pL|\s\pL{5}|="  # more than a unit or a flag after a number
# A leading mark, punctuation, a number after words, and a later word in lower case.
_OF_A_NOTE = (r"^[^\pL\d].*\pL", "[:=!]", r"\pL.* \d", r" \p{Ll}{4}")


def is_answer(cell: str) -> bool:
    """Whether these are words that a patient may have in place of a number, such as "not done"."""
    return bool(cell in BLANKS or NO_RESULT.fullmatch(cell) or UNDETECTED.fullmatch(cell))


class Habit:
    """Learnt from a sample of a column's cells. A few odd ones in the sample change nothing."""

    def __init__(self, sample: pa.Array) -> None:
        self.usual = sample.drop_null()
        self.holds_figures = self._share(FIGURE) >= 0.7
        self.never_repeats = len(self.usual.unique()) > 0.8 * len(self.usual)

    def _share(self, pattern: str) -> float:
        return float(matching(self.usual, pattern).sum() / max(len(self.usual), 1))

    @cached_property
    def holds_codes(self) -> bool:
        """Whether its figures name patients or rows: they have letters, are dates, rise, or are long and distinct."""
        if not self.holds_figures:
            return False
        figures = self.usual.filter(matching(self.usual, FIGURE))
        numbers = plain_numbers(figures)
        if numbers is None:
            return self._share(r"^\pL|^\d+[-/.]\d+[-/.]\d") > 0.5 and len(figures.unique()) > 4
        if (numbers % 1).any() or len(np.unique(numbers)) < 3:
            return False
        return bool((np.diff(numbers) >= 0).mean() > 0.9 or (numbers.min() > 999 and self.never_repeats))

    def labels(self, cells: pa.Array) -> Bools:
        """Which cells read like a label or a note, and not like an entry of this column."""
        if not len(self.usual):
            return matching(cells, r"\pL")
        fewest, most = np.quantile(_spaces(self.usual), [0.1, 0.9], method="nearest")
        is_wordier = _spaces(cells) > most
        if self.holds_figures:
            is_word_odd = (
                self.holds_codes or self._words(self.usual).mean() < 0.2
            )  # not so on a scale of neg, trace, 1+, 2+
            return (self._words(cells) & (is_wordier | is_word_odd)) | (is_wordier & matching(cells, _PHRASE))
        is_label = is_wordier | ((_spaces(cells) < fewest) & self.never_repeats)
        for pattern in _OF_A_NOTE:
            if self._share(pattern) < 0.1:
                is_label |= matching(cells, pattern)
        return is_label

    def misfits(self, cells: pa.Array) -> Bools:
        """Words among figures, numbers among words, and fractions among whole numbers."""
        if not self.holds_figures:
            return matching(cells, NUMBER) & (self._share(FIGURE) < 0.2) & (len(self.usual) > 0)
        return self._words(cells) | (matching(cells, _FRACTION) & (self._share(_FRACTION) < 0.2))

    def _words(self, cells: pa.Array) -> Bools:
        is_word = matching(cells, ".") & ~matching(cells, FIGURE)
        answers = filter(is_answer, cells.filter(is_word).unique().to_pylist())
        return is_word & ~among(cells, pa.array(answers, pa.string()))


def among(cells: pa.Array, texts: pa.Array) -> Bools:
    return pc.is_in(cells, texts).to_numpy(zero_copy_only=False)


def _spaces(cells: pa.Array) -> Ints:
    return pc.count_substring(cells, " ").to_numpy()
