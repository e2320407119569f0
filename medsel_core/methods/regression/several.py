"""The regression of named terms for several classes: an equation for each class, or one for all grades."""

from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.methods.predictor import Reason
from medsel_core.methods.regression.predictor import Part, equation_lines, reasons, summed, unknown_factor_levels
from medsel_core.methods.several.predictors import ClassPredictor, GradePredictor
from medsel_core.outcomes.outcome import Labels
from medsel_core.wording import listing


@dataclass(frozen=True)
class GradeRegression(GradePredictor):
    parts: tuple[Part, ...]

    def score(self, values: Floats) -> Floats:
        return summed(0.0, self.parts, values)

    def score_lines(self, labels: Labels) -> list[str]:
        return equation_lines("score", 0.0, self.parts)

    def summary(self, labels: Labels) -> str:
        terms = listing((part.term.text for part in self.parts), most=8)
        return f"Ordered regression on {terms}: {self.bands_sentence('score', labels)}"

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        return [*reasons(self.parts, row), self.place(row, "The score of {}")]

    def unknown_levels(self, values: Floats, is_given: Bools) -> Bools:
        return super().unknown_levels(values, is_given) | (is_given & unknown_factor_levels(self.parts, values))


@dataclass(frozen=True)
class ClassRegression(ClassPredictor):
    """The first class scores 0, and each other has an equation."""

    intercepts: tuple[float, ...]
    equations: tuple[tuple[Part, ...], ...]

    def score(self, values: Floats) -> Floats:
        others = (summed(*each, values) for each in zip(self.intercepts, self.equations, strict=True))
        return np.array([np.zeros(len(values)), *others])

    def score_lines(self, labels: Labels) -> list[str]:
        lines = [f"score of {labels.of_class(0)} = 0"]
        for k, equation in enumerate(zip(self.intercepts, self.equations, strict=True), 1):
            lines += equation_lines(f"score of {labels.of_class(k)}", *equation)
        return lines

    def summary(self, labels: Labels) -> str:
        terms = listing((part.term.text for part in self.equations[0]), most=8)
        return f"Multinomial regression on {terms} gives each class a score, and the highest wins."

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        return [self.place(row, "score")]

    def unknown_levels(self, values: Floats, is_given: Bools) -> Bools:
        return super().unknown_levels(values, is_given) | (is_given & unknown_factor_levels(self.equations[0], values))
