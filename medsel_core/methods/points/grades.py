"""A points score for ordered grades: one total, with a band for each grade."""

from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.methods.points.table import NO_SCORE, PointsTable
from medsel_core.methods.predictor import Reason
from medsel_core.methods.several.predictors import GradePredictor
from medsel_core.outcomes.outcome import Labels
from medsel_core.wording import exact, listing, percent, plural

_TOTALS_TO_A_LINE = 3


@dataclass(frozen=True)
class GradePoints(GradePredictor):
    table: PointsTable

    @property
    def score_name(self) -> str:
        return "total"

    @property
    def gap_note(self) -> str:
        return "the points for a missing value were used"

    def score(self, values: Floats) -> Floats:
        return self.table(values)

    def summary(self, labels: Labels) -> str:
        if not self.features:
            return NO_SCORE
        size = plural(len(self.features), "measurement")
        return f"A points score on {size} ({listing(self.names, most=5)}): {self.bands_sentence('total', labels)}"

    def score_lines(self, labels: Labels) -> list[str]:
        return self.table.lines()

    def risk_lines(self, labels: Labels) -> list[str]:
        totals = self.table.totals()
        risks = self.risk(np.array(totals)).T
        cells = [f"{exact(total)}: {' / '.join(map(percent, own))}" for total, own in zip(totals, risks, strict=True)]
        rows = (cells[start : start + _TOTALS_TO_A_LINE] for start in range(0, len(cells), _TOTALS_TO_A_LINE))
        return [f"Risk of {labels.ill} {' / '.join(labels.levels)}, by total", *(f"    {';  '.join(r)}" for r in rows)]

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        return [self.place(row, "The total {}"), *self.table.reasons(row)]
