"""Between the widgets' values and settings by their declared names. A study file knows only the second."""

import ast
import re
from collections.abc import Iterable
from typing import Any

from medsel_core.settings import PRESETS, declared
from medsel_core.storage.chosen import EFFECT, ChosenSettings, OwnLimits
from medsel_core.workflows.catalogue import EVERY_METHOD

Choices = dict[str, Any]
DESIGN = f"{EFFECT}.design"  # the choice that holds what the Effectiveness page last analysed
_CUT = "rules.cut"


def take_settings(choices: Choices) -> dict[str, ChosenSettings]:
    """Remove every setting from `choices`, and return them by method."""
    from medsel_core.methods.effectiveness import EffectSettings

    names = (name for name in declared(EffectSettings) if f"{EFFECT}.{name}" in choices)
    effect = ChosenSettings(changes={"recommended": {name: choices.pop(f"{EFFECT}.{name}") for name in names}})
    return {method: _take_method(method, choices) for method in EVERY_METHOD} | {EFFECT: effect}


def _take_method(method: str, choices: Choices) -> ChosenSettings:
    changes = {preset: _take_changes(f"{method}.{preset}.", choices) for preset in PRESETS}
    if method == "rules" and (cuts := typed_cuts(choices, choices.get(_CUT, ()))):
        changes = {preset: values | {"own_cuts": cuts} for preset, values in changes.items()}
        _take(_CUT, choices)
    moved = _take(f"{method}.limits.", choices)
    switched_on = [scope for scope, value in moved.items() if value is True]
    limits = tuple(OwnLimits(tuple(ast.literal_eval(scope)), _take(f"{scope}.", moved)) for scope in switched_on)
    return ChosenSettings(choices.pop(f"{method}.preset", "recommended"), changes, limits)


def _take_changes(prefix: str, choices: Choices) -> Choices:
    """A number that may also be a word, such as "auto", has a tick box for the word."""
    values = _take(prefix, choices)
    ticked = dict(name.split(".") for name, value in values.items() if "." in name and value is True)
    return {name: value for name, value in values.items() if "." not in name} | ticked


def _take(prefix: str, choices: Choices) -> Choices:
    return {name.removeprefix(prefix): choices.pop(name) for name in list(choices) if name.startswith(prefix)}


def typed_cuts(choices: Choices, names: Iterable[str]) -> tuple[str, ...]:
    """The limits typed on the Rules page, as the setting takes them."""
    typed = {name: choices.get(f"{_CUT}.{name}", "") for name in names}
    return tuple(f"{name}={limit}" for name, text in typed.items() for limit in re.split(r";|,?\s", text) if limit)


def as_choices(method: str, chosen: ChosenSettings) -> Choices:
    """The widgets' values that show these settings."""
    if method == EFFECT:
        return {f"{EFFECT}.{name}": value for name, value in chosen.changes.get(chosen.preset, {}).items()}
    choices: Choices = {} if chosen.preset == "recommended" else {f"{method}.preset": chosen.preset}
    for preset, changes in chosen.changes.items():
        for name, value in changes.items():
            key, setting = f"{method}.{preset}.{name}", declared(EVERY_METHOD[method].estimator)[name]
            if name == "own_cuts":
                choices |= _cut_choices(value)
            elif setting.low is not None and isinstance(value, str):
                choices[f"{key}.{value}"] = True
            else:
                choices[key] = value
    for limits in chosen.limits:
        scope = f"{method}.limits.{list(limits.measurements)}"
        choices |= {scope: True} | {f"{scope}.{name}": value for name, value in limits.values.items()}
    return choices


def _cut_choices(cuts: list[str]) -> Choices:
    limits: dict[str, list[str]] = {}
    for cut in cuts:
        name, _, limit = cut.rpartition("=")
        limits.setdefault(name, []).append(limit)
    return {_CUT: list(limits)} | {f"{_CUT}.{name}": "; ".join(each) for name, each in limits.items()}
