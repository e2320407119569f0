"""For a method with no learner of its own for several classes: one yes/no model for each class."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.predictor import Predictor, Reason
from medsel_core.methods.several.cuts import Leader
from medsel_core.methods.several.predictors import ClassPredictor
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.outcome import Labels
from medsel_core.progress import step
from medsel_core.stats.classes.calibration import Shares
from medsel_core.wording import listing, percent, plural

_LEAD = 20.0  # percentage points
AGAINST_THE_REST = "This method goes one against the rest: each class has a yes/no model of its own."


@dataclass(frozen=True)
class AgainstTheRest[Part: Predictor](ClassPredictor):
    form: ClassVar[str] = "against_the_rest"

    calibration: Shares  # type: ignore[assignment]
    parts: tuple[Part, ...]

    @property
    def score_name(self) -> str:
        return "risk in whole percent"

    def score(self, values: Floats) -> Floats:
        columns = ([self.names.index(name) for name in part.names] for part in self.parts)
        return 100 * np.array([p.risk(p.score(values[:, own])) for p, own in zip(self.parts, columns, strict=True)])

    def summary(self, labels: Labels) -> str:
        size = plural(len(self.features), "measurement")
        return f"{len(self.parts)} models, each of one class against the rest, on {size} ({listing(self.names, 4)})."

    def score_lines(self, labels: Labels) -> list[str]:
        lines = []
        for k, part in enumerate(self.parts):
            own = Labels(labels.of_class(k), "another class")
            lines.append(f"For {own.ill} against the rest:")
            lines += [f"    {line}" for line in (*part.score_lines(own), *part.risk_lines(own))]
        return lines

    def risk_lines(self, labels: Labels) -> list[str]:
        return ["To make the risks add up to 100%, divide each by their sum."]

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        risks = enumerate(self.score(row[None])[:, 0] / 100)
        return [Reason(f"The model of {labels.of_class(k)} against the rest gives {percent(r)}") for k, r in risks]


def against_the_rest(learn: Callable[[Sample], Predictor], sample: Sample[Any]) -> AgainstTheRest[Predictor]:
    outcomes: Classes = sample.outcomes
    if not outcomes.has_every_class():
        raise InputError("A class has too few patients for a model of its own; join it to another, or leave it out.")
    parts = []
    for k, question in enumerate(outcomes.against_the_rest):
        with step(k / outcomes.classes, (k + 1) / outcomes.classes):
            parts.append(learn(replace(sample, outcomes=question)))
    features = tuple(dict.fromkeys(feature for part in parts for feature in part.features))
    return AgainstTheRest(features, Shares(), Leader.by(_LEAD, outcomes, places=0), tuple(parts))
