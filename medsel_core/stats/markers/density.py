"""Gaussian kernel densities of the two groups, and where they cross."""

import numpy as np

from medsel_core.arrays import Floats, kernel

_POINTS = 256
_WILD = 100  # times the width of the other values; one so far off would stretch the grid and the bandwidth


@kernel
def density(values: Floats, patients: Floats, low: float, high: float) -> Floats:
    """On an even grid from `low` to `high`, with Scott's bandwidth. Values are binned first, so rows cost little."""
    step = (high - low) / (_POINTS - 1)
    total, near, mean, squares = patients.sum(), 0.0, 0.0, 0.0
    for k in range(len(values)):  # Welford's method, in steps of the grid
        place = (values[k] - low) / step
        if patients[k] > 0 and abs(place) <= (_WILD + 1) * _POINTS:
            near += patients[k]
            gap = place - mean
            mean += gap * patients[k] / near
            squares += gap * (place - mean) * patients[k]
    width = max(np.sqrt(squares / max(near - 1, 1.0)) * total**-0.2, 0.5)
    reach = int(min(5 * width + 1, 4 * _POINTS))
    bins = np.zeros(_POINTS + 2 * reach + 1)
    for k in range(len(values)):
        place = (values[k] - low) / step + reach
        if 0 <= place < len(bins) - 1:
            bins[int(place)] += patients[k] * (1 - place % 1)
            bins[int(place) + 1] += patients[k] * (place % 1)
    bell, heights = np.zeros(2 * reach + 1), np.zeros(_POINTS)
    for b in range(len(bell)):
        bell[b] = np.exp(-0.5 * ((b - reach) / width) ** 2) / (total * width * step * np.sqrt(2 * np.pi))
    for b in range(len(bins)):
        if bins[b] > 0:
            for point in range(max(b - 2 * reach, 0), min(b + 1, _POINTS)):
                heights[point] += bins[b] * bell[b - point]
    return heights


@kernel
def density_crossing(values: Floats, well: Floats, ill: Floats) -> float:
    """Of several crossings, the one that leaves least of both densities on the wrong side."""
    tail = len(values) // 10
    low, high = values[tail], values[-1 - tail]
    fence = _WILD * (high - low)
    below, above = low - fence, high + fence
    for value in values:
        if below <= value <= above:
            low, high = min(low, value), max(high, value)
    excess, of_ill = density(values, well, low, high), density(values, ill, low, high)
    point, lead, most = 0, 0.0, -np.inf
    for k in range(_POINTS):
        excess[k] -= of_ill[k]
        lead += excess[k]
        if lead > most and k < _POINTS - 1:
            point, most = k, lead
    share = excess[point] / (excess[point] - excess[point + 1]) if excess[point] > 0 > excess[point + 1] else 0.5
    return low + (point + share) * (high - low) / (_POINTS - 1)
