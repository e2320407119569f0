"""What was changed, doubted or left open on the way from a file to a cohort, as data.

Declare a `Wording` beside the code that finds the thing, and call it for each finding:

    BLANK_ROWS = Wording("blank_rows", "{n:row} left out as blank: {rows}.")
    ledger.add(BLANK_ROWS(rows=[4, 9], n=2))

A wording names no flag and no button. The page makes buttons of a finding's answers, and the command makes flags.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from medsel_core.errors import InputError
from medsel_core.wording import as_text, listing, plural

Weight = Literal["note", "caution", "question"]
_FIELD = re.compile(r"\{(\w+)(?::([^{}]+))?\}")
_MOST_LISTED = 30


@dataclass(frozen=True)
class Answer:
    """One way to settle a finding: a value for the field `option` of `ReadOptions`, or of `Roles`."""

    label: str
    option: str
    value: Any
    column: str = ""  # where the field holds an entry for each column

    def given[Choices](self, choices: Choices) -> Choices:
        """The choices with this answer among them. A list is added to what is there."""
        now = getattr(choices, self.option)
        if self.column:
            now = now | {self.column: _joined(now.get(self.column), self.value)}
        else:
            now = _joined(now, self.value)
        return replace(choices, **{self.option: now})  # type: ignore[type-var]


def _joined(old: Any, new: Any) -> Any:
    if isinstance(new, list | tuple):
        return tuple(dict.fromkeys([*(old or ()), *new]))
    if isinstance(new, dict):
        return (old or {}) | new
    return new


@dataclass(frozen=True)
class Finding:
    """One entry of the ledger.

    A note says what was done, a caution must not be missed, and a question keeps its column out of the analysis until
    it is answered. It carries its template, so that a saved study reads the same in any later version.
    """

    code: str
    template: str
    weight: Weight = "note"
    column: str = ""  # as overrides name it
    rows: tuple[int, ...] = ()  # as the file numbers them
    parameters: dict[str, Any] = field(default_factory=dict)  # plain JSON
    answers: tuple[Answer, ...] = ()

    @property
    def values(self) -> tuple[str, ...]:
        """The values in doubt, where it is about some."""
        return tuple(self.parameters.get("values", ()))

    @property
    def sentence(self) -> str:
        return _FIELD.sub(self._worded, self.template)

    def _worded(self, place: re.Match[str]) -> str:
        name, form = place.groups()
        if name == "column":
            return self.column
        if name == "rows":
            return rows_named(self.rows)
        value = self.parameters.get(name, "")
        if isinstance(value, list):
            return listing(map(as_text, value), _MOST_LISTED, last=form or "and")
        if isinstance(value, int):
            return plural(value, form) if form else str(value)
        return as_text(value)


@dataclass(frozen=True)
class Wording:
    """A kind of finding, and the one place where it is put into words.

    In `template`, `{column}` and `{rows}` ("rows 4 and 9") are the finding's own. Any other name is a parameter:
    `{n:value}` gives "3 values", and a list gives "a, b and c", or with `{names:or}` "a, b or c".
    """

    code: str
    template: str
    weight: Weight = "note"

    def __call__(
        self, column: str = "", rows: Iterable[int] = (), answers: Iterable[Answer] = (), **parameters: Any
    ) -> Finding:
        plain = {name: _as_json(value) for name, value in parameters.items()}
        return Finding(self.code, self.template, self.weight, column, tuple(map(int, rows)), plain, tuple(answers))


def _as_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(map(_as_json, value)) if isinstance(value, list | tuple) else value


class OpenQuestion(InputError):
    """The work cannot go on until one of `answers` is given."""

    def __init__(self, message: str, answers: Iterable[Answer] = ()) -> None:
        super().__init__(message)
        self.answers = tuple(answers)


SUSPECT = "suspect"  # the code of values that look like codes for missing, or like slips

# For sentences that were worded elsewhere, such as those of a recording.
REMARK = Wording("remark", "{text}")
WARNING = Wording("warning", "{text}", "caution")


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    order = {"question": 0, "caution": 1, "note": 2}
    return tuple(sorted(findings, key=lambda finding: order[finding.weight]))


def rows_named(numbers: Sequence[int]) -> str:
    noun = "rows" if len(numbers) > 1 else "row"
    return f"{noun} {listing(map(str, numbers), 8)}"
