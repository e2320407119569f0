"""What a result is laid out in. A view is a list of these, which page, terminal and documents all render.

Texts are plain: each renderer escapes them. A bare string is a sentence. `views/sweep` is a short example.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

Chart: TypeAlias = "go.Figure"  # named, not imported: a terminal never loads Plotly


@dataclass(frozen=True)
class Lead:
    """The answer, in one plain sentence."""

    text: str


@dataclass(frozen=True)
class Note:
    """Small print: how to read what stands beside it."""

    text: str


@dataclass(frozen=True)
class Caution:
    """A reason to doubt the answer."""

    text: str


@dataclass(frozen=True)
class Bullets:
    points: Sequence[str]


@dataclass(frozen=True)
class Printed:
    """A model or a command, line by line."""

    lines: Sequence[str]


@dataclass(frozen=True, eq=False)
class Table:
    """The title is unique among a view's tables, and holds no number that a refit would change."""

    title: str
    rows: "pd.DataFrame"


@dataclass(frozen=True, eq=False)
class Figure:
    """Titled like a table, and drawn only by a renderer that shows it."""

    title: str
    draw: Callable[[], Chart]
    half_width: bool = False  # on a page, neighbours stand two abreast


@dataclass(frozen=True, eq=False)
class Section:
    """Costs nothing until it is opened. It is a tab on a page, and a heading elsewhere."""

    title: str
    contents: Callable[[], Iterable["Block"]]
    in_terminal: bool = True  # False for figures and slow work, which a command does not wait for


@dataclass(frozen=True, eq=False)
class Slow:
    """Work that a page runs as a job, with progress and Stop, and that other renderers run in place.

    `key` holds all that the value depends on, apart from the cohort. `then` lays the value out.
    """

    name: str
    key: Hashable
    doing: str
    work: Callable[[], Any]
    then: Callable[[Any], Iterable["Block"]]


Block: TypeAlias = str | Lead | Note | Caution | Bullets | Printed | Table | Figure | Section | Slow


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    blocks: Sequence[Block]
    one_page: bool = False  # a bedside card: the type shrinks to fit


@dataclass(frozen=True)
class Heading:
    """What `unfolded` puts in the place of a section. The outermost has depth 1."""

    text: str
    depth: int


def section(title: str, blocks: Iterable[Block]) -> Section:
    """A section of blocks that are already at hand."""
    kept = tuple(blocks)
    return Section(title, lambda: kept)


def unfolded(blocks: Iterable[Block], terminal: bool = False, depth: int = 1) -> Iterator[Block | Heading]:
    """In reading order, with sections opened and slow work done. An empty section leaves no heading."""
    for block in blocks:
        if isinstance(block, Slow):
            yield from unfolded(block.then(block.work()), terminal, depth)
        elif isinstance(block, Section):
            if terminal and not block.in_terminal:
                continue
            if contents := list(unfolded(block.contents(), terminal, depth + 1)):
                yield Heading(block.title, depth)
                yield from contents
        elif not (terminal and isinstance(block, Figure)):
            yield block
