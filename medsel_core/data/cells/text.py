"""A delimited text file as a grid."""

import csv
import io

import numpy as np
import pyarrow.compute as pc

from medsel_core.data.cells import limits
from medsel_core.data.cells.grids import Grid, pack
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.overrides import ReadOptions
from medsel_core.data.table import Layout
from medsel_core.errors import InputError
from medsel_core.text_files import encoding_of, separator_of

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}


def decode(content: bytes, options: ReadOptions, ledger: Ledger) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    limits.check_shape(rows=max(content.count(b"\n"), content.count(b"\r")), margin=limits.MARGIN)
    encoding = options.encoding or encoding_of(content)
    if encoding is None:
        raise InputError(
            "The file is named as text but holds something else; give it its true extension, such as .xlsx."
        )
    try:
        text = content.decode(encoding).removeprefix("\ufeff").replace("\0", "")
    except (LookupError, UnicodeError):
        raise InputError(
            f"The file cannot be read as {encoding}; name its encoding, or save it as CSV UTF-8."
        ) from None
    if not (text.isascii() or encoding.lower().startswith("utf")):
        ledger.sentences.append(f"The text was read as {encoding}; if letters look wrong, choose another encoding.")
    return text, encoding


def text_grid(content: bytes, extension: str, options: ReadOptions, ledger: Ledger) -> Grid:
    text, encoding = decode(content, options, ledger)
    separator: str | None = options.separator
    if separator is None:
        offered = {mark: name for name, mark in _SEPARATORS.items() if name != "space" or extension in ("txt", "dat")}
        separator = offered.get(separator_of(text, offered) or ",", "comma")
    separators = text.count(_SEPARATORS[separator])
    limits.check_shape(cells=separators)
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # StringIO takes four bytes a letter
    lines = csv.reader(stream, delimiter=_SEPARATORS[separator], skipinitialspace=True)
    layout = Layout(separator=separator, encoding=encoding)
    grid = Grid(*pack(lines), layout, ends_abruptly=not text.endswith(("\n", "\r")))
    if lines.line_num > len(grid.lengths):
        _check_quotes(grid, _SEPARATORS[separator], ends_in_quote=text.rstrip().endswith('"'))
    return grid


def _check_quotes(grid: Grid, separator: str, ends_in_quote: bool) -> None:
    """A quotation mark left open takes the patients below it into one cell."""
    width = int(np.median(grid.lengths[grid.lengths > 0]))
    broken = pc.indices_nonzero(pc.match_substring_regex(grid.cells, "[\r\n]"))
    for place, cell in zip(broken.to_pylist(), grid.cells.take(broken).to_pylist(), strict=True):
        inner = cell.splitlines()[1:-1] or cell.splitlines()[1:]
        holds_rows = width > 2 and all(line.count(separator) == width - 1 for line in inner)
        if holds_rows or (place == len(grid.cells) - 1 and not ends_in_quote):
            row = np.searchsorted(grid.starts, place, side="right")
            raise InputError(f"Row {row} opens a quotation mark that takes in the rows below; close or remove it.")
