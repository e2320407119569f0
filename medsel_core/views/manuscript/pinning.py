"""From a report to a pin. Any report that `study_report` lays out can be pinned."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import pairwise

from medsel_core.data.cohort.roles import Roles
from medsel_core.storage.pins import Piece, Pin
from medsel_core.views.blocks import (
    Block,
    Caution,
    Document,
    Figure,
    Heading,
    Lead,
    Note,
    Plain,
    Printed,
    Section,
    Table,
    unfolded,
)
from medsel_core.views.manuscript.pieces import MODEL, pieces_of

Item = Table | Figure | Printed
Name = tuple[str, str]  # as a piece has it


@dataclass
class Shown:
    """What a page has drawn of one tab of a result."""

    tab: str = "Answer"
    items: dict[Name, Item] = field(default_factory=dict)
    said: list[str | Lead | Caution] = field(default_factory=list)

    def add(self, block: Block) -> Name | None:
        """The answer is its name, if it can be pinned by itself."""
        if isinstance(block, str | Lead | Caution):
            self.said.append(block)
        if not isinstance(block, Item):
            return None
        name = type(block).__name__.lower(), MODEL if isinstance(block, Printed) else block.title
        if name in self.items:
            return None
        self.items[name] = block
        return name

    def pieces(self, name: Name | None, answer: Sequence[Piece]) -> list[Piece]:
        """One item or all, after the tab's sentences and cautions: a figure must not travel without its caveats.

        A table that is titled after a figure, as its numbers at risk are, comes with it.
        """
        said = [piece for piece in pieces_of(self.said) if piece not in answer]
        texts = [
            Piece(kind, self.tab, tuple(line for piece in said if piece.kind == kind for line in piece.lines))
            for kind in ("sentence", "caution")
        ]
        names = [each for each in self.items if name is None or each == name or each[1].startswith(f"{name[1]}: ")]
        return [*(piece for piece in texts if piece.lines), *pieces_of(self.items[each] for each in names)]


def with_pinned(pins: Sequence[Pin], report: Document, shown: Shown, name: Name | None, fingerprint: str) -> list[Pin]:
    """Items join their result if it is pinned. One pinned again on changed data is brought up to date in its place."""
    new, pins = _pin_of(report, fingerprint), list(pins)
    pieces = shown.pieces(name, new.answer)
    same = [pin for pin in pins if _identity(pin) == _identity(new)]
    outdated = [pin for pin in pins if pin.title == new.title and pin.fingerprint != fingerprint]
    if not (same or outdated):
        return [*pins, replace(new, items=tuple(pieces))]
    old = max(same or outdated, key=lambda pin: SequenceMatcher(None, pin.command, new.command).ratio())
    kept = old.items if same else tuple(_laid_out_again(old.items, report, new.answer))
    by_name = {piece.name: piece for piece in (*kept, *pieces)}
    pins[pins.index(old)] = replace(new, items=tuple(by_name.values()))
    return pins


def other_roles(pin: Pin, roles: Roles) -> list[str]:
    """The roles that its command lacks, such as a column that has since been found to leak and left out."""
    words = _words(pin)
    has_roles = any(word.startswith("--outcome=") for word in words)
    return [option for option in roles.arguments() if has_roles and option not in words]


def _words(pin: Pin) -> list[str]:
    try:
        return shlex.split(pin.command)
    except ValueError:  # a study may come from anywhere
        return [pin.command]


def _identity(pin: Pin) -> tuple[object, ...]:
    """Labels, which authors often add last, change no number."""
    options = [word for before, word in pairwise(["", *_words(pin)]) if "--label" not in (before, word)]
    return pin.title, pin.fingerprint, options, pin.answer[:1]


def _pin_of(report: Document, fingerprint: str) -> Pin:
    def part(title: str) -> tuple[Piece, ...]:
        blocks = unfolded(_contents(report, title), answers=report.answers)
        return pieces_of(_without_repeated_notes(blocks))

    reproducing = part("Reproducing it")
    commands = [line for piece in reproducing if piece.kind == "printed" for line in piece.lines]
    said = [block for block in _contents(report, "Results") if not isinstance(block, Item)]
    return Pin(
        report.title,
        "\n".join(commands),
        fingerprint,
        participants=part("Participants"),
        ledger=part("Data ledger"),
        methods=part("Methods"),
        answer=pieces_of(said),
        limits=part("Limits"),
        reproducing=reproducing,
    )


def _contents(report: Document, title: str) -> list[Block]:
    sections = (block for block in report.blocks if isinstance(block, Section) and block.title == title)
    return [block for section in sections for block in section.contents()]


def _without_repeated_notes(blocks: Iterable[Plain | Heading]) -> Iterator[Plain]:
    """`unfolded` puts the note of a table or figure after it, and a piece keeps its own."""
    note = ""
    for block in blocks:
        if not isinstance(block, Heading) and block != Note(note):
            yield block
        note = getattr(block, "note", "")


def _laid_out_again(pieces: Sequence[Piece], report: Document, answer: Sequence[Piece]) -> list[Piece]:
    """Those that the new result still has."""
    tabs = [Shown()]
    for block in unfolded(_contents(report, "Results"), answers=report.answers) if pieces else ():
        if not isinstance(block, Heading):
            tabs[-1].add(block)
        elif block.depth == 1:
            tabs.append(Shown(block.text))
    tabs[0].said.clear()  # they are the answer
    found = {piece.name: piece for tab in reversed(tabs) for piece in tab.pieces(None, answer)}
    return [found[piece.name] for piece in pieces if piece.name in found]
