"""Suspect values that a model's training range shows, which works for one patient as for many."""

from collections.abc import Iterator, Sequence

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.data.conform.suspects import (
    HIGHEST_GRADE,
    LIKE_A_CODE,
    USUAL_CODES,
    Doubt,
    codes_apart,
    is_short_scale,
    names_a_vital,
)
from medsel_core.data.features import Feature

_FAR = 10  # times


def doubted_beyond(feature: Feature, values: Floats) -> Iterator[Doubt]:
    low, high = feature.low, feature.high
    outside = np.unique(values[feature.excludes(values)])
    usual = outside[np.isin(outside, USUAL_CODES)].tolist()
    seen, is_scale = np.linspace(low, high, 9), is_short_scale(np.array([low, high]))
    is_apart = {code: code in codes_apart(*np.unique([*seen, code], return_counts=True)) for code in usual}
    if codes := [code for code in usual if is_scale or is_apart[code] or code >= max(999, high)]:
        yield codes, LIKE_A_CODE
    rest = np.setdiff1d(outside, codes)
    if len(far := rest[_far_outside(feature, rest)]):
        yield far.tolist(), "far outside the training range, like a slip or another unit"


def _far_outside(feature: Feature, values: Floats) -> Bools:
    """Each side goes by its own end of the range, so that a slip in training leaves the other side alone."""
    low, high = feature.low, feature.high
    if names_a_vital(feature.name) and low >= 0 and high > HIGHEST_GRADE:
        return (values <= low / 4) | (values > 3 * high)  # close enough to catch glucose in mmol/L for mg/dL
    has_floor, may_be_a_count = low > high / _FAR**2, low in range(HIGHEST_GRADE + 1)
    is_below = has_floor & (values < low / _FAR) & ~(may_be_a_count & (values == 0))
    return is_below | (abs(values) > _FAR * max(-low, high))


def rows_in_doubt(features: Sequence[Feature], values: Floats) -> Bools:
    in_doubt = np.zeros(len(values), bool)
    for feature, column in zip(features, values.T, strict=True):
        for doubted, _ in doubted_beyond(feature, column):
            in_doubt |= np.isin(column, doubted)
    return in_doubt
