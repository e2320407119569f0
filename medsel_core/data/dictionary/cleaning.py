"""How each column was cleaned, so that a new file can be cleaned the same way. It holds no patient rows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from medsel_core.data.overrides import Kind


@dataclass(frozen=True)
class ColumnCleaning:
    name: str  # in the table, with its unit
    source: str  # in the file
    kind: Kind
    part: str = ""  # of a cell such as 140/90
    unit: str = ""
    missing: tuple[str, ...] = ()
    undetected: float | None = None  # stands for words such as "not detected"; "<0.01" is always half its limit
    levels: tuple[str, ...] = ()  # in the spelling that the table uses
    ordered: bool = False
    labels: tuple[tuple[str, str], ...] = ()  # code, level

    @property
    def plain_name(self) -> str:
        """Before a unit is added: the name that overrides go by."""
        return f"{self.source} {self.part}" if self.part else self.source

    @property
    def has_codes(self) -> bool:
        """Whether its levels are all whole numbers."""
        return bool(self.levels) and all(re.fullmatch(r"0|-?[1-9]\d{0,8}", level) for level in self.levels)

    def as_levels(self, levels: tuple[str, ...]) -> "ColumnCleaning":
        """For a column that was read as numbers. Its labels, if it had any, then stand for the numbers."""
        return replace(self, kind="category", levels=levels, labels=tuple((name, code) for code, name in self.labels))


@dataclass(frozen=True)
class Cleaning:
    columns: tuple[ColumnCleaning, ...] = ()

    def by_name(self) -> dict[str, ColumnCleaning]:
        return {column.name: column for column in self.columns}

    def only(self, names: Iterable[str]) -> "Cleaning":
        wanted = set(names)
        return Cleaning(tuple(column for column in self.columns if column.name in wanted))
