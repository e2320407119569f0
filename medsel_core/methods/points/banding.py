"""Cut each smooth contribution into a few bands at round numbers, and scale them all to whole points."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.optimize import isotonic_regression

from medsel_core.arrays import Floats, Ints, for_kernel, kernel
from medsel_core.data.features import Feature
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.points.search import SmoothModel
from medsel_core.methods.points.table import Item, Limit
from medsel_core.wording import significant

_STEPS = 20  # a limit is sought in each twentieth of the rows


def banded(
    model: SmoothModel, sample: Sample, most_bands: int, most_points: int, own_cuts: Mapping[int, Sequence[float]]
) -> list[Item]:
    """`own_cuts` go by a measurement's position. One that is too weak for a point gets 0 in every band."""
    risk = model.risk
    weights = sample.outcomes.weights * np.sqrt(risk * (1 - risk)) + 1e-9  # bands matter most where risk is in doubt
    items = []
    for choice, contribution in zip(model.choices, model.contributions(), strict=True):
        feature, x = sample.features[choice.position], sample.values[:, choice.position]
        known = ~np.isnan(x)
        rows = x[known], contribution[known], weights[known]
        if feature.levels is not None:
            if choice.position in own_cuts:
                raise InputError(f"Each level of {feature.name} has its own points; change those, not its limits.")
            items.append(_level_item(feature, *rows))
        elif choice.position in own_cuts:
            items.append(_number_item(feature, own_cuts[choice.position], None, choice.may_turn, *rows))
        else:
            items.append(_number_item(feature, _round_limits(x[known]), most_bands, choice.may_turn, *rows))
    widest = max((np.ptp(item.points) for item in items), default=0)
    return [_in_whole_points(item, max(widest, 1e-6) / most_points) for item in items]


def _level_item(feature: Feature, codes: Floats, contribution: Floats, weights: Floats) -> Item:
    means, masses = _means(codes.astype(int), len(feature.levels or ()), contribution, weights)
    return Item(feature, (), tuple(_one_way(means, masses) if feature.ordered else means), 0)


def _number_item(
    feature: Feature,
    limits: Sequence[float],
    most_bands: int | None,
    may_turn: bool,
    x: Floats,
    contribution: Floats,
    weights: Floats,
) -> Item:
    """With no `most_bands`, every limit is kept."""
    means, masses = _means(np.searchsorted(limits, x, side="right"), len(limits) + 1, contribution, weights)
    if not may_turn:
        means = _one_way(means, masses)
    if most_bands:
        starts = _best_starts(for_kernel(means), masses, most_bands)
        means = np.add.reduceat(means * masses, starts) / np.add.reduceat(masses, starts)
        limits = [limits[start - 1] for start in starts[1:]]
    return Item(feature, tuple(Limit(float(limit)) for limit in limits), tuple(means), 0)


def _means(step: Ints, steps: int, contribution: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The mean contribution and the weight of each step. An empty step follows its neighbours."""
    masses, sums = np.bincount(step, weights, steps), np.bincount(step, weights * contribution, steps)
    filled = np.flatnonzero(masses)
    if not len(filled):
        return np.zeros(steps), np.ones(steps)
    return np.interp(np.arange(steps), filled, sums[filled] / masses[filled]), masses + 1e-12


def _one_way(means: Floats, masses: Floats) -> Floats:
    """The nearest that only rises, or only falls."""
    ways = (isotonic_regression(means, weights=masses, increasing=rises).x for rises in (True, False))
    return min(ways, key=lambda way: masses @ (way - means) ** 2)


def _round_limits(x: Floats) -> list[float]:
    """The roundest number in each stretch of the values, and the edges of each value that many rows share."""
    ordered = np.sort(x)
    if not len(ordered):
        return []
    ends = np.unique(ordered[(np.linspace(0.5, _STEPS - 0.5, _STEPS) / _STEPS * len(x)).astype(int)])
    distinct, rows = np.unique(ordered, return_counts=True)
    is_shared = rows > len(x) / _STEPS
    ends = np.union1d(ends, distinct[is_shared | np.roll(is_shared, 1) | np.roll(is_shared, -1)]).tolist()
    return [_roundest(low, high) for low, high in pairwise(ends)]


def _roundest(low: float, high: float) -> float:
    """Above `low` and up to `high`; of equally round ones, the nearest to the middle."""
    if low < 0 <= high:
        return 0.0
    power = math.floor(math.log10(max(abs(low), abs(high))))
    for digits in range(13):
        for step in (5 * 10.0 ** (power - digits), 10.0 ** (power - digits)):
            nearest = significant(step * math.floor((low + high) / (2 * step) + 0.5 + 1e-9), 14)
            if low < nearest <= high:
                return nearest
    return high


@kernel
def _best_starts(means: Floats, masses: Floats, most: int) -> Ints:
    """The first step of each band, for the least weighted squared error: k-means that keeps the order."""
    steps = len(means)
    fit = np.full((most + 1, steps + 1), -np.inf)  # of so many bands over so many steps
    last_start = np.zeros((most + 1, steps + 1), np.int64)
    fit[0, 0], best = 0.0, 1
    for bands in range(1, most + 1):
        for end in range(1, steps + 1):
            mass, total = 0.0, 0.0
            for start in range(end - 1, -1, -1):
                mass, total = mass + masses[start], total + masses[start] * means[start]
                tried = fit[bands - 1, start] + total * total / mass
                if tried > fit[bands, end] + 1e-9:
                    fit[bands, end], last_start[bands, end] = tried, start
        if fit[bands, steps] > fit[best, steps] + 1e-9:
            best = bands
    starts, end = np.zeros(best, np.int64), steps
    for bands in range(best, 0, -1):
        starts[bands - 1] = end = last_start[bands, end]
    return starts


def _in_whole_points(item: Item, point: float) -> Item:
    """`item` holds log odds, and a gap's is 0. Its lowest band gets no point."""
    lowest = min(item.points)
    points = tuple(round((each - lowest) / point + 1e-9) for each in item.points)
    if_missing = min(max(round(-lowest / point + 1e-9), 0), max(points))
    return replace(item, points=points, if_missing=if_missing).without_idle_limits()
