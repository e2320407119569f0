"""A file once it has been read."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from medsel_core.arrays import Ints
from medsel_core.data.dictionary.cleaning import Cleaning
from medsel_core.data.findings import Finding
from medsel_core.data.overrides import Kind, ReadOptions
from medsel_core.errors import InputError
from medsel_core.wording import listing

WHOLE_RANGE = "range"  # in place of a suspect value, where the whole column is in doubt


@dataclass(frozen=True)
class Suspect:
    """Values that look like codes for "missing", or like slips. They stay in the table until the user decides."""

    column: str  # as overrides name it
    values: tuple[str, ...]
    note: str
    unread: tuple[int, ...] = ()  # their positions, where the values are texts that gave no number

    @property
    def is_whole_column(self) -> bool:
        return self.values == (WHOLE_RANGE,)


@dataclass(frozen=True)
class Layout:
    """Where the table was found in its file. None where the format leaves no choice."""

    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    header_row: int | None = None
    last_row: int | None = None
    separator: str | None = None
    encoding: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """In `frame`, rows count from 0, numbers are floats and categories are pandas categoricals of text."""

    name: str
    frame: pd.DataFrame
    kinds: dict[str, Kind]
    findings: tuple[Finding, ...] = ()  # the ledger: every change made while reading, and every doubt that remains
    credit: str = ""
    suspects: tuple[Suspect, ...] = ()
    layout: Layout = field(default_factory=Layout)
    options: ReadOptions = field(default_factory=ReadOptions)
    cleaning: Cleaning = field(default_factory=Cleaning)
    source: bytes | None = field(default=None, repr=False)  # the file as it came
    original: pd.DataFrame | None = field(default=None, repr=False)  # or else the frame as it came
    file_rows: Ints | None = field(default=None, repr=False)  # a reopened study has none

    @property
    def notes(self) -> tuple[str, ...]:
        """The ledger in sentences."""
        return (*(suspect.note for suspect in self.suspects), *(finding.sentence for finding in self.findings))

    @property
    def raised(self) -> list[Finding]:
        """The questions and cautions."""
        return [finding for finding in self.findings if finding.weight != "note"]

    @property
    def cautions(self) -> tuple[str, ...]:
        return tuple(finding.sentence for finding in self.raised)

    @property
    def row_numbers(self) -> Ints:
        """As a spreadsheet counts them."""
        return np.arange(len(self.frame)) + 1 if self.file_rows is None else self.file_rows

    @cached_property
    def fingerprint(self) -> str:
        """Names the cleaned values, whichever format they were saved in."""
        orders = [column.levels for column in self.cleaning.columns if column.ordered]
        digest = hashlib.sha256(repr((self.kinds, orders)).encode())
        numbers = self.frame.select_dtypes("number")
        digest.update(numbers.to_numpy(float).tobytes())
        if len(others := self.frame.drop(columns=numbers.columns).columns):
            digest.update(pd.util.hash_pandas_object(self.frame[others], index=False).to_numpy().tobytes())
        return digest.hexdigest()[:16]

    def suspects_in(self, names: Iterable[str]) -> list[tuple[str, Suspect]]:
        """Each with the name that its column has in the table."""
        named = {how.plain_name: how.name for how in self.cleaning.only(names).columns}
        return [(named[suspect.column], suspect) for suspect in self.suspects if suspect.column in named]

    def doubts(self, names: Iterable[str]) -> list[str]:
        """A caution for a result that rests on these columns, if they need one."""
        doubted = listing(dict.fromkeys(name for name, _ in self.suspects_in(names)))
        advice = "Declare them missing, or keep them as real."
        return [f"Values that look like codes or slips were used as they stand, in {doubted}. {advice}"] * bool(doubted)

    def spelt(self, name: str) -> str:
        """The one column that differs from a typed name in letter case alone, or else the name as typed."""
        alike = [column for column in self.kinds if column.casefold() == name.casefold()]
        return alike[0] if len(alike) == 1 else name

    def column(self, name: str) -> pd.Series:
        if name not in self.kinds:
            raise InputError(f"There is no column {name}; the columns are {listing(self.kinds)}.")
        return self.frame[name]
