"""Points as a user types them: `age >= 65: 1`, `60 <= pulse < 100: 0`, `confusion = yes: 1`, `urea = missing: 0`."""

import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from medsel_core.data.features import Feature
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.points.table import MISSING, Item, Limit
from medsel_core.wording import exact, listing

_SIGNS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_FLOOR = rf"(?P<low>{_NUMBER}) *(?P<sign><=?) *"
_LINE = re.compile(rf"(?:{_FLOOR})?(?P<rest>.+?) *: *(?P<points>{_NUMBER})")
_TEST = re.compile(r" *(<=|>=|<|>|=) *(.+)")
_MOST_LINES = 200


@dataclass(frozen=True)
class _Line:
    feature: Feature
    tests: tuple[tuple[str, str], ...]  # sign, value
    points: float


def typed_items(texts: Iterable[str], sample: Sample) -> tuple[list[Item], list[str]]:
    """An item for each measurement that is named, and a caution for each level that no patient has.

    Of a measurement's conditions that hold, the one with most points counts; where none holds, it scores 0.
    """
    lines = [_parsed(text, sample) for text in texts]
    if len(lines) > _MOST_LINES:
        raise InputError(f"A score takes at most {_MOST_LINES} conditions; join some of its bands.")
    features = dict.fromkeys(line.feature for line in lines)
    items = [_item(feature, [line for line in lines if line.feature == feature]) for feature in features]
    cautions = [
        f"No patient has the level {value} of {line.feature.name}, so its points are never given; the levels are "
        f"{listing(line.feature.levels)}."
        for line in lines
        for _, value in line.tests
        if line.feature.levels is not None and value != MISSING and _position(value, line.feature) is None
    ]
    return items, cautions


def as_typed(item: Item) -> list[str]:
    """The lines that give this item again."""
    name = item.feature.name
    if item.feature.levels is not None:
        conditions = [f"{name} = {level}" for level in item.feature.levels]
    else:
        conditions = [_condition(name, low, high) for low, high in pairwise([None, *item.limits, None])]
    lines = [f"{condition}: {exact(points)}" for condition, points in zip(conditions, item.points, strict=True)]
    return [*lines, f"{name} = {MISSING}: {exact(item.if_missing)}"]


def _condition(name: str, low: Limit | None, high: Limit | None) -> str:
    if high is None:
        return f"{name} {'>' if low.belongs_below else '>='} {exact(low.value)}" if low else f"{name} = {MISSING}"
    start = f"{exact(low.value)} {'<' if low.belongs_below else '<='} " if low else ""
    return f"{start}{name} {'<=' if high.belongs_below else '<'} {exact(high.value)}"


def named_in(text: str, features: Sequence[Feature]) -> str | None:
    """The measurement that a condition, or a limit such as `age=65`, is about."""
    found = _comparison(re.sub(f"^{_FLOOR}", "", _plain(text)), features)
    return found[0].name if found else None


def _parsed(text: str, sample: Sample) -> _Line:
    line = _LINE.fullmatch(_plain(text).strip())
    if line is None:
        raise InputError(f"“{text}” does not end in points; write a condition as in age >= 65: 1.")
    found = _comparison(line["rest"], sample.features)
    if found is None:
        choices = listing((feature.name for feature in sample.features), last="or")
        raise InputError(f"“{text}” compares none of the measurements; choose from {choices}.")
    feature, test = found
    floor = [(line["sign"].replace("<", ">"), line["low"])] if line["low"] else []
    return _checked(_Line(feature, (*floor, test), float(line["points"])), text)


def _comparison(text: str, features: Sequence[Feature]) -> tuple[Feature, tuple[str, str]] | None:
    """A name may itself hold a sign, so the longest name that a sign follows is the one meant."""
    for feature in sorted(features, key=lambda feature: -len(feature.name)):
        name = _plain(feature.name)
        test = _TEST.fullmatch(text[len(name) :])
        if test and text[: len(name)].casefold() == name.casefold():
            return feature, (test[1], test[2])
    return None


def _plain(text: str) -> str:
    return text.replace("≥", ">=").replace("≤", "<=").replace("−", "-")


def _checked(line: _Line, text: str) -> _Line:
    feature = line.feature
    for sign, value in line.tests:
        if feature.levels is None and (sign, value) != ("=", MISSING) and not re.fullmatch(_NUMBER, value):
            raise InputError(f"In “{text}”, {feature.name} needs a number, with a point for decimals.")
        if feature.levels is not None and sign != "=" and not feature.ordered:
            raise InputError(f"In “{text}”, the levels of {feature.name} have no order; name one with =.")
    return line


def _item(feature: Feature, lines: list[_Line]) -> Item:
    is_a_level = _position(MISSING, feature) is not None
    for_gaps = [line for line in lines if line.tests == (("=", MISSING),) and not is_a_level]
    lines = [line for line in lines if line not in for_gaps]
    if feature.levels is None:
        limits = sorted({limit for line in lines for test in line.tests for limit in _limits(*test)})
        members = [_within(low, high) for low, high in pairwise([None, *limits, None])]
    else:
        limits, members = [], list(range(len(feature.levels)))
    points = [max((line.points for line in lines if _holds(line, x)), key=abs, default=0.0) for x in members]
    return Item(feature, tuple(limits), tuple(points), for_gaps[-1].points if for_gaps else 0.0).without_idle_limits()


def _limits(sign: str, value: str) -> list[Limit]:
    sides = {"<": [False], ">=": [False], "<=": [True], ">": [True], "=": [False, True]}[sign]
    return [Limit(float(value), belongs_below) for belongs_below in sides]


def _within(low: Limit | None, high: Limit | None) -> float:
    """A value that lies in the band."""
    if low is None:
        return -np.inf
    return np.inf if high is None else (low.value + high.value) / 2


def _holds(line: _Line, x: float) -> bool:
    for sign, value in line.tests:
        against = float(value) if line.feature.levels is None else _position(value, line.feature)
        if against is None or not _SIGNS[sign](x, against):
            return False
    return True


def _position(level: str, feature: Feature) -> int | None:
    positions = {_plain(each).casefold(): i for i, each in enumerate(feature.levels or ())}
    return positions.get(level.casefold())
