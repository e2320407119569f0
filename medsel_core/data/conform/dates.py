"""Dates as they are typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from medsel_core.arrays import Floats
from medsel_core.data.cells.arrow import matching
from medsel_core.data.conform.column import Column
from medsel_core.data.conform.unread import quoted
from medsel_core.data.dictionary.kinds import naming
from medsel_core.data.findings import Answer, Wording

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    rf"(?i)^(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{{4}})|\d\d?[- ]?{_MONTH}[-, ]*\d{{2,4}}"
    rf"|{_MONTH}\.? \d\d?,? \d{{4}})([ T]\d\d?:\d\d.*)?$"
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(.*)")
_NAME = naming("date|dob|born|admitted|discharged|enrolled|diagnosed|died|дата|datum")
_SERIAL_ORIGIN = "1899-12-30"
_ABOVE_12 = r"(1[3-9]|2\d|3[01])"
_PROOFS = {"day-first": rf"^{_ABOVE_12}[-/.]\d\d?[-/.]\d\d", "month-first": rf"^\d\d?[-/.]{_ABOVE_12}[-/.]\d\d"}
_NO_DATE = Wording("no_date", "{column}: {n:value} with no date ({quoted}) set to missing, in {rows}.")
_WHICH_FIRST = Wording(
    "date_order",
    "{column}: the dates do not show whether the day or the month comes first. They are shown day first, and cannot "
    "be used until you say which.",
    "question",
)
_ORDERS = Answer("Day first", "dates", "day-first"), Answer("Month first", "dates", "month-first")


def are_dates(cells: pa.Array) -> bool:
    sample = cells.drop_null().slice(0, 500)
    return bool(matching(sample, _DATE).sum() > 0.6 * len(sample))


def are_serial_dates(name: str, values: Floats) -> bool:
    """A spreadsheet counts days from 1900; without its format, only the column's name shows a date."""
    return bool(_NAME.search(name) and len(values) and values.min() > 3_000 and 20_000 < values.max() < 60_000)


def from_serial(column: Column, values: Floats) -> np.ndarray:
    possible = (values > 0) & (values < 100_000)
    column.count(possible.sum(), "read as a spreadsheet's day numbers")
    column.count((~possible & ~np.isnan(values)).sum(), "with no date set to missing")
    return pd.to_datetime(np.where(possible, values, np.nan), unit="D", origin=_SERIAL_ORIGIN).as_unit("us").to_numpy()


@dataclass(frozen=True)
class DateOrder:
    """Whether the day or the month comes first: the user settles it, else the column, a dictionary, or the file."""

    chosen: str | None
    columns: Sequence[Column]

    def of(self, column: Column) -> str | None:
        if self.chosen:
            return self.chosen
        shown = _orders_shown(column.cells)
        if column.edits.dates and len(shown) != 1:
            return column.edits.dates
        shown = shown or self._of_file
        return next(iter(shown)) if len(shown) == 1 else None

    @cached_property
    def _of_file(self) -> set[str]:
        texts = (column.cells for column in self.columns if column.is_text and column.plain is None)
        return {order for cells in texts if are_dates(cells) for order in _orders_shown(cells)}


def _orders_shown(cells: pa.Array) -> set[str]:
    return {order for order, proof in _PROOFS.items() if matching(cells, proof).any()}


def read_dates(column: Column, date_order: DateOrder) -> np.ndarray:
    coded = column.cells.dictionary_encode()
    is_date = matching(coded.dictionary, _DATE)
    texts = [text if ok else "" for text, ok in zip(coded.dictionary.to_pylist(), is_date, strict=True)]
    year_last = {i: parts for i, parts in enumerate(map(_YEAR_LAST.fullmatch, texts)) if parts}
    order = date_order.of(column) if year_last else None
    if year_last and order is None:
        order = "day-first"
        column.report(_WHICH_FIRST, answers=_ORDERS)
    for i, parts in year_last.items():
        day, month = (parts[1], parts[2]) if order == "day-first" else (parts[2], parts[1])
        year = int(parts[3])
        if year < 100:  # a record's dates lie in the past
            year += 2000 if year <= date.today().year % 100 else 1900
        texts[i] = f"{year}-{month:0>2}-{day:0>2}{parts[4]}" if int(month) <= 12 else ""
    parsed = pd.to_datetime([*texts, ""], errors="coerce", format="mixed", utc=True).tz_localize(None).as_unit("us")
    values = parsed.to_numpy()[coded.indices.fill_null(len(texts)).to_numpy()]
    if year_last:
        column.count((~np.isnat(values)).sum(), f"read as dates, {str(order).replace('-', ' ')}")
    lost = column.rows[np.isnat(values) & coded.is_valid().to_numpy(zero_copy_only=False)]
    if len(lost):
        others = [cell for cell, day in zip(coded.dictionary.to_pylist(), parsed, strict=False) if day is pd.NaT]
        column.report(_NO_DATE, lost, n=len(lost), quoted=quoted([re.sub(r"\d", "#", cell) for cell in others]))
    return values
