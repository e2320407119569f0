"""What a model says of each row, and how good that was."""

from dataclasses import dataclass

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.outcomes import Outcomes
from medsel_core.stats.calibration import brier
from medsel_core.stats.delong import auc_interval
from medsel_core.stats.diagnostic import ThreeByTwo, TwoByTwo
from medsel_core.stats.estimate import Estimate


@dataclass(frozen=True, eq=False)
class Assessment:
    """One value for each row; after validation, repeats by rows."""

    risk: Floats  # a calibrated probability
    call: Bools  # the forced two-way answer
    verdict: Ints  # ILL, WELL or UNDECIDED


@dataclass(frozen=True, eq=False)
class Figures:
    """Totals only, so they may leave with a model."""

    auc: Estimate
    brier: Estimate
    forced: TwoByTwo  # every patient gets a two-way answer
    answers: ThreeByTwo

    @property
    def beats_chance(self) -> bool:
        return (self.auc.low or 0) > 0.5


@dataclass(frozen=True, eq=False)
class Performance(Figures):
    assessment: Assessment

    @classmethod
    def of(cls, assessment: Assessment, outcomes: Outcomes, auc: Estimate | None = None) -> "Performance":
        return cls(
            auc or auc_interval(assessment.risk, outcomes),
            brier(assessment.risk, outcomes),
            TwoByTwo.of(assessment.call, outcomes),
            ThreeByTwo.of(assessment.verdict, outcomes),
            assessment,
        )

    @property
    def figures(self) -> Figures:
        return Figures(self.auc, self.brier, self.forced, self.answers)
