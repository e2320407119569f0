"""Give each raw column its kind and clean it: by the user's word, else as an earlier file was, else by its looks."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from medsel_core.arrays import Floats
from medsel_core.data.cells.arrow import as_cells, matching, plain_numbers, truth_values
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.cells.raw import RawColumn, RawTable, distinct_names
from medsel_core.data.cells.words import UNIT, as_typed, tidy
from medsel_core.data.conform import dates, missing
from medsel_core.data.conform.categories import categories
from medsel_core.data.conform.earlier import Earlier
from medsel_core.data.conform.marks import Marks
from medsel_core.data.conform.numbers import TypedNumbers
from medsel_core.data.conform.pairs import halves, pair_parts
from medsel_core.data.conform.suspects import open_suspects, unread_suspects
from medsel_core.data.dictionary.cleaning import Cleaning, ColumnCleaning
from medsel_core.data.dictionary.kinds import kind_of_numbers, kind_of_words, names_a_person
from medsel_core.data.overrides import EVERY_COLUMN, Kind, ReadOptions
from medsel_core.data.table import Suspect, Table
from medsel_core.errors import InputError
from medsel_core.wording import as_text, listing

_FORM_STATUS = {"0": "Incomplete", "1": "Unverified", "2": "Complete"}
_STATED_UNIT = re.compile(r"(.+?) ?[(\[](.+)[)\]]")
Cleaned = tuple[Any, ColumnCleaning]  # a column's values, and how they came about


def clean(name: str, raw: RawTable, options: ReadOptions, like: Cleaning | None, ledger: Ledger) -> Table:
    cleaner = _Cleaner(raw, options, like or Cleaning(), ledger)
    cleaned = [each for column in cleaner.columns for each in cleaner.clean(column)]
    if unknown := options.columns - {name for _, how in cleaned for name in (how.source, how.plain_name)}:
        raise InputError(
            f"There is no column {min(unknown)}; the columns are {listing(h.plain_name for _, h in cleaned)}."
        )
    uses = Counter(how.name for _, how in cleaned)
    if twice := [how.name for how in (like or Cleaning()).columns if uses[how.name] > 1]:
        raise InputError(f"More than one column could be {twice[0]}; rename or remove the others.")
    names = distinct_names([how.name for _, how in cleaned], ledger)
    hows = tuple(
        how if how.name == new or how.name in cleaner.earlier.names else replace(how, name=new)
        for new, (_, how) in zip(names, cleaned, strict=True)
    )
    return Table(
        name,
        pd.DataFrame({how.name: values for how, (values, _) in zip(hows, cleaned, strict=True)}),
        {how.name: how.kind for how in hows},
        findings=ledger.findings(),
        suspects=tuple(cleaner.suspects),
        layout=raw.layout,
        options=options,
        cleaning=Cleaning(hows),
        file_rows=raw.rows,
    )


class _Cleaner:
    def __init__(self, raw: RawTable, options: ReadOptions, like: Cleaning, ledger: Ledger) -> None:
        self.rows, self.options, self.ledger = raw.rows, options, ledger
        self.suspects: list[Suspect] = []
        self.is_redcap = any(column.name in ("record_id", "redcap_event_name") for column in raw.columns)
        self.earlier = Earlier(like, {column.name for column in raw.columns})
        self.plain: dict[str, Floats | None] = {}
        self.columns = [self._without_blanks(column) for column in raw.columns]
        texts = {column.name: column.values for column in self.columns if isinstance(column.values, pa.Array)}
        unusual = [cells for name, cells in texts.items() if self.plain[name] is None]
        self.marks = Marks(options.decimal, list(texts.values()), unusual, raw.layout.separator == "semicolon")

    def _without_blanks(self, column: RawColumn) -> RawColumn:
        if not isinstance(cells := column.values, pa.Array):
            return column
        self.plain[column.name] = plain_numbers(cells)
        if self.plain[column.name] is not None:
            return column
        return self._holding(column, missing.without_blanks(column.name, cells, self.ledger))

    def _holding(self, column: RawColumn, cells: pa.Array) -> RawColumn:
        self.plain[column.name] = plain_numbers(cells)
        return replace(column, values=cells)

    def clean(self, column: RawColumn) -> Iterator[Cleaned]:
        if not (parts := self._parts(column)):
            yield self._clean(column, column.name, "")
            return
        names = [f"{column.name} {part}" for part in parts]
        pairs = as_cells(column.values)
        self.ledger.count(column.name, len(pairs) - pairs.null_count, f"split into {listing(names)}")
        for name, part, cells in zip(names, parts, halves(pairs), strict=True):
            yield self._clean(RawColumn(name, cells), column.name, part)

    def _parts(self, column: RawColumn) -> tuple[str, ...]:
        if self.options.kinds.get(column.name, "number") != "number" or not isinstance(column.values, pa.Array):
            return ()
        if part := self.earlier.part_in(column.name):
            return ("first", "second") if part in ("first", "second") else ("systolic", "diastolic")
        is_settled = self.plain[column.name] is not None or self.earlier.of(column.name)
        return () if is_settled else pair_parts(column.name, column.values)

    def _clean(self, column: RawColumn, source: str, part: str) -> Cleaned:
        name, options = column.name, self.options
        how = ColumnCleaning(name, source, "number", part)
        kind: Kind | None = options.kinds.get(name) or ("category" if name in options.orders else None)
        if earlier := self.earlier.of(name):
            how, kind = replace(earlier, source=source, part=part), kind or earlier.kind
        elif name in self.earlier.names:  # another column of this file was matched to that name
            how = replace(how, name=f"{name} (not used)")
        if name in options.kinds:
            self.ledger.sentences.append(f"{name}: read as {options.kinds[name]}, as you chose.")
        if options.missing:
            declared = (
                code for key in dict.fromkeys((EVERY_COLUMN, source, name)) for code in options.missing.get(key, ())
            )
            how = replace(how, missing=tuple(dict.fromkeys([*how.missing, *map(as_text, declared)])))
        if self.is_redcap and name.endswith("_complete") and not column.labels:
            column = replace(column, labels=_FORM_STATUS)
        if how.missing and not (isinstance(column.values, np.ndarray) and column.values.dtype.kind == "f"):
            cells = missing.without_codes(name, as_cells(column.values), how.missing, self.ledger)
            column = self._holding(column, cells)

        values, how = self._typed(column, how, kind or ("number" if part else None))
        if column.missing:
            how = replace(how, missing=tuple(dict.fromkeys([*how.missing, *column.missing])))
        if unit := options.units.get(name, options.units.get(source)):
            how = replace(how, unit=tidy(unit))
            self.ledger.sentences.append(f"{name}: labelled with the unit {how.unit}; the values are unchanged.")
        if how.unit and (not earlier or (unit and (earlier.unit or _without_unit(earlier.name) != earlier.name))):
            how = replace(how, name=f"{_without_unit(name, how.unit)} ({how.unit})")
        return values, how

    def _typed(self, column: RawColumn, how: ColumnCleaning, kind: Kind | None) -> Cleaned:
        name, values = column.name, column.values
        if isinstance(values, np.ndarray) and values.dtype.kind == "M" and kind in (None, "date"):
            return values, replace(how, kind="date")
        if column.labels and kind is None and self._is_labelled(column, how):
            kind = "category"
        if kind == "category" and how.has_codes and not column.labels:
            column = self._as_codes(column, how)
        elif kind in (None, "number", "date") and (found := self._numbers(column, how, kind)):
            numbers, how = found
            known = numbers[~np.isnan(numbers)]
            kind = kind or ("date" if dates.are_serial_dates(name, known) else kind_of_numbers(name, known))
            if kind == "date":
                return dates.from_serial(name, numbers, self.ledger), replace(how, kind=kind)
            if kind == "number":
                self.suspects += open_suspects(name, known, self.options.real.get(name, ()), self.ledger)
                if column.labels and len(np.unique(known)) == 2:
                    how = replace(how, labels=tuple(column.labels.items()))
                return numbers, how if how.kind == kind else replace(how, kind=kind)
            if kind == "identifier" and not (
                isinstance(values, pa.Array) and matching(values, r"^0\d|\d{16}|[^\d.]").any()
            ):
                return numbers, replace(how, kind=kind)
            if kind == "category":
                self.ledger.count(name, len(known), "taken as codes for categories, not as amounts")
                column = replace(column, values=numbers)
        cells = as_cells(column.values)
        if kind == "date" or (kind is None and dates.are_dates(cells)):
            return dates.read_dates(name, cells, self.options.dates, self.rows, self.ledger), replace(how, kind="date")
        return self._words(column, cells, how, kind)

    def _as_codes(self, column: RawColumn, how: ColumnCleaning) -> RawColumn:
        """So that 1,00 is 1 and "n.d." is a gap. Any other word may be a level, and keeps the column as text."""
        has_words = isinstance(column.values, pa.Array) and TypedNumbers(column.name, column.values).has_words()
        found = None if has_words else self._numbers(column, how, None)
        return replace(column, values=found[0]) if found else column

    def _is_labelled(self, column: RawColumn, how: ColumnCleaning) -> bool:
        """A score with only its ends labelled stays a number."""
        codes = set(as_cells(column.values).drop_null().unique().to_pylist()) - set(how.missing)
        is_word_list = all(code == label for code, label in column.labels.items())
        if is_word_list and codes and kind_of_words(column.name, sorted(codes), len(self.rows)) == "identifier":
            return False
        return is_word_list or (bool(codes) and codes <= set(column.labels))

    def _numbers(
        self, column: RawColumn, how: ColumnCleaning, kind: Kind | None
    ) -> tuple[Floats, ColumnCleaning] | None:
        name, cells = column.name, column.values
        if isinstance(cells, np.ndarray) and cells.dtype.kind == "f":
            numbers = cells
        elif (plain := self.plain.get(name)) is not None and self.marks.points_are_plain:
            numbers = plain
        elif kind == "number" and (truths := truth_values(as_cells(cells))) is not None:
            numbers = truths
        else:
            typed = TypedNumbers(name, as_cells(cells))
            is_personal = kind is None and plain is None and names_a_person(name)
            if kind != "number" and plain is None and (is_personal or kind == "date" or not typed.are_numbers()):
                return None
            unit = how.unit or ("" if self.earlier.of(name) else typed.common_unit())
            numbers, undetected = typed.values(
                self.options.units.get(name, unit), how.undetected, self.marks, self.rows, self.ledger
            )
            how = replace(how, unit=unit, undetected=undetected)
            if kind == "number" and self.earlier.of(name):
                self.suspects += unread_suspects(name, *typed.unread(numbers))
        if not np.isfinite(numbers).all():
            if isinstance(cells, pa.Array) and self.plain.get(name) is not None:
                self.ledger.count(name, np.isnan(numbers).sum() - cells.null_count, "marked NaN set to missing")
            self.ledger.count(name, np.isinf(numbers).sum(), "of infinite size set to missing")
            numbers = np.where(np.isfinite(numbers), numbers, np.nan)
        return missing.without_numbers(name, numbers, how.missing, self.ledger), how

    def _words(self, column: RawColumn, cells: pa.Array, how: ColumnCleaning, kind: Kind | None) -> Cleaned:
        name, coded = column.name, cells.dictionary_encode()
        texts = [tidy(as_typed(text)) for text in coded.dictionary.to_pylist()]
        kind = kind or kind_of_words(name, list(dict.fromkeys(map(str.casefold, texts))), len(cells) - cells.null_count)
        if kind != "category":
            return pd.array(pa.array(texts, pa.string()).take(coded.indices), dtype="str"), replace(how, kind=kind)

        codes = coded.indices.fill_null(len(texts)).to_numpy()
        return categories(column, texts, codes, how, self.options.orders.get(name), self.ledger)


def _without_unit(name: str, unit: str = "") -> str:
    """Other words in brackets, as in "urea (serum)", stay."""
    stated = _STATED_UNIT.fullmatch(name)
    return stated[1] if stated and (stated[2] == unit or UNIT.fullmatch(stated[2])) else name
