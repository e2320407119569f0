"""What each column is. A dictionary holds no patient's row, so a model file can carry its part."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from medsel_core.data.features import Feature
from medsel_core.data.overrides import Kind, Range


@dataclass(frozen=True)
class Entry:
    """One column. It is proposed from the cells, and edited by the user's `ReadOptions`."""

    name: str  # in the table, with its unit
    source: str  # in the file
    kind: Kind
    part: str = ""  # of a cell such as 140/90
    label: str = ""  # a description
    unit: str = ""
    levels: tuple[str, ...] = ()  # in the spelling that the table uses
    ordered: bool = False
    spellings: tuple[tuple[str, str], ...] = ()  # a code or a word, and the level or number that it stands for
    missing: tuple[str, ...] = ()
    undetected: float | None = None  # stands for words such as "not detected"; "<0.01" is always half its limit
    valid: Range | None = None  # as the user declared it
    seen: tuple[float, float] | None = None  # without the values that are suspect
    median_follow_up: float | None = None  # in place of `seen`, as a longer follow-up is no slip

    @property
    def plain_name(self) -> str:
        """Before a unit is added: the name that overrides go by."""
        return f"{self.source} {self.part}" if self.part else self.source

    @property
    def has_codes(self) -> bool:
        """Whether its levels are all whole numbers."""
        return bool(self.levels) and all(re.fullmatch(r"0|-?[1-9]\d{0,8}", level) for level in self.levels)

    def with_levels(self, levels: tuple[str, ...]) -> Entry:
        return replace(self, kind="category", levels=levels, seen=None)


@dataclass(frozen=True)
class Dictionary:
    entries: tuple[Entry, ...] = ()

    def by_name(self) -> dict[str, Entry]:
        return {entry.name: entry for entry in self.entries}

    def only(self, names: Iterable[str]) -> Dictionary:
        wanted = set(names)
        return Dictionary(tuple(entry for entry in self.entries if entry.name in wanted))

    def as_met(self, features: Sequence[Feature]) -> Dictionary:
        """With the levels and ranges that a model met in training. Two codes become levels, so others are noticed."""
        entries = self.by_name()
        for feature in features:
            entry = entries.get(feature.name) or Entry(feature.name, feature.name, "number")
            if feature.answers:
                entries[feature.name] = entry.with_levels(feature.answers)
            else:
                entries[feature.name] = replace(entry, kind="number", seen=entry.seen or (feature.low, feature.high))
        return Dictionary(tuple(entries.values()))
