"""Write rows as the files that people keep."""

import csv
import io
import zipfile

import xlsxwriter

from medsel_core.data.cells.formats import read_columns
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.reading import ReadOptions


def as_csv(rows, separator=",", is_padded=False):
    width, text = max(map(len, rows)) if is_padded else 0, io.StringIO()
    csv.writer(text, delimiter=separator).writerows([*row, *[""] * (width - len(row))] for row in rows)
    return text.getvalue().encode()


def as_xlsx(rows, finish=None):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        if finish:
            finish(book, sheet)
    return content.getvalue()


def as_ods(rows):
    """`rows` is the XML of the sheet's rows."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Data">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return content.getvalue()


def ods_row(*cells, more=""):
    return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"


def ods_cell(value, kind="float", more=""):
    if isinstance(value, str):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{value}</text:p></table:table-cell>'
    return f'<table:table-cell office:value-type="{kind}" office:value="{value}" {more}/>'


def raw(name, content, **options):
    return read_columns(name, content, ReadOptions(**options), Ledger())
