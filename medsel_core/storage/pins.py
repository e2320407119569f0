"""A pinned result, as a study keeps it: what the screen showed, and the command that computes it again."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Piece:
    """One block of a result, as plain data."""

    kind: Literal["sentence", "note", "caution", "bullets", "printed", "table", "figure"]
    title: str = ""
    lines: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()  # of a table, the headings first
    chart: str = ""  # Plotly's JSON
    note: str = ""

    def __post_init__(self) -> None:
        if self.kind == "table" and len({len(row) for row in self.rows}) != 1:
            raise ValueError("every row of a table needs a cell under each heading")

    @property
    def name(self) -> tuple[str, str]:
        """Unique within a result."""
        return self.kind, self.title


@dataclass(frozen=True)
class Pin:
    """Apart from `items`, its parts are those of the result's report."""

    title: str
    command: str
    fingerprint: str  # of the study's table when it was pinned
    participants: tuple[Piece, ...] = ()
    ledger: tuple[Piece, ...] = ()
    methods: tuple[Piece, ...] = ()
    answer: tuple[Piece, ...] = ()
    items: tuple[Piece, ...] = ()  # the tables and figures that the user chose, in their order
    limits: tuple[Piece, ...] = ()
    reproducing: tuple[Piece, ...] = ()
