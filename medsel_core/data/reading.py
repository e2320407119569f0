"""Open a patient table as it was saved. The way is bytes -> grid or typed columns -> cleaned columns -> table."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from medsel_core.data.cells import limits
from medsel_core.data.cells.formats import EXTENSIONS, read_columns
from medsel_core.data.cells.ledger import Ambiguous, Ledger
from medsel_core.data.cells.typed import frame_columns
from medsel_core.data.conform.columns import clean
from medsel_core.data.conform.suspects import judged
from medsel_core.data.dictionary.cleaning import Cleaning
from medsel_core.data.overrides import ReadOptions
from medsel_core.data.table import Table
from medsel_core.errors import InputError

__all__ = [
    "EXTENSIONS",
    "Ambiguous",
    "Cleaning",
    "ReadOptions",
    "from_frame",
    "judged",
    "open_bytes",
    "open_file",
    "read_table",
    "reread",
]
_AS_PROPOSED = ReadOptions()


def read_table(path: str | Path, **overrides: Any) -> pd.DataFrame:
    """Read a patient table: numbers as floats, categories as categoricals, gaps as missing.

    `overrides` are the fields of `ReadOptions`. What the Data page would warn of is raised as a warning. For the whole
    ledger of changes, use `open_file(path).notes`.
    """
    table = open_file(path, ReadOptions(**overrides))
    for doubt in (*(suspect.note for suspect in table.suspects), *table.cautions):
        warnings.warn(doubt, stacklevel=2)
    return table.frame


def open_file(path: str | Path, options: ReadOptions = _AS_PROPOSED, like: Cleaning | None = None) -> Table:
    path = Path(path)
    try:
        limits.check_size(path.stat().st_size)
        content = path.read_bytes()
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        raise InputError(f"There is no file {path}; check its name and folder.") from None
    except OSError:
        raise InputError(f"{path} cannot be opened; close it in other programs and check your access to it.") from None
    return open_bytes(path.name, content, options, like)


def open_bytes(name: str, content: bytes, options: ReadOptions = _AS_PROPOSED, like: Cleaning | None = None) -> Table:
    """With `like`, the columns that it names are cleaned as they were in the file that it came from."""
    limits.check_size(len(content))
    ledger = Ledger()
    return replace(clean(name, read_columns(name, content, options, ledger), options, like, ledger), source=content)


def from_frame(name: str, frame: pd.DataFrame, credit: str = "", options: ReadOptions = _AS_PROPOSED) -> Table:
    """Type the columns of a frame that is already in memory."""
    ledger = Ledger()
    table = clean(name, frame_columns(frame, ledger), options, None, ledger)
    return replace(table, credit=credit, original=frame.copy(deep=False))


def reread(table: Table, options: ReadOptions) -> Table:
    """The same source under other options."""
    if table.source is None:
        return from_frame(table.name, table.frame if table.original is None else table.original, table.credit, options)
    return replace(open_bytes(table.name, table.source, options), credit=table.credit)
