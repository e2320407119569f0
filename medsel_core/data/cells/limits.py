"""The largest tables that are opened. Each limit is checked before the memory for it is taken."""

from medsel_core.errors import InputError

MEGABYTES = 400
UNPACKED_MEGABYTES = 400
ROWS = 1_000_000
COLUMNS = 25_000
CELLS = 25_000_000
ROW_MEGABYTES = 2
TEXT_MEGABYTES = 200  # in the cells of a packed file, where one stored text can fill any number of them
READER_MEGABYTES = 700
READER_SECONDS = 120
MARGIN = 100  # rows for titles, the header and footers
_BYTES_TO_A_CELL = 4


def check_size(size: int) -> None:
    if size > MEGABYTES * 2**20:
        raise InputError(f"The file is larger than {MEGABYTES} MB; save only the rows and columns that you need.")


def check_unpacked(size: int) -> None:
    if size > UNPACKED_MEGABYTES * 2**20:
        raise InputError(f"The file unpacks to more than {UNPACKED_MEGABYTES} MB; save the table alone, as CSV.")


def check_text(size: int) -> None:
    if size > TEXT_MEGABYTES * 2**20:
        raise InputError(f"The cells hold more than {TEXT_MEGABYTES} MB of text; leave out the columns of long texts.")


def too_much_memory() -> InputError:
    return InputError(
        "The file unfolds to more than the memory set aside for reading, as happens when a value stands far from the "
        "table or a long text fills many cells; copy the table alone to a new file, or save it as CSV."
    )


def check_shape(rows: int = 0, columns: int = 0, cells: int = 0, margin: int = 0, size: int = 0) -> None:
    """A text file of `size` bytes may have more cells than others, as it cannot unfold to much more than it is."""
    rows = max(rows - margin, 0)
    for found, most, noun in (
        (rows, ROWS, "rows"),
        (columns, COLUMNS, "columns"),
        (cells or rows * columns, max(CELLS, size // _BYTES_TO_A_CELL), "cells"),
    ):
        if found > most:
            raise InputError(
                f"The table spans more than {most:,} {noun}; copy only the rows and columns that you need to a new "
                "file."
            )
