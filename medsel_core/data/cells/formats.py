"""Choose the reader by the file's extension."""

from pathlib import PurePath

from medsel_core.data.cells import sheets, text, typed
from medsel_core.data.cells.layout import find_table
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.cells.raw import RawTable
from medsel_core.data.overrides import ReadOptions
from medsel_core.errors import InputError
from medsel_core.wording import listing

_TEXT = ("csv", "tsv", "txt", "tab", "dat")
_WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")
EXTENSIONS = (*_TEXT, *_WORKBOOKS, *typed.STATISTICAL, "parquet", "arff")


def read_columns(name: str, content: bytes, options: ReadOptions, ledger: Ledger) -> RawTable:
    extension = PurePath(name).suffix.lower().removeprefix(".")
    if extension not in EXTENSIONS:
        raise InputError(f"{name} is not a kind of file that medsel reads; save it as {listing(EXTENSIONS, 20, 'or')}.")
    if not content:
        raise InputError(f"{name} is empty; open a file with a header row and a row for each patient.")
    if options.sheet is not None and extension not in _WORKBOOKS:
        raise InputError(f"{name} has no sheets; leave the sheet unset.")
    try:
        if extension == "parquet":
            return typed.parquet_columns(content, ledger)
        if extension == "arff":
            return typed.arff_columns(text.decode(content, options, ledger)[0], ledger)
        if extension in typed.STATISTICAL:
            return typed.statistical_columns(extension, content, options, ledger)
        if extension in _TEXT:
            grid = text.text_grid(content, extension, options, ledger)
        else:
            grid = sheets.sheet_grid(content, options, ledger)
    except InputError:
        raise
    except Exception:  # the parser's own message may quote a patient's row
        raise InputError(
            f"{name} could not be read: it is cut short, protected by a password, far too large or not really a "
            f".{extension} file; save the table alone, without a password, as CSV or xlsx."
        ) from None
    return find_table(grid, options, ledger)
