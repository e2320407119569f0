"""What the user says about how to read a file, and how the command line spells it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from medsel_core.errors import InputError
from medsel_core.settings import split_list, typed
from medsel_core.wording import as_text, listing

Kind = Literal["number", "category", "date", "text", "identifier"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Decimal = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]
Separator = Literal["comma", "semicolon", "tab", "bar", "space"]
EVERY_COLUMN = "*"

FOR_THE_FILE = ("sheet", "header_row", "last_row", "separator", "encoding", "decimal", "dates")
_FLAGS = {"kinds": "kind", "missing": "missing", "real": "real", "units": "unit", "orders": "order"}
# A name ends at the first "=" outside brackets, as in "sex (1=male)=9", unless it is in double quotes.
_ASSIGNMENT = re.compile(r'(?:"(.+?)"|((?:\([^()]*\)|[^=])++))=(.*)', re.S)


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left unset is proposed from the file. Columns go by their names before a unit is added."""

    sheet: str | None = None
    header_row: int | None = None  # as a spreadsheet counts; 0 if the file has no header
    last_row: int | None = None
    separator: Separator | None = None
    encoding: str | None = None
    decimal: Decimal | None = None  # settles forms such as 1,250
    dates: DateOrder | None = None  # settles forms such as 01/02/2024
    kinds: dict[str, Kind] = field(default_factory=dict)
    missing: dict[str, tuple[str, ...]] = field(default_factory=dict)
    real: dict[str, tuple[str, ...]] = field(default_factory=dict)  # suspect values that the user vouches for
    units: dict[str, str] = field(default_factory=dict)
    orders: dict[str, tuple[str, ...]] = field(default_factory=dict)  # levels, lowest first

    def __post_init__(self) -> None:
        closed = {"separator": Separator, "decimal": Decimal, "dates": DateOrder}
        chosen = [(name, getattr(self, name), get_args(choices)) for name, choices in closed.items()]
        for name, value, choices in [*chosen, *(("kind", kind, KINDS) for kind in self.kinds.values())]:
            if value is not None and value not in choices:
                raise InputError(f"{value} is not a choice for {name}; choose {listing(choices, last='or')}.")
        for name in ("missing", "real", "orders"):
            for column, values in getattr(self, name).items():
                if isinstance(values, str | int | float):  # "999" would be taken as the code 9
                    raise InputError(f"{name} needs a list for {column}; write it as [{values!r}].")

    @property
    def columns(self) -> set[str]:
        """Those that an override names."""
        return {column for name in _FLAGS for column in getattr(self, name)} - {EVERY_COLUMN}

    def without_columns(self) -> "ReadOptions":
        return ReadOptions(**{name: getattr(self, name) for name in FOR_THE_FILE})

    def with_column(self, column: str, **changes: object) -> "ReadOptions":
        """Set a column's entry in `kinds`, `missing` and so on; an empty value removes it."""
        merged = {name: getattr(self, name) | {column: value} for name, value in changes.items()}
        return replace(self, **{name: {c: v for c, v in each.items() if v} for name, each in merged.items()})  # type: ignore[arg-type]

    def arguments(self) -> list[str]:
        """The command-line options that read a file the same way."""
        words = []
        for name in FOR_THE_FILE:
            if getattr(self, name) is not None:
                words += argument(name, getattr(self, name))
        for name in _FLAGS:
            for column, value in getattr(self, name).items():
                words += argument(name, value, column)
        return words


def argument(option: str, value: object, column: str = "") -> list[str]:
    """How the command line sets a field of `ReadOptions` or of `Roles`, or one column's entry in it."""
    flag = "--" + _FLAGS.get(option, option.replace("_", "-"))
    values = value if isinstance(value, list | tuple) else [value]
    if not column:
        return [word for each in values for word in (flag, as_text(each))]
    quoted = f'"{column}"' if "=" in column else column
    return [flag, f"{quoted}={typed(values)}"]


def by_column(assignments: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Read arguments of the form COL=A,B."""
    found: dict[str, tuple[str, ...]] = {}
    for assignment in assignments:
        if not (parts := _ASSIGNMENT.fullmatch(assignment)):
            raise InputError(f"{assignment} does not name a column and a value; write it as COLUMN=VALUE.")
        column = parts[1] or parts[2]
        found[column] = (*found.get(column, ()), *split_list(parts[3]))
    return found
