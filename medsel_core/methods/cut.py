"""A cut-off and the zone around it. The printed numbers are the ones that decide."""

from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from math import ceil, floor

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.features import stretch
from medsel_core.errors import InputError
from medsel_core.outcomes.yes_no import Labels
from medsel_core.stats.diagnostic import ILL, UNDECIDED, WELL
from medsel_core.wording import exact, significant


def printable(limit: float, values: Floats) -> float:
    """Shorten a limit as far as it can go without passing, or landing on, any of the ascending `values`."""
    limit = significant(limit, 14)
    if significant(limit, 6) == limit:
        return limit

    def place(x: float) -> tuple[int, int]:
        return int(np.searchsorted(values, x)), int(np.searchsorted(values, x, side="right"))

    ways = (ROUND_HALF_EVEN, ROUND_FLOOR, ROUND_CEILING)
    shorter = (float(Context(digits, way).create_decimal(repr(limit))) for digits in range(4, 15) for way in ways)
    return next(short for short in shorter if place(short) == place(limit))


@dataclass(frozen=True)
class Limits:
    """The user's own, named as the settings are. One that is None stays where the method put it."""

    cutoff: float | None = None
    zone_low: float | None = None
    zone_high: float | None = None

    def __bool__(self) -> bool:
        return any(limit is not None for limit in vars(self).values())

    @property
    def zone(self) -> tuple[float, float] | None:
        if self.zone_low is None and self.zone_high is None:
            return None
        if self.zone_low is None or self.zone_high is None or self.zone_low > self.zone_high:
            raise InputError("Your own zone needs both of its limits, with the lower one first.")
        return float(self.zone_low), float(self.zone_high)


@dataclass(frozen=True)
class Cut:
    cutoff: float | None  # None where the score never varies
    zone: tuple[float, float] | None = None  # both limits are inside
    higher_is_worse: bool = True
    ties: tuple[float, ...] = ()  # other cut-offs that did just as well
    is_whole: bool = False  # the score takes only whole numbers
    open_ends: tuple[bool, bool] = (False, False)  # the zone runs on below, or above: no patient was seen beyond it
    levels: tuple[str, ...] = ()  # where the score is a position on an ordered scale

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_worse else -1

    def moved(self, limits: Limits) -> Cut:
        """A zone that misses the cut-off would clear patients whom the cut-off finds, so one of the two gives way."""
        cut = self
        if limits.zone and limits.zone != self.zone:
            cut = replace(cut, zone=limits.zone, open_ends=(False, False))
        if limits.cutoff is not None:
            cut = replace(cut, cutoff=float(limits.cutoff), ties=())
        if cut.zone is None or cut.cutoff is None:
            return cut
        (low, high), (least, most) = cut.zone, cut._cutoffs_allowed(*cut.zone)
        if least <= cut.cutoff <= most:
            return cut
        if limits.zone and limits.cutoff is None:
            return replace(cut, cutoff=min(max(cut.cutoff, least), most), ties=())
        return replace(cut, zone=(min(low, cut.cutoff + (low - least)), max(high, cut.cutoff - (most - high))))

    def in_whole_numbers(self, least: float, most: float) -> Cut:
        """For a score that was always whole, from `least` to `most`. Every such patient keeps their answer."""
        if self.cutoff is None:
            return self
        first_ill = ceil if self.higher_is_worse else floor
        cutoff, *ties = (float(first_ill(limit)) for limit in (self.cutoff, *self.ties))
        cut = replace(self, cutoff=cutoff, ties=tuple(ties), zone=None, is_whole=True)
        if self.zone is None:
            return cut
        low, high = float(max(ceil(self.zone[0]), least)), float(min(floor(self.zone[1]), most))
        return (
            replace(cut, zone=(low, high), open_ends=(low == float(least), high == float(most))) if low <= high else cut
        )

    def _cutoffs_allowed(self, low: float, high: float) -> tuple[float, float]:
        """Among whole numbers, the first that is ill lies one step beyond the zone."""
        if not self.is_whole:
            return low, high
        return (low, high + 1) if self.higher_is_worse else (low - 1, high)

    def notes_on_moving(self, limits: Limits) -> list[str]:
        moved = self.moved(limits)
        if moved.zone != (limits.zone or self.zone):
            return ["The cut-off lay outside the zone, so the zone was widened to reach it."]
        if limits.cutoff is None and moved.cutoff != self.cutoff:
            return ["The rule's cut-off lay outside your zone, so it was moved to the nearer limit."]
        return []

    def call(self, score: Floats) -> Bools:
        return self.sign * score >= (np.inf if self.cutoff is None else self.sign * self.cutoff)

    def verdict(self, score: Floats) -> Ints:
        undecided = np.isnan(score) | (self.cutoff is None)
        positive = self.call(score)
        if self.zone:
            low, high = np.where(self.open_ends, (-np.inf, np.inf), self.zone)
            undecided |= (low <= score) & (score <= high)
            positive = score > high if self.higher_is_worse else score < low
        return np.where(undecided, UNDECIDED, np.where(positive, ILL, WELL)).astype(np.int8)

    def condition(self, name: str) -> str:
        """The values that are called ill where a yes or no is needed."""
        return self._beyond(name, "≥" if self.higher_is_worse else "≤", self.cutoff or 0)

    def ranges(self, name: str) -> dict[int, str]:
        """The values that get each answer."""
        if self.cutoff is None or all(self.open_ends):
            return {UNDECIDED: f"any {name}"}
        if self.zone is None:
            return {
                ILL: self.condition(name),
                WELL: self._beyond(name, "<" if self.higher_is_worse else ">", self.cutoff),
            }
        (low, high), (is_open_below, is_open_above) = self.zone, self.open_ends
        above = None if is_open_above else self._beyond(name, ">", high)
        below = None if is_open_below else self._beyond(name, "<", low)
        ill, well = (above, below) if self.higher_is_worse else (below, above)
        ranges = {ILL: ill, UNDECIDED: self._within(name, low, high), WELL: well}
        return {answer: values for answer, values in ranges.items() if values}

    def _beyond(self, name: str, sign: str, limit: float) -> str:
        if not self.levels:
            return f"{name} {sign} {exact(limit)}"
        step, top = int(limit), len(self.levels) - 1
        first, last = {">": (step + 1, top), "≥": (step, top), "≤": (0, step), "<": (0, step - 1)}[sign]
        if first > last:
            return f"{name} is beyond its scale"
        return f"{name} is {stretch(self.levels, first, last)}"

    def _within(self, name: str, low: float, high: float) -> str:
        if any(self.open_ends):
            return self._beyond(name, "≤", high) if self.open_ends[0] else self._beyond(name, "≥", low)
        if self.levels:
            return f"{name} is {stretch(self.levels, int(low), int(high))}"
        return f"{name} = {exact(low)}" if low == high else f"{exact(low)} ≤ {name} ≤ {exact(high)}"

    def sentence(self, name: str, labels: Labels, verb: str = "points to") -> str:
        if self.cutoff is None:
            return "there is no useful cut-off, as every patient has the same value."
        ranges = self.ranges(name)
        if self.levels:
            ranges = {answer: f"“{values}”" for answer, values in ranges.items()}
        if self.zone is None:
            return f"{ranges[ILL]} {verb} {labels.ill}."
        zone = " to ".join(dict.fromkeys(map(exact, self.zone)))
        if self.levels or any(self.open_ends):
            zone = ranges[UNDECIDED]
        forced = f"cut at {exact(self.cutoff)}"
        if self.levels or self.is_whole:  # many patients stand on the cut-off itself, so its side must be said
            forced = f"use “{self.condition(name)}”" if self.levels else f"use {self.condition(name)}"
        decided = [
            f"{ranges[answer]} {verb} {answer_names(labels)[answer]}, and "
            for answer in (ILL, WELL)
            if answer in ranges
        ]
        return f"{decided[0] if decided else ''}{zone} is too close to call. For a plain yes or no, {forced}."

    def lines(self, name: str, labels: Labels) -> list[str]:
        answers = answer_names(labels)
        lines = [f"IF {values} THEN {answers[answer]}" for answer, values in self.ranges(name).items()]
        if self.zone and self.cutoff is not None:
            lines.append(f"Where a yes or no is needed, {self.condition(name)} counts as {labels.ill}")
        return lines


def answer_names(labels: Labels) -> dict[int, str]:
    return {ILL: labels.ill, UNDECIDED: "undecided", WELL: labels.well}
