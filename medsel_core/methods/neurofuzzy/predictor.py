"""A trained network as soft rules in the original units. The printed numbers are the model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.data.design import Design
from medsel_core.data.features import Feature
from medsel_core.methods.cut import answer_names
from medsel_core.methods.neurofuzzy.memberships import Bells, Levels
from medsel_core.methods.neurofuzzy.network import parts, shares
from medsel_core.methods.predictor import Predictor, Reason
from medsel_core.outcomes.yes_no import Labels
from medsel_core.stats.calibration import Link
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.validation.performance import Assessment
from medsel_core.wording import exact, listing, percent, plural

_TOO_FAR = "beyond the range seen in training by more than that range's own width"
LOG_ODDS = Link("atanh")  # least squares on targets of +1 and -1 estimates 2p - 1, which this undoes


@dataclass(frozen=True)
class SoftRules:
    """The rules stand in order of their output, highest first."""

    inputs: tuple[Bells | Levels, ...]
    outputs: tuple[float, ...]

    @classmethod
    def of(cls, features: Sequence[Feature], design: Design, network: Floats) -> SoftRules:
        centres, widths, outputs = parts(network[np.argsort(-network[:, -1], kind="stable")])
        inputs: list[Bells | Levels] = []
        for j, feature in enumerate(features):
            columns = design.columns_of([j])
            own = design.select([j]), centres[:, columns], widths[:, columns]
            inputs.append(Bells.of(*own) if feature.levels is None else Levels.of(*own, len(feature.levels)))
        return cls(tuple(inputs), tuple(outputs.round(3).tolist()))

    def shares(self, values: Floats) -> Floats:
        """Rules by rows: how much say each rule has."""
        distances = np.zeros((len(self.outputs), len(values)))
        for j, each in enumerate(self.inputs):
            distances += each.distances(values[:, j])
        return shares(distances)

    def __call__(self, values: Floats) -> Floats:
        return (np.array(self.outputs) @ self.shares(values)).round(9)  # rounding noise must not part equal rows


@dataclass(frozen=True)
class NeuroFuzzyPredictor(Predictor):
    rules: SoftRules

    @property
    def score_name(self) -> str:
        return "network output"

    def score(self, values: Floats) -> Floats:
        return self.rules(values)

    def assess(self, values: Floats) -> Assessment:
        assessment = super().assess(values)
        assessment.verdict[self._too_far(values).any(axis=1)] = UNDECIDED
        return assessment

    def _too_far(self, values: Floats) -> Bools:
        """The softmax always finds a nearest rule, even for a patient who is like none of them."""
        low, high = np.array([(feature.low, feature.high) for feature in self.features]).T
        return (low < high) & ((values < low - (high - low)) | (values > high + (high - low)))

    def conditions(self, rule: int) -> str:
        words = (each.words(feature, rule) for each, feature in zip(self.rules.inputs, self.features, strict=True))
        return " AND ".join(filter(None, words)) or "anything"

    def conclusions(self, labels: Labels) -> list[str]:
        """The answer that each rule would give if it alone had a say."""
        names = answer_names(labels) | {UNDECIDED: "neither side"}
        return [names[answer] for answer in self.cut.verdict(np.array(self.rules.outputs)).tolist()]

    def in_words(self, labels: Labels) -> list[str]:
        return [
            f"Rule {rule + 1}: IF {self.conditions(rule)} THEN lean to {conclusion} (output {exact(z)})"
            for rule, (conclusion, z) in enumerate(zip(self.conclusions(labels), self.rules.outputs, strict=True))
        ]

    def summary(self, labels: Labels) -> str:
        names = listing(self.names, most=4)
        size = f"{plural(len(self.rules.outputs), 'soft rule')} on {plural(len(self.features), 'measurement')}"
        return f"{size} ({names}): {self.cut.sentence('an output', labels)}"

    def score_lines(self, labels: Labels) -> list[str]:
        lines = []
        for rule, words in enumerate(self.in_words(labels)):
            pairs = zip(self.rules.inputs, self.features, strict=True)
            lines += [words, *(f"    {each.numbers(feature, rule)}" for each, feature in pairs)]
        return [
            *lines,
            "The distance of a number is ((value − centre) / width)²; a rule weighs exp(−the sum of its distances)",
            f"{self.score_name} = the weighted mean of the rules' outputs",
        ]

    def cut_lines(self, labels: Labels) -> list[str]:
        return [*super().cut_lines(labels), f"IF a number lies {_TOO_FAR} THEN undecided"]

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        """The rules' pushes add up to the output."""
        says = self.rules.shares(row[None])[:, 0].tolist()
        far = [feature.name for feature, out in zip(self.features, self._too_far(row), strict=True) if out]
        return [
            *(Reason(f"No rule covers this patient: {name} lies {_TOO_FAR}") for name in far),
            self.place(row, "The output {}"),
            *(
                Reason(f"Rule {rule + 1}, with {percent(say)} of the say: {self.conditions(rule)}", say * z)
                for rule, (say, z) in enumerate(zip(says, self.rules.outputs, strict=True))
            ),
        ]
