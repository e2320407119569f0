"""How a delimited text file was saved. Tables and recordings both ask here."""

import csv
import re
from collections.abc import Iterable

from medsel_core.errors import InputError

# Those in which Windows saves a sheet as text.
CODE_PAGES = {
    "Western European": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Chinese": "gb18030",
    "Japanese": "cp932",
    "Korean": "cp949",
}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_WORDS_ONLY = bytes.maketrans(b"0123456789,.;\t\r\n", b" " * 16)
_PADDING = 100  # in a shorter sample, one stray control character would pass for a binary file
_SNIFFED_CHARACTERS = 8_000
_TAB_BETWEEN_CELLS = re.compile(r'[^,;|"\s]\t+[^,;|\s]')  # not padding beside another separator


def encoding_of(content: bytes, code_pages: Iterable[str] = CODE_PAGES.values()) -> str | None:
    """None if it is not text."""
    import chardet

    # A table's numbers and repeated levels would outvote its few telling words, so each word is shown once.
    words = b" ".join(dict.fromkeys(content.translate(_WORDS_ONLY).split())) + b" " * _PADDING
    return chardet.detect(words, include_encodings=[*_UNICODE, *code_pages], max_bytes=len(words))["encoding"]


def decoded(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding: the one given, or else the detector's answer."""
    encoding = encoding or encoding_of(content)
    if encoding is None:
        raise InputError(
            "The file is named as text but holds something else; give it its true extension, such as .xlsx."
        )
    try:
        return content.decode(encoding).removeprefix("\ufeff"), encoding
    except LookupError, UnicodeError:
        raise InputError(
            f"The file cannot be read as {encoding}; name its encoding, or save it as CSV UTF-8."
        ) from None


def separator_of(text: str, offered: Iterable[str]) -> str | None:
    """None if the text has one column."""
    head = text[:_SNIFFED_CHARACTERS]
    lines = [line for line in map(str.strip, head.splitlines()[:-1]) if line]
    if lines and all(map(_TAB_BETWEEN_CELLS.search, lines)):  # any commas are then decimal ones, however regular
        return "\t"
    offered = list(offered)
    on_every_line = [mark for mark in offered if all(mark in line for line in lines)]
    if len(on_every_line) == 1 and _makes_columns(lines, on_every_line[0]):
        return on_every_line[0]  # the usual case, and the detector is slow to load

    from clevercsv import Detector

    dialect = Detector().detect(head, delimiters=offered)
    return (dialect and dialect.delimiter) or None


def _makes_columns(lines: list[str], mark: str) -> bool:
    """Whether it parts each of several lines into the same number of cells, and at least three."""
    widths = [len(cells) for cells in csv.reader(lines, delimiter=mark)]
    return len(widths) > 1 and min(widths) == max(widths) > 2
