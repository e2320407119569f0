"""Predictors of several classes: a score for each class, or one score for all grades."""

from dataclasses import dataclass
from typing import Any, ClassVar, NoReturn

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.errors import InputError
from medsel_core.methods.cut import Limits
from medsel_core.methods.predictor import Predictor, Reason
from medsel_core.methods.several.cuts import Bands, Leader
from medsel_core.outcomes.outcome import Labels
from medsel_core.stats.classes.calibration import Cumulative, Softmax
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.wording import exact, listing, number

NO_OWN_LIMITS = "Your own cut-off or zone needs a yes/no outcome; pool the classes into two, or leave it unset."


def answer_name(answer: int, labels: Labels) -> str:
    return "undecided" if answer == UNDECIDED else labels.of_class(answer)


@dataclass(frozen=True)
class SeveralPredictor(Predictor):
    """Its risks are classes by rows, and its answers are places in `Labels.levels`."""

    calibration: Any
    cut: Any

    @property
    def has_scale(self) -> bool:
        return False

    def with_limits(self, limits: Limits) -> NoReturn:
        raise InputError(NO_OWN_LIMITS)

    def recalibrated(self, intercept: float, slope: float = 1.0) -> NoReturn:
        raise InputError("Only a model of a yes/no or timed outcome can be recalibrated; fit this one afresh.")


@dataclass(frozen=True)
class ClassPredictor(SeveralPredictor):
    """`score` gives classes by rows."""

    form: ClassVar[str] = "classes"

    calibration: Softmax
    cut: Leader

    def cut_lines(self, labels: Labels) -> list[str]:
        lines = [f"The answer is the class with the highest {self.score_name}."]
        if self.cut.margin:
            lines.append(f"If it leads the next by less than {exact(self.cut.margin)}, the answer is undecided.")
        order = listing(map(labels.of_class, self.cut.preference), last="and then")
        return [*lines, f"Where one class is needed, a tie goes to the first of {order}."]

    def risk_lines(self, labels: Labels) -> list[str]:
        intercepts, slope = self.calibration.intercepts, self.calibration.slope
        if slope == 1 and not any(intercepts):
            return [f"Risk of a class = exp(its {self.score_name}) / the sum of that over all classes"]
        starts = "; ".join(f"{exact(start)} for {labels.of_class(k)}" for k, start in enumerate(intercepts))
        return [
            f"Risk of a class = exp(its constant + {exact(slope)} × its {self.score_name}) / the sum of that over "
            f"all classes. Constants: {starts}"
        ]

    def place(self, row: Floats, subject: str) -> Reason:
        scores = np.sort(self.score(row[None])[:, 0])
        return Reason(f"The highest {subject} is {number(scores[-1], 4)}, and the next is {number(scores[-2], 4)}")


@dataclass(frozen=True)
class GradePredictor(SeveralPredictor):
    """One score, so that a higher one never means a milder grade."""

    form: ClassVar[str] = "grades"

    calibration: Cumulative
    cut: Bands

    def bands_sentence(self, name: str, labels: Labels) -> str:
        """The two ends; the printed model has those between."""
        if not self.cut.cuts:
            return "there is no useful cut, as every patient has the same value."
        (mildest, low), *_, (worst, high) = self.cut.ranges(name).items()
        return f"the bands run from {labels.of_class(mildest)} ({low}) to {labels.of_class(worst)} ({high})."

    def cut_lines(self, labels: Labels) -> list[str]:
        return [f"IF {where} THEN {answer_name(k, labels)}" for k, where in self.cut.ranges(self.score_name).items()]

    def risk_lines(self, labels: Labels) -> list[str]:
        curves = enumerate(self.calibration.or_more, 1)
        return [f"Risk of {labels.or_worse(k)} = {curve.equation(self.score_name)}" for k, curve in curves]
