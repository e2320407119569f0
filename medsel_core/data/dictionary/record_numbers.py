"""Tell record numbers from measurements by their values alone, so that it works under any name."""

import numpy as np

from medsel_core.arrays import Floats

_FEWEST = 10
_LONG = 10_000  # nothing is measured to five digits within a narrow range
_NARROW = 1.2  # the highest over the lowest
_CLEAR_ODDS = 20


def are_record_numbers(values: Floats) -> bool:
    """`values` are whole, and have no gaps."""
    distinct = np.unique(values)
    if len(distinct) < _FEWEST or distinct[0] < 0:
        return False
    if len(distinct) < len(values) and not (distinct % 1000).any():  # a count, such as 4,800,000 red cells
        return False
    low, high = distinct[0], distinct[-1]
    if low >= _LONG and high <= _NARROW * low:  # even where a patient has several rows
        return True
    if len(distinct) < len(values):
        return False
    has_one_length = low >= _LONG and len(f"{low:.0f}") == len(f"{high:.0f}")
    if has_one_length and high < 2 * low and len(values) >= 3 * _FEWEST and _fill_their_range(distinct):
        return True
    return _are_too_close_never_to_repeat(distinct) or _are_running(values)


def may_be_record_numbers(values: Floats) -> bool:
    """Numbers that hardly repeat, and neither span orders of magnitude nor thin out as a measurement does."""
    distinct = np.unique(values)
    if len(distinct) < max(2 * _FEWEST, 0.95 * len(values)):
        return False
    if (distinct % 1).any():  # as the time of a record is, where a sheet has lost its format
        return distinct[0] >= _LONG and distinct[-1] <= _NARROW * distinct[0]
    is_long, is_rounded = distinct[0] >= _LONG, not (distinct % 5).any()
    if is_rounded or distinct[0] < 100 or distinct[-1] >= (100 if is_long else 10) * distinct[0]:
        return False
    # Short measurements are common, and in a small study they often look even by chance.
    return _fill_their_range(distinct, odds=1 if is_long else _CLEAR_ODDS)


def _fill_their_range(distinct: Floats, odds: float = 1) -> bool:
    """Whether an even spread is likelier than a bell, by these odds."""
    n = len(distinct)
    return np.ptp(distinct) * (n + 1) / (n - 1) * odds ** (1 / n) < np.sqrt(2 * np.pi * np.e) * distinct.std()


def _are_too_close_never_to_repeat(distinct: Floats) -> bool:
    """As in blocks of 1001 to 1050 and 5001 to 5050. A measurement would give a tie for about each two neighbours."""
    neighbours = np.diff(distinct) == 1
    return neighbours.sum() >= 3 * _FEWEST and neighbours.mean() > 0.5


def _are_running(values: Floats) -> bool:
    """Consecutive in any order, or rising with few gaps. A measurement by which the sheet was sorted has wide ones."""
    span = np.ptp(values) + 1
    is_rising = len(values) >= 2 * _FEWEST and (np.diff(values) > 0).all()
    return bool(span == len(values) or (is_rising and span <= 1.5 * len(values)))
