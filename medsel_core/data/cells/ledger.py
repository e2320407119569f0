"""The record of what reading did. It goes into reports, so it never quotes an identifier or free text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from medsel_core.errors import InputError
from medsel_core.wording import listing, plural

_TOLD_ONE_BY_ONE = 5
_MOST_NAMED = 300


class Ambiguous(InputError):
    """The file can be read in two ways. `choices` gives each a label and the value of `option` that selects it."""

    def __init__(self, message: str, option: str, choices: dict[str, Any]) -> None:
        super().__init__(message)
        self.option, self.choices = option, choices


@dataclass
class Ledger:
    cautions: list[str] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    _changes: dict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))

    def count(self, column: str, values: int, change: str) -> None:
        if values:
            self._changes[change][column] = self._changes[change].get(column, 0) + int(values)

    def notes(self) -> list[str]:
        """A change that many columns share is told once."""
        notes = [*self.cautions, *self.sentences]
        for change, columns in self._changes.items():
            if len(columns) <= _TOLD_ONE_BY_ONE:
                notes += [f"{column}: {plural(n, 'value')} {change}." for column, n in columns.items()]
            else:
                notes.append(f"Values {change}: {listing((f'{c} ({n:,})' for c, n in columns.items()), _MOST_NAMED)}.")
        return notes


def rows_named(numbers: Sequence[int]) -> str:
    return f"row{'s' * (len(numbers) > 1)} {listing(map(str, numbers), 8)}"
