"""A term as the user writes it, such as `age` or `log(ndka)`, and the columns that it becomes."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from medsel_core.arrays import Floats, check_squarable
from medsel_core.data.features import Feature
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.wording import as_text, plural, significant

Shape = Literal["line", "log", "log2", "log10", "spline", "factor"]
LOG_BASES = {"log": np.e, "log2": 2.0, "log10": 10.0}
MOST_LEVELS = 30
_CALL = re.compile(r"(log|log2|log10|spline|factor|trend)\(\s*(.+?)\s*\)", re.DOTALL)
_OUTER_KNOT = {3: 0.1, 4: 0.05, 5: 0.05}  # Harrell's quantiles; the others lie evenly between


@dataclass(frozen=True)
class Term:
    text: str
    feature: Feature
    shape: Shape
    points: tuple[float, ...] = ()  # a spline's knots, or the encoded values that a factor's levels have

    @property
    def width(self) -> int:
        return len(self.points) - 1 if self.shape in ("spline", "factor") else 1

    @property
    def levels(self) -> list[str]:
        """Of a factor."""
        return [self.value_text(point) for point in self.points]

    def value_text(self, value: float) -> str:
        return self.feature.levels[int(value)] if self.feature.levels else as_text(value)

    def columns(self, values: Floats) -> Floats:
        """Rows by `width`. A gap, or a level that training did not show, gives a row of NaN."""
        values = np.asarray(values, dtype=float)[:, None]
        if self.shape == "factor":
            matches = values == np.array(self.points)
            return np.where(matches.any(axis=1, keepdims=True), matches[:, 1:], np.nan)
        if self.shape == "spline":
            return np.hstack([values, self._bends(values)])
        if self.shape in LOG_BASES:
            return np.log(np.where(values <= 0, self.feature.low, values)) / np.log(LOG_BASES[self.shape])
        return values

    def _bends(self, values: Floats) -> Floats:
        """Harrell's restricted cubic spline, which is straight beyond the outer knots."""
        knots = np.array(self.points)
        span, last_gap = knots[-1] - knots[0], knots[-1] - knots[-2]
        cubes = ((values - knots) / span).clip(min=0) ** 3
        to_last, to_second_last = (knots[-1] - knots[:-2]) / last_gap, (knots[-2] - knots[:-2]) / last_gap
        return span * (cubes[:, :-2] - cubes[:, -2:-1] * to_last + cubes[:, -1:] * to_second_last)


def parsed(text: str, names: Collection[str]) -> tuple[str, str, int]:
    """The column, the function around it if any, and a spline's number of knots. A column's own name comes first."""
    call = _CALL.fullmatch(text.strip())
    if text in names or not call:
        return (text if text in names else text.strip().strip("`")), "", 0
    function, inside = call.groups()
    name, _, knots = inside.rpartition(",")
    if function != "spline" or inside in names or not knots.strip().isdecimal():
        name, knots = inside, "4"
    return name.strip().strip("`"), function, int(knots)


def learn_terms(texts: Iterable[str], sample: Sample) -> tuple[Term, ...]:
    terms: dict[str, Term] = {}
    names = {feature.name for feature in sample.features}
    for text in dict.fromkeys(texts):
        name, function, knots = parsed(text, names)
        [j] = sample.positions([name])
        if name in terms:
            raise InputError(f"{terms[name].text} and {text} are the same measurement; keep one of the two.")
        values = sample.values[:, j]
        check_squarable(name, values)
        terms[name] = _learn(text, sample.features[j], function, knots, values[~np.isnan(values)])
    return tuple(terms.values())


def blocks_of(terms: Iterable[Term], sample: Sample) -> list[Floats]:
    """Each term's columns, for the sample that it was learned from."""
    return [term.columns(values_of(term, sample)) for term in terms]


def values_of(term: Term, sample: Sample) -> Floats:
    return sample.values[:, sample.positions([term.feature.name])[0]]


def places_of(terms: Iterable[Term]) -> list[list[int]]:
    """Where each term's columns lie once the blocks stand side by side."""
    widths = [term.width for term in terms]
    return [list(range(end - width, end)) for width, end in zip(widths, np.cumsum(widths), strict=True)]


def _learn(text: str, feature: Feature, function: str, knots: int, known: Floats) -> Term:
    name = feature.name
    if function == "factor" or (feature.levels is not None and not function):
        points = np.unique(known).tolist() or [0.0]
        if function and len(points) > MOST_LEVELS:
            raise InputError(f"{name} has {plural(len(points), 'value')}, too many for levels; use it as a number.")
        return Term(text, feature, "factor", tuple(points))
    if function in ("", "trend") and feature.has_order:
        return Term(text, feature, "line")
    if feature.levels is not None:
        needs = "levels that have an order" if function == "trend" else "a number"
        raise InputError(f"{text} needs {needs}, and {name} is a category; name it plainly, as {name}.")
    if function == "spline":
        return Term(text, feature, "spline", _knots(name, knots, known))
    if (known <= 0).any():
        raise InputError(
            f"{name} is 0 or less in {plural(int((known <= 0).sum()), 'row')}, where it has no logarithm; use "
            f"spline({name}), or derive a column such as log({name} + 1)."
        )
    return Term(text, feature, cast(Shape, function))


def _knots(name: str, count: int, known: Floats) -> tuple[float, ...]:
    if count not in _OUTER_KNOT:
        raise InputError(f"A spline has 3, 4 or 5 knots, as in spline({name}, 3).")
    shares = np.linspace(_OUTER_KNOT[count], 1 - _OUTER_KNOT[count], count)
    for values in (known, np.unique(known)):  # where most patients share a value, the quantiles of all would coincide
        knots = sorted({significant(knot, 10) for knot in np.quantile(values, shares)}) if len(values) else []
        if len(knots) >= 3 and len(np.unique(known)) > len(knots):
            return tuple(knots)
    raise InputError(f"{name} has too few different values for a spline; use {name} or factor({name}).")
