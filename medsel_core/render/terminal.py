"""Blocks as text on standard output, without figures. Users' text is never read as markup."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table as Grid

from medsel_core.views.blocks import Block, Bullets, Caution, Heading, Lead, Note, Plain, Printed, Table, unfolded

if TYPE_CHECKING:
    import pandas as pd

_PIPED_WIDTH = 200


def printable(text: object) -> str:
    """Without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))


def print_blocks(blocks: Iterable[Block]) -> None:
    for are_notes, run in groupby(unfolded(blocks, terminal=True), lambda block: isinstance(block, Note | Caution)):
        for block in run:
            _print(block)
        if are_notes:
            print()


def _print(block: Plain | Heading) -> None:
    match block:
        case str(text) | Lead(text):
            print_lines([text])
        case Note(text) | Caution(text):
            print(f"Note: {printable(text)}")
        case Heading(text):
            print_lines([f"== {text} =="])
        case Bullets(points):
            print_lines(f"- {point}" for point in points)
        case Printed(lines):
            print_lines(lines)
        case Table(title, rows):
            print(printable(title))
            _print_table(rows)


def print_lines(lines: Iterable[str]) -> None:
    print(*map(printable, lines), sep="\n", end="\n\n")


def _print_table(frame: pd.DataFrame) -> None:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False)
    for name in frame.columns:
        grid.add_column(printable(name), overflow="fold")
    for row in frame.itertuples(index=False):
        grid.add_row(*map(printable, row))
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    console.print(grid, "")
