"""Give each column its values: by the user's word, else as the dictionary says, else by its looks."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from medsel_core.arrays import Floats
from medsel_core.data.cells.arrow import matching
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.cells.raw import RawColumn, RawTable, distinct_names
from medsel_core.data.cells.words import UNIT, as_typed, folded, tidy
from medsel_core.data.conform import dates, missing, notations
from medsel_core.data.conform.categories import declares_levels, names_levels, read_levels
from medsel_core.data.conform.column import Column
from medsel_core.data.conform.marks import Marks
from medsel_core.data.conform.numbers import read_numbers
from medsel_core.data.conform.ranges import checked
from medsel_core.data.conform.scales import scale_among
from medsel_core.data.dictionary.entries import Dictionary, Entry
from medsel_core.data.dictionary.kinds import MOST_LEVELS, kind_of_numbers, kind_of_words, names_a_person
from medsel_core.data.dictionary.redcap import FORM_STATUS
from medsel_core.data.findings import Wording
from medsel_core.data.overrides import Kind, ReadOptions
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.wording import listing

_STATED_UNIT = re.compile(r"(.+?) ?[(\[](.+)[)\]]")
_CHOSEN_KIND = Wording("chosen_kind", "{column}: read as {kind}, as you chose.")
_DESCRIBED = Wording("described", "{n:column} read as {file} declares.")
_NOT_DESCRIBED = Wording("not_described", "Read by their looks, as {file} does not describe them: {names}.")
_CHOSEN_UNIT = Wording("chosen_unit", "{column}: labelled with the unit {unit}; the values are unchanged.")


def conform(cells: RawTable, dictionary: Dictionary, options: ReadOptions, ledger: Ledger, name: str = "") -> Table:
    """The one way from cells to a table: for training, a file of new patients, the form and `decide` alike.

    A column that `dictionary` has is held to its entry, and whatever does not fit becomes a question with its rows.
    Any other column gets an entry that is proposed from its cells. `options` outrank both.
    """
    columns = list(_Opener(cells, dictionary, options, ledger).columns())
    _check_names(columns, dictionary, options)
    marks = Marks(columns, cells.layout.separator)
    _tell_dictionary(columns, options, ledger)
    date_order = dates.DateOrder(options.dates, columns)
    values = [_values(column, marks, date_order) for column in columns]
    for column in columns:
        _name_with_unit(column)
    for column, distinct in zip(columns, distinct_names([c.entry.name for c in columns], ledger), strict=True):
        if not column.known and distinct != column.entry.name:
            column.describe(name=distinct)
    entries = tuple(column.entry for column in columns)
    return Table(
        name,
        pd.DataFrame({entry.name: each for entry, each in zip(entries, values, strict=True)}),
        {entry.name: entry.kind for entry in entries},
        findings=ledger.findings(),
        layout=cells.layout,
        options=missing.as_understood(options, columns),
        dictionary=Dictionary(entries),
        file_rows=cells.rows,
    )


class _Opener:
    """Gives each of a file's columns its entry and its edits, takes out what is missing, and parts 140/90 in two."""

    def __init__(self, cells: RawTable, dictionary: Dictionary, options: ReadOptions, ledger: Ledger) -> None:
        self.cells, self.options, self.ledger = cells, options, ledger
        self.taken = dictionary.by_name()
        present = {column.name for column in cells.columns}
        self.is_redcap = bool(present & {"record_id", "redcap_event_name"})
        entries = [_at_its_source(entry, options) for entry in dictionary.entries]
        self.parts = {folded(entry.source): entry.part for entry in entries if entry.part}
        # A name as it was wins. Another spelling of it counts only where the file has no such column.
        self.exact = {e.name: e for e in entries if e.plain_name not in present and e.name not in options.sources}
        self.exact |= {entry.plain_name: entry for entry in entries}
        self.alike: dict[str, Entry] = {}
        for entry in entries:
            names = {entry.plain_name} if entry.name in options.sources else {entry.plain_name, entry.name}
            if not names & present:
                self.alike |= {folded(tidy(name)): entry for name in names}

    def columns(self) -> Iterator[Column]:
        whole = [self._column(raw, raw.name) for raw in self.cells.columns]
        missing.take_out_blanks(whole)
        for column in whole:
            parts = self._parts(column)
            if not parts:
                yield column
                continue
            names = [f"{column.name} {part}" for part in parts]
            column.count(len(column.rows) - column.cells.null_count, f"split into {listing(names)}")
            for name, part, half in zip(names, parts, notations.halves(column.cells), strict=True):
                yield self._column(RawColumn(name, half), column.name, part)

    def _column(self, raw: RawColumn, source: str, part: str = "") -> Column:
        known = self.exact.get(raw.name) or (self.alike.get(folded(raw.name)) if self.alike else None)
        if known:
            entry = replace(known, source=source, part=part)
            names = [raw.name, known.name, source]
        else:
            is_displaced = raw.name in self.taken  # another column of this file was matched to that name
            name = f"{raw.name} (not used)" if is_displaced else raw.name
            entry = Entry(name, source, "number", part, raw.label)
            names = [] if is_displaced else [name, source]
        declared = self.options.declared(*names)
        if declared.choices:
            raw = replace(raw, labels=declared.choices)
        elif self.is_redcap and raw.name.endswith("_complete") and not raw.labels:
            raw = replace(raw, labels=FORM_STATUS)
        return Column(raw, entry, known, self.options.edits(*names), declared, self.cells.rows, self.ledger)

    def _parts(self, column: Column) -> tuple[str, ...]:
        if (column.edits.kind or column.declared.kind) not in (None, "number") or not column.is_text:
            return ()
        if self.parts and (part := self.parts.get(folded(column.name))):
            return notations.FIRST_AND_SECOND if part in notations.FIRST_AND_SECOND else notations.PRESSURES
        if column.plain is not None or column.known:
            return ()
        return notations.pair_parts(column.cells)


def _at_its_source(entry: Entry, options: ReadOptions) -> Entry:
    return replace(entry, source=options.sources[entry.name], part="") if entry.name in options.sources else entry


def _check_names(columns: list[Column], dictionary: Dictionary, options: ReadOptions) -> None:
    wanted = dictionary.by_name()
    present = listing(column.name for column in columns)
    matched = Counter(column.known.name for column in columns if column.known)
    for name, source in options.sources.items():
        if name not in wanted:
            raise InputError(f"The model has no column {name}; it has {listing(wanted)}.")
        if name not in matched:
            raise InputError(f"There is no spare column {source}; the columns are {present}.")
    twice = [name for name, uses in matched.items() if uses > 1]
    if twice:
        raise InputError(f"More than one column could be {twice[0]}; rename or remove the others.")
    names = {name for column in columns for name in (column.name, column.entry.source)}
    unknown = options.columns - names - wanted.keys()
    if unknown:
        raise InputError(f"There is no column {min(unknown)}; the columns are {present}.")
    if options.dictionary and not names & options.dictionary.columns.keys():
        raise InputError(
            f"{options.dictionary.name} describes {listing(options.dictionary.columns, 3)}, but the columns are "
            f"{present}; give this table's own dictionary, and from REDCap export raw data, not labels."
        )


def _tell_dictionary(columns: list[Column], options: ReadOptions, ledger: Ledger) -> None:
    file = options.dictionary
    if file:
        others = [column.name for column in columns if not {column.name, column.entry.source} & file.columns.keys()]
        ledger.add(_DESCRIBED(file=file.name, n=len(columns) - len(others)))
        if others:
            ledger.add(_NOT_DESCRIBED(file=file.name, names=listing(others)))


def _values(column: Column, marks: Marks, date_order: dates.DateOrder) -> Any:
    edits = column.edits
    if edits.kind:
        column.report(_CHOSEN_KIND, kind=edits.kind)
    if edits.label or edits.valid:
        column.describe(label=edits.label or column.entry.label, valid=edits.valid or column.entry.valid)
    kind = _stated_kind(column)
    missing.take_out_codes(column, kind)

    if not column.is_text and column.plain is None and kind in (None, "date"):
        column.describe(kind="date")
        return column.values
    is_numbered = kind == "identifier" and column.plain is not None and not (edits.kind or column.known)
    may_be_numbers = is_numbered or kind in (None, "number", "date")
    if may_be_numbers and (numbers := read_numbers(column, kind, marks)) is not None:
        kind = kind or _proposed_for_numbers(column, numbers)
        if kind != column.entry.kind:
            column.describe(kind=kind)
        if kind == "number":
            return checked(column, numbers)
        if kind == "date":
            return dates.from_serial(column, numbers)
        if kind == "category":
            column.count(int(np.isfinite(numbers).sum()), "taken as codes for categories, not as amounts")
            column.hold(numbers)
        elif not (column.is_text and matching(column.cells, r"^0\d|\d{16}|[^\d.]").any()):
            return numbers  # an identifier that loses nothing as a number
    if kind == "date" or (kind is None and dates.are_dates(column.cells)):
        column.describe(kind="date")
        return dates.read_dates(column, date_order)
    return _words(column, kind)


def _stated_kind(column: Column) -> Kind | None:
    """By the user, the dictionary or the file; None if it must be proposed."""
    if column.edits.kind:
        return column.edits.kind
    if column.edits.order is not None:
        return "category"
    if column.known:
        return column.known.kind
    if column.declared.kind and not names_levels(column):
        return column.declared.kind
    if column.entry.part:
        return "number"
    return "category" if declares_levels(column) else None


def _proposed_for_numbers(column: Column, numbers: Floats) -> Kind:
    filled = numbers[~np.isnan(numbers)]
    if dates.are_serial_dates(column.name, filled):
        return "date"
    never_repeat = len(filled) > MOST_LEVELS and not filled[0] % 1 and len(np.unique(filled)) == len(filled)
    if never_repeat and column.is_text and matching(column.cells, r"^0\d{3,}$").any():  # padded, as 00417 is
        return "identifier"
    return kind_of_numbers(column.name, filled)


def _words(column: Column, kind: Kind | None) -> Any:
    coded = column.cells.dictionary_encode()
    texts = [tidy(as_typed(text)) for text in coded.dictionary.to_pylist()]
    if kind is None:
        distinct = list(dict.fromkeys(map(str.casefold, texts)))
        filled = len(coded) - coded.null_count
        kind = kind_of_words(column.name, distinct, filled)
        may_be_a_scale = len(distinct) <= min(MOST_LEVELS, 0.8 * filled) and not names_a_person(column.name)
        if kind != "category" and may_be_a_scale and len(scale_among(distinct)) == len(distinct):
            kind = "category"
    column.describe(kind=kind)
    if kind == "category":
        return read_levels(column, texts, coded.indices.fill_null(len(texts)).to_numpy())
    return pd.array(pa.array(texts, pa.string()).take(coded.indices), dtype="str")


def _name_with_unit(column: Column) -> None:
    """A model's column keeps its name, unless the user gives it a unit in place of the one that the name states."""
    chosen, known = tidy(column.edits.unit), column.known
    if chosen:
        column.describe(unit=chosen)
        column.report(_CHOSEN_UNIT, unit=chosen)
    unit = column.entry.unit
    if known and not (chosen and (known.unit or _without_unit(known.name) != known.name)):
        return
    if chosen or (unit and unit not in notations.IMPLIED_UNITS):
        column.describe(name=f"{_without_unit(column.name, unit)} ({unit})")


def _without_unit(name: str, unit: str = "") -> str:
    """Other words in brackets, as in "urea (serum)", stay."""
    stated = _STATED_UNIT.fullmatch(name)
    return stated[1] if stated and (stated[2] == unit or UNIT.fullmatch(stated[2])) else name
