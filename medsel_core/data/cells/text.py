"""A delimited text file as a grid."""

import re
from codecs import lookup
from collections import Counter
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from medsel_core.arrays import Ints
from medsel_core.data.cells import limits
from medsel_core.data.cells.grids import Grid, trimmed
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.findings import Answer, Wording
from medsel_core.data.overrides import ReadOptions
from medsel_core.data.table import Layout
from medsel_core.errors import InputError
from medsel_core.text_files import CODE_PAGES, decoded, separator_of

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_WIDE = 5000
_SAMPLED_BYTES = 500_000
_ENCODING = Wording("encoding", "The text was read as {encoding}; if letters look wrong, choose another encoding.")


def decode(content: bytes, options: ReadOptions, ledger: Ledger) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    text, encoding = decoded(content, options.encoding)
    if not text.isascii():
        tell_encoding(encoding, ledger)
    return text.replace("\0", ""), encoding


def tell_encoding(encoding: str, ledger: Ledger) -> None:
    if not encoding.lower().startswith(("utf", "ascii")):
        others = {script: name for script, name in CODE_PAGES.items() if lookup(name) != lookup(encoding)}
        answers = [Answer(f"Read it as {script}", "encoding", name) for script, name in others.items()]
        ledger.add(_ENCODING(answers=answers, encoding=encoding))


def text_grid(content: bytes, extension: str, options: ReadOptions, ledger: Ledger) -> Grid:
    text, encoding = decode(content, options, ledger)
    separator: str | None = options.separator
    if separator is None:
        offered = {mark: name for name, mark in _SEPARATORS.items() if name != "space" or extension in ("txt", "dat")}
        separator = offered.get(separator_of(text, offered) or ",", "comma")
    mark, ends_abruptly = _SEPARATORS[separator], not text.endswith(("\n", "\r"))
    lines = _without_padding(text.encode(), mark)
    del text
    cells, lengths = _split(lines + b"\n" if ends_abruptly else lines, mark)
    if b'"' in lines:
        _check_quotes(cells, lengths, mark, ends_in_quote=lines[-100:].rstrip().endswith(b'"'))
    del lines
    cells = trimmed(cells)
    pa.default_memory_pool().release_unused()  # NumPy cannot use what Arrow keeps for itself
    filled = cells.is_valid().to_numpy(zero_copy_only=False).reshape(-1, len(lengths)).T
    return Grid(cells, filled, Layout(separator=separator, encoding=encoding), lengths, ends_abruptly)


def _without_padding(lines: bytes, mark: str) -> bytes:
    """Arrow would take a space for a separator of its own, or for the start of a cell that has no quotes."""
    if mark == " ":
        rules = [(" +", " "), ("(?m)^ |(\r) ", r"\1")]
    elif b'"' in lines and b' "' in lines:  # the first search is far quicker
        rules = [(f"(^|[\r\n{mark}]) *({_QUOTED})", r"\1\2")]
    else:
        return lines
    whole = pa.array([lines])
    for pattern, replacement in rules:
        whole = pc.replace_substring_regex(whole, pattern, replacement)
    return whole[0].as_py()


def _split(lines: bytes, mark: str) -> tuple[pa.Array, Ints]:
    """The cells, column after column, and how many each line has.

    Arrow reads lines of one length. The others, such as titles, are padded to the longest and put back in place.
    """
    sample = re.sub(_QUOTED.encode(), b"", lines[:_SAMPLED_BYTES]).splitlines()
    usual = Counter(line.count(mark.encode()) + 1 for line in sample if line).most_common(1) or [(1, 0)]
    width, height = usual[0][0], max(_occurrences(lines, "\n"), _occurrences(lines, "\r"))
    check_shape = partial(limits.check_shape, margin=limits.MARGIN, size=len(lines))
    check_shape(height, width)  # a blank line takes the full width
    check_shape(cells=_occurrences(lines, mark))
    table, odd = _lines_of(lines, mark, width)
    lengths = np.full(len(table) + len(odd), table.num_columns)
    if odd:
        places = np.array([line.number - 1 for line in odd])
        lengths[places] = [line.actual_columns for line in odd]
        width = int(lengths.max())
        check_shape(len(lengths), width)
        padded = "".join(f"{line.text}{mark * (width - line.actual_columns)}\n" for line in odd)
        others, unclosed = _lines_of(padded.encode(), mark, width)
        if unclosed:
            raise _left_open(places[unclosed[0].number - 1])
        order = np.r_[np.setdiff1d(np.arange(len(lengths)), places, assume_unique=True), places]
        table = pa.concat_tables([table, others], promote_options="default").take(order.argsort())
    return pa.concat_arrays([chunk for column in table.columns for chunk in column.chunks]), lengths


def _occurrences(lines: bytes, character: str) -> int:
    """Several times faster than `bytes.count`."""
    parts = np.array_split(np.frombuffer(lines, np.uint8), len(lines) // 2**20 + 1)
    return sum(int(np.count_nonzero(part == ord(character))) for part in parts)


def _lines_of(lines: bytes, mark: str, width: int) -> tuple[pa.Table, list[csv.InvalidRow]]:
    """The lines that have so many cells, and the others."""
    odd = []

    def set_aside(line: csv.InvalidRow) -> str:
        odd.append(line)
        return "skip"

    names = list(map(str, range(width)))
    # Each block costs a kilobyte in every column, so a very wide file is read as one.
    block = len(lines) + 1 if width > _WIDE else limits.ROW_MEGABYTES * 2**20
    reading = csv.ReadOptions(column_names=names, use_threads=False, block_size=block)
    parsing = csv.ParseOptions(
        delimiter=mark, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
    )
    # Text is never null, and Arrow would build its table of words for null anew in every column.
    as_text = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False, null_values=[])
    try:
        return csv.read_csv(pa.BufferReader(lines), reading, parsing, as_text), odd
    except pa.ArrowInvalid:  # a row does not fit a block
        raise _too_long(lines) from None


def _too_long(lines: bytes) -> InputError:
    rows = lines.splitlines()
    longest = max(range(len(rows)), key=lambda row: len(rows[row]))
    unpaired = [row for row, line in enumerate(rows) if line.count(b'"') % 2]
    if unpaired and len(rows[longest]) < limits.ROW_MEGABYTES * 2**20:
        return _left_open(unpaired[-1])
    return InputError(f"Row {longest + 1} is longer than {limits.ROW_MEGABYTES} MB; shorten or remove its long texts.")


def _check_quotes(cells: pa.Array, lengths: Ints, mark: str, ends_in_quote: bool) -> None:
    """A quotation mark left open takes the patients below it into one cell."""
    width, height = int(np.median(lengths)), len(lengths)
    letters = cells.buffers()[2].to_pybytes()
    if b"\n" not in letters and b"\r" not in letters:
        return
    broken = pc.indices_nonzero(pc.match_substring_regex(cells, "[\r\n]"))
    for place, cell in zip(broken.to_pylist(), cells.take(broken).to_pylist(), strict=True):
        column, row = divmod(place, height)
        inner = cell.splitlines()[1:-1] or cell.splitlines()[1:]
        holds_rows = width > 2 and inner and all(line.count(mark) == width - 1 for line in inner)
        runs_to_the_end = (row, column) == (height - 1, lengths[-1] - 1) and inner and not ends_in_quote
        if holds_rows or runs_to_the_end:
            raise _left_open(row)


def _left_open(row: int) -> InputError:
    return InputError(f"Row {row + 1} opens a quotation mark that takes in the rows below; close or remove it.")
