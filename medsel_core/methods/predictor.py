"""What a fit leaves behind: plain frozen data that scores patients, prints itself and can be saved as JSON."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats
from medsel_core.data.features import Feature, encode
from medsel_core.data.sample import Sample
from medsel_core.methods.cut import Cut, Limits
from medsel_core.outcomes.yes_no import Labels
from medsel_core.stats.calibration import Calibration
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.validation.performance import Assessment
from medsel_core.wording import number, percent


@dataclass(frozen=True)
class Reason:
    """One part of the answer for one patient."""

    text: str
    push: float | None = None  # positive towards the outcome, on the model's own scale


@dataclass(frozen=True)
class Predictor(ABC):
    """A score, then a calibration, then a cut. A method supplies the score; the other two can be replaced.

    Fields hold only numbers, text, tuples and such dataclasses: never a patient's row.
    `values` are always rows by these `features`, as `encode` gives them.
    """

    form: ClassVar[str] = "yes_no"  # names the type in a model file

    features: tuple[Feature, ...]  # only those that a patient must have measured
    calibration: Calibration  # score -> risk
    cut: Cut  # score -> answer

    @abstractmethod
    def score(self, values: Floats) -> Floats: ...

    @abstractmethod
    def score_lines(self, labels: Labels) -> list[str]:
        """How the score is worked by hand."""

    @abstractmethod
    def summary(self, labels: Labels) -> str:
        """The model in one plain sentence."""

    @abstractmethod
    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        """Why one patient got their answer."""

    def risk(self, score: Floats) -> Floats:
        return self.calibration.risk(score)

    def assess(self, values: Floats) -> Assessment:
        score = self.score(values)
        verdict = self.cut.verdict(score)
        unmeasured = self.lacks_too_much(values)
        verdict[unmeasured] = UNDECIDED
        return Assessment(self.risk(score), self.cut.call(score), verdict, unmeasured)

    def with_limits(self, limits: Limits) -> Self:
        """The same score and risks, with other answers."""
        return replace(self, cut=self.cut.moved(limits))

    def recalibrated(self, intercept: float, slope: float = 1.0) -> Self:
        """The same score and answers, with log odds of `intercept + slope * ` the present ones."""
        return replace(self, calibration=self.calibration.adjusted(intercept, slope))

    def lines(self, labels: Labels) -> list[str]:
        """The model in full, as it is printed. Followed by hand, it gives the model's own answer and risk."""
        return [*self.score_lines(labels), *self.cut_lines(labels), *self.risk_lines(labels)]

    def cut_lines(self, labels: Labels) -> list[str]:
        return self.cut.lines(self.score_name, labels)

    def risk_lines(self, labels: Labels) -> list[str]:
        line = f"Risk of {labels.ill} = {self.calibration.equation(self.score_name)}"
        if self.calibration.if_missing is not None:
            line += f"  [{percent(self.calibration.if_missing)} if missing]"
        return [line]

    def place(self, row: Floats, subject: str) -> Reason:
        """Where one patient's score lies. `subject` has a `{}` for the number."""
        score = self.score(row[None])
        where = self.cut.ranges(self.score_name)[int(self.cut.verdict(score)[0])]
        return Reason(f"{subject.format(number(score[0], 4))} lies in the range {where}")

    @property
    def score_name(self) -> str:
        return "score"

    @property
    def has_scale(self) -> bool:
        """Whether there is a cut-off that could be drawn or moved."""
        return self.cut.cutoff is not None

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def fewest_known(self) -> int:
        """With fewer of its measurements known, a patient is undecided: typical values may fill only half."""
        return (len(self.features) + 1) // 2

    @property
    def undecided_note(self) -> str:
        return "too close to call"

    @property
    def gap_note(self) -> str:
        """What the model does where a measurement is missing."""
        return "a typical value was used"

    def lacks_too_much(self, values: Floats) -> Bools:
        return (~np.isnan(values)).sum(axis=1) < self.fewest_known

    def unknown_levels(self, values: Floats, is_given: Bools) -> Bools:
        """The cells that were filled in, but with a level or code that training did not show, or with no number."""
        is_unknown = np.isnan(values)
        for j, feature in enumerate(self.features):
            if feature.has_two_codes:
                is_unknown[:, j] = (values[:, j] != feature.low) & (values[:, j] != feature.high)
        return is_given & is_unknown

    def assess_sample(self, sample: Sample) -> Assessment:
        is_given = ~np.isnan(sample.values[:, sample.positions(self.names)])
        return self._assess_known(sample.values_for(self.features), is_given)

    def assess_frame(self, X: pd.DataFrame) -> Assessment:
        return self._assess_known(encode(X, self.features), X[self.names].notna().to_numpy(bool))

    def _assess_known(self, values: Floats, is_given: Bools) -> Assessment:
        """An unknown level may be the worst one misspelt, so it must not pass for a gap and clear the patient."""
        assessment = self.assess(values)
        assessment.verdict[self.unknown_levels(values, is_given).any(axis=1)] = UNDECIDED
        return assessment
