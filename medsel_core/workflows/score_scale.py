"""One score, a marker's or a panel's, looked at closely."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats
from medsel_core.methods.cut import Cut, printable
from medsel_core.methods.thresholds import RULES
from medsel_core.outcomes.yes_no import Labels, YesNo
from medsel_core.stats.cutoffs import cutoff_interval, optimal_cutoffs
from medsel_core.stats.diagnostic import TwoByTwo
from medsel_core.stats.integral import IntegralCurves
from medsel_core.stats.roc import Tally
from medsel_core.wording import exact, listing, percent
from medsel_core.workflows.result import Result

_PAPERS_METHODS = {
    "density": "Densities",
    "counts": "Raw cumulative counts",
    "equal_error": "Standardised curves (X_cr)",
}


@dataclass(frozen=True, eq=False)
class ScoreView:
    name: str
    score: Floats  # in the original units, without gaps
    outcomes: YesNo
    cut: Cut
    labels: Labels

    @classmethod
    def of(cls, result: Result) -> "ScoreView | None":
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
        low, high = sorted(self.cut.sign * limit for limit in limits)
        return low, high

    def rules_table(self, target: float) -> pd.DataFrame:
        """The paper's three threshold methods, then the other rules, on these same patients."""
        rows = []
        for rule, label in (_PAPERS_METHODS | {k: v for k, v in RULES.items() if k not in _PAPERS_METHODS}).items():
            cuts = [
                self.cut.sign * printable(cut, self.tally.values) for cut in optimal_cutoffs(self.tally, rule, target)
            ]
            table = TwoByTwo.of(Cut(cuts[0], None, self.cut.higher_is_worse).call(self.score), self.outcomes)
            rows.append(
                {
                    "Method": f"{label} of {percent(target)}" if rule in ("sensitivity", "specificity") else label,
                    "From": "the paper" if rule in _PAPERS_METHODS else "common use",
                    "Cut-off": exact(cuts[0]) + (f" (ties with {listing(map(exact, cuts[1:]))})" if cuts[1:] else ""),
                    "Sensitivity": table.sensitivity.text(percent),
                    "Specificity": table.specificity.text(percent),
                    "V_ave": table.v_ave.text(percent),
                }
            )
        return pd.DataFrame(rows)
