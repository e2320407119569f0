"""What a model says of each row, and how good that was."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.outcomes.yes_no import YesNo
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
    unmeasured: Bools | None = None  # rows that lack too much for any answer, so that their call means nothing
    fold: Ints | None = None  # after validation, whose model it was: only risks of one fold may be ranked together

    @classmethod
    def joined(cls, assessments: Sequence[Assessment], join: Callable[[Any], Any]) -> Assessment:
        """`join` is `np.hstack` for more rows, or `np.stack` for repeats."""
        parts = zip(*(vars(each).values() for each in assessments), strict=True)
        return cls(*(None if part[0] is None else join(part) for part in parts))  # type: ignore[arg-type]

    def take(self, rows: Ints | Bools) -> Assessment:
        return Assessment(*(part if part is None else part[..., rows] for part in vars(self).values()))  # type: ignore[arg-type]

    def forced_table(self, outcomes: YesNo) -> TwoByTwo:
        """A patient who was never measured is neither found nor cleared."""
        if self.unmeasured is None or self.unmeasured.all():
            return TwoByTwo.of(self.call, outcomes)
        return TwoByTwo.of(self.call, outcomes, ~self.unmeasured)


@dataclass(frozen=True, eq=False)
class Figures:
    """Totals only, so they may leave with a model."""

    auc: Estimate
    brier: Estimate
    forced: TwoByTwo  # every measured patient gets a two-way answer
    answers: ThreeByTwo

    @property
    def unmeasured(self) -> float:
        """Patients who are in the 3x2 table, as undecided, but not in the forced one."""
        return sum(map(sum, self.answers.rows.values())) - sum(self.forced.counts.values())

    @property
    def beats_chance(self) -> bool:
        return (self.auc.low or 0) > 0.5


@dataclass(frozen=True, eq=False)
class Performance(Figures):
    assessment: Assessment

    @classmethod
    def of(cls, assessment: Assessment, outcomes: YesNo, auc: Estimate | None = None) -> Performance:
        return cls(
            auc or auc_interval(assessment.risk, outcomes),
            brier(assessment.risk, outcomes),
            assessment.forced_table(outcomes),
            ThreeByTwo.of(assessment.verdict, outcomes),
            assessment,
        )

    @property
    def figures(self) -> Figures:
        return Figures(self.auc, self.brier, self.forced, self.answers)
