"""The one place where the type of an outcome picks the regression that the other methods are held against."""

from collections.abc import Iterable

from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.outcome import Outcome
from medsel_core.outcomes.timed import Timed
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.workflows.catalogue import EVERY_METHOD, Method

_NAMES: dict[type, str] = {YesNo: "logistic", Timed: "cox", Classes: "logistic"}


def yardstick(outcomes: Outcome) -> Method:
    return EVERY_METHOD[next(_NAMES[kind] for kind in type(outcomes).__mro__ if kind in _NAMES)]


def with_own_yardstick(methods: Iterable[Method], outcomes: Outcome) -> list[Method]:
    """The methods, with this outcome's yardstick in the place of any other's."""
    return list(dict.fromkeys(yardstick(outcomes) if each.name in _NAMES.values() else each for each in methods))
