"""How a delimited text file was saved. Tables and recordings both ask here."""

import re
from collections.abc import Iterable

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251")
_SNIFFED_CHARACTERS = 8_000
_TAB_BETWEEN_CELLS = re.compile(r'[^,;|"\s]\t+[^,;|\s]')  # not padding beside another separator


def encoding_of(content: bytes) -> str | None:
    """None if it is not text."""
    import chardet

    return chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content))["encoding"]


def separator_of(text: str, offered: Iterable[str]) -> str | None:
    """None if the text has one column."""
    from clevercsv import Detector

    head = text[:_SNIFFED_CHARACTERS]
    lines = [line for line in map(str.strip, head.splitlines()[:-1]) if line]
    if lines and all(map(_TAB_BETWEEN_CELLS.search, lines)):  # any commas are then decimal ones, however regular
        return "\t"
    dialect = Detector().detect(head, delimiters=list(offered))
    return (dialect and dialect.delimiter) or None
