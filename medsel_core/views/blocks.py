"""What a result is laid out in. A view is a list of these, which page, terminal and documents all render.

Texts are plain: each renderer escapes them. A bare string is a sentence. `views/sweep` is a short example.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from medsel_core.wording import listing

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

type Chart = go.Figure  # named, not imported: a terminal never loads Plotly
_MOST_NAMES = 200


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
    rows: pd.DataFrame
    note: str = ""  # how to read it


@dataclass(frozen=True, eq=False)
class Figure:
    """Titled like a table, and drawn only by a renderer that shows it."""

    title: str
    draw: Callable[[], Chart]
    half_width: bool = False  # on a page, neighbours stand two abreast
    note: str = ""


@dataclass(frozen=True)
class Tile:
    label: str
    value: str
    beside: str
    meaning: str


@dataclass(frozen=True)
class Tiles:
    """The chief figures, large. They repeat a table, so only a page shows them."""

    tiles: Sequence[Tile]


@dataclass(frozen=True)
class RestsOn:
    """The measurements that a result uses. On a page, a click leaves one out."""

    names: Sequence[str]
    who: str = "It"

    @property
    def text(self) -> str:
        return (
            f"{self.who} rests on {listing(self.names, most=_MOST_NAMES)}. "
            "Whatever is not known at the time of the decision must be left out (--ignore)."
        )


@dataclass(frozen=True, eq=False)
class Section:
    """Costs nothing until it is opened. It is a tab on a page, and a heading elsewhere."""

    title: str
    contents: Callable[[], Iterable[Block]]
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
    then: Callable[[Any], Iterable[Block]]
    in_terminal: bool = True
    on_request: bool = False  # it validates other settings, so a document holds it only once a page has shown it
    until: Sequence[Block] = ()  # what a page shows meanwhile
    live: Callable[[Any], Iterable[Block]] = lambda snapshot: ()  # lays out what the work reports as it goes
    trials: Callable[[Any], Iterable[Any]] | None = None  # the settings that the work tried, for the history


@dataclass(frozen=True, eq=False)
class OnScreen:
    """What could identify a patient, or speaks of the page. No document and no terminal gets it."""

    contents: Callable[[], Iterable[Block]]
    otherwise: Sequence[Block] = ()


@dataclass(frozen=True, eq=False)
class Choice:
    """A page asks, and keeps the answer under `name`; `then` lays it out. A list as `default` allows several."""

    name: str
    label: str
    default: str | list[str]
    options: Sequence[str]
    then: Callable[[Any], Iterable[Block]]
    most: int | None = None

    def allowed(self, answer: Any) -> Any:
        if isinstance(self.default, list):
            return [each for each in answer if each in self.options]
        return answer if answer in self.options else self.default


@dataclass(frozen=True, eq=False)
class Number:
    """Like a `Choice`, of a number. With no default it may stay unanswered."""

    name: str
    label: str
    default: float | None
    low: float
    high: float
    then: Callable[[Any], Iterable[Block]]
    about: str = ""

    def allowed(self, answer: Any) -> Any:
        return None if answer is None else min(max(answer, self.low), self.high)


type Plain = str | Lead | Note | Caution | Bullets | Printed | Table | Figure  # all that a document meets
type Block = Plain | Tiles | RestsOn | Section | Slow | OnScreen | Choice | Number


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    blocks: Sequence[Block]
    one_page: bool = False  # a bedside card: the type shrinks to fit
    answers: Mapping[str, Any] = field(default_factory=dict)  # to its choices; the others take their defaults


@dataclass(frozen=True)
class Heading:
    """What `unfolded` puts in the place of a section. The outermost has depth 1."""

    text: str
    depth: int


def section(title: str, blocks: Iterable[Block]) -> Section:
    """A section of blocks that are already at hand."""
    kept = tuple(blocks)
    return Section(title, lambda: kept)


def figure_titled(blocks: Iterable[Block], title: str) -> Figure:
    """One figure of a view, found without any slow work."""

    def at_hand(blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            if isinstance(block, Section):
                yield from at_hand(block.contents())
            else:
                yield from block.until if isinstance(block, Slow) else [block]

    return next(block for block in at_hand(blocks) if isinstance(block, Figure) and block.title == title)


def settled(blocks: Iterable[Block], answers: Mapping[str, Any]) -> list[Block]:
    """As `unfolded`, but sections stay, so the blocks can be laid out again without repeating slow work."""
    done: list[Block] = []
    for block in blocks:
        match block:
            case Section():
                done.append(section(block.title, settled(block.contents(), answers)))
            case Slow() if answers.get(block.name) or not block.on_request:
                done += settled(block.then(block.work()), answers)
            case OnScreen():
                done += settled(block.otherwise, answers)
            case Choice() | Number():
                done += settled(block.then(block.allowed(answers.get(block.name, block.default))), answers)
            case _ if not isinstance(block, Slow):
                done.append(block)
    return done


def unfolded(
    blocks: Iterable[Block], terminal: bool = False, answers: Mapping[str, Any] = MappingProxyType({}), depth: int = 1
) -> Iterator[Plain | Heading]:
    """In reading order, with sections opened, choices made and slow work done. An empty section leaves no heading."""

    def inner(contents: Iterable[Block], deeper: int = 0) -> Iterator[Plain | Heading]:
        return unfolded(contents, terminal, answers, depth + deeper)

    for block in blocks:
        match block:
            case Figure() | Section(in_terminal=False) | Slow(in_terminal=False) if terminal:
                pass
            case Tiles() | RestsOn(names=[]):
                pass
            case RestsOn():
                yield block.text
            case Section():
                contents = list(inner(block.contents(), deeper=1))
                if contents:
                    yield Heading(block.title, depth)
                    yield from contents
            case Slow(on_request=True) if not answers.get(block.name):
                pass
            case Slow():
                yield from inner(block.then(block.work()))
            case OnScreen():
                yield from inner(block.otherwise)
            case Choice() | Number():
                yield from inner(block.then(block.allowed(answers.get(block.name, block.default))))
            case Table() | Figure() if block.note:
                yield block
                yield Note(block.note)
            case _:
                yield block
