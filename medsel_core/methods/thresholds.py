"""The settings that turn any one score into a cut-off and a zone."""

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.methods.classifier import Classifier
from medsel_core.methods.cut import Cut, Limits, printable
from medsel_core.methods.estimator import estimator
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.settings import setting
from medsel_core.stats.markers.cutoffs import optimal_cutoffs
from medsel_core.stats.markers.integral import IntegralCurves
from medsel_core.stats.roc import Tally
from medsel_core.wording import exact, listing, percent

RULES = {
    "equal_error": "Equal error (X_cr)",
    "youden": "Youden's index",
    "sensitivity": "Minimum sensitivity",
    "specificity": "Minimum specificity",
    "density": "Density crossing",
    "counts": "Raw-count crossing",
}
ZONES = {"risk": "Risk zone", "intermediate": "Intermediate band", "target": "Target zone", "none": "No zone"}


@estimator
class ThresholdClassifier(Classifier):
    rule: str = setting(
        "equal_error",
        "Cut-off rule",
        "How the cut-off is chosen; equal error misses the ill as often as it alarms the well.",
        choices=RULES,
    )
    zone: str = setting(
        "risk", "Too close to call", "Which range around the cut-off gets the answer undecided.", choices=ZONES
    )
    target: float = setting(
        0.9,
        "Target",
        "The sensitivity or specificity that a minimum rule or the target zone must reach.",
        low=0.5,
        high=1.0,
        step=0.01,
        in_force=lambda chosen: chosen["rule"] in ("sensitivity", "specificity") or chosen["zone"] == "target",
    )

    def _cut(self, score: Floats, outcomes: YesNo, higher_is_worse: bool = True, levels: tuple[str, ...] = ()) -> Cut:
        """`score` has no gaps. With `levels`, it is a position on that scale."""
        sign = 1 if higher_is_worse else -1
        tally = Tally.of(sign * score, outcomes)
        if len(tally.values) < 2:
            return Cut(None, None, higher_is_worse)
        cutoffs = [sign * printable(cut, tally.values) for cut in optimal_cutoffs(tally, self.rule, self.target)]
        zone = self._zone(tally)
        if zone:
            low, high = sorted(sign * printable(limit, tally.values) for limit in zone)
            zone = low, high
        cut = Cut(cutoffs[0], zone, higher_is_worse, tuple(cutoffs[1:]), levels=levels)
        self._cut_notes += cut.notes_on_moving(Limits())
        cut = cut.moved(Limits())
        if not (tally.values % 1).any():
            cut = cut.in_whole_numbers(score.min(), score.max())
        if cut.ties:
            tied = [levels[int(each)] if levels else exact(each) for each in (cut.cutoff or 0, *cut.ties)]
            self._cut_notes.append(f"The cut-offs {listing(tied)} tie; the most sensitive one is used.")
        return cut

    def _zone(self, tally: Tally) -> tuple[float, float] | None:
        if self.zone == "none":
            return None
        curves = IntegralCurves(tally.values, tally.well, tally.ill)
        if self.zone == "target":
            low, high = (optimal_cutoffs(tally, rule, self.target)[0] for rule in ("sensitivity", "specificity"))
        elif self.zone == "intermediate":
            low, high = curves.intermediate_band
            self.notes_.append("The intermediate band holds half of a balanced sample, however good the marker is.")
        else:
            low, high = curves.risk_zone
        if high - low > 1e-12 * np.median(abs(tally.values)):  # not the range, which one wild value can stretch
            return low, high
        why = (
            f"one cut-off reaches {percent(self.target)} on both sides"
            if self.zone == "target"
            else "the groups do not overlap"
        )
        self._cut_notes.append(f"There is no zone that is too close to call, as {why} in these patients.")
        return None
