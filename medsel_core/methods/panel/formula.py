"""A panel as a sum of points in the original units. The printed formula is the model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.design import Design
from medsel_core.data.features import Feature, by_level
from medsel_core.methods.predictor import Predictor, Reason
from medsel_core.outcomes.yes_no import Labels
from medsel_core.wording import exact, held_within, listing, plural, signed, significant


@dataclass(frozen=True)
class Term:
    """A number gives `weight` points a unit, held within its limits; a category gives each level's `points`."""

    if_missing: float  # a value for a number, points for a category
    weight: float = 0.0
    low: float = 0.0
    high: float = 0.0
    points: tuple[float, ...] | None = None
    log_shift: float | None = None  # if given, the unit is that of ln(number + log_shift)

    def __call__(self, x: Floats) -> Floats:
        if self.points is None:
            held = np.where(np.isnan(x), self.if_missing, x.clip(self.low, self.high))
            return self.weight * (held if self.log_shift is None else np.log(held + self.log_shift))
        return by_level([*self.points, self.if_missing], x)

    def tabulated(self, levels: int) -> Term:
        """As points for each level of an ordered scale."""
        *points, if_missing = self(np.append(np.arange(levels), np.nan)).round(9).tolist()
        return Term(if_missing, points=tuple(points))

    def text(self, feature: Feature) -> str:
        if self.points is None:
            limits = held_within(self.low, self.high, self.if_missing)
            if self.log_shift is None:
                return f"{_points(self.weight)} × {feature.name}  [{limits}]"
            shifted = f"{feature.name} {signed(self.log_shift)}" if self.log_shift else feature.name
            return f"{_points(self.weight)} × ln({shifted})  [{feature.name} {limits}]"
        levels = [f"{_points(p)} if {level}" for level, p in zip(feature.levels or (), self.points, strict=True)]
        return f"+ {feature.name}:  {', '.join(levels)}  [{_points(self.if_missing)} if missing]"


def _points(value: float) -> str:
    return signed(value) if value else "0"


@dataclass(frozen=True)
class Formula:
    constant: float
    terms: tuple[Term, ...]

    @classmethod
    def of(
        cls,
        features: Sequence[Feature],
        design: Design,
        weights: Floats,
        origin: Floats,
        log_shifts: Sequence[float | None] = (),
    ) -> Formula:
        """Restate `weights @ (prepared - origin)` in the original units, rounded for use by hand.

        A feature with a log shift was prepared from its logarithm.
        """
        per_unit, terms = weights.round(12) / design.scale, []
        zero_at = design.centre + origin * design.scale
        for j, feature in enumerate(features):
            columns = design.columns_of([j])
            if feature.has_order:
                (c,) = columns
                per_unit[c] = significant(per_unit[c], 3)
                shift, limits = log_shifts[j] if log_shifts else None, (design.low[c], design.high[c], design.fill[c])
                low, high, fill = _short(limits) if shift is None else _from_logs(limits, shift)
                term = Term(fill, float(per_unit[c]), low, high, log_shift=shift)
                terms.append(term if feature.levels is None else term.tabulated(len(feature.levels)))
                continue
            per_unit[columns] = per_unit[columns].round(2)
            points = {design.level[c]: float(per_unit[c]) for c in columns}
            typical = round(float(sum(per_unit[c] * design.fill[c] for c in columns)), 2)
            terms.append(
                Term(typical, points=tuple(points.get(level, 0.0) for level in range(len(feature.levels or ()))))
            )
        return cls(round(float(-per_unit @ zero_at), 2), tuple(terms))

    def __call__(self, values: Floats) -> Floats:
        total = np.full(len(values), self.constant)
        for j, term in enumerate(self.terms):
            total += term(values[:, j])
        return total.round(9)  # as exact decimal arithmetic would give it

    def pushes(self, row: Floats) -> list[float]:
        """The points that each measurement gains over a typical patient."""
        return [float(np.subtract(*term(np.array([x, np.nan])))) for term, x in zip(self.terms, row, strict=True)]

    def lines(self, name: str, features: Sequence[Feature]) -> list[str]:
        terms = [f"    {term.text(feature)}" for term, feature in zip(self.terms, features, strict=True)]
        return [f"{name} = {exact(self.constant)}", *terms]


def _short(limits: tuple[float, ...]) -> list[float]:
    """Round to a thousandth of the range from the first limit to the second."""
    span = limits[1] - limits[0]
    return [round(limit, max(3 - int(np.floor(np.log10(span))), 0)) if span else limit for limit in limits]


def _from_logs(limits: tuple[float, ...], shift: float) -> list[float]:
    return [significant(round(np.exp(limit) / shift - 1, 9) * shift if shift else np.exp(limit), 4) for limit in limits]


@dataclass(frozen=True)
class PanelPredictor(Predictor):
    formula: Formula

    @property
    def score_name(self) -> str:
        return "panel score"

    def score(self, values: Floats) -> Floats:
        return self.formula(values)

    def summary(self, labels: Labels) -> str:
        names = listing(self.names, most=4)
        return (
            f"A panel of {plural(len(self.features), 'measurement')} ({names}): {self.cut.sentence('a score', labels)}"
        )

    def score_lines(self, labels: Labels) -> list[str]:
        return self.formula.lines(self.score_name, self.features)

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        return [self.place(row, "The score {}"), *map(Reason, self.names, self.formula.pushes(row), strict=True)]
