"""One sheet of a workbook, with each cell as the text that it shows."""

import io
from array import array
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from medsel_core.data.cells import limits
from medsel_core.data.cells.binary.apart import Unreadable
from medsel_core.data.cells.binary.formatting import Formatting, formatting_of
from medsel_core.errors import InputError
from medsel_core.wording import listing

_SAMPLED_ROWS = 200


@dataclass
class Sheet:
    name: str
    every_name: tuple[str, ...]
    formatting: Formatting
    shape: tuple[int, int]
    texts: list[str] = field(default_factory=list)  # each once
    places: array = field(default_factory=lambda: array("i"))  # of the filled cells, counted row after row
    codes: array = field(default_factory=lambda: array("i"))  # which text each holds


def read_sheet(content: bytes, wanted: str | None) -> Sheet:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError:
        raise Unreadable("it is protected by a password") from None
    about = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = tuple(each.name for each in about)
    if wanted is not None and wanted not in names:
        raise InputError(f"There is no sheet {wanted}; choose {listing(names, last='or')}.")
    visible = [each.name for each in about if each.visible == SheetVisibleEnum.Visible]
    cells = _proposed(book, visible if wanted is None else [wanted])
    last_row, last_column = cells.end or (0, 0)
    limits.check_shape(last_row + 1, last_column + 1, margin=limits.MARGIN)
    sheet = Sheet(cells.name, names, formatting_of(content, cells.name), (last_row + 1, last_column + 1))
    if cells.end:
        _fill(sheet, cells)
    return sheet


def _proposed(book: Any, names: list[str]) -> Any:
    """Notes and code books hold few numbers, so the first sheet with a fair share of them is proposed."""
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    merits = list(map(_merit, sheets))
    return next(sheet for sheet, merit in zip(sheets, merits, strict=True) if merit >= 0.2 * max(merits))


def _merit(sheet: Any) -> float:
    cells = [cell for row in sheet.to_python(nrows=_SAMPLED_ROWS) for cell in row if cell != ""]
    return sum(0.02 if isinstance(cell, str) and not cell[-1].isdigit() else 1 for cell in cells)


def _fill(sheet: Sheet, cells: Any) -> None:
    width, percentages = sheet.shape[1], sheet.formatting.percentages
    code_of: dict[str, int] = {}
    for row, values in enumerate(cells.iter_rows(preserve_errors=True)):
        if values.count("") == len(values):
            continue
        for column, value in enumerate(values, width - len(values)):  # empty columns on the left are not given
            if value != "":
                text = _shown(value, (row, column) in percentages)
                sheet.places.append(row * width + column)
                sheet.codes.append(code_of.setdefault(text, len(code_of)))
    sheet.texts = list(code_of)
    limits.check_text(sum(map(len, sheet.texts)))


def _shown(value: object, is_percentage: bool) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{_digits(value * 100)}%" if is_percentage else _digits(value)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        sign = "-" if value.days < 0 else ""
        return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(getattr(value, "value", value))  # an error gives its own text, such as #SPILL!


def _digits(number: float) -> str:
    """A sheet keeps 15 digits and shows 10, which hides that 100.3 − 100 leaves 0.299999999999997.

    A fraction gets an exponent, so that 1.25e0 is never in doubt as a typed 1.250 can be.
    """
    if number % 1 == 0 and abs(number) < 1e16:
        return str(int(number))
    text = f"{number:.15g}"
    if len(text) > 13 and f"{number:.10g}" == f"{number:.7g}":
        text = f"{number:.7g}"
    return f"{text}e0" if "." in text and "e" not in text else text
