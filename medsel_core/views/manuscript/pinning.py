"""From a report to a pin. Any report that `study_report` lays out can be pinned."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from medsel_core.storage.pins import Piece, Pin
from medsel_core.views.blocks import Block, Document, Figure, Printed, Section, Table, settled, unfolded
from medsel_core.views.manuscript.pieces import MODEL, pieces_of

Item = Table | Figure | Printed


def name_of(item: Item) -> tuple[str, str]:
    """The `name` that its piece has."""
    return type(item).__name__.lower(), MODEL if isinstance(item, Printed) else item.title


def with_pinned(pins: Sequence[Pin], report: Document, items: Sequence[Item], fingerprint: str) -> list[Pin]:
    """The items join their result if it is pinned. A result that is pinned again on changed data is brought up to
    date in its place, with all its items."""
    new, pins = _pin_of(report, fingerprint), list(pins)
    same = [pin for pin in pins if (pin.title, pin.command, pin.fingerprint) == (new.title, new.command, fingerprint)]
    outdated = [pin for pin in pins if pin.title == new.title and pin.fingerprint != fingerprint]
    if not (same or outdated):
        return [*pins, replace(new, items=pieces_of(items))]
    old = max(same or outdated, key=lambda pin: SequenceMatcher(None, pin.command, new.command).ratio())
    kept = old.items if same else tuple(_laid_out_again(old.items, report))
    by_name = {piece.name: piece for piece in (*kept, *pieces_of(items))}
    pins[pins.index(old)] = replace(new, items=tuple(by_name.values()))
    return pins


def _pin_of(report: Document, fingerprint: str) -> Pin:
    def part(title: str) -> tuple[Piece, ...]:
        return pieces_of(settled(_contents(report, title), report.answers))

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


def _laid_out_again(pieces: Sequence[Piece], report: Document) -> Iterator[Piece]:
    """Those that the new result still has."""
    blocks = unfolded(_contents(report, "Results"), answers=report.answers) if pieces else ()
    found = {name_of(block): block for block in reversed(list(blocks)) if isinstance(block, Item)}
    yield from pieces_of(found[piece.name] for piece in pieces if piece.name in found)
