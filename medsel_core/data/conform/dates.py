"""Dates as they are typed."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa

from medsel_core.arrays import Floats, Ints
from medsel_core.data.cells.arrow import matching
from medsel_core.data.cells.ledger import Ledger, rows_named
from medsel_core.data.dictionary.kinds import naming
from medsel_core.data.findings import Answer, Wording
from medsel_core.wording import plural

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    rf"(?i)^(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{{4}})|\d\d?[- ]?{_MONTH}[-, ]*\d{{2,4}}"
    rf"|{_MONTH}\.? \d\d?,? \d{{4}})([ T]\d\d?:\d\d.*)?$"
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(.*)")
_NAME = naming("date|dob|born|admitted|discharged|enrolled|diagnosed|died|дата|datum")
_SERIAL_ORIGIN = "1899-12-30"
_WHICH_FIRST = Wording(
    "date_order",
    "{column}: the dates do not show whether the day or the month comes first, and were read day first.",
    "caution",
)
_ORDERS = Answer("Day first", "dates", "day-first"), Answer("Month first", "dates", "month-first")


def are_dates(cells: pa.Array) -> bool:
    return bool(matching(cells.drop_null().slice(0, 500), _DATE).mean() > 0.6)


def are_serial_dates(name: str, values: Floats) -> bool:
    """A spreadsheet counts days from 1900; without its format, only the column's name shows a date."""
    return bool(_NAME.search(name) and len(values) and values.min() > 3_000 and 20_000 < values.max() < 60_000)


def from_serial(name: str, values: Floats, ledger: Ledger) -> np.ndarray:
    possible = (values > 0) & (values < 100_000)
    ledger.count(name, possible.sum(), "read as a spreadsheet's day numbers")
    ledger.count(name, (~possible & ~np.isnan(values)).sum(), "with no date set to missing")
    return pd.to_datetime(np.where(possible, values, np.nan), unit="D", origin=_SERIAL_ORIGIN).as_unit("us").to_numpy()


def read_dates(name: str, cells: pa.Array, order: str | None, rows: Ints, ledger: Ledger) -> np.ndarray:
    coded = cells.dictionary_encode()
    is_date = matching(coded.dictionary, _DATE)
    texts = [text if ok else "" for text, ok in zip(coded.dictionary.to_pylist(), is_date, strict=True)]
    year_last = {i: parts for i, text in enumerate(texts) if (parts := _YEAR_LAST.fullmatch(text))}
    if year_last and order is None:
        day_first, month_first = (any(int(parts[i]) > 12 for parts in year_last.values()) for i in (1, 2))
        order = "month-first" if month_first and not day_first else "day-first"
        if day_first == month_first:
            ledger.add(_WHICH_FIRST(name, answers=_ORDERS))
    for i, parts in year_last.items():
        day, month = (parts[1], parts[2]) if order == "day-first" else (parts[2], parts[1])
        year = int(parts[3])
        if year < 100:  # a record's dates lie in the past
            year += 2000 if year <= date.today().year % 100 else 1900
        texts[i] = f"{year}-{month:0>2}-{day:0>2}{parts[4]}" if int(month) <= 12 else ""
    parsed = pd.to_datetime([*texts, ""], errors="coerce", format="mixed", utc=True).tz_localize(None).as_unit("us")
    values = parsed.to_numpy()[coded.indices.fill_null(len(texts)).to_numpy()]
    if year_last:
        ledger.count(name, (~np.isnat(values)).sum(), f"read as dates, {str(order).replace('-', ' ')}")
    if lost := rows[np.isnat(values) & cells.is_valid().to_numpy(zero_copy_only=False)].tolist():
        ledger.sentences.append(
            f"{name}: {plural(len(lost), 'value')} with no date set to missing, in {rows_named(lost)}."
        )
    return values
