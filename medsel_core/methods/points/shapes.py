"""The smooth shapes that a measurement's effect may take, before it is cut into bands."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from medsel_core.arrays import Floats, Ints, ascending, for_kernel, kernel
from medsel_core.data.sample import Sample

_CLIPPED = 0.02  # of the rows, at each end
_MOST_LEVELS = 15  # the rarer ones score as a typical patient does


@dataclass(frozen=True, eq=False)
class Shapes:
    """Measurements whose shapes have equally many columns, so that all are tested at once. A gap is 0: typical."""

    positions: Ints  # among the sample's features
    columns: Floats  # measurements by columns by rows
    may_turn: bool = False  # as a U does


def shapes_of(sample: Sample) -> list[Shapes]:
    """A number or an ordered scale rises or falls with its rank and its value. Only a number may also turn."""
    numbers, scales, categories = [], [], defaultdict(list)
    for position, feature in enumerate(sample.features):
        if feature.levels is None:
            numbers.append(position)
        elif feature.ordered:
            scales.append(position)
        else:
            categories[min(len(feature.levels), _MOST_LEVELS)].append(position)

    curves = _curves(sample.values[:, numbers + scales])
    shapes = [
        Shapes(np.array(numbers + scales), curves[:, :2].copy()),
        Shapes(np.array(numbers), curves[: len(numbers)], may_turn=True),
    ]
    for width, positions in categories.items():
        shapes.append(Shapes(np.array(positions), np.array([_levels(sample.values[:, j], width) for j in positions])))
    return [each for each in shapes if each.columns.size]


def _curves(values: Floats) -> Floats:
    columns = for_kernel(values.T)
    shares, clipped = _rank_and_clip(columns, ascending(columns))
    normal = ndtri(shares)
    curves = np.stack([normal, clipped, normal**2], axis=1)
    _standardise(curves.reshape(-1, len(values)))
    return curves


@kernel
def _rank_and_clip(columns: Floats, order: Ints) -> tuple[Floats, Floats]:
    """Each value's mid-rank as a share, and its place in the clipped range, from 0 to 1."""
    shares, clipped = np.full(columns.shape, np.nan), np.full(columns.shape, np.nan)
    for j in range(len(columns)):
        x, rows, known = columns[j], order[j], 0
        while known < len(x) and not np.isnan(x[rows[known]]):
            known += 1
        start, tail = 0, int(_CLIPPED * known)
        while start < known:
            low, high, end = x[rows[tail]], x[rows[known - 1 - tail]], start
            while end < known and x[rows[end]] == x[rows[start]]:
                end += 1
            for row in rows[start:end]:
                shares[j, row] = (start + end) / (2 * known)
                clipped[j, row] = (min(max(x[row], low), high) - low) / (high - low) if high > low else 0.0
            start = end
    return shares, clipped


@kernel
def _standardise(columns: Floats) -> None:
    for x in columns:
        known, total, squares = 0, 0.0, 0.0
        for value in x:
            if not np.isnan(value):
                known, total, squares = known + 1, total + value, squares + value * value
        mean = total / known
        variance = squares / known - mean * mean
        scale = 1 / np.sqrt(variance) if variance > 1e-12 else 0.0
        for row in range(len(x)):
            x[row] = 0.0 if np.isnan(x[row]) else (x[row] - mean) * scale


def _levels(codes: Floats, width: int) -> Floats:
    """A column for each common level. They are not standardised, so that a rare level is shrunk more."""
    known = ~np.isnan(codes)
    rows = np.bincount(codes[known].astype(int), minlength=width)
    common = np.argsort(-rows, kind="stable")[:width]
    has_level = codes == common[:, None]
    return 2 * (has_level - rows[common, None] / max(known.sum(), 1)) * has_level.any(axis=0)
