"""Tables as CSV or xlsx, in which text stays text and never becomes a formula."""

import io
import re
from codecs import BOM_UTF8

import pandas as pd
import pyarrow as pa
from pyarrow.csv import write_csv

from medsel_core.errors import InputError

_FORMULA = re.compile(r"(?![-+]?\d[\d.]*(e[-+]?\d+)?$)\s*[-=+@\t\r]")
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_575, 16_384


def _defused(cell: object) -> str:
    """CSV has no types, so a leading apostrophe is the only way to tell a spreadsheet that this is text."""
    return f"'{cell}" if _FORMULA.match(str(cell)) else str(cell)


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8. The byte-order mark, which Excel needs, is written only where some text is not ASCII."""
    columns = [_for_csv(column) for _, column in frame.items()]
    content = io.BytesIO()
    write_csv(pa.table(columns, names=[_defused(name) for name in frame.columns]), content)
    written = content.getvalue()
    return written if written.isascii() else BOM_UTF8 + written


def _for_csv(column: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column)
    codes, distinct = pd.factorize(column)
    return pa.array(map(_defused, distinct.astype(str)), pa.string()).take(pa.array(codes, mask=codes < 0))


def xlsx_bytes(frame: pd.DataFrame) -> bytes:
    if len(frame) > _EXCEL_ROWS or len(frame.columns) > _EXCEL_COLUMNS:
        raise InputError("This table is too large for an Excel sheet; save it as CSV.")
    content = io.BytesIO()
    with pd.ExcelWriter(content, "xlsxwriter", engine_kwargs={"options": {"in_memory": True}}) as writer:
        sheet = writer.book.add_worksheet("Table")
        sheet.add_write_handler(
            str, lambda _, row, column, text, *style: sheet.write_string(row, column, text, *style) if text else 0
        )
        frame.to_excel(writer, sheet_name="Table", index=False, freeze_panes=(1, 0))
        sheet.autofit()
    return content.getvalue()
