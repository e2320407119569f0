"""The settings that a user chose for a method, by their declared names, as a study keeps them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from medsel_core.settings import declared, resolve

EFFECT = "effect"  # beside the names of the classifiers


@dataclass(frozen=True)
class OwnLimits:
    """A cut-off and zone that were set by hand. They mean something only on the score that they were set on."""

    measurements: tuple[str, ...]
    values: dict[str, float]


@dataclass(frozen=True)
class ChosenSettings:
    preset: str = "recommended"
    changes: dict[str, dict[str, Any]] = field(default_factory=dict)  # each preset has its own
    limits: tuple[OwnLimits, ...] = ()

    def resolved(self, owner: type, overrides: Mapping[str, Any], preset: str | None = None) -> dict[str, Any]:
        """Every setting of `owner`, without the limits. As on the page, a change that is not in force is not used."""
        preset = preset or self.preset
        changes = self.changes.get(preset, {})
        values, settings = resolve(owner, {**changes, **overrides}, preset), declared(owner)
        idle = {name for name, setting in settings.items() if setting.in_force and not setting.in_force(values)}
        in_use = {name: value for name, value in changes.items() if name not in idle}
        return resolve(owner, {**in_use, **overrides}, preset)
