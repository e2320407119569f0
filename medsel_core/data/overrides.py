"""What the user says about how to read a file, and how the command line spells it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from medsel_core.data.findings import Answer
from medsel_core.errors import InputError
from medsel_core.settings import split_list, typed
from medsel_core.wording import as_text, listing

Kind = Literal["number", "category", "date", "text", "identifier"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Decimal = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]
Separator = Literal["comma", "semicolon", "tab", "bar", "space"]
Range = tuple[float | None, float | None]  # None leaves that end open
EVERY_COLUMN = "*"
AS_MISSING = ""  # in place of a meaning
WHOLE_RANGE, SAME_CODES = "range", "codes"  # in `real`, these vouch for a whole column of new patients

FOR_THE_FILE = ("sheet", "header_row", "last_row", "separator", "encoding", "decimal", "dates")
_FLAGS = {
    "kinds": "kind",
    "missing": "missing",
    "real": "real",
    "units": "unit",
    "orders": "order",
    "meanings": "level",
    "valid": "valid",
    "labels": "label",
    "marks": "mark",
    "sources": "column",
}
# A name ends at the first "=" outside brackets, as in "sex (1=male)=9", unless it is in double quotes.
_ASSIGNMENT = re.compile(r'(?:"(.+?)"|((?:\([^()]*\)|[^=])++))=(.*)', re.S)


@dataclass(frozen=True)
class Edits:
    """All that the user has said about one column."""

    kind: Kind | None = None
    missing: tuple[str, ...] = ()
    real: tuple[str, ...] = ()
    unit: str = ""
    order: tuple[str, ...] | None = None
    meanings: dict[str, str] = field(default_factory=dict)
    valid: Range | None = None
    label: str = ""
    mark: Decimal | None = None
    dates: DateOrder | None = None


@dataclass(frozen=True)
class Declared(Edits):
    """All that a dictionary file says about one column."""

    choices: dict[str, str] = field(default_factory=dict)  # a code or a spelling -> its level, in the levels' order
    ordered: bool | None = None  # None leaves it to the proposal


@dataclass(frozen=True)
class DictionaryFile:
    """It may describe more columns than a table has, and fewer."""

    name: str
    columns: dict[str, Declared] = field(repr=False)


_UNDECLARED = Declared()


@dataclass(frozen=True)
class ReadOptions:
    """The user's answers, which edit the dictionary. Whatever they and `dictionary` leave open is proposed.

    Columns go by their names before a unit is added.
    """

    sheet: str | None = None
    header_row: int | None = None  # as a spreadsheet counts; 0 if the file has no header
    last_row: int | None = None
    separator: Separator | None = None
    encoding: str | None = None
    decimal: Decimal | None = None  # settles forms such as 1,250
    dates: DateOrder | None = None  # settles forms such as 01/02/2024
    kinds: dict[str, Kind] = field(default_factory=dict)
    missing: dict[str, tuple[str, ...]] = field(default_factory=dict)
    real: dict[str, tuple[str, ...]] = field(default_factory=dict)  # doubted values that the user vouches for
    units: dict[str, str] = field(default_factory=dict)
    orders: dict[str, tuple[str, ...]] = field(default_factory=dict)  # levels, lowest first; none for no order
    meanings: dict[str, dict[str, str]] = field(default_factory=dict)  # a cell's text -> its level or number
    valid: dict[str, Range] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)  # descriptions
    marks: dict[str, Decimal] = field(default_factory=dict)  # `decimal`, for one column
    sources: dict[str, str] = field(default_factory=dict)  # a model's column -> the file's
    dictionary: DictionaryFile | None = None

    def __post_init__(self) -> None:
        _check_choice("separator", [self.separator], Separator)
        _check_choice("decimal", [self.decimal, *self.marks.values()], Decimal)
        _check_choice("dates", [self.dates], DateOrder)
        _check_choice("kind", self.kinds.values(), Kind)
        for name in ("missing", "real", "orders"):
            for column, values in getattr(self, name).items():
                if isinstance(values, str | int | float):  # "999" would be taken as the code 9
                    raise InputError(f"{name} needs a list for {column}; write it as [{values!r}].")
        for column, ends in self.valid.items():
            given = [end for end in ends if end is not None]
            if len(ends) != 2 or given != sorted(given):
                raise InputError(f"The valid range of {column} needs two ends; give the lowest, and then the highest.")

    @property
    def columns(self) -> set[str]:
        """Those that an override names."""
        return {column for name in _FLAGS for column in getattr(self, name)} - {EVERY_COLUMN}

    def declared(self, *names: str) -> Declared:
        columns = self.dictionary.columns if self.dictionary else {}
        return next((columns[name] for name in names if name in columns), _UNDECLARED)

    def edits(self, *names: str) -> Edits:
        """For a column that goes by any of `names`, the first of which weighs most.

        The dictionary file fills in what the user has not said, but for the kind and the levels: a model's outrank it.
        """

        def first(said: dict[str, Any], default: Any = None) -> Any:
            return next((said[name] for name in names if name in said), default)

        def every(said: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(as_text(each) for name in (EVERY_COLUMN, *names) for each in said.get(name, ())))

        declared, real = self.declared(*names), every(self.real)
        meanings = {as_text(text): as_text(meaning) for text, meaning in first(self.meanings, {}).items()}
        missing = [code for code in declared.missing if code not in real and code not in meanings]
        return Edits(
            first(self.kinds),
            tuple(dict.fromkeys([*missing, *every(self.missing)])),
            tuple(dict.fromkeys([*declared.real, *real])),
            first(self.units, declared.unit),
            first(self.orders),
            declared.meanings | meanings,
            first(self.valid, declared.valid),
            first(self.labels, declared.label),
            first(self.marks, self.decimal or declared.mark),
            self.dates or declared.dates,
        )

    def without_columns(self) -> ReadOptions:
        return ReadOptions(**{name: getattr(self, name) for name in FOR_THE_FILE})

    def with_column(self, column: str, **changes: object) -> ReadOptions:
        """Edit a column's entry in `kinds`, `missing` and so on; an empty value returns it to the proposal."""
        edited: dict[str, Any] = {}
        for name, value in changes.items():
            edited[name] = getattr(self, name) | {column: value}
            if not value:
                del edited[name][column]
        return replace(self, **edited)

    def answers(self) -> list[Answer]:
        """All that has been said, in the pieces that `without` takes back."""
        whole = {name: getattr(self, name) for name in (*FOR_THE_FILE, "dictionary")}
        given = [Answer("", name, value) for name, value in whole.items() if value is not None]
        for name in _FLAGS:
            for column, value in getattr(self, name).items():
                if name == "meanings":
                    given += [Answer("", name, {text: meaning}, column) for text, meaning in value.items()]
                else:
                    given.append(Answer("", name, value, column))
        return given

    def without(self, answer: Answer) -> ReadOptions:
        """Undo an answer, whether it is a finding's or one of `answers`."""
        if not answer.column:
            return replace(self, **{answer.option: None})  # type: ignore[arg-type]
        said = getattr(self, answer.option).get(answer.column, ())
        kept: object = None
        if answer.option == "meanings":
            kept = {text: said[text] for text in said if text not in answer.value}
        elif answer.option in ("missing", "real"):
            kept = tuple(each for each in said if each not in answer.value)
        return self.with_column(answer.column, **{answer.option: kept})

    def arguments(self) -> list[str]:
        """The command-line options that read a file the same way."""
        return [word for each in self.answers() for word in argument(each.option, each.value, each.column)]


def _check_choice(name: str, values: Iterable[str | None], choices: Any) -> None:
    for value in values:
        if value is not None and value not in get_args(choices):
            raise InputError(f"{value} is not a choice for {name}; choose {listing(get_args(choices), last='or')}.")


def argument(option: str, value: Any, column: str = "") -> list[str]:
    """How the command line sets a field of `ReadOptions` or of `Roles`, or one column's entry in it."""
    flag = "--" + _FLAGS.get(option, option.replace("_", "-"))
    if option == "meanings":
        return [word for text, meaning in value.items() for word in (flag, column, as_text(text), as_text(meaning))]
    if option == "sources":
        return [flag, column, value]
    if option == "dictionary":
        return [flag, value.name]
    if option == "valid":
        value = range_text(value)
    values = value if isinstance(value, list | tuple) else [value]
    if not column:
        return [word for each in values for word in (flag, as_text(each))]
    quoted = f'"{column}"' if "=" in column else column
    return [flag, f"{quoted}={typed(values)}"]


def by_column(assignments: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Read arguments of the form COL=A,B."""
    found: dict[str, tuple[str, ...]] = {}
    for assignment in assignments:
        parts = _ASSIGNMENT.fullmatch(assignment)
        if not parts:
            raise InputError(f"{assignment} does not name a column and a value; write it as COLUMN=VALUE.")
        column = parts[1] or parts[2]
        found[column] = (*found.get(column, ()), *split_list(parts[3]))
    return found


def range_text(ends: Range) -> str:
    return "..".join("" if end is None else as_text(end) for end in ends)


def typed_range(text: str) -> Range:
    """Read 18..110, 0.. or ..7,5."""
    try:
        low, high = (float(end.replace(",", ".")) if end else None for end in text.replace(" ", "").split(".."))
    except ValueError:
        raise InputError(f"{text} is not a range; write it as 18..110, or as 0.. to leave one end open.") from None
    if low is not None and high is not None and low > high:
        raise InputError(f"The range {text} runs backwards; give the lowest, and then the highest.")
    return low, high
