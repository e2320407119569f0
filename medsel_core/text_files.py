"""How a delimited text file was saved. Tables and recordings both ask here."""

from collections.abc import Iterable

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251")
_SNIFFED_CHARACTERS = 8_000


def encoding_of(content: bytes) -> str | None:
    """None if it is not text."""
    import chardet

    return chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content))["encoding"]


def separator_of(text: str, offered: Iterable[str]) -> str | None:
    """None if the text has one column."""
    from clevercsv import Detector

    dialect = Detector().detect(text[:_SNIFFED_CHARACTERS], delimiters=list(offered))
    return (dialect and dialect.delimiter) or None
