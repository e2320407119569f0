"""A table of points as a model: one total, with a risk for each, for yes or no and for ordered grades."""

from dataclasses import dataclass
from itertools import batched

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.methods.points.table import PointsTable
from medsel_core.methods.predictor import Predictor, Reason
from medsel_core.methods.several.predictors import GradePredictor
from medsel_core.outcomes.outcome import Labels
from medsel_core.wording import exact, listing, percent, plural


@dataclass(frozen=True)
class _Totalled(Predictor):
    table: PointsTable

    @property
    def score_name(self) -> str:
        return "total"

    @property
    def gap_note(self) -> str:
        return "the points for a missing value were used"

    def score(self, values: Floats) -> Floats:
        return self.table(values)

    def score_lines(self, labels: Labels) -> list[str]:
        return self.table.lines()

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        return [self.place(row, "The total {}"), *self.table.reasons(row)]

    def _introduced(self, answer: str) -> str:
        if not self.features:
            return "There is no score, as no measurement earns a point."
        size = plural(len(self.features), "measurement")
        return f"A points score on {size} ({listing(self.names, most=5)}): {answer}"

    def _risks_by_total(self, to_a_line: int) -> list[str]:
        totals = self.table.totals()
        risks = np.atleast_2d(self.risk(np.array(totals))).T
        cells = [f"{exact(total)}: {' / '.join(map(percent, own))}" for total, own in zip(totals, risks, strict=True)]
        return [f"    {';  '.join(line)}" for line in batched(cells, to_a_line, strict=False)]


@dataclass(frozen=True)
class PointsPredictor(_Totalled):
    def summary(self, labels: Labels) -> str:
        return self._introduced(self.cut.sentence("a total", labels, "suggests"))  # "6 points to" would read as points

    def risk_lines(self, labels: Labels) -> list[str]:
        return [f"Risk of {labels.ill}, by total", *self._risks_by_total(8)]


@dataclass(frozen=True)
class GradePoints(GradePredictor, _Totalled):
    def summary(self, labels: Labels) -> str:
        return self._introduced(self.bands_sentence("total", labels))

    def risk_lines(self, labels: Labels) -> list[str]:
        return [f"Risk of {labels.ill} {' / '.join(labels.levels)}, by total", *self._risks_by_total(3)]
