"""A regression equation that scores patients and prints itself."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.methods.predictor import Predictor, Reason
from medsel_core.methods.regression.terms import LOG_BASES, Term
from medsel_core.outcomes.outcome import Labels
from medsel_core.wording import exact, listing, number, signed


@dataclass(frozen=True)
class Part:
    """What one term adds to the score."""

    term: Term
    slopes: tuple[float, ...]
    if_missing: float  # its mean in training

    def __call__(self, values: Floats) -> Floats:
        added = self.term.columns(values) @ np.array(self.slopes)
        return np.where(np.isnan(added), self.if_missing, added)

    def line(self) -> str:
        term, name = self.term, self.term.feature.name
        if term.shape == "factor":
            by_level = zip(term.levels, (0.0, *self.slopes), strict=True)
            text = f"+ for {name}: " + ", ".join(f"{exact(slope)} if {level}" for level, slope in by_level)
        elif term.shape in LOG_BASES:
            function = "ln" if term.shape == "log" else term.shape
            text = f"{signed(self.slopes[0])} × {function}({name}), with {exact(term.feature.low)} for 0 or less"
        elif term.feature.levels:
            steps = ", ".join(f"{level} = {step}" for step, level in enumerate(term.feature.levels))
            text = f"{signed(self.slopes[0])} × {name} ({steps})"
        else:
            text = " ".join([f"{signed(self.slopes[0])} × {name}", *self._cubes()])
        return f"  {text}  [{signed(self.if_missing)} if missing]"

    def cubes(self) -> list[tuple[float, float]]:
        """A spline's bends, with one cube for each knot: its weight, and the knot."""
        if self.term.shape != "spline":
            return []
        knots, bends = np.array(self.term.points), np.array(self.slopes[1:])
        last_two = np.array([knots[:-2] - knots[-1], knots[-2] - knots[:-2]]) @ bends / (knots[-1] - knots[-2])
        weights = np.append(bends, last_two) / (knots[-1] - knots[0]) ** 2
        return list(zip(weights.tolist(), self.term.points, strict=True))

    def _cubes(self) -> list[str]:
        return [
            f"{signed(float(f'{weight:.8g}'))} × max({self.term.feature.name} {signed(-knot)}, 0)³"
            for weight, knot in self.cubes()
        ]


def summed(intercept: float, parts: Sequence[Part], values: Floats) -> Floats:
    return sum((part(values[:, j]) for j, part in enumerate(parts)), np.full(len(values), intercept))


def equation_lines(name: str, intercept: float, parts: Sequence[Part]) -> list[str]:
    return [f"{name} = {exact(intercept)}", *(part.line() for part in parts)]


def reasons(parts: Sequence[Part], row: Floats) -> list[Reason]:
    """The strongest first."""
    found = []
    for part, value in zip(parts, row, strict=True):
        push = float(part(np.array([value]))[0]) - part.if_missing
        shown = "missing" if np.isnan(value) else part.term.value_text(value)
        side = "above" if push >= 0 else "below"
        text = f"{part.term.feature.name} is {shown}: {number(abs(push))} {side} the average patient's score"
        found.append(Reason(text, push))
    return sorted(found, key=lambda reason: -abs(reason.push or 0))


def unknown_factor_levels(parts: Sequence[Part], values: Floats) -> Bools:
    unknown = np.zeros(values.shape, bool)
    for j, part in enumerate(parts):
        if part.term.shape == "factor":
            unknown[:, j] = ~np.isin(values[:, j], part.term.points)
    return unknown


@dataclass(frozen=True)
class RegressionPredictor(Predictor):
    intercept: float
    parts: tuple[Part, ...]  # one for each feature

    def score(self, values: Floats) -> Floats:
        return summed(self.intercept, self.parts, values)

    def score_lines(self, labels: Labels) -> list[str]:
        return equation_lines("score", self.intercept, self.parts)

    def summary(self, labels: Labels) -> str:
        terms = listing((part.term.text for part in self.parts), most=8) or "no measurement"
        return f"Regression on {terms}: {self.cut.sentence('a score', labels)}"

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        return [*reasons(self.parts, row), self.place(row, "The score of {}")]

    def unknown_levels(self, values: Floats, is_given: Bools) -> Bools:
        return super().unknown_levels(values, is_given) | (is_given & unknown_factor_levels(self.parts, values))
