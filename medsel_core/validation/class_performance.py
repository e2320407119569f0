"""How good a model of several classes was."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.calibration import brier
from medsel_core.stats.classes.confusion import Confusion
from medsel_core.stats.delong import auc_interval, score_interval
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.stats.estimate import Estimate, mean_of
from medsel_core.validation.performance import Assessment, Performance


@dataclass(frozen=True, eq=False)
class ClassFigures:
    """Totals only, so they may leave with a model."""

    auc: Estimate  # the mean of `aucs`
    aucs: tuple[Estimate, ...]  # each class against the rest
    brier: Estimate  # the mean over the classes
    forced: Confusion  # every measured patient gets a class
    answers: Confusion
    names: tuple[str, ...]
    ordered: bool

    @property
    def beats_chance(self) -> bool:
        return (self.auc.low or 0) > 0.5


@dataclass(frozen=True, eq=False)
class ClassPerformance(ClassFigures):
    assessment: Assessment

    @classmethod
    def of(
        cls, assessment: Assessment, outcomes: Classes, auc: Estimate | None = None, aucs: Sequence[Estimate] = ()
    ) -> ClassPerformance:
        questions = outcomes.questions(assessment.risk)
        aucs = aucs or [_auc(*question) for question in questions]
        forced: np.ndarray = assessment.call
        if assessment.unmeasured is not None and not assessment.unmeasured.all():
            forced = np.where(assessment.unmeasured, UNDECIDED, forced)
        return cls(
            auc or mean_of(aucs),
            tuple(aucs),
            mean_of([brier(*question) for question in questions]),
            Confusion.of(forced, outcomes),
            Confusion.of(assessment.verdict, outcomes),
            outcomes.names,
            outcomes.ordered,
            assessment,
        )

    @property
    def figures(self) -> ClassFigures:
        return ClassFigures(self.auc, self.aucs, self.brier, self.forced, self.answers, self.names, self.ordered)


def _auc(risk: Floats, asked: YesNo) -> Estimate:
    """With the wider of two intervals, as DeLong's is far too narrow for a small class that is nearly set apart."""
    if not asked.has_both:
        return Estimate.undefined("there is nobody to compare")
    delong = auc_interval(risk, asked)
    low, high = score_interval(delong.value or 0, asked)
    return Estimate(delong.value, min(low, delong.low or 0), max(high, delong.high or 0))


def performance_of(
    assessment: Assessment, outcomes: Any, auc: Estimate | None = None, aucs: Sequence[Estimate] = ()
) -> Any:
    """A `Performance` or a `ClassPerformance`, whichever suits the outcome."""
    if isinstance(outcomes, Classes):
        return ClassPerformance.of(assessment, outcomes, auc, aucs)
    return Performance.of(assessment, outcomes, auc)
