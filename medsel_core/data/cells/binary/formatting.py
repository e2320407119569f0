"""What changes the meaning of a sheet's cells, and calamine does not tell: merges, percentages and what is hidden.

Rows and columns count from 0.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

_BUILT_IN_PERCENTAGES = ("9", "10")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')  # a % in these is printed, and multiplies nothing
_ADDRESS = re.compile(r"([A-Z]+)(\d+)")
_TRUE = ("1", "true")


@dataclass
class Formatting:
    merges: list[tuple[slice, slice]] = field(default_factory=list)
    percentages: set[tuple[int, int]] = field(default_factory=set)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    without_result: list[tuple[int, int]] = field(default_factory=list)  # formulas that were never calculated


def formatting_of(content: bytes, sheet: str) -> Formatting:
    if not content.startswith(b"PK"):
        return _of_xls(content, sheet)
    with ZipFile(io.BytesIO(content)) as archive:
        return _of_ods(archive, sheet) if "content.xml" in archive.namelist() else _of_xlsx(archive, sheet)


def _is_percentage(number_format: str) -> bool:
    return "%" in _LITERAL.sub("", number_format)


def _of_xls(content: bytes, name: str) -> Formatting:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO())
    sheet = book.sheet_by_name(name)
    styles = {
        each.xf_index for each in book.xf_list if _is_percentage(book.format_map[each.format_key].format_str or "")
    }
    return Formatting(
        [(slice(top, bottom), slice(left, right)) for top, bottom, left, right in sheet.merged_cells],
        {cell for cell in product(range(sheet.nrows), range(sheet.ncols)) if sheet.cell_xf_index(*cell) in styles},
        [range(row, row + 1) for row, about in sheet.rowinfo_map.items() if about.hidden],
        [range(column, column + 1) for column, about in sheet.colinfo_map.items() if about.hidden],
    )


def _of_xlsx(archive: ZipFile, name: str) -> Formatting:
    found, styles, row = Formatting(), _percentage_styles(archive), -1
    for tag, element in _elements(archive.open(_part_of(archive, name)), "row", "col", "mergeCell"):
        is_hidden = element.get("hidden") in _TRUE
        if tag == "mergeCell":
            corners = element.attrib["ref"].split(":")
            (top, left), (bottom, right) = _place(corners[0]), _place(corners[-1])
            found.merges.append((slice(top, bottom + 1), slice(left, right + 1)))
        elif tag == "col" and is_hidden:
            found.hidden_columns.append(range(int(element.attrib["min"]) - 1, int(element.attrib["max"])))
        elif tag == "row":
            row = int(element.get("r", row + 2)) - 1
            if is_hidden:
                found.hidden_rows.append(range(row, row + 1))
            if styles or element.find("*/{*}f") is not None:
                _add_xlsx_cells(found, row, element, styles)
    return found


def _add_xlsx_cells(found: Formatting, row: int, cells: Element, percentage_styles: set[str]) -> None:
    column = -1
    for cell in cells:
        column = _place(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
        if len(cell) and cell.get("s", "0") in percentage_styles:
            found.percentages.add((row, column))
        parts = {_local(part.tag): part.text for part in cell}
        if "f" in parts and not parts.get("v") and cell.get("t", "n") == "n":
            found.without_result.append((row, column))


def _part_of(archive: ZipFile, name: str) -> str:
    sheets = _part(archive, "xl/workbook.xml").iterfind("{*}sheets/*")
    link = next(_attributes(sheet)["id"] for sheet in sheets if sheet.get("name") == name)
    target = next(
        each.attrib["Target"] for each in _part(archive, "xl/_rels/workbook.xml.rels") if each.get("Id") == link
    )
    return _spelt(archive, target[1:] if target.startswith("/") else f"xl/{target}")


def _percentage_styles(archive: ZipFile) -> set[str]:
    styles = _part(archive, "xl/styles.xml")
    codes = dict.fromkeys(_BUILT_IN_PERCENTAGES, "0%")
    codes |= {each.attrib["numFmtId"]: each.attrib["formatCode"] for each in styles.iterfind("{*}numFmts/*")}
    used = [codes.get(style.get("numFmtId", "0"), "") for style in styles.iterfind("{*}cellXfs/*")]
    return {str(place) for place, code in enumerate(used) if _is_percentage(code)}


def _part(archive: ZipFile, path: str) -> Element:
    spelt = _spelt(archive, path)
    return fromstring(archive.read(spelt)) if spelt else Element("absent")


def _spelt(archive: ZipFile, path: str) -> str:
    """The parts of a workbook are named without regard to case."""
    return next((name for name in archive.namelist() if name.replace("\\", "/").lower() == path.lower()), "")


def _place(address: str) -> tuple[int, int]:
    letters, digits = _ADDRESS.findall(address.replace("$", "").upper())[0]
    column = 0
    for letter in letters:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(digits) - 1, column - 1


def _of_ods(archive: ZipFile, name: str) -> Formatting:
    found, row, column = Formatting(), 0, 0
    for tag, element in _elements(archive.open("content.xml"), "table", "table-row", "table-column"):
        about = _attributes(element)
        is_hidden = about.get("visibility", "visible") != "visible"
        if tag == "table" and about.get("name") == name:
            break
        if tag == "table":
            found, row, column = Formatting(), 0, 0
        elif tag == "table-column":
            columns = range(column, column + int(about.get("number-columns-repeated", 1)))
            column = columns.stop
            if is_hidden:
                found.hidden_columns.append(columns)
        else:
            rows = range(row, row + int(about.get("number-rows-repeated", 1)))
            row = rows.stop
            if is_hidden:
                found.hidden_rows.append(rows)
            _add_ods_cells(found, rows, element)
    return found


def _add_ods_cells(found: Formatting, rows: range, cells: Element) -> None:
    column = 0
    for about in map(_attributes, cells):
        columns = range(column, column + int(about.get("number-columns-repeated", 1)))
        height, width = int(about.get("number-rows-spanned", 1)), int(about.get("number-columns-spanned", 1))
        if height * width > 1:
            found.merges.append((slice(rows.start, rows.start + height), slice(column, column + width)))
        if about.get("value-type") == "percentage":
            found.percentages.update(product(rows, columns))
        if "formula" in about and "value-type" not in about and "string-value" not in about:
            found.without_result += product(rows, columns)
        column = columns.stop


def _elements(part: IO[bytes], *tags: str) -> Iterator[tuple[str, Element]]:
    """Each is emptied once it has been seen, so that a long sheet is never held whole."""
    endings = tuple(f"}}{tag}" for tag in tags)
    for _, element in iterparse(part):
        if element.tag.endswith(endings):
            yield _local(element.tag), element
            element.clear()


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.items()}


def _local(name: str) -> str:
    return name.rpartition("}")[2]
