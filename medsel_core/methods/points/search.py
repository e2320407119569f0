"""Add measurements one at a time, by the score test of a ridge logistic model on their smooth shapes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from medsel_core.arrays import Floats
from medsel_core.data.sample import Sample
from medsel_core.methods.points.shapes import Shapes, shapes_of
from medsel_core.outcomes.outcome import Outcome
from medsel_core.progress import raise_if_stopped
from medsel_core.stats.regression.ridge import ridge_logistic

_RIDGE = 8.0
_COST_OF_A_FREEDOM = 2.0  # as in AIC
_COST_OF_A_TURN = 4.0  # on top of that: a U needs strong evidence


@dataclass(frozen=True, eq=False)
class Choice:
    """One measurement in one of its shapes."""

    position: int
    columns: Floats
    may_turn: bool


@dataclass(eq=False)
class SmoothModel:
    choices: tuple[Choice, ...]
    design: Floats  # columns by rows; the first is the intercept's
    slopes: Floats
    tests: list[Floats] = field(default_factory=list)  # for each group of shapes, once a step has been sought
    extended: dict[int, SmoothModel] = field(default_factory=dict)  # by the measurement that is added

    @property
    def positions(self) -> list[int]:
        return [choice.position for choice in self.choices]

    @property
    def risk(self) -> Floats:
        return expit(self.slopes @ self.design)

    def contributions(self) -> list[Floats]:
        """What each measurement adds to each row's log odds."""
        ends = np.cumsum([len(choice.columns) for choice in self.choices])
        own_slopes = np.split(self.slopes[1:], ends[:-1])
        return [slopes @ choice.columns for slopes, choice in zip(own_slopes, self.choices, strict=False)]


class Search:
    """It remembers every step, so that walks to different sizes and budgets share their work."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self._shapes = sample, shapes_of(sample)
        self._targets, self._weights = _severity(sample.outcomes)
        self._start = self._fitted((), np.ones((1, len(self._targets))), np.zeros(1))

    def walk(
        self, most: int, least_gain: float, costs: Floats, budget: float = np.inf, forced: Sequence[int] = ()
    ) -> SmoothModel:
        """After the `forced`, the best that is affordable. Only the first measurement need not earn its place."""
        model = self._start
        for position in forced:
            model = self._with(model, position)
        while len(model.choices) < most:
            is_affordable = (costs <= budget - costs[model.positions].sum() + 1e-9) & np.isfinite(costs)
            gains = np.where(is_affordable, self._gains(model), -np.inf)
            if gains.max() == -np.inf or (model.choices and gains.max() < least_gain):
                break
            model = self._with(model, int(gains.argmax()))
        return model

    def thrifty_order(self, most: int, least_gain: float, costs: Floats) -> list[int]:
        """By gain for the cost while any earns its place; after that, by gain."""
        model = self._start
        while len(model.choices) < most:
            gains = self._gains(model)
            if gains.max() == -np.inf:
                break
            if gains.max() > least_gain:
                gains = (gains - least_gain) / np.maximum(costs, 1e-9)
            model = self._with(model, int(gains.argmax()))
        return model.positions

    def _gains(self, model: SmoothModel) -> Floats:
        """For each measurement, in its best shape."""
        gains = np.full(len(self.sample.features), -np.inf)
        for shapes, tests in zip(self._shapes, self._tests(model), strict=True):
            gains[shapes.positions] = np.maximum(gains[shapes.positions], tests)
        gains[model.positions] = -np.inf
        return gains

    def _tests(self, model: SmoothModel) -> list[Floats]:
        if not model.tests:
            raise_if_stopped()
            risk = model.risk
            residuals, spread = self._weights * (self._targets - risk), self._weights * risk * (1 - risk)
            weighted = model.design * spread
            curvature = weighted @ model.design.T + np.diag(_penalties(len(weighted)))
            explaining = np.linalg.inv(np.linalg.cholesky(curvature)) @ weighted
            model.tests = [_score_tests(shapes, residuals, spread, explaining) for shapes in self._shapes]
        return model.tests

    def _with(self, model: SmoothModel, position: int) -> SmoothModel:
        if position not in model.extended:
            offers = [
                (tests[i], Choice(position, shapes.columns[i], shapes.may_turn))
                for shapes, tests in zip(self._shapes, self._tests(model), strict=True)
                for i in np.flatnonzero(shapes.positions == position)
            ]
            if not offers:  # a category that these rows never show
                return model
            _, choice = max(offers, key=lambda offer: offer[0])
            start = np.append(model.slopes, np.zeros(len(choice.columns)))
            design = np.vstack([model.design, choice.columns])
            model.extended[position] = self._fitted((*model.choices, choice), design, start)
        return model.extended[position]

    def _fitted(self, choices: tuple[Choice, ...], design: Floats, start: Floats) -> SmoothModel:
        slopes = ridge_logistic(design, self._targets, self._weights, _penalties(len(design)), start)
        return SmoothModel(choices, design, slopes)


def _severity(outcomes: Outcome) -> tuple[Floats, Floats]:
    """Targets from 0 to 1, and weights. Grades vary less than a yes or no, so they weigh more (quasi-likelihood)."""
    targets, weights = outcomes.truth.clip(0) / (outcomes.classes - 1), outcomes.weights
    if outcomes.form == "yes_no":
        return targets, weights
    mean = np.average(targets, weights=weights)
    return targets, weights * mean * (1 - mean) / max(np.average((targets - mean) ** 2, weights=weights), 1e-9)


def _penalties(columns: int) -> Floats:
    return np.append(1e-6, np.full(columns - 1, _RIDGE))


def _score_tests(shapes: Shapes, residuals: Floats, spread: Floats, explaining: Floats) -> Floats:
    """Chi-squared less the cost of the shape. `explaining` takes out what the model already holds."""
    columns = shapes.columns
    scores = columns @ residuals
    explained = (columns.reshape(scores.size, -1) @ explaining.T).reshape(*scores.shape, -1)  # as one product
    variances = (columns * spread) @ columns.mT - explained @ explained.mT
    inverses = np.linalg.inv(variances + _RIDGE * np.eye(columns.shape[1]))
    freedoms = np.einsum("kij,kji->k", inverses, variances)
    cost = _COST_OF_A_FREEDOM * (freedoms - 1) + (_COST_OF_A_TURN if shapes.may_turn else 0)
    gains = np.einsum("ki,kij,kj->k", scores, inverses, scores) - cost
    return np.where(freedoms > 1e-6, gains.round(6), -np.inf)  # rounding noise must not choose between twins
