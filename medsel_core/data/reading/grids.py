"""Text files and worksheets as one grid of text cells."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Bools, Ints
from medsel_core.data.overrides import ReadOptions
from medsel_core.data.reading import limits
from medsel_core.data.reading.ledger import Ledger
from medsel_core.data.table import Layout
from medsel_core.errors import InputError
from medsel_core.wording import listing

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251")
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_SNIFFED_CHARACTERS = 8_000
_CELLS_AT_ONCE = 20_000
_DIMENSION = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


@dataclass(frozen=True, eq=False)
class Grid:
    cells: pa.Array  # row after row, trimmed
    lengths: Ints  # of each row: lines of text may differ
    layout: Layout = field(default_factory=Layout)
    ends_abruptly: bool = False

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def filled(self) -> Bools:
        """Rows by columns."""
        filled = np.arange(self.lengths.max(initial=0)) < self.lengths[:, None]
        filled[filled.copy()] = pc.not_equal(self.cells, "").to_numpy(zero_copy_only=False)
        return filled

    def row(self, row: int) -> list[str]:
        cells = self.cells.slice(self.starts[row], self.lengths[row]).to_pylist()
        return cells + [""] * (self.filled.shape[1] - len(cells))

    def column(self, column: int, rows: Ints) -> pa.Array:
        return self.cells.take(pa.array(self.starts[rows] + column, mask=~self.filled[rows, column]))


def decode(content: bytes, options: ReadOptions, ledger: Ledger) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    import chardet

    limits.check_shape(rows=max(content.count(b"\n"), content.count(b"\r")), margin=limits.MARGIN)
    encoding = (
        options.encoding or chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content))["encoding"]
    )
    if encoding is None:
        raise InputError(
            "The file is named as text but holds something else; give it its true extension, such as .xlsx."
        )
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except (LookupError, UnicodeError):
        raise InputError(
            f"The file cannot be read as {encoding}; name its encoding, or save it as CSV UTF-8."
        ) from None
    if not (text.isascii() or encoding.lower().startswith("utf")):
        ledger.sentences.append(f"The text was read as {encoding}; if letters look wrong, choose another encoding.")
    return text, encoding


def text_grid(content: bytes, extension: str, options: ReadOptions, ledger: Ledger) -> Grid:
    from clevercsv import Detector

    text, encoding = decode(content, options, ledger)
    separator: str | None = options.separator
    if separator is None:
        offered = {mark: name for name, mark in _SEPARATORS.items() if name != "space" or extension in ("txt", "dat")}
        dialect = Detector().detect(text[:_SNIFFED_CHARACTERS], delimiters=list(offered))
        separator = offered.get(dialect.delimiter if dialect else ",", "comma")
    separators = text.count(_SEPARATORS[separator])
    limits.check_shape(cells=separators)
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=_SEPARATORS[separator], skipinitialspace=True)
    layout = Layout(separator=separator, encoding=encoding)
    grid = Grid(*_pack(lines), layout, ends_abruptly=not text.endswith(("\n", "\r")))
    if lines.line_num > len(grid.lengths):
        _check_quotes(grid, _SEPARATORS[separator])
    return grid


def _check_quotes(grid: Grid, separator: str) -> None:
    """A quotation mark left open takes the patients below it into one cell."""
    width = int(np.median(grid.lengths[grid.lengths > 0]))
    broken = pc.indices_nonzero(pc.match_substring_regex(grid.cells, "[\r\n]"))
    for place, cell in zip(broken.to_pylist(), grid.cells.take(broken).to_pylist(), strict=True):
        if width > 2 and all(
            line.count(separator) == width - 1 for line in cell.splitlines()[1:-1] or cell.splitlines()[1:]
        ):
            row = np.searchsorted(grid.starts, place, side="right")
            raise InputError(f"Row {row} opens a quotation mark that takes in the rows below; close or remove it.")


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
    return Grid(*_pack(list(map(_cell_text, row)) for row in rows), Layout(tuple(visible), name))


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


def _pack(rows: Iterator[list[str]]) -> tuple[pa.Array, Ints]:
    """A few rows at a time, since Python's strings take ten times the memory of Arrow's."""
    cells, lengths = [pa.array([], pa.string())], [np.zeros(0, int)]
    height, width = 0, 1
    while batch := list(islice(rows, max(1, min(height, _CELLS_AT_ONCE // width)))):
        height, width = height + len(batch), max(width, *map(len, batch))
        limits.check_shape(height, width, margin=limits.MARGIN)
        packed = pa.array(batch, pa.list_(pa.string()))
        cells.append(pc.utf8_trim(packed.values, " \t\r\n\x00\xa0\u202f\u200b\ufeff"))
        lengths.append(np.diff(packed.offsets))
    return pa.concat_arrays(cells), np.concatenate(lengths)
