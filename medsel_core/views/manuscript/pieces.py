"""Blocks as plain data, and back."""

import json
from collections.abc import Iterable
from functools import partial

import pandas as pd

from medsel_core.errors import InputError
from medsel_core.storage.pins import Piece
from medsel_core.views.blocks import Block, Bullets, Caution, Chart, Figure, Lead, Note, Printed, RestsOn, Table
from medsel_core.views.theme import new_figure
from medsel_core.wording import listing

MODEL = "The model in full"  # the title of printed lines, which have none of their own
_TRACES = ("scatter", "bar", "histogram", "heatmap", "contour")
_MOST_NAMES = 200


def pieces_of(blocks: Iterable[Block]) -> tuple[Piece, ...]:
    """Whatever is lazy, or only for the screen, is passed over."""
    return tuple(filter(None, map(piece_of, blocks)))


def piece_of(block: Block) -> Piece | None:
    match block:
        case str(text) | Lead(text):
            return Piece("sentence", lines=(text,))
        case RestsOn(names, who) if names:
            return Piece("sentence", lines=(f"{who} rests on {listing(names, most=_MOST_NAMES)}.",))
        case Note(text):
            return Piece("note", lines=(text,))
        case Caution(text):
            return Piece("caution", lines=(text,))
        case Bullets(points):
            return Piece("bullets", lines=tuple(points))
        case Printed(lines):
            return Piece("printed", MODEL, tuple(lines))
        case Table(title, rows, note):
            cells = (tuple(map(str, row)) for row in (rows.columns, *rows.itertuples(index=False)))
            return Piece("table", title, rows=tuple(cells), note=note)
        case Figure():
            return Piece("figure", block.title, chart=_as_json(block.draw()), note=block.note)
    return None


def block_of(piece: Piece) -> Block:
    match piece.kind:
        case "table":
            return Table(piece.title, pd.DataFrame(piece.rows[1:], columns=piece.rows[0]), piece.note)
        case "figure":
            return Figure(piece.title, partial(_from_json, piece.chart), note=piece.note)
        case "bullets":
            return Bullets(piece.lines)
        case "printed":
            return Printed(piece.lines)
    return {"sentence": str, "note": Note, "caution": Caution}[piece.kind](" ".join(piece.lines))


def _as_json(chart: Chart) -> str:
    """Part by part, since a whole figure would pack its arrays as binary."""
    from plotly.utils import PlotlyJSONEncoder

    return json.dumps({"data": chart.data, "layout": chart.layout}, cls=PlotlyJSONEncoder)


def _from_json(text: str) -> Chart:
    """A study may come from anywhere, so nothing that could fetch a picture or a map is let through."""
    try:
        stored = json.loads(text)
        layout = {name: value for name, value in stored["layout"].items() if name not in ("images", "template")}
        return new_figure().update_layout(layout).add_traces([t for t in stored["data"] if t["type"] in _TRACES])
    except ValueError, KeyError, TypeError, AttributeError:
        raise InputError("A pinned figure cannot be read; remove it, and pin it again.") from None
