"""What each rule asks of one input, in the original units. A membership is exp(-distance)."""

import math
from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.design import Design
from medsel_core.data.features import Feature, by_level, stretch
from medsel_core.methods.neurofuzzy.network import squared_distances
from medsel_core.wording import exact, held_within, listing

_TYPICAL = 0.5  # in SDs from the mean; a centre beyond this is called low or high
_INDIFFERENT = 0.05  # a rule whose distances to the levels differ by less does not name the category


@dataclass(frozen=True)
class Bells:
    """A number has a bell for each rule."""

    centres: tuple[float, ...]
    widths: tuple[float, ...]
    low: float
    high: float
    if_missing: float
    mean: float
    spread: float

    @classmethod
    def of(cls, design: Design, centres: Floats, widths: Floats) -> Bells:
        """From the one prepared column of `design`, rounded to a hundredth of its SD or finer."""
        (mean,), (spread,) = design.centre, design.scale

        def short(*values: float) -> tuple[float, ...]:
            return tuple(round(float(value), _places(spread) + 1) for value in values)

        limits = short(*design.low, *design.high, *design.fill, mean, spread)
        return cls(short(*(mean + spread * centres.ravel())), short(*(spread * widths.ravel())), *limits)

    def distances(self, x: Floats) -> Floats:
        """Rules by rows."""
        held = np.where(np.isnan(x), self.if_missing, x.clip(self.low, self.high))
        return ((held - np.array(self.centres)[:, None]) / np.array(self.widths)[:, None]) ** 2

    def words(self, feature: Feature, rule: int) -> str | None:
        if self.low == self.high:
            return None
        shift = (self.centres[rule] - self.mean) / self.spread
        about = f"about {exact(round(self.centres[rule], _places(self.spread)))}"
        if abs(shift) <= _TYPICAL:
            return f"{feature.name} is {about}"
        return f"{feature.name} is {'high' if shift > 0 else 'low'} ({about})"

    def numbers(self, feature: Feature, rule: int) -> str:
        held = held_within(self.low, self.high, self.if_missing)
        return f"{feature.name}: centre {exact(self.centres[rule])}, width {exact(self.widths[rule])}  [{held}]"


def _places(spread: float) -> int:
    """Decimal places that show a tenth of `spread`."""
    return 1 - math.floor(math.log10(spread))


@dataclass(frozen=True)
class Levels:
    """A category has, for each rule, a distance to every level and last to a gap."""

    table: tuple[tuple[float, ...], ...]

    @classmethod
    def of(cls, design: Design, centres: Floats, widths: Floats, levels: int) -> Levels:
        prepared = design.apply(np.append(np.arange(levels), np.nan)[:, None])
        distances = squared_distances(centres, widths, prepared)
        # Only the differences between rules reach the output, so the nearest rule to each level is put at 0.
        return cls(tuple(map(tuple, (distances - distances.min(axis=0)).round(3).tolist())))

    def distances(self, x: Floats) -> Floats:
        return by_level(self.table, x)

    def words(self, feature: Feature, rule: int) -> str | None:
        own = self.table[rule][:-1]
        if not own or max(own) - min(own) < _INDIFFERENT:
            return None
        limit = min(own) + (max(own) - min(own)) / 3
        levels, near = feature.levels or (), [step for step, distance in enumerate(own) if distance < limit]
        if feature.ordered:
            return f"{feature.name} is {stretch(levels, near[0], near[-1])}"
        return f"{feature.name} is {listing((levels[step] for step in near), most=5, last='or')}"

    def numbers(self, feature: Feature, rule: int) -> str:
        *own, if_missing = map(exact, self.table[rule])
        levels = ", ".join(f"{d} if {level}" for level, d in zip(feature.levels or (), own, strict=True))
        return f"{feature.name}: distance {levels}  [{if_missing} if missing]"
