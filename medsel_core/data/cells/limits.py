"""The largest tables that are opened. Each limit is checked before the memory for it is taken."""

from medsel_core.errors import InputError

MEGABYTES = 100
UNPACKED_MEGABYTES = 400
ROWS = 1_000_000
COLUMNS = 25_000
CELLS = 25_000_000
MARGIN = 100  # rows for titles, the header and footers


def check_size(size: int) -> None:
    if size > MEGABYTES * 2**20:
        raise InputError(f"The file is larger than {MEGABYTES} MB; save only the rows and columns that you need.")


def check_unpacked(size: int) -> None:
    if size > UNPACKED_MEGABYTES * 2**20:
        raise InputError(f"The file unpacks to more than {UNPACKED_MEGABYTES} MB; save the table alone, as CSV.")


def check_shape(rows: int = 0, columns: int = 0, cells: int = 0, margin: int = 0) -> None:
    rows = max(rows - margin, 0)
    for found, most, noun in (
        (rows, ROWS, "rows"),
        (columns, COLUMNS, "columns"),
        (cells or rows * columns, CELLS, "cells"),
    ):
        if found > most:
            raise InputError(
                f"The table spans more than {most:,} {noun}; copy only the rows and columns that you need to a new "
                "file."
            )
