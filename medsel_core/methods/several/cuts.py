"""From scores to one of several answers. The printed numbers are the ones that decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from medsel_core.arrays import Floats, Ints
from medsel_core.data.features import stretch
from medsel_core.methods.cut import printable
from medsel_core.outcomes.classes import Classes
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.wording import exact

TWICE_AS_LIKELY = 0.7  # a lead in log odds


@dataclass(frozen=True)
class Leader:
    """The class with the highest score, if it leads every other by `margin`."""

    margin: float
    preference: tuple[int, ...]  # where a tie must be broken: the commonest class first
    places: int = 9  # the lead is that of the scores as they are printed

    @classmethod
    def by(cls, margin: float, outcomes: Classes, places: int = 9) -> Leader:
        return cls(margin, tuple(np.argsort(-outcomes.shares.round(9), kind="stable").tolist()), places)

    def call(self, scores: Floats) -> Ints:
        order = np.array(self.preference, dtype=np.int8)
        return order[scores.round(9)[order].argmax(axis=0)]

    def verdict(self, scores: Floats) -> Ints:
        second, first = np.sort(scores.round(self.places), axis=0)[-2:]
        return np.where((first - second).round(9) >= self.margin, self.call(scores), UNDECIDED).astype(np.int8)


@dataclass(frozen=True)
class Bands:
    """A cut between each pair of neighbouring grades. A score on a cut has the worse of the two."""

    cuts: tuple[float, ...]  # from the mildest pair on; equal ones leave a grade with no band; none for a constant
    higher_is_worse: bool = True
    levels: tuple[str, ...] = ()  # where the score is a position on an ordered scale

    @classmethod
    def learn(
        cls, score: Floats, outcomes: Classes, higher_is_worse: bool = True, levels: tuple[str, ...] = ()
    ) -> Bands:
        """Each grade is given about as often as it occurs, and has a band wherever there are values enough."""
        sign, known = 1 if higher_is_worse else -1, ~np.isnan(score)
        values, position = np.unique(sign * score[known], return_inverse=True)
        if len(values) < 2:
            return cls((), higher_is_worse, levels)
        measured = outcomes.take(known)
        below = np.bincount(position, measured.weights).cumsum()[:-1] / measured.patients
        gaps = abs(below - measured.shares.cumsum()[:-1, None]).round(9).argmin(axis=1)
        if len(below) >= len(gaps):
            steps = np.arange(len(gaps))
            gaps = np.maximum.accumulate((gaps - steps).clip(0, len(below) - len(gaps))) + steps
        middles = (values[gaps] / 2 + values[gaps + 1] / 2).tolist()
        is_whole = not (values % 1).any()
        cuts = (float(ceil(middle)) if is_whole else printable(middle, values) for middle in middles)
        return cls(tuple(sign * cut + 0.0 for cut in cuts), higher_is_worse, levels)

    def call(self, score: Floats) -> Ints:
        sign = 1 if self.higher_is_worse else -1
        return (sign * score >= sign * np.array(self.cuts)[:, None]).sum(axis=0).astype(np.int8)

    def verdict(self, score: Floats) -> Ints:
        return np.where(np.isnan(score) | (not self.cuts), UNDECIDED, self.call(score)).astype(np.int8)

    def ranges(self, name: str) -> dict[int, str]:
        """The values that get each answer."""
        if not self.cuts:
            return {UNDECIDED: f"any {name}"}
        edges: Sequence[float | None] = (None, *self.cuts, None)
        bands = ((grade, edges[grade], edges[grade + 1]) for grade in range(len(edges) - 1))
        return {grade: self._range(name, start, end) for grade, start, end in bands if start != end}

    def _range(self, name: str, start: float | None, end: float | None) -> str:
        """From `start`, which is inside, towards the worse `end`."""
        if self.levels:
            steps = np.arange(len(self.levels))
            grade = 0 if start is None else self.call(np.array([start]))[0]
            inside = steps[self.call(steps.astype(float)) == grade]
            return f"{name} is {stretch(self.levels, inside[0], inside[-1])}"
        if start is None:
            return f"{name} {'<' if self.higher_is_worse else '>'} {exact(end or 0)}"
        if end is None:
            return f"{name} {'≥' if self.higher_is_worse else '≤'} {exact(start)}"
        if self.higher_is_worse:
            return f"{exact(start)} ≤ {name} < {exact(end)}"
        return f"{exact(end)} < {name} ≤ {exact(start)}"
