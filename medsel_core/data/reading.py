"""Open a CSV or xlsx file as a table."""

import io
from pathlib import Path

import numpy as np
import pandas as pd

from medsel_core.data.kinds import kind_of
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.wording import as_text


def read_table(path: str | Path) -> pd.DataFrame:
    """Read a patient table: numbers as floats, categories as categoricals, gaps as missing."""
    return open_file(Path(path)).frame


def open_file(path: Path) -> Table:
    if not path.is_file():
        raise InputError(f"There is no file {path}; check its name and folder.")
    return open_bytes(path.name, path.read_bytes())


def open_bytes(name: str, content: bytes) -> Table:
    blanks = {"keep_default_na": False, "na_values": ["", "NA", "?"]}
    try:
        if name.lower().endswith(".xlsx"):
            frame = pd.read_excel(io.BytesIO(content), engine="calamine", **blanks)
        else:
            frame = pd.read_csv(io.BytesIO(content), float_precision="round_trip", **blanks)
    except pd.errors.EmptyDataError:
        frame = pd.DataFrame()
    except Exception:  # the parser's own message may quote a patient's row
        raise InputError(f"{name} could not be read; save it as UTF-8 CSV or xlsx and try again.") from None
    if frame.empty:
        raise InputError(f"{name} is empty; open a file with a header row and a row for each patient.")
    return from_frame(name, frame)


def from_frame(name: str, frame: pd.DataFrame, credit: str = "") -> Table:
    """Type the columns of a frame that is already in memory."""
    columns = {str(label): _plain(column) for label, column in frame.reset_index(drop=True).items()}
    kinds = {label: kind_of(label, column) for label, column in columns.items()}
    typed = {label: c.astype("category") if kinds[label] == "category" else c for label, c in columns.items()}
    return Table(name, pd.DataFrame(typed), kinds, credit=credit)


def _plain(column: pd.Series) -> pd.Series:
    if pd.api.types.is_datetime64_any_dtype(column):
        return column
    if pd.api.types.is_any_real_numeric_dtype(column):
        return column.astype(float).where(np.isfinite)
    return column.map(as_text, na_action="ignore").astype("str").str.strip()
