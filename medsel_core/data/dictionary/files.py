"""Read a dictionary file: medsel's own CSV, or REDCap's."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import PurePath

from medsel_core.data.dictionary import redcap, sheet
from medsel_core.data.overrides import Declared, DictionaryFile
from medsel_core.errors import InputError
from medsel_core.text_files import decoded
from medsel_core.wording import listing

EXTENSIONS = ("csv", "tsv", "txt")
_KEPT_AS_TEXT = re.compile(r"^'(?=\s*[-=+@])")  # the apostrophe that stops a spreadsheet from seeing a formula


def read_dictionary(name: str, content: bytes) -> DictionaryFile:
    rows = _rows(name, content)
    fields = redcap.fields_in(rows)
    if not fields:
        return DictionaryFile(name, _own(name, rows))
    return DictionaryFile(name, redcap.declared_by([field for field in fields if field["name"]] or fields))


def _rows(name: str, content: bytes) -> list[dict[str, str]]:
    if PurePath(name).suffix.lower().removeprefix(".") not in EXTENSIONS:
        raise InputError(f"{name} is not a kind of dictionary that medsel reads; save it as CSV.")
    text = decoded(content)[0] if content else ""
    separator = max(",;\t", key=text.partition("\n")[0].count)
    try:
        lines = [line for line in csv.reader(io.StringIO(text, newline=""), delimiter=separator) if any(line)]
    except csv.Error:
        raise InputError(f"{name} has a cell that is too long, or a quotation mark left open; mend it.") from None
    if len(lines) < 2:
        raise InputError(f"{name} describes no column; give a dictionary with a row for each.")
    headings, *rows = ([_KEPT_AS_TEXT.sub("", cell).strip() for cell in line] for line in lines)
    return [dict.fromkeys(headings, "") | dict(zip(headings, row, strict=False)) for row in rows]


def _own(name: str, rows: Sequence[sheet.Row]) -> dict[str, Declared]:
    """Only the names and one more heading are needed, so that a dictionary can be written by hand."""
    written = {heading.casefold(): heading for heading in rows[0]}
    found = {heading: written[heading.casefold()] for heading in sheet.HEADINGS if heading.casefold() in written}
    if sheet.NAME not in found or len(found) < 2:
        raise InputError(
            f"{name} is neither REDCap's data dictionary nor medsel's; head its columns {sheet.NAME}, and any of "
            f"{listing(sheet.HEADINGS[1:], 20)}."
        )
    columns = {}
    for cells in rows:
        row = dict.fromkeys(sheet.HEADINGS, "") | {heading: cells[own] for heading, own in found.items()}
        column = row[sheet.NAME]
        if column in columns:
            raise InputError(f"{name} describes {column} twice; keep one of its rows.")
        try:
            if column:
                columns[column] = sheet.declared_in(row)
        except InputError as error:
            raise InputError(f"In {name}, at {column}: {error}") from None
    return columns
