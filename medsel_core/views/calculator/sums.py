"""A score as a sum of terms. A term reads a measurement by name, with a category encoded as a position."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log
from typing import TYPE_CHECKING, Any, Literal

from medsel_core.data.features import Feature
from medsel_core.methods.predictor import Predictor

if TYPE_CHECKING:
    from medsel_core.methods.cutoff import CutoffPredictor
    from medsel_core.methods.panel.formula import PanelPredictor
    from medsel_core.methods.points.predictors import PointsPredictor
    from medsel_core.methods.regression.predictor import RegressionPredictor
    from medsel_core.methods.roughset.rules import Condition, RulePredictor

_BY_HAND = 9  # decimals, to which a sum that is worked by hand is rounded


@dataclass(frozen=True)
class Linear:
    """`weight` times the value, once that is held within `low` and `high` and given its `shape`."""

    name: str
    weight: float
    if_missing: float
    low: float | None = None
    high: float | None = None
    shape: Literal["line", "log", "cube"] = "line"
    origin: float = 0.0  # where a cube starts; or what a logarithm takes for 0 or less
    shift: float = 0.0  # added to the value before its shape
    kind: str = "linear"


@dataclass(frozen=True)
class Banded:
    name: str
    limits: list[tuple[float, bool]]  # each with whether it belongs to the band below
    points: list[float]
    if_missing: float
    kind: str = "banded"


@dataclass(frozen=True)
class ByLevel:
    name: str
    values: list[float]  # all that a patient may have
    points: list[float]
    if_missing: float
    kind: str = "by_level"


@dataclass(frozen=True)
class Test:
    """One of `values` if there are any, or else from `low` to below `high`. A gap fails."""

    name: str
    low: float | None = None
    high: float | None = None
    values: list[int] | None = None


@dataclass(frozen=True)
class Conjunction:
    tests: list[Test]
    points: float
    kind: str = "conjunction"


Term = Linear | Banded | ByLevel | Conjunction


@dataclass(frozen=True)
class Sum:
    terms: list[Term]
    constant: float = 0.0
    decimals: int | None = None


def is_a_sum(kind: type[Predictor]) -> bool:
    """By the exact class, since a subclass may score in another way."""
    return kind.__name__ in _RESTATED


def sum_of(predictor: Predictor) -> Sum:
    return _RESTATED[type(predictor).__name__](predictor)


def _by_level(feature: Feature, points: Any, if_missing: float) -> ByLevel:
    return ByLevel(feature.name, list(range(len(feature.levels or ()))), list(points), if_missing)


def _cutoff(predictor: CutoffPredictor) -> Sum:
    (feature,) = predictor.features
    if predictor.level is None:
        return Sum([Linear(feature.name, 1.0, 0.0)])
    return Sum([_by_level(feature, (float(i == predictor.level) for i in range(len(feature.levels or ()))), 0.0)])


def _panel(predictor: PanelPredictor) -> Sum:
    terms: list[Term] = []
    for feature, term in zip(predictor.features, predictor.formula.terms, strict=True):
        if term.log_shift is not None:
            if_missing = term.weight * log(term.if_missing + term.log_shift)
            terms.append(
                Linear(feature.name, term.weight, if_missing, term.low, term.high, "log", shift=term.log_shift)
            )
        elif term.points is None:
            terms.append(Linear(feature.name, term.weight, term.weight * term.if_missing, term.low, term.high))
        else:
            terms.append(_by_level(feature, term.points, term.if_missing))
    return Sum(terms, predictor.formula.constant, _BY_HAND)


def _points(predictor: PointsPredictor) -> Sum:
    terms: list[Term] = []
    for item in predictor.table.items:
        if item.feature.levels is None:
            limits = [(limit.value, limit.belongs_below) for limit in item.limits]
            terms.append(Banded(item.feature.name, limits, list(item.points), item.if_missing))
        else:
            terms.append(_by_level(item.feature, item.points, item.if_missing))
    return Sum(terms, decimals=_BY_HAND)


def _rules(predictor: RulePredictor) -> Sum:
    levels = {feature.name: feature.levels for feature in predictor.features}

    def test(condition: Condition) -> Test:
        known = levels[condition.name]
        if known is not None:
            return Test(condition.name, values=[known.index(level) for level in condition.levels])
        return Test(condition.name, condition.low, condition.high)

    return Sum([Conjunction(list(map(test, rule.conditions)), rule.points) for rule in predictor.rules])


def _regression(predictor: RegressionPredictor) -> Sum:
    from medsel_core.methods.regression.terms import LOG_BASES

    terms: list[Term] = []
    for part in predictor.parts:
        feature, shape = part.term.feature, part.term.shape
        if shape == "factor":
            terms.append(ByLevel(feature.name, list(part.term.points), [0.0, *part.slopes], part.if_missing))
        elif shape in LOG_BASES:
            weight = part.slopes[0] / log(LOG_BASES[shape])
            terms.append(Linear(feature.name, weight, part.if_missing, shape="log", origin=feature.low))
        else:
            terms.append(Linear(feature.name, part.slopes[0], part.if_missing))
            terms += [Linear(feature.name, weight, 0.0, shape="cube", origin=knot) for weight, knot in part.cubes()]
    return Sum(terms, predictor.intercept)


_RESTATED: dict[str, Callable[[Any], Sum]] = {
    "CutoffPredictor": _cutoff,
    "PanelPredictor": _panel,
    "LogisticPredictor": _panel,
    "PointsPredictor": _points,
    "RulePredictor": _rules,
    "RegressionPredictor": _regression,
}
