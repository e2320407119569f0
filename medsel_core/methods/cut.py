"""A cut-off and the zone around it. The printed numbers are the ones that decide."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints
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
class Cut:
    cutoff: float | None  # None where the score never varies
    zone: tuple[float, float] | None = None  # both limits are inside
    higher_is_worse: bool = True
    ties: tuple[float, ...] = ()  # other cut-offs that did just as well

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_worse else -1

    def call(self, score: Floats) -> Bools:
        return self.sign * score >= (np.inf if self.cutoff is None else self.sign * self.cutoff)

    def verdict(self, score: Floats) -> Ints:
        undecided = np.isnan(score) | (self.cutoff is None)
        positive = self.call(score)
        if self.zone:
            low, high = self.zone
            undecided |= (low <= score) & (score <= high)
            positive = score > high if self.higher_is_worse else score < low
        return np.where(undecided, UNDECIDED, np.where(positive, ILL, WELL)).astype(np.int8)

    def condition(self, name: str) -> str:
        return f"{name} {'≥' if self.higher_is_worse else '≤'} {exact(self.cutoff or 0)}"

    def ranges(self, name: str) -> dict[int, str]:
        """The values that get each answer."""
        if self.cutoff is None:
            return {UNDECIDED: f"any {name}"}
        if self.zone is None:
            return {
                ILL: self.condition(name),
                WELL: f"{name} {'<' if self.higher_is_worse else '>'} {exact(self.cutoff)}",
            }
        low, high = map(exact, self.zone)
        above, below = f"{name} > {high}", f"{name} < {low}"
        ill, well = (above, below) if self.higher_is_worse else (below, above)
        return {ILL: ill, UNDECIDED: f"{low} ≤ {name} ≤ {high}", WELL: well}

    def sentence(self, name: str, labels: Labels) -> str:
        if self.cutoff is None:
            return "there is no useful cut-off, as every patient has the same value."
        ranges = self.ranges(name)
        if self.zone is None:
            return f"{ranges[ILL]} points to {labels.ill}."
        low, high = map(exact, self.zone)
        return (
            f"{ranges[ILL]} points to {labels.ill}, and {low} to {high} is too close to call. "
            f"For a plain yes or no, cut at {exact(self.cutoff)}."
        )

    def lines(self, name: str, labels: Labels) -> list[str]:
        answers = answer_names(labels)
        lines = [f"IF {values} THEN {answers[answer]}" for answer, values in self.ranges(name).items()]
        if self.zone and self.cutoff is not None:
            lines.append(f"Where a yes or no is needed, {self.condition(name)} counts as {labels.ill}")
        return lines


def answer_names(labels: Labels) -> dict[int, str]:
    return {ILL: labels.ill, UNDECIDED: "undecided", WELL: labels.well}
