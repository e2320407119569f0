"""The steps, as frozen plain data. They are stored in studies and model files, so their fields are a format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from medsel_core.errors import InputError
from medsel_core.wording import listing

Take = Literal["first", "last", "worst", "mean", "highest", "lowest", "visit"]
Repeats = Literal["refuse", "first", "last", "all"]
TAKES: tuple[Take, ...] = get_args(Take)
REPEATS: tuple[Repeats, ...] = get_args(Repeats)
MOST_STEPS = 100

_DEFINITION = re.compile(r"\s*(?:`([^`]+)`|((?:\([^()]*\)|[^=<>!])++))\s*=(?!=)(.*)", re.S)


@dataclass(frozen=True)
class Criterion:
    """Keeps the rows that meet a condition; or, with `excludes`, removes them.

    A row in which a gap leaves the answer open is not included, and is not excluded.
    """

    formula: str
    excludes: bool = False
    kind: Literal["criterion"] = "criterion"

    @property
    def sentence(self) -> str:
        return f"{'Exclude' if self.excludes else 'Include'} if {self.formula}"


@dataclass(frozen=True)
class Derived:
    """Adds a column."""

    name: str
    formula: str
    kind: Literal["derived"] = "derived"

    @classmethod
    def typed(cls, definition: str) -> Derived:
        """From `NAME = FORMULA`."""
        parts = _DEFINITION.fullmatch(definition)
        if not parts or not (parts[1] or parts[2]).strip():
            raise InputError("A derived column needs a name and a formula; write it as bmi = weight / height ** 2.")
        return cls((parts[1] or parts[2]).strip(), parts[3].strip())

    @property
    def sentence(self) -> str:
        name = f"`{self.name}`" if re.search(r"[=<>!]", self.name) else self.name
        return f"{name} = {self.formula}"


@dataclass(frozen=True)
class OneRow:
    """Makes one row of each patient's rows."""

    patient: str
    take: Take = "first"
    visit: str | None = None  # the column that puts the rows in order; else they are in the file's
    decision: str | None = None  # the visit at which the model would be used: predictors come from rows up to it
    rules: tuple[tuple[str, Take], ...] = ()  # for the columns that differ from `take`
    outcomes: tuple[str, ...] = ()  # columns that are taken from all rows: the last recorded, or with `take` the worst
    kind: Literal["one row"] = "one row"

    def __post_init__(self) -> None:
        rules = [self.take, *(rule for _, rule in self.rules)]
        for rule in rules:
            _check_choice(rule, TAKES)
        if self.decision is not None and self.visit is None:
            raise InputError("A decision visit needs the column that says which visit a row is; name that column.")
        if self.decision is None and "visit" in rules:
            raise InputError("To take one visit, name it as the decision visit.")

    @property
    def sentence(self) -> str:
        if self.take == "visit":
            taken = f"the values at {self.visit} {self.decision}"
        elif self.decision is not None:
            taken = f"the {self.take} value up to {self.visit} {self.decision}"
        else:
            taken = "the first row" if self.take == "first" else f"the {self.take} value"
            taken += f", in order of {self.visit}" if self.visit else ""
        parts = [f"One row for each {self.patient}: {taken}", *(f"{name}: {rule}" for name, rule in self.rules)]
        if self.outcomes:
            parts.append(f"from all visits: {listing(self.outcomes)}")
        return "; ".join(parts)


@dataclass(frozen=True)
class Carry:
    """Copies the fields that are only ever filled on a patient's first row to the other rows."""

    patient: str
    visit: str | None = None
    kind: Literal["carry"] = "carry"

    @property
    def sentence(self) -> str:
        return f"Carry baseline fields to the other rows of each {self.patient}"


@dataclass(frozen=True)
class Stack:
    """Adds the rows of other files, and a column that says where each row came from."""

    files: tuple[str, ...]
    kind: Literal["stack"] = "stack"

    @property
    def sentence(self) -> str:
        return f"Add the rows of {listing(self.files)}"


@dataclass(frozen=True)
class Join:
    """Adds the columns of another file."""

    file: str
    on: tuple[tuple[str, str], ...]  # each key's name here, and there
    repeats: Repeats = "refuse"  # which of the other file's rows to take, where a key has several
    matched_only: bool = False
    kind: Literal["join"] = "join"

    def __post_init__(self) -> None:
        _check_choice(self.repeats, REPEATS)
        if not self.on:
            raise InputError("A join needs the column that both files share, such as the patient's number; name it.")

    @property
    def sentence(self) -> str:
        keys = listing(here if here == there else f"{here} = {there}" for here, there in self.on)
        parts = [f"Join {self.file} on {keys}"]
        if self.repeats != "refuse":
            parts.append(f"of a repeated key, {'every' if self.repeats == 'all' else f'the {self.repeats}'} row")
        if self.matched_only:
            parts.append("matched rows only")
        return "; ".join(parts)


Step = Criterion | Derived | OneRow | Carry | Stack | Join


def moves_rows(steps: Iterable[Step]) -> bool:
    """Whether a row may hold values from another row or file."""
    return not all(isinstance(step, Criterion | Derived) for step in steps)


def files_of(steps: Iterable[Step]) -> list[str]:
    """The other files that the steps need."""
    names: list[str] = []
    for step in steps:
        if isinstance(step, Stack):
            names += step.files
        elif isinstance(step, Join):
            names.append(step.file)
    return list(dict.fromkeys(names))


def _check_choice(value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{value} is not a choice; choose {listing(choices, last='or')}.")
