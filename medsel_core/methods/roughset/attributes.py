"""Turn measurements into attributes: a few bins each, cut at numbers that print exactly."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10
from typing import Any

import numpy as np

from medsel_core.arrays import Floats, Ints, ascending, for_kernel, kernel
from medsel_core.data.features import Feature, by_level, stretch
from medsel_core.data.sample import Sample
from medsel_core.methods.roughset.rules import Condition
from medsel_core.wording import exact

_MOST_LEVELS = 60  # rarer levels are treated as missing
_LEAST_BIN = 0.1  # of the weight, for a supervised cut
_LEAST_CHI_SQUARED = 3.84  # raised in a large study, which offers noise more places to be cut


@dataclass(frozen=True)
class Attribute:
    """A number or scale with its cuts, or a category with the levels in use. A last code means missing."""

    feature: Feature
    cuts: tuple[float, ...] = ()
    levels: tuple[str, ...] = ()

    @property
    def bins(self) -> int:
        return len(self.levels) or len(self.cuts) + 1

    def codes(self, x: Floats) -> Ints:
        if self.feature.has_order:
            return np.where(np.isnan(x), self.bins, sum(x >= cut for cut in self.cuts))
        position = {level: code for code, level in enumerate(self.levels)}
        known = [position.get(level, self.bins) for level in self.feature.levels or ()]
        return by_level([*known, self.bins], x)

    def steps(self) -> list[set[int]]:
        """The sets of bins that a rule can ask for in one step: a side of a cut, a level, or two levels of three."""
        every = set(range(self.bins))
        sides = [{code} for code in every] if self.levels else [set(range(code)) for code in range(1, self.bins)]
        has_others = not self.levels or self.bins == 3  # a longer "is a, b or c" no longer reads aloud
        return sides + [every - side for side in sides if has_others]

    def condition(self, bins: set[int]) -> Condition:
        """Adjacent bins become one interval; the outer bins are open."""
        if self.levels:
            return Condition(self.feature.name, levels=tuple(self.levels[code] for code in sorted(bins)))
        limits = (None, *self.cuts, None)
        low, high = limits[min(bins)], limits[max(bins) + 1]
        levels = self.feature.levels or ()
        return Condition(self.feature.name, low, high, levels[ceil(low or 0) : None if high is None else ceil(high)])

    def bin_names(self) -> list[str]:
        if self.levels:
            return [*self.levels, "missing"]
        levels = self.feature.levels
        if levels:
            edges = pairwise([0, *map(ceil, self.cuts), len(levels)])
            return [*(stretch(levels, first, after - 1) for first, after in edges), "missing"]
        cuts = [exact(cut) for cut in self.cuts]
        return [f"< {cuts[0]}", *(f"{low} to < {high}" for low, high in pairwise(cuts)), f"≥ {cuts[-1]}", "missing"]


def coded(attributes: Sequence[Attribute], sample: Sample) -> Ints:
    """Rows by attributes."""
    codes = np.empty((len(sample.values), len(attributes)), np.uint8, order="F")
    for j, attribute in enumerate(attributes):
        codes[:, j] = attribute.codes(sample.values_for([attribute.feature])[:, 0])
    return codes


def learn_attributes(
    sample: Sample[Any],
    bins: int,
    supervised: bool,
    own: Mapping[int, tuple[float, ...]],
    most: int,
    forced: Collection[int] = (),
) -> tuple[list[Attribute], int]:
    """The `most` telling attributes and those `forced` or with `own` cuts, in column order; and how many others."""
    outcomes, merits, gaps, levels = sample.outcomes, {}, {}, {}
    sides = np.array([each.ill for each in outcomes.contrasts])
    ill, well = outcomes.weights * sides, outcomes.weights * ~sides
    for j, feature in enumerate(sample.features):
        x = for_kernel(sample.values[:, j])
        if j in own:
            merits[j] = np.inf
        elif feature.levels is None or feature.ordered:
            gaps[j], merit = _find_gaps(x, ascending(x), ill, well, bins, supervised)
            if j in forced and not len(gaps[j]):  # no cut stands out, so it is halved
                gaps[j], merit = _find_gaps(x, ascending(x), ill, well, 2, False)
            if len(gaps[j]):
                merits[j] = merit
        elif len(feature.levels) > 1:
            rated = [_rate_levels(x, feature.levels, *pair) for pair in zip(ill, well, strict=True)]
            levels[j], merits[j] = rated[0][0], float(np.mean([merit for _, merit in rated]))
    merits |= {j: np.inf for j in forced if j in merits}
    kept = sorted(sorted(merits, key=lambda j: -round(merits[j], 6))[: max(most, len({*own, *forced}))])
    cuts = {j: tuple(sorted(round_between(*gap) for gap in gaps[j].tolist())) for j in kept if j in gaps} | dict(own)
    return [Attribute(sample.features[j], cuts.get(j, ()), levels.get(j, ())) for j in kept], len(merits) - len(kept)


def round_between(below: float, above: float) -> float:
    """A number near the middle, with no more digits than the gap needs, for which `x >= number` parts the two."""
    middle = below * 0.499 + above * 0.501  # a half rounds up: between 0 and 1, the cut is 1
    cut = round(middle, -floor(log10((above - below) * 1.001))) + 0.0
    return cut if below < cut <= above else above


def _rate_levels(x: Floats, names: tuple[str, ...], ill: Floats, well: Floats) -> tuple[tuple[str, ...], float]:
    """The commonest levels, and their chi-squared less its degrees of freedom."""
    known = ~np.isnan(x)
    cases, patients = (np.bincount(x[known].astype(int), part[known], len(names)) for part in (ill, ill + well))
    kept = np.sort(np.argsort(-patients.round(6), kind="stable")[:_MOST_LEVELS])
    kept = kept[patients[kept] > 0]
    share = ill.sum() / (ill + well).sum()
    expected = patients[kept] * cases.sum() / max(patients.sum(), 1e-12)
    chi_squared = ((cases[kept] - expected) ** 2 / patients[kept]).sum() / max(share * (1 - share), 1e-12)
    return tuple(names[level] for level in kept), float(chi_squared) - len(kept) + 1


@kernel
def _find_gaps(x: Floats, order: Ints, ill: Floats, well: Floats, bins: int, supervised: bool) -> tuple[Floats, float]:
    """The pairs of neighbouring values to cut between, and the bins' chi-squared less its degrees of freedom.

    A number with no more values than `bins` keeps them all. Cuts fall only between distinct values, so ties never
    make a bin vanish. `ill` and `well` are contrasts by rows, and the chi-squared is their mean.
    """
    values, cases, patients = np.empty(len(x)), np.zeros((len(ill), len(x) + 1)), np.zeros(len(x) + 1)
    count = 0  # of distinct values; cases[:, k] and patients[k] total those below values[k]
    for row in order:
        if np.isnan(x[row]):
            break
        if count == 0 or x[row] > values[count - 1]:
            values[count], patients[count + 1] = x[row], patients[count]
            for c in range(len(ill)):
                cases[c, count + 1] = cases[c, count]
            count += 1
        for c in range(len(ill)):
            cases[c, count] += ill[c, row]
        patients[count] += ill[0, row] + well[0, row]
    total = patients[count]
    is_edge, gaps = np.zeros(count + 1, np.bool_), np.empty((bins - 1, 2))
    is_edge[count] = True
    cuts, merit, least_gain = 0, 0.0, max(_LEAST_CHI_SQUARED, np.log(total / 10))
    searches = supervised and count > bins
    while cuts < min(bins, count) - 1:
        best, best_score, best_gain, start, end = 0, -np.inf, 0.0, 0, 0
        for k in range(1, count):
            while end < k or not is_edge[end]:
                end += 1
            if is_edge[k]:
                start = k
                continue
            left, right = patients[k] - patients[start], patients[end] - patients[k]
            gain, on_left, on_right = 0.0, 0.0, 0.0
            for c in range(len(ill)):
                share = cases[c, count] / total
                ill_left, ill_right = cases[c, k] - cases[c, start], cases[c, end] - cases[c, k]
                spread = (ill_left * right - ill_right * left) ** 2 / (left * right * (left + right))
                gain += spread / max(share * (1 - share), 1e-12) / len(ill)
                # A bin is large enough if it holds its share of any class.
                on_left = max(on_left, ill_left / share, (left - ill_left) / (1 - share))
                on_right = max(on_right, ill_right / share, (right - ill_right) / (1 - share))
            score = gain if searches else -abs(patients[k] / total - (cuts + 1) / bins)
            smallest = min(on_left, on_right)
            is_allowed = not searches or (gain >= least_gain and smallest >= _LEAST_BIN * total * (1 - 1e-9))
            if is_allowed and score > best_score + 1e-9:
                best, best_score, best_gain = k, score, gain
        if best == 0:
            break
        is_edge[best], gaps[cuts, 0], gaps[cuts, 1] = True, values[best - 1], values[best]
        cuts, merit = cuts + 1, merit + best_gain - 1
    return gaps[:cuts], merit
