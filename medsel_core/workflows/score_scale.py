"""One score, a marker's or a panel's, looked at closely."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.methods.cut import Cut
from medsel_core.outcomes.yes_no import Labels, YesNo
from medsel_core.stats.markers.cutoffs import cutoff_interval
from medsel_core.stats.markers.integral import IntegralCurves
from medsel_core.stats.roc import Tally
from medsel_core.workflows.result import Result


@dataclass(frozen=True, eq=False)
class ScoreView:
    name: str
    score: Floats  # in the original units, without gaps
    outcomes: YesNo
    cut: Cut
    labels: Labels

    @classmethod
    def of(cls, result: Result) -> ScoreView | None:
        """None where there is no cut-off to look at: a category, or a score that never varies."""
        predictor = result.predictor
        if not predictor.has_scale:
            return None
        score = predictor.score(result.cohort.sample.values_for(predictor.features))
        known = ~np.isnan(score)
        outcomes = result.cohort.outcomes.take(known)
        view = cls(predictor.score_name, score[known], outcomes, predictor.cut, result.cohort.labels)
        return view if outcomes.has_both and np.ptp(view.score) > 0 else None

    @cached_property
    def tally(self) -> Tally:
        """With disease higher."""
        return Tally.of(self.cut.sign * self.score, self.outcomes)

    @cached_property
    def curves(self) -> IntegralCurves:
        return IntegralCurves(self.tally.values, self.tally.well, self.tally.ill)

    @cached_property
    def span(self) -> tuple[float, float]:
        """The stretch worth drawing: all limits, and all patients but far outliers."""
        low, high = np.quantile(self.score, [0.05, 0.95])
        near = self.score[abs(self.score - (low + high) / 2) <= 1.2 * (high - low)] if high > low else self.score
        ends = [near.min(), near.max(), self.cut.cutoff or 0.0, *(self.cut.zone or ())]
        margin = (max(ends) - min(ends)) * 0.03
        return float(min(ends) - margin), float(max(ends) + margin)

    def cutoff_interval(self, rule: str, target: float, seed: int) -> tuple[float, float] | None:
        limits = cutoff_interval(self.cut.sign * self.score, self.outcomes, rule, target, seed=seed)
        if limits is None:
            return None
        worse = np.ceil(limits).tolist() if self.cut.is_whole else limits  # as the cut-off itself is rounded
        low, high = sorted(self.cut.sign * limit for limit in worse)
        return low, high
