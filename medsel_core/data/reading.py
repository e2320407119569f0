"""Open a patient table as it was saved. The way is bytes -> cells -> (dictionary) -> table."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from medsel_core.data.cells import limits
from medsel_core.data.cells.formats import EXTENSIONS, read_columns
from medsel_core.data.cells.ledger import Ambiguous, Ledger
from medsel_core.data.cells.typed import frame_columns
from medsel_core.data.conform import unread
from medsel_core.data.conform.columns import conform
from medsel_core.data.conform.marks import WHICH_MARK
from medsel_core.data.dictionary.entries import Dictionary
from medsel_core.data.dictionary.files import read_dictionary
from medsel_core.data.findings import Answer, Finding, OpenQuestion
from medsel_core.data.overrides import DictionaryFile, ReadOptions
from medsel_core.data.table import Table
from medsel_core.errors import InputError, no_such_file

__all__ = [
    "EXTENSIONS",
    "Ambiguous",
    "Dictionary",
    "ReadOptions",
    "from_frame",
    "judged",
    "open_bytes",
    "open_dictionary",
    "open_file",
    "read_table",
    "reread",
]
_AS_PROPOSED = ReadOptions()


def read_table(path: str | Path, *, dictionary: str | Path | None = None, **overrides: Any) -> pd.DataFrame:
    """Read a patient table: numbers as floats, categories as categoricals, gaps as missing.

    What the Data page would ask or warn of is raised as a warning. A cell that gives no number becomes a gap, for
    which `decide` gives no answer. For the whole ledger, use `open_file(path).notes`.

    Parameters
    ----------
    path : str or Path
        Text, a workbook, or an SPSS, Stata, SAS, Parquet or ARFF file.
    dictionary : str or Path, optional
        A REDCap data dictionary, or medsel's own.
    **overrides
        The fields of `ReadOptions`, such as `sheet`, `missing` and `meanings`.

    Examples
    --------
    >>> table = read_table("ward.xlsx", missing={"age": [999]}, meanings={"cigarettes": {"none": 0}})  # doctest: +SKIP
    """
    table = open_file(path, ReadOptions(**overrides, dictionary=open_dictionary(dictionary) if dictionary else None))
    for name, finding in table.findings_about(table.kinds):
        if finding.code == WHICH_MARK.code:  # a frame has no way to let a column wait
            raise OpenQuestion(finding.sentence, finding.answers)
        if finding.code in unread.CODES and table.kinds[name] == "number":
            table.frame[name] = unread.marked(table.frame[name].to_numpy(), table.rows_in(finding))
    for doubt in table.cautions:
        warnings.warn(doubt, stacklevel=2)
    return table.frame


def open_file(path: str | Path, options: ReadOptions = _AS_PROPOSED, like: Dictionary | None = None) -> Table:
    """Read a table with its dictionary and ledger.

    Parameters
    ----------
    path : str or Path
    options : ReadOptions
        What you say about the file and its columns. All else is proposed.
    like : Dictionary, optional
        A model's. The columns that it has are held to their entries.

    Examples
    --------
    >>> open_file("ward.csv", ReadOptions(missing={"age": ("999",)})).notes  # doctest: +SKIP
    ('age: 1 value of 999 set to missing, as declared.',)
    """
    return open_bytes(Path(path).name, _content(Path(path)), options, like)


def open_dictionary(path: str | Path) -> DictionaryFile:
    """Read a REDCap data dictionary, or medsel's own, for `ReadOptions`."""
    return read_dictionary(Path(path).name, _content(Path(path)))


def _content(path: Path) -> bytes:
    try:
        limits.check_size(path.stat().st_size)
        return path.read_bytes()
    except FileNotFoundError, IsADirectoryError, NotADirectoryError:
        raise no_such_file(path) from None
    except OSError:
        raise InputError(f"{path} cannot be opened; close it in other programs and check your access to it.") from None


def open_bytes(name: str, content: bytes, options: ReadOptions = _AS_PROPOSED, like: Dictionary | None = None) -> Table:
    """As `open_file`, for an upload."""
    limits.check_size(len(content))
    ledger = Ledger()
    cells = read_columns(name, content, options, ledger)
    return replace(conform(cells, like or Dictionary(), options, ledger, name), source=content)


def from_frame(
    name: str,
    frame: pd.DataFrame,
    credit: str = "",
    options: ReadOptions = _AS_PROPOSED,
    like: Dictionary | None = None,
) -> Table:
    """As `open_file`, for a frame that is already in memory."""
    ledger = Ledger()
    table = conform(frame_columns(frame, ledger), like or Dictionary(), options, ledger, name)
    return replace(table, credit=credit, original=frame.copy(deep=False))


def reread(table: Table, options: ReadOptions, like: Dictionary | None = None) -> Table:
    """The same source under other options: `with_column` edits an entry, and `without` undoes an answer."""
    if table.source is None:
        frame = table.frame if table.original is None else table.original
        return from_frame(table.name, frame, table.credit, options, like)
    return replace(open_bytes(table.name, table.source, options, like), credit=table.credit)


def judged(options: ReadOptions, suspects: Iterable[Finding], verdict: Literal["missing", "real"]) -> ReadOptions:
    """Give one answer to many suspect values."""
    for suspect in suspects:
        options = Answer("", verdict, suspect.values, suspect.column).given(options)
    return options
