"""A trained network, and the saved model around it. The printed weights are the ones that score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.design import NUMBER, Design
from medsel_core.data.features import Feature
from medsel_core.methods.predictor import Predictor, Reason
from medsel_core.outcomes.yes_no import Labels
from medsel_core.stats.calibration import Calibration, Link
from medsel_core.wording import exact, held_within, listing, plural, signed

PLACES = 4
_VALUES_AT_ONCE = 500_000
AS_IT_IS = Calibration(0.0, 1.0, Link("logit", scale=100.0))  # the score is already the risk, in percent


@dataclass(frozen=True)
class Unit:
    weights: tuple[float, ...]  # one for each prepared column
    bias: float
    output: float


@dataclass(frozen=True)
class Network:
    design: Design
    units: tuple[Unit, ...]
    bias: float

    @classmethod
    def of(cls, design: Design, parameters: Floats, hidden: int) -> Network:
        """From the vector that training gives, rounded for print."""
        rounded = parameters.astype(float).round(PLACES)
        inward, outward = rounded[: -hidden - 1].reshape(hidden, -1).tolist(), rounded[-hidden - 1 : -1].tolist()
        units = tuple(Unit(tuple(row[:-1]), row[-1], output) for row, output in zip(inward, outward, strict=True))
        places = (PLACES - np.floor(np.log10(design.scale))).astype(int).tolist()
        parts = ("low", "high", "fill", "centre", "scale")
        short = {part: tuple(map(round, getattr(design, part), places, strict=True)) for part in parts}
        return cls(replace(design, **short), units, float(rounded[-1]))

    def __call__(self, values: Floats) -> Floats:
        """The output before its logistic function, in log-odds."""
        weights = np.array([unit.weights for unit in self.units]).T
        biases, outputs = np.array([(unit.bias, unit.output) for unit in self.units]).T
        batches = np.array_split(values, 1 + len(values) * max(weights.shape) // _VALUES_AT_ONCE)
        sums = [np.tanh(self.design.apply(batch) @ weights + biases) @ outputs for batch in batches]
        return (self.bias + np.concatenate(sums)).round(9)  # so that equal patients tie, wherever they stand

    def by_strength(self) -> list[int]:
        """The factors' positions, from the one with the heaviest paths to the output."""
        paths = sum(np.abs(unit.output * np.array(unit.weights)) for unit in self.units)
        return np.argsort(-np.bincount(self.design.feature, np.square(paths)), kind="stable").tolist()

    def lines(self, features: Sequence[Feature]) -> list[str]:
        inputs = [f"x{c + 1} = {self._input(c, features[j])}" for c, j in enumerate(self.design.feature)]
        units = [f"h{u} = tanh({_sum(unit.bias, unit.weights, 'x')})" for u, unit in enumerate(self.units, 1)]
        return [*inputs, *units, f"output = {_sum(self.bias, [unit.output for unit in self.units], 'h')}"]

    def _input(self, c: int, feature: Feature) -> str:
        design = self.design
        raw, limits = feature.name, held_within(design.low[c], design.high[c], design.fill[c])
        if feature.ordered and feature.levels:
            steps = ", ".join(f"{step} if {level}" for step, level in enumerate(feature.levels))
            limits = f"{steps}; {limits}"
        elif design.level[c] != NUMBER and feature.levels:
            raw = f"[{feature.name} is {feature.levels[design.level[c]]}]"
            limits = f"1 if so, 0 if not; {exact(design.fill[c])} if missing"
        shifted = f"({raw} {signed(-design.centre[c])}) / {exact(design.scale[c])}"
        return f"{shifted}  [{limits}]"


def _sum(constant: float, weights: Sequence[float], letter: str) -> str:
    return " ".join([exact(constant), *(f"{signed(weight)} {letter}{i}" for i, weight in enumerate(weights, 1))])


@dataclass(frozen=True)
class NetworkPredictor(Predictor):
    """Its score is the calibrated risk in percent, since a network's own output means nothing at the bedside."""

    network: Network
    to_percent: Calibration  # part of the score, which a recalibration leaves alone
    candidates: int | None  # how many factors the search chose from; None if they were picked by hand

    @property
    def score_name(self) -> str:
        return "risk (%)" if self.calibration == AS_IT_IS else "network score"

    def score(self, values: Floats) -> Floats:
        return 100 * self.to_percent.risk(self.network(values))

    def summary(self, labels: Labels) -> str:
        kept, names = len(self.features), listing((self.features[j].name for j in self.network.by_strength()), most=8)
        if self.candidates is None:
            return f"A network for {labels.ill} on {plural(kept, 'factor')} picked by hand: {names}."
        return f"To predict {labels.ill}, the search kept {kept} of {plural(self.candidates, 'factor')}: {names}."

    def score_lines(self, labels: Labels) -> list[str]:
        line = f"{exact(self.to_percent.intercept)} {signed(self.to_percent.slope)} × output"
        return [*self.network.lines(self.features), f"{self.score_name} = 100 / (1 + exp(−({line})))"]

    def risk_lines(self, labels: Labels) -> list[str]:
        return [] if self.calibration == AS_IT_IS else super().risk_lines(labels)

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        """Each push is the log-odds gained over the same patient with a typical value of that factor."""
        typical = np.where(np.eye(len(row), dtype=bool), np.nan, row)
        slope = self.calibration.slope * self.to_percent.slope
        pushes = slope * (self.network(row[None]) - self.network(typical))
        parts = [Reason(feature.name, float(push)) for feature, push in zip(self.features, pushes, strict=True)]
        return [self.place(row, "The risk of {}%" if self.calibration == AS_IT_IS else "The score {}"), *parts]
