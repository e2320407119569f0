"""Find how a column was cleaned in the file that a model was made from."""

from collections.abc import Set

from medsel_core.data.cells.words import folded
from medsel_core.data.dictionary.cleaning import Cleaning, ColumnCleaning


class Earlier:
    """By its name as it was; or, where the new file has no such column, by another spelling of that name."""

    def __init__(self, cleaning: Cleaning, present: Set[str]) -> None:
        named = [(name, how) for how in cleaning.columns for name in (how.plain_name, how.name)]
        self.names = {how.name for how in cleaning.columns}
        self._exact = {how.name: how for how in cleaning.columns if how.plain_name not in present}
        self._exact |= {how.plain_name: how for how in cleaning.columns}
        self._alike = {folded(name): how for name, how in named if not {how.plain_name, how.name} & present}
        self._parts = {folded(how.source): how.part for how in cleaning.columns if how.part}

    def of(self, name: str) -> ColumnCleaning | None:
        return self._exact.get(name) or (self._alike.get(folded(name)) if self._alike else None)

    def part_in(self, name: str) -> str | None:
        """A part that was taken from cells such as 140/90."""
        return self._parts.get(folded(name)) if self._parts else None
