"""Numbers that are probably not measurements. They are pointed out, and never changed unasked."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.dictionary.kinds import naming

_HIGH_CODES = {9, 77, 88, 98, 99, 99.9, 99.99, 777, 888, 997, 998, 999, 999.9, 999.99}
_HIGH_CODES |= {7777, 8888, 9998, 9999, 99999, 999999}
_LOW_CODES = {-1, -7, -8, -9, -77, -88, -98, -99, -888, -999, -9999, -99999}
_ALSO_ORDINARY = (77, 88, 98)  # a few other values cannot show these to be codes
USUAL_CODES = [*_HIGH_CODES, *_LOW_CODES]
# Quantities that the body holds within a narrow range, and those that are merely never zero.
_STEADY = (
    r"[sd]bp|(?:mean|sys|dia|rest)?bp|trestbps|blood ?pressure|systolic|diastolic|pulse|hr|heart[ _]?rate|bmi|height"
    r"|temp|temperature|sodium|na|potassium|k|ph|ha?emoglobin|hb|hgb|ад|имт|рост"
)
_NARROW = naming(_STEADY)
_NEVER_ZERO = naming(
    rf"{_STEADY}|weight|glucose|insulin|skin ?(?:fold|thickness)|chol|cholesterol|creatinine|albumin|platelets?|вес"
)
_DERIVED = naming("change|delta|diff|difference|loss|gain|drop|dose|units|score|duration|days|years|sd|z")
HIGHEST_GRADE = 3  # up to here, the column is a yes or no, or a grade
_MOST_SLIPS = 5
_FEWEST_TO_COMPARE = 8
_WIDE_GAP = 20  # times
_FEWEST_TO_SHOW_A_SPREAD, _FAR_FROM_ZERO = 20, 3.5  # distinct values; standard deviations
LIKE_A_CODE = "far from the rest, like a code for missing"
Doubt = tuple[list[float], str]  # values, and why


def doubted(name: str, values: Floats) -> Iterator[Doubt]:
    """`values` has no gaps. The name can only add doubts."""
    if len(values) < 3:
        return
    low, high = values.min(), values.max()
    codes = codes_apart(*np.unique(values, return_counts=True)) if high in _HIGH_CODES or low in _LOW_CODES else []
    if len(values) < _FEWEST_TO_COMPARE:
        codes = [code for code in codes if code not in _ALSO_ORDINARY]
    if codes:
        yield codes, LIKE_A_CODE
        values = values[~np.isin(values, codes)]
    slips = _far_beyond_the_rest(values)
    if slips:
        yield slips, "far beyond the rest, like a slip or a number from another column"
        values = values[~np.isin(values, slips)]
    is_vital = names_a_vital(name)
    if is_vital and values.min() >= 0 and values.any() and (typical := np.median(values[values > 0])) > HIGHEST_GRADE:
        yield from _impossible(name, values, typical)
    elif _has_stray_zeros(values):
        yield [0.0], "far below the rest, so perhaps not measured"


def _has_stray_zeros(values: Floats) -> bool:
    """A minority of zeros, beside a measurement that otherwise keeps well away from zero."""
    if values.min() != 0:
        return False
    rest = values[values > 0]
    if len(rest) < 0.75 * len(values) or rest.min() < rest.mean() / 4:
        return False
    return len(np.unique(rest)) >= _FEWEST_TO_SHOW_A_SPREAD and float(np.std(rest / rest.mean())) < 1 / _FAR_FROM_ZERO


def _far_beyond_the_rest(values: Floats) -> list[float]:
    """A few sizes past a gap that is wide even beside the spread of the others, so a viral load has none."""
    sizes = np.abs(values)
    if len(values) < _FEWEST_TO_COMPARE or sizes.max() <= _WIDE_GAP * sizes[:_FEWEST_TO_COMPARE].min():
        return []
    sample = sizes[:: len(sizes) // 1000 + 1]
    sample = np.sort(sample[sample > 0])
    if len(sample) < _FEWEST_TO_COMPARE or sizes.max() <= _WIDE_GAP * (typical := sample[len(sample) // 2]):
        return []
    largest = np.sort(sizes)[-1 - min(_MOST_SLIPS, len(sample) // _FEWEST_TO_COMPARE) :]
    for below, above in pairwise(largest):
        if below > 0 and above / below > max(_WIDE_GAP, (below / typical) ** 2):
            return np.unique(values[sizes >= above]).tolist()
    return []


def is_short_scale(values: Floats) -> bool:
    """Such as 1 to 5, beside which 9 is a code."""
    return bool(np.isin(values, range(8)).all())


def names_a_vital(name: str) -> bool:
    return bool(_NEVER_ZERO.search(name) and not _DERIVED.search(name))


def _impossible(name: str, values: Floats, typical: float) -> Iterator[Doubt]:
    if (values == 0).any():
        yield [0.0], "not possible in a living patient, so probably not measured"
    slips = np.unique(values[(values > 0) & ((values < typical / 6) | (values > 3.5 * typical))])
    if _NARROW.search(name) and 0 < len(slips) <= _MOST_SLIPS:
        yield slips.tolist(), "far outside what is possible, like a slip or another unit"


def codes_apart(distinct: Floats, counts: np.ndarray) -> list[float]:
    """Usual codes at either end, if a gap parts them from at least two other values. So a pulse of 99 is none."""
    low, high = 0, len(distinct)
    while high > 2 and distinct[high - 1] in _HIGH_CODES:
        high -= 1
    while high < len(distinct) and not (
        distinct[high] > 2 * abs(distinct[high - 1])
        or (counts[high] >= 3 and (distinct[high] >= 999 or is_short_scale(distinct[:high])))
    ):
        high += 1
    while low < high - 2 and distinct[low] in _LOW_CODES:
        low += 1
    while low and not (
        (distinct[low] >= 0 and (distinct[low - 1] < -1 or distinct[high - 1] > 5 or high - low > 10))
        or (distinct[low - 1] <= -77 and distinct[low - 1] < 2 * distinct[low])
    ):
        low -= 1
    return [*distinct[:low].tolist(), *distinct[high:].tolist()]
