"""One sheet of a workbook as a grid."""

import io
import re
import zipfile
from typing import Any

from medsel_core.data.cells import limits
from medsel_core.data.cells.grids import Grid, pack
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.overrides import ReadOptions
from medsel_core.data.table import Layout
from medsel_core.errors import InputError
from medsel_core.wording import listing

_DIMENSION = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


def sheet_grid(content: bytes, options: ReadOptions, ledger: Ledger) -> Grid:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    _check_workbook(content)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    visible = {
        s.name: s.visible == SheetVisibleEnum.Visible for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet
    }
    if options.sheet is not None and options.sheet not in visible:
        raise InputError(f"There is no sheet {options.sheet}; choose {listing(visible, last='or')}.")
    offered = [name for name in visible if visible[name]] if options.sheet is None else [options.sheet]
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in offered}
    # Notes and code books hold few numbers, so the first sheet with a fair share of them is proposed.
    merits = {name: _merit(sheet) for name, sheet in sheets.items()}
    name = next(name for name, merit in merits.items() if merit >= 0.2 * max(merits.values()))
    if others := [other for other in visible if other != name]:
        ledger.sentences.append(f"Read from the sheet {name}; not read: {listing(others)}.")
    last_row, last_column = sheets[name].end or (0, 0)
    limits.check_shape(last_row + 1, last_column + 1, margin=limits.MARGIN)
    rows = sheets[name].to_python(skip_empty_area=False, preserve_errors=True)
    return Grid(*pack(list(map(_cell_text, row)) for row in rows), Layout(tuple(visible), name))


def _check_workbook(content: bytes) -> None:
    """A sheet is held in memory as a full rectangle, so one far-off cell can cost gigabytes."""
    if not content.startswith(b"PK"):
        return  # xls is not packed, and cannot span more than the limits
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_unpacked(sum(part.file_size for part in archive.infolist()))
        for part in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            if corner := _DIMENSION.search(archive.open(part).read(4096)):
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))
                limits.check_shape(cells=int(corner[2]) * columns)


def _merit(sheet: Any) -> float:
    cells = [cell for row in sheet.to_python(nrows=200) for cell in row if cell != ""]
    return sum(0.02 if isinstance(cell, str) and not cell[-1].isdigit() else 1 for cell in cells)


def _cell_text(cell: object) -> str:
    """A stored fraction gets an exponent, so that 1.25e0 is never in doubt as a typed 1.250 can be."""
    if not isinstance(cell, float):
        return str(getattr(cell, "value", cell))
    text = repr(cell)
    return text if "e" in text else text[:-2] if text.endswith(".0") else f"{text}e0"
