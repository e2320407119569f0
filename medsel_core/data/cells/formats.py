"""Choose the reader by the file's extension."""

from pathlib import PurePath

from medsel_core.data.cells import sheets, text, typed
from medsel_core.data.cells.binary.apart import Unreadable
from medsel_core.data.cells.binary.statistical import READERS
from medsel_core.data.cells.layout import find_table
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.cells.raw import RawTable
from medsel_core.data.overrides import ReadOptions
from medsel_core.errors import InputError
from medsel_core.wording import listing

_TEXT = ("csv", "tsv", "txt", "tab", "dat")
_WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")
EXTENSIONS = (*_TEXT, *_WORKBOOKS, *READERS, "parquet", "arff")

_ZIP, _OLE = b"PK", b"\xd0\xcf\x11\xe0"
_FIRST_BYTES = dict.fromkeys(_WORKBOOKS, (_ZIP, _OLE)) | {
    "sav": (b"$FL",),
    "zsav": (b"$FL",),
    "dta": (b"<stata_dta>", *(bytes([version, order]) for version in range(102, 116) for order in (1, 2))),
    "sas7bdat": (bytes(12) + b"\xc2\xea\x81\x60",),
    "xpt": (b"HEADER RECORD",),
    "parquet": (b"PAR",),
}


def read_columns(name: str, content: bytes, options: ReadOptions, ledger: Ledger) -> RawTable:
    extension = PurePath(name).suffix.lower().removeprefix(".")
    if extension not in EXTENSIONS:
        raise InputError(f"{name} is not a kind of file that medsel reads; save it as {listing(EXTENSIONS, 20, 'or')}.")
    if not content:
        raise InputError(f"{name} is empty; open a file with a header row and a row for each patient.")
    if options.sheet is not None and extension not in _WORKBOOKS:
        raise InputError(f"{name} has no sheets; leave the sheet unset.")
    try:
        return _read(extension, content, options, ledger)
    except Unreadable as error:
        cause = str(error) or _cause(extension, content)
        raise InputError(f"{name} could not be read, as {cause}; save the table again, as CSV or xlsx.") from None


def _read(extension: str, content: bytes, options: ReadOptions, ledger: Ledger) -> RawTable:
    if extension in _TEXT:
        return find_table(text.text_grid(content, extension, options, ledger), options, ledger)
    if extension in _WORKBOOKS:
        return sheets.sheet_columns(content, options, ledger)
    if extension in READERS:
        return typed.statistical_columns(extension, content, options, ledger)
    if extension == "parquet":
        return typed.parquet_columns(content, ledger)
    return typed.arff_columns(content, options, ledger)


def _cause(extension: str, content: bytes) -> str:
    """Where the reader gave none, the file's first bytes tell."""
    is_wrapped = extension != "xls" and content.startswith(_OLE)  # as Excel wraps an encrypted workbook
    if (is_wrapped and extension in _WORKBOOKS) or b"ENCRYPTED" in content[:20]:
        return "it is protected by a password"
    if not content.startswith(_FIRST_BYTES[extension]):
        return f"it is not really a .{extension} file"
    return "it is cut short or damaged"
