"""The record of what reading did. It goes into reports, so it never quotes an identifier or free text."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from medsel_core.data.findings import Answer, Finding, OpenQuestion, Wording, worst_first
from medsel_core.wording import listing

_TOLD_ONE_BY_ONE = 5
_MOST_NAMED = 300
_CHANGED = Wording("changed", "{column}: {n:value} {change}.")
_CHANGED_IN_MANY = Wording("changed_in_many", "Values {change}: {columns}.")


class Ambiguous(OpenQuestion):
    """No table can be read until a question is answered. `choices` maps each label to a value of `option`."""

    def __init__(self, message: str, option: str, choices: dict[str, Any]) -> None:
        super().__init__(message, (Answer(label, option, value) for label, value in choices.items()))


@dataclass
class Ledger:
    _found: list[Finding] = field(default_factory=list)
    _changes: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, *findings: Finding) -> None:
        self._found += findings

    def count(self, column: str, values: int, change: str) -> None:
        """A routine change to some of a column's values. One that many columns share is told once."""
        if values:
            self._changes[change][column] += int(values)

    def findings(self) -> tuple[Finding, ...]:
        found = list(self._found)
        for change, columns in self._changes.items():
            if len(columns) <= _TOLD_ONE_BY_ONE:
                found += [_CHANGED(column, n=n, change=change) for column, n in columns.items()]
            else:
                counted = listing((f"{column} ({n:,})" for column, n in columns.items()), _MOST_NAMED)
                found.append(_CHANGED_IN_MANY(change=change, columns=counted))
        return worst_first(found)
