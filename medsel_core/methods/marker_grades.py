"""One marker for ordered grades, with a cut between each pair of neighbours."""

from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.sample import Sample
from medsel_core.methods.markers import Marker, marker_link, marker_values
from medsel_core.methods.predictor import Reason
from medsel_core.methods.several.cuts import Bands
from medsel_core.methods.several.predictors import GradePredictor
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.outcome import Labels
from medsel_core.stats.classes.calibration import Cumulative


@dataclass(frozen=True)
class GradeMarker(GradePredictor):
    level: int | None

    @classmethod
    def learn(cls, marker: Marker, sample: Sample[Classes], held_out: Floats | None) -> GradeMarker:
        feature, x, outcomes = sample.features[marker.position], marker.values(sample), sample.outcomes
        link = marker_link(x, outcomes.weights, marker.higher_is_worse)
        bands = Bands.learn(x, outcomes, marker.higher_is_worse, (feature.levels or ()) if feature.ordered else ())
        return cls((feature,), Cumulative.learn(x, outcomes, held_out, link), bands, marker.level)

    @property
    def score_name(self) -> str:
        return self.features[0].name if self.level is None else "finding"

    def score(self, values: Floats) -> Floats:
        return marker_values(values[:, 0], self.level)

    def summary(self, labels: Labels) -> str:
        subject = self._finding or [f"One marker, {self.names[0]}"]
        return ": ".join([*subject, self.bands_sentence(self.score_name, labels)])

    def score_lines(self, labels: Labels) -> list[str]:
        feature = self.features[0]
        if feature.ordered:
            steps = ", ".join(f"{level} is {place}" for place, level in enumerate(feature.levels or ()))
            return [f"In the risks, {feature.name} is a number: {steps}"]
        return self._finding

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        return [Reason(f"{self.features[0].name} is missing") if np.isnan(row[0]) else self.place(row, "The value {}")]

    @property
    def _finding(self) -> list[str]:
        if self.level is None:
            return []
        feature = self.features[0]
        return [f"The finding is 1 if {feature.name} is {(feature.levels or ())[self.level]}, and otherwise 0"]
