"""Tables as CSV or xlsx, in which text stays text and never becomes a formula."""

import io
import re

import pandas as pd

from medsel_core.errors import InputError

_FORMULA = re.compile(r"(?![-+]?\d[\d.]*(e[-+]?\d+)?$)\s*[-=+@\t\r]")
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_575, 16_384


def _defused(cell: object) -> object:
    """CSV has no types, so a leading apostrophe is the only way to tell a spreadsheet that this is text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8. The byte-order mark, which Excel needs, is written only where some text is not ASCII."""
    safe = frame.rename(columns=_defused)
    for position, dtype in enumerate(safe.dtypes):
        if not (pd.api.types.is_numeric_dtype(dtype) or pd.api.types.is_datetime64_any_dtype(dtype)):
            safe.isetitem(position, safe.iloc[:, position].astype("category").map(_defused, na_action="ignore"))
    text = safe.to_csv(index=False)
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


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
