"""A file once it has been read."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Ints
from medsel_core.data.dictionary.entries import Dictionary
from medsel_core.data.findings import SUSPECT, Finding, OpenQuestion
from medsel_core.data.overrides import Kind, ReadOptions
from medsel_core.errors import InputError
from medsel_core.wording import listing

WAITS = "waits for an answer about its cells"  # the reason for which an analysis leaves such a column out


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
    layout: Layout = field(default_factory=Layout)
    options: ReadOptions = field(default_factory=ReadOptions)
    dictionary: Dictionary = field(default_factory=Dictionary)
    source: bytes | None = field(default=None, repr=False)  # the file as it came
    original: pd.DataFrame | None = field(default=None, repr=False)  # or else the frame as it came
    file_rows: Ints | None = field(default=None, repr=False)  # a reopened study has none

    @property
    def notes(self) -> tuple[str, ...]:
        """The ledger in sentences."""
        return tuple(finding.sentence for finding in self.findings)

    @property
    def raised(self) -> list[Finding]:
        """The questions and cautions. One about a date is not raised until the date is used."""
        dates = {entry.plain_name for entry in self.dictionary.entries if entry.kind == "date"}
        return [finding for finding in self.findings if finding.weight != "note" and finding.column not in dates]

    @property
    def cautions(self) -> tuple[str, ...]:
        return tuple(finding.sentence for finding in self.findings if finding.weight != "note")

    @property
    def suspects(self) -> list[Finding]:
        """Values that look like codes for missing, or like slips. They stay in the table until the user decides."""
        return [finding for finding in self.findings if finding.code == SUSPECT]

    @cached_property
    def waiting(self) -> dict[str, list[Finding]]:
        """The columns that wait outside the analysis, each with its open questions."""
        waiting: dict[str, list[Finding]] = {}
        for name, finding in self.findings_about(self.kinds):
            if finding.weight == "question":
                waiting.setdefault(name, []).append(finding)
        return waiting

    def check_settled(self, names: Iterable[str | None]) -> None:
        """For columns that are about to be used: raise the first open question about any of them."""
        for name in names:
            if name in self.waiting:
                question = self.waiting[name][0]
                raise OpenQuestion(question.sentence, question.answers)

    def check_labels(self, names: Iterable[str | None]) -> None:
        """As `check_settled`, for columns that only name groups, where 9 or 99 is a level like any other."""
        self.check_settled(
            name for name in names if name and any(each.code != SUSPECT for each in self.waiting.get(name, ()))
        )

    def findings_about(self, names: Iterable[str]) -> list[tuple[str, Finding]]:
        """Each with the name that its column has in the table."""
        named = {entry.plain_name: entry.name for entry in self.dictionary.only(names).entries}
        return [(named[finding.column], finding) for finding in self.findings if finding.column in named]

    def rows_in(self, finding: Finding) -> Bools:
        return np.isin(self.row_numbers, finding.rows)

    @property
    def row_numbers(self) -> Ints:
        """As a spreadsheet counts them."""
        return np.arange(len(self.frame)) + 1 if self.file_rows is None else self.file_rows

    @cached_property
    def fingerprint(self) -> str:
        """Names the cleaned values, whichever format they were saved in."""
        orders = [entry.levels for entry in self.dictionary.entries if entry.ordered]
        digest = hashlib.sha256(repr((self.kinds, orders, *self.waiting)).encode())
        numbers = self.frame.select_dtypes("number")
        digest.update(numbers.to_numpy(float).tobytes())
        others = self.frame.drop(columns=numbers.columns).columns
        if len(others):
            digest.update(pd.util.hash_pandas_object(self.frame[others], index=False).to_numpy().tobytes())
        return digest.hexdigest()[:16]

    def doubts(self, names: Iterable[str]) -> list[str]:
        """A caution for a result that rests on these columns, if they need one."""
        doubted = dict.fromkeys(name for name, finding in self.findings_about(names) if finding.code == SUSPECT)
        if not doubted:
            return []
        return [
            f"Values that look like codes or slips were used as they stand, in {listing(doubted)}. "
            "Declare them missing, or keep them as real."
        ]

    def spelt(self, name: str) -> str:
        """The one column that differs from a typed name in letter case alone, or else the name as typed."""
        alike = [column for column in self.kinds if column.casefold() == name.casefold()]
        return alike[0] if len(alike) == 1 else name

    def column(self, name: str) -> pd.Series:
        if name not in self.kinds:
            raise InputError(f"There is no column {name}; the columns are {listing(self.kinds)}.")
        return self.frame[name]
