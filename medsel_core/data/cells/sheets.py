"""One sheet of a workbook as a grid."""

import io
from contextlib import suppress
from zipfile import BadZipFile, ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Ints
from medsel_core.data.cells import limits
from medsel_core.data.cells.binary.apart import run_apart
from medsel_core.data.cells.binary.formatting import Formatting
from medsel_core.data.cells.binary.workbook import Sheet, read_sheet
from medsel_core.data.cells.grids import Grid, trimmed
from medsel_core.data.cells.layout import find_table
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.cells.raw import RawTable
from medsel_core.data.findings import Answer, Wording
from medsel_core.data.overrides import ReadOptions
from medsel_core.data.table import Layout

_OTHER_SHEETS = Wording("other_sheets", "Read from the sheet {sheet}; not read: {others}.")
_MERGED = Wording("merged_cells", "{column}: {n:cell} took the value of a merged range, in {rows}.")
_HIDDEN_ROWS = Wording(
    "hidden_rows",
    "The sheet hides {n:row}, read like the others: {rows}. Delete from the sheet any that should not count.",
    "caution",
)
_HIDDEN_COLUMNS = Wording("hidden_columns", "Hidden in the sheet, and read like the other columns: {names}.", "caution")
_WITHOUT_RESULT = Wording(
    "formulas_without_results",
    "{column}: {n:formula} with no stored result taken as missing, in {rows}; open the workbook in a spreadsheet "
    "program and save it again.",
    "caution",
)


def sheet_columns(content: bytes, options: ReadOptions, ledger: Ledger) -> RawTable:
    with suppress(BadZipFile), ZipFile(io.BytesIO(content)) as archive:  # xls is not packed
        limits.check_unpacked(sum(part.file_size for part in archive.infolist()))
    sheet = run_apart(read_sheet, content, options.sheet)
    others = [name for name in sheet.every_name if name != sheet.name]
    if others:
        answers = [Answer(f"Read the sheet {name}", "sheet", name) for name in others]
        ledger.add(_OTHER_SHEETS(answers=answers, sheet=sheet.name, others=others))
    grid = _grid(sheet)
    table = find_table(grid, options, ledger)
    _tell_formatting(sheet.formatting, grid, table, ledger)
    return table


def _grid(sheet: Sheet) -> Grid:
    texts = trimmed(pa.array([*sheet.texts, ""], pa.string()))
    codes = np.full(sheet.shape, len(sheet.texts), np.int32)
    codes.put(sheet.places, sheet.codes)
    filled = texts.is_valid().to_numpy(zero_copy_only=False)[codes]
    limits.check_shape(cells=sum(codes[merge].size for merge in sheet.formatting.merges))
    for merge in sheet.formatting.merges:
        codes[merge] = codes[merge][:1, :1]
    limits.check_text(pc.binary_length(texts).fill_null(0).to_numpy()[codes].sum(dtype=int))
    return Grid(texts.take(codes.T.ravel()), filled, Layout(sheet.every_name, sheet.name))


def _tell_formatting(formatting: Formatting, grid: Grid, table: RawTable, ledger: Ledger) -> None:
    rows = table.rows - 1
    hidden = _among(rows, formatting.hidden_rows)
    if len(hidden):
        ledger.add(_HIDDEN_ROWS(rows=hidden + 1, n=len(hidden)))
    named = {column.place: column for column in table.columns}
    hidden = _among(np.array(list(named)), formatting.hidden_columns)
    if len(hidden):
        ledger.add(_HIDDEN_COLUMNS(names=[named[place].name for place in hidden]))
    formulas = np.array(formatting.without_result, int).reshape(-1, 2)
    for place in np.intersect1d(formulas[:, 1], list(named)):
        empty = np.intersect1d(formulas[formulas[:, 1] == place, 0], rows)
        if len(empty):
            ledger.add(_WITHOUT_RESULT(named[place].name, empty + 1, n=len(empty)))
    for place, column in named.items() if formatting.merges else ():
        holds_text = pc.is_valid(column.values).to_numpy(zero_copy_only=False)
        covered = rows[holds_text & ~grid.filled[rows, place]]
        if len(covered):
            ledger.add(_MERGED(column.name, covered + 1, n=len(covered)))


def _among(places: Ints, spans: list[range]) -> Ints:
    is_inside = np.zeros(places.max() + 1, bool)
    for span in spans:
        is_inside[span.start : span.stop] = True
    return places[is_inside[places]]
